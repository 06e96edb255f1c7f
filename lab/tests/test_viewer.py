"""The page that fjlab trace --html writes: what it shows at a step, and how the reader moves."""

import re

from lab.tests.browser_case import K3, K12, WALK, BrowserCase
from lab.tests.causes import CAUSES
from selenium.webdriver import Keys

# Goes to so many steps, each far from the last, and lays the page out at each.
JUMP_ABOUT = """
    const last = parts('.slider')[0].max;
    for (let i = 1; i <= arguments[0]; ++i) {
      goTo(1 + (i * 37123) % last);
      document.body.getBoundingClientRect();
    }"""


class StateTest(BrowserCase):
    def test_it_opens_where_the_designs_part_and_shows_the_state_there(self) -> None:
        self.open("join_buried")
        self.assertIn("which is buried under", self.text(".event"))
        self.assertIn("plusTotal(1)", self.text(".source mark"))
        self.assertRegex(self.text(".words"),
                         r"ctl 0x0000000100000000 1 active \(AC 0\), 2 in all \(TC 1\), no waiter\n"
                         r"scanGuard 0x\w{8} scans cover 0 to 0, unlocked")
        self.assertRegex(self.text(".queues"), r"worker 1's deque in a join 0 2 ab")

        self.assertIn("digs a out of its deque", self.text(".event", 1))
        self.assertIn("at ForkJoinPool.java:1104", self.text(".place", 1))
        self.assertIn("runState 0x00000004 STARTED", self.text(".words", 1))
        self.assertRegex(self.text(".queues", 1), r"4096 4098 placeholderb")
        self.press("2")
        self.press(Keys.LEFT, shift=True)
        self.assertRegex(self.text(".queues", 1), r"4096 4098 ab")

    def test_a_run_with_no_landmark_opens_at_its_first_task(self) -> None:
        for side, run in enumerate(self.open("submitters")):
            self.assertEqual(run["landmarks"], [])
            [task] = re.findall(r"submits (\S+) to", self.text(".event", side))
            self.assertEqual(self.text(".queues .slot", side), task)

    def test_the_idle_stack_follows_pushes_and_pops(self) -> None:
        jdk7, _ = self.open("idle_spares")
        idle = next(event for event in jdk7["events"] if event["kind"] == "idle")
        self.go_to(idle["step"])
        self.assertRegex(self.text(".words"),
                         rf"top waiter at index(.|\n)*idle stack top: worker {idle['thread']}$")
        self.press(Keys.END)
        self.assertRegex(self.text(".words"), r"STOP(.|\n)*idle stack empty")

    def test_a_long_idle_stack_opens(self) -> None:
        jdk7, _ = self.open("sum")
        self.go_to(next(event["step"] for event in jdk7["events"] if event["kind"] == "shutdown"))
        *shown, more = self.text(".words tr:last-child").split(" → ")
        self.part(".words .remainder").click()
        whole = self.text(".words tr:last-child").split(" → ")
        self.assertEqual(whole[:len(shown)], shown)
        self.assertEqual(f"{len(whole) - len(shown)} more", more)

    def drawn(self, kind: str) -> int:
        """How many shapes of a kind the timeline has."""
        self.wait_for(lambda: self.part(".timeline path"))
        [path] = self.each(f".timeline path[class='{kind}']", "each.getAttribute('d')")
        return str(path).count("M")

    def test_the_timeline_draws_every_activity_and_the_start_of_every_thread(self) -> None:
        self.open("sum")
        for name in ("running", "scanning", "helping", "parked", "blocked", "terminating"):
            self.assertGreater(self.drawn(name), 0, name)
        # These starts fall on one pixel.
        self.open_scenario(threads={"a": [], "b": [], "c": []},
                           main=[["start", "a"], ["start", "b"], ["start", "c"],
                                 ["for", "i", 0, 5000, ["pool.getPoolSize"]]])
        self.assertEqual(self.drawn("birth"), 3)

    def test_the_step_that_steals_is_marked_and_a_placeholder_is_explained(self) -> None:
        _, jdk8 = self.open("sum", "--seed", 2)
        self.assertIn("A placeholder is an empty task", self.text(".pools", 1))
        steal = next(event for event in jdk8["events"] if event["kind"] == "steal")
        self.go_to(steal["step"], 1)
        self.assertIn(f"steals {self.text('.slot.leaving', 1)} from", steal["text"])
        self.assertIn(f"taken by worker {steal['thread']}", self.text(".queues .changed", 1))
        self.go_to(steal["step"] - 1, 1)
        self.assertIsNone(self.part(".slot.leaving", 1))

    def test_the_workers_of_a_stopped_pool_are_terminating_and_ctl_is_in_fields(self) -> None:
        for side, run in enumerate(self.open("sum")):
            leave = next(event for event in run["events"] if event["kind"] == "leave")
            self.go_to(leave["step"], side)
            self.assertIn("terminating", self.text(".queues", side))
            self.assertNotIn("scanning", self.text(".queues", side))
            self.assertRegex(self.text(".access", side), r"changes ctl from \[-?\d+ active")

    def test_the_common_pool_is_named_and_an_unused_one_explained(self) -> None:
        self.open("completers")
        self.assertRegex(self.text(".pools"),
                         r"In the common pool(.|\n)*ForkJoinPool-1 gets no work")

    def test_a_long_deque_opens_and_shows_a_task_that_is_dug_from_its_middle(self) -> None:
        names = [f"t{index}" for index in range(20)]
        root = [*(["fork", name] for name in names), ["join", "t10"]]
        self.open(self.scenario(pool={"parallelism": 1}, main=[["pool.invoke", "root"]],
                                tasks={"root": root, **dict.fromkeys(names, [])}),
                  "--variant", "jdk8")
        self.assertRegex(self.text(".queues"), "t4 ?5 more ?placeholder ?4 more ?t15")
        self.part(".queues .remainder").click()
        self.assertEqual(self.each(".slot", "each.textContent"),
                         [*names[:10], "placeholder", *names[11:]])

    def test_a_task_left_in_a_dead_workers_deque_is_shown(self) -> None:
        self.open("K22_fork", "--replay", "jdk7-exact-fj3-s1", status=1)
        self.press(Keys.END)
        self.assertRegex(self.text(".queues"), r"worker 1's deque gone \d+ \d+ b")

    def test_every_named_scenario_opens_at_an_event_and_can_be_walked_through(self) -> None:
        for line in self.sample(self.fjlab("explore", "--list").stdout.splitlines()):
            with self.subTest(line.split()[0]):
                self.open(line.split()[0], status=None)  # some are meant to fail
                # Most of a step's cost is its layout, which cannot change its text.
                self.assertEqual(self.script("""
                    const quiet = panels.filter((panel) => panel.querySelector('.event .faint'));
                    if (quiet.length > 0) return quiet.map((panel) => panel.ariaLabel);
                    document.body.hidden = true;""" + WALK), [])

    def test_a_users_text_stays_text(self) -> None:
        markup = "</script><!--<b id=made>{{data}}\"\\ é</b>"
        self.open_scenario(about=markup, main=[["pool.invoke", "a"]], tasks={"a": [1]})
        self.assertIn(markup, self.script("return document.querySelector('h1').innerText"))
        self.assertIsNone(self.script("return document.getElementById('made')"))


