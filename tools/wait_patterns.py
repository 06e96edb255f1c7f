"""Every way for a few tasks to fork and join each other that a correct pool has to finish."""

import functools
import itertools
import json
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

# For each number of tasks, the most joins between them. Three tasks can make no more without a
# cycle.
MOST_JOINS = {2: 1, 3: 3, 4: 2}
PARALLELISMS = (1, 2)
NAMES = "abcd"


class Call(NamedTuple):
    verb: str  # fork or join
    task: int


# The calls of each task. Those that no task forks are submitted from outside.
Pattern = tuple[tuple[Call, ...], ...]


def forests(size: int) -> Iterator[tuple[int | None, ...]]:
    """Each task's parent. Tasks are numbered depth first, so that no shape comes twice."""
    if size == 1:
        yield (None,)
        return
    for parents in forests(size - 1):
        parent: int | None = size - 2
        while parent is not None:
            yield (*parents, parent)
            parent = parents[parent]
        yield (*parents, None)


def bodies(children: list[int], joined: list[int]) -> Iterator[tuple[Call, ...]]:
    calls = [*(Call("fork", task) for task in children), *(Call("join", task) for task in joined)]
    return (body for body in itertools.permutations(calls)
            if [task for verb, task in body if verb == "fork"] == children)


def candidates(size: int) -> Iterator[Pattern]:
    pairs = list(itertools.permutations(range(size), 2))
    for parents, count in itertools.product(forests(size), range(1, MOST_JOINS[size] + 1)):
        for joins in itertools.combinations(pairs, count):
            yield from itertools.product(*(
                bodies([child for child in range(size) if parents[child] == task],
                       [joined for joiner, joined in joins if joiner == task])
                for task in range(size)))


class State(NamedTuple):
    """A model of a pool that has as many workers as it wants."""

    stacks: frozenset[tuple[int, ...]]  # the tasks that each worker is inside, innermost last
    made: tuple[int, ...]  # how many of its calls each task has made
    # Each task that is queued, with the running task under which it was forked, if there is one.
    queued: frozenset[tuple[int, int | None]]
    done: frozenset[int] = frozenset()


def submitted(pattern: Pattern) -> list[int]:
    return [task for task in range(len(pattern))
            if not any(Call("fork", task) in body for body in pattern)]


def helped(pattern: Pattern, state: State, joined: int) -> set[int]:
    """The tasks whose forks a joiner may take: those that the thief of `joined` has started since,
    and so on for each task that this thief waits for."""
    found: set[int] = set()
    awaited = [joined]
    for task in awaited:
        for stack in (stack for stack in state.stacks if task in stack):
            found.update(stack[stack.index(task):])
            awaited += [call.task for each in stack for call in pattern[each][state.made[each]:][:1]
                        if call.verb == "join" and call.task not in awaited]
    return found


def is_within_reach(pattern: Pattern, state: State, task: int) -> bool:
    """Whether a thief can take it. Older siblings go first, unless no task runs under them."""
    owners = dict(state.queued)
    return owners[task] is None or not any(
        call.verb == "fork" and call.task < task and call.task in owners
        for body in pattern if Call("fork", task) in body for call in body)


def steps_of_worker(pattern: Pattern, state: State, stack: tuple[int, ...]) -> Iterator[State]:
    """An idle worker has an empty stack. Neither original helps more freely than this one."""
    def with_stack(new: tuple[int, ...]) -> State:
        return state._replace(stacks=(state.stacks - {stack} | {new}) - {()})

    def starting(entries: Iterable[tuple[int, int | None]]) -> Iterator[State]:
        return (with_stack((*stack, entry[0]))._replace(queued=state.queued - {entry})
                for entry in entries
                if entry[1] in stack or is_within_reach(pattern, state, entry[0]))

    if not stack:
        yield from starting(state.queued)
        return
    top, made = stack[-1], state.made[stack[-1]]
    if made == len(pattern[top]):
        heir = stack[-2] if len(stack) > 1 else None
        yield with_stack(stack[:-1])._replace(done=state.done | {top}, queued=frozenset(
            (task, heir if owner == top else owner) for task, owner in state.queued))
        return
    verb, other = pattern[top][made]
    onward = state._replace(made=(*state.made[:top], made + 1, *state.made[top + 1:]))
    if verb == "fork":
        yield onward._replace(queued=state.queued | {(other, top)})
    elif other in state.done:
        yield onward
    else:
        owners = helped(pattern, state, other) - set(stack)
        # JDK 8 also runs what a task that it helped with has left behind.
        yield from starting((task, owner) for task, owner in state.queued
                            if task == other or owner in owners
                            or (owner == top and Call("fork", task) not in pattern[top]))


def always_ends(pattern: Pattern) -> bool:
    """Not if its waits form a cycle, nor if helping can put a task on top of one that it awaits."""
    pending = [State(frozenset(), (0,) * len(pattern),
                     frozenset((task, None) for task in submitted(pattern)))]
    seen = set(pending)
    while pending:
        state = pending.pop()
        following = {each for stack in [(), *state.stacks]
                     for each in steps_of_worker(pattern, state, stack)}
        if state.stacks and not following:
            return False
        pending += following - seen
        seen |= following
    return True


@functools.cache
def patterns() -> list[Pattern]:
    """The smallest first."""
    return [pattern for size in MOST_JOINS for pattern in candidates(size) if always_ends(pattern)]


def in_words(pattern: Pattern) -> str:
    return "; ".join(
        f"{name} {', '.join(f'{verb}s {NAMES[task]}' for verb, task in body)}"
        for name, body in zip(NAMES, pattern) if body)


def scenario(pattern: Pattern, parallelism: int) -> str:
    names = NAMES[:len(pattern)]
    return json.dumps({
        "version": 1, "about": in_words(pattern), "pool": {"parallelism": parallelism},
        "tasks": {name: [*([verb, NAMES[task]] for verb, task in body), 0]
                  for name, body in zip(names, pattern)},
        "main": [*(["pool.execute", NAMES[task]] for task in submitted(pattern)),
                 *(["join", name] for name in names)]})


def write_scenarios(folder: Path) -> int:
    """Files whose names sort the smallest first. Returns the number of patterns."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for number, pattern in enumerate(patterns(), 1):
        for parallelism in PARALLELISMS:
            (folder / f"{number:04}_p{parallelism}.json").write_text(scenario(pattern, parallelism))
    return len(patterns())