class LargeRunTest(BrowserCase):
    """The page takes seconds to load, so one test has the checks that need it."""

    def test_a_run_of_a_hundred_workers_stays_responsive_and_within_reach(self) -> None:
        self.browser.set_size(1280, 800)
        [run] = self.open("sum", "--size", 1000, "--variant", "jdk7")
        self.assertGreater(run["steps"], 100_000)
        with self.subTest("the tree opens at the step's task, and is no taller than its box"):
            self.check_tree()
        with self.subTest("a steal shows its victim's deque, and the rest of the list opens"):
            self.check_steal(next(event for event in reversed(run["events"])
                                  if event["kind"] == "steal" and event["other"] > 101))
        with self.subTest("it stays responsive"):
            self.press("+++")
            milliseconds = self.processor_seconds(JUMP_ABOUT, 20) * 1000 / 20
            print(f"{run['steps']} steps: {milliseconds:.1f} ms a jump")
            self.assertLess(milliseconds, 100)

    def check_tree(self) -> None:
        self.each(".tree", "each.scrollIntoView()")
        self.assertTrue(self.is_in_view(".tree .current > text"))
        self.assertEqual(self.each(".tree", "each.scrollHeight - each.clientHeight"), [0])

        tasks = sum(self.each(".tree [role=treeitem]", "1 + Number("
                              "each.querySelector('.joint text')?.textContent.split(' ')[0] || 0)"))
        self.assertGreater(tasks, 900)
        self.part("[data-action=wholeTree]").click()
        self.assertEqual(len(self.each(".tree .frame", "0")), tasks)
        self.assertEqual(self.each(".tree", "[each.scrollHeight - each.clientHeight, "
                                   "each.scrollWidth - each.clientWidth]"), [[0, 0]])
        self.part("[data-action=foldTree]").click()

    def check_steal(self, steal: dict[str, int]) -> None:
        self.go_to(steal["step"])
        self.each(".pools", "each.scrollIntoView({block: 'center'})")
        self.assertTrue(self.is_in_view(".slot.leaving"))
        self.assertRegex(self.text("tr:has(.slot.leaving)"), f"^worker {steal['other']}'s deque")

        rows, more = len(self.each(".queues tr", "0")), self.text(".queues tbody tr:last-child")
        self.part(".queues tbody tr:last-child button").click()
        self.assertEqual(len(self.each(".queues tr", "0")), rows - 1 + int(more.split()[0]))


class FailureTest(BrowserCase):
    def test_each_fault_opens_at_its_failure_with_its_cause_in_view(self) -> None:
        self.browser.set_size(1280, 800)
        for name, token in self.sample(CAUSES):
            with self.subTest(name, token=token):
                [run] = self.open(name, "--replay", token, status=1)
                shown, failure = self.text(".failure"), run["failure"]
                self.assertIn(f"Step {failure['step']} of {run['steps']}, the failure",
                              self.text(".position"))
                self.assertNotIn("no source line", self.text(".place"))
                self.assertTrue(self.is_in_view(".outcome"))
                for text in failure["state"] + [clue["text"] for clue in failure["clues"]]:
                    self.assertIn(text, shown)

    def test_the_failure_is_the_step_at_which_the_task_is_lost(self) -> None:
        for arguments, event in [
                (K12, "worker 1 takes a from shared queue 2, and dies before it runs it"),
                (("K1", "--replay", "jdk7-exact-fj1-s1-102t2"), "main submits late"),
                (("K1", "--replay", "jdk8-exact-fj1-s1-148t2-199t1"), "main submits late"),
                (("K11", "--replay", "jdk8-exact-fj1-s1"), "main stops the pool")]:
            with self.subTest(arguments):
                self.open(*arguments, status=1)
                self.press(Keys.END)
                self.part(".landmarks button").click()
                self.assertIn(event, self.text(".event"))
                self.assertRegex(self.text(".source mark"), r"^\d+ \S")

    def test_the_steps_that_led_to_a_failure_are_links(self) -> None:
        self.open(*K3, status=1)
        self.part(".clues button").click()
        self.assertIn("base.getVolatile()", self.text(".source mark"))
        self.assertIn("That is stale", self.text(".event"))
        self.press("]")
        self.assertIn("worker 1 sets base", self.text(".event"))
        self.press("f")
        self.assertEqual(self.step(), 187)


class MovingTest(BrowserCase):
    def test_keys_buttons_and_the_timeline_move_by_event_and_by_access(self) -> None:
        jdk7, _ = self.open("sum")
        steps, other = [event["step"] for event in jdk7["events"]], self.step(1)
        self.press(Keys.HOME)
        for key, shift, expected in [(Keys.LEFT, True, 1), (Keys.RIGHT, False, steps[0]),
                                     (Keys.RIGHT, False, steps[1]),
                                     (Keys.RIGHT, True, steps[1] + 1),
                                     (Keys.LEFT, False, steps[1]), (Keys.LEFT, False, steps[0]),
                                     (Keys.END, False, jdk7["steps"])]:
            self.press(key, shift)
            self.assertEqual(self.step(), expected)
        self.part(".landmarks button").click()
        self.assertEqual(self.step(), jdk7["landmarks"][0]["step"])
        self.press("n")
        self.assertRegex(self.text(".event"), "worker 4$")
        for part in (".timeline svg", ".axis"):
            self.press(Keys.HOME)
            self.part(part).click()
            self.assertTrue(0.1 < self.step() / jdk7["steps"] < 0.5, part)
        self.assertEqual(self.step(1), other)

    def test_the_keyboard_reaches_every_control_and_keeps_a_visible_focus(self) -> None:
        self.browser.set_size(1280, 800)
        self.open(*K3, status=1)
        count = self.script("""
            window.unseen = new Set([...document.querySelectorAll('button, input, summary, .tree')]
              .filter((each) => each.checkVisibility()));
            addEventListener('keyup', ({target}) => {
              const isSeen = isInView(target) && getComputedStyle(target).outlineStyle === 'solid';
              if (isSeen) unseen.delete(target);
            });
            return unseen.size;""")
        for _ in range(count + 10):
            self.press(Keys.TAB)
            if not (unseen := self.script("return [...unseen].map((each) => each.outerHTML)")):
                break
        self.assertEqual(unseen, [])

        event = self.part(".events button")
        text = self.text(".events button")
        event.send_keys(Keys.ENTER)
        self.assertEqual(self.text(".events button:focus"), text)
        self.press(Keys.END)
        self.assertIsNotNone(self.part(".events button:focus"))

    def test_copying_a_link_says_whether_it_worked_and_leaves_the_shortcuts_alive(self) -> None:
        _, jdk8 = self.open("join_buried")
        for side, (outcome, said) in enumerate([("resolve", "Copied"), ("reject", "refused")]):
            self.script(f"navigator.clipboard.writeText = () => Promise.{outcome}()")
            self.part(".share", side).click()
            self.assertIn(said, self.text(".shared", side))
        self.assertIsNotNone(self.part(".link:focus", 1))
        before = self.step(1)
        self.press(Keys.LEFT)
        self.assertEqual(self.step(1), before)
        self.press("p")
        self.assertEqual(self.step(1), jdk8["events"][jdk8["threads"][1]["startEvent"]]["step"])

    def test_a_link_leads_back_to_its_step_and_a_broken_one_does_no_harm(self) -> None:
        jdk7, _ = self.open("join_buried")
        self.part("[data-action=nextEvent]", 1).click()
        wanted = [self.step(0), self.step(1)]
        self.part(".share", 1).click()
        [link] = self.each(".link", "each.value", 1)
        self.assertTrue(link.endswith(f"#steps={wanted[0]},{wanted[1]}&side=2"), link)
        self.visit(link.partition("#")[2])
        self.press(Keys.RIGHT, shift=True)
        self.assertEqual([self.step(0), self.step(1)], [wanted[0], wanted[1] + 1])

        self.visit("steps=99999999,x&side=7")
        self.assertEqual(self.step(), jdk7["steps"])

    def test_back_undoes_a_jump_a_series_of_small_moves_or_a_typed_address(self) -> None:
        self.open("submitters")
        visited = [self.step()]
        for keys in (Keys.RIGHT * 3, Keys.END, Keys.LEFT * 2):
            self.press(keys)
            visited.append(self.step())
        self.part(".events button").click()
        visited.append(self.step())
        self.script("location.hash = 'steps=5'")
        self.wait_for(lambda: self.step() == 5)
        self.assertEqual(len(set(visited)), 5)

        for step in reversed(visited):
            self.driver.back()
            self.wait_for(lambda: self.step() == step)
        self.driver.forward()
        self.wait_for(lambda: self.step() == visited[1])
