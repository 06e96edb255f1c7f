"""fjlab decode. The values are put together from the JDKs' constants."""

from typing import Any

from lab.tests.fjlab_case import FjlabCase


class DecodeTest(FjlabCase):
    def fields(self, key: str, *arguments: object) -> dict[str, Any]:
        report = self.report("decode", *arguments)
        self.assertEqual(report["warnings"], [])
        return {name: field[key] for name, field in report["fields"].items()}

    def set_fields(self, *arguments: object) -> dict[str, int]:
        return {name: value for name, value in self.fields("value", *arguments).items() if value}

    def test_jdk8_ctl_counts_workers_from_the_parallelism(self) -> None:
        ctl = ("jdk8", "ctl", "0xfffcfffd80020003")
        self.assertEqual(self.set_fields(*ctl),
                         {"AC": -4, "TC": -3, "INACTIVE": 1, "SS": 2, "ID": 3})
        self.assertEqual(self.fields("meaning", *ctl)["AC"], "active workers: parallelism -4")
        table = self.fjlab("decode", *ctl, "--parallelism", 4).stdout
        self.assertRegex(table, r"63-48 +AC +-4 +active workers: 0\n.*workers in all: 1\n")
        self.assertIn("index 3 is on top", table)

    def test_jdk7_stores_an_index_complemented(self) -> None:
        ctl = ("jdk7", "ctl", "0xffff00140005fffd")
        self.assertEqual(self.set_fields(*ctl), {"AC": -1, "TC": 20, "EC": 5, "ID": 0xfffd})
        self.assertIn("index 2 ", self.fields("meaning", *ctl)["ID"])
        self.assertIn("index 0,", self.fields("meaning", "jdk7", "eventCount", "0x3ffff")["ID"])

    def test_the_stop_bit_of_jdk7_is_not_an_idle_worker(self) -> None:
        meanings = self.fields("meaning", "jdk7", "ctl", "0xfffefffe80000000")
        self.assertEqual(meanings["ST"], "the pool is terminating")
        self.assertEqual(meanings["ID"], "no worker is idle")

    def test_each_flag_is_at_its_bit(self) -> None:
        for name, bit in {"RSLOCK": 0, "RSIGNAL": 1, "STARTED": 2, "STOP": 29, "TERMINATED": 30,
                          "SHUTDOWN": 31}.items():
            fields = self.report("decode", "jdk8", "runState", 1 << bit)["fields"]
            self.assertEqual([key for key, field in fields.items() if field["value"]], [name])
        self.assertEqual(self.set_fields("jdk7", "scanGuard", "0x50007"),
                         {"sequence": 2, "SG_UNIT": 1, "mask": 7})
        self.assertEqual(self.set_fields("jdk8", "config", "0x10004"),
                         {"FIFO_QUEUE": 1, "SMASK": 4})

    def test_an_even_scan_state_is_an_odd_worker_running_a_task(self) -> None:
        meanings = self.fields("meaning", "jdk8", "scanState", "0x10004")
        self.assertEqual(meanings["index"], "the worker at index 5")
        self.assertEqual(meanings["SCANNING"], "running a task")
        self.assertIn("submission queue",
                      self.fields("meaning", "jdk8", "scanState", -2**31)["INACTIVE"])

    def test_the_designs_spell_a_status_differently(self) -> None:
        for name, jdk7, jdk8 in [("NORMAL", -1, "0xf0000000"), ("CANCELLED", -2, "0xc0010000"),
                                 ("EXCEPTIONAL", -3, "0x8000ffff"), ("not done", 0, "7")]:
            self.assertIn(name, self.fields("meaning", "jdk7", "status", jdk7)["status"])
            self.assertIn(name, self.fields("meaning", "jdk8", "status", jdk8)["DONE_MASK"])

    def test_every_spelling_of_a_value_decodes_alike(self) -> None:
        expected = self.report("decode", "jdk8", "status", "0xf0000000")
        self.assertEqual(expected["decimal"], "-268435456")
        for text in ("-268435456", "4026531840", "0XF0000000L", "0xfffffffff0000000",
                     " 0xf0000000\r\n", "f0000000", "0xf000_0000", "F000 0000", "-0x10000000",
                     "-268,435,456", "\u2212268\u202f435\u202f456", "+4'026'531'840UL",
                     "1111" + "0" * 28, "0b1111" + "_0000" * 7, "036000000000", "0o36000000000",
                     "$1 = -268435456", " this.status = -268435456;", "status: 0xf0000000",
                     "(std::int32_t) $0 = -268435456", "{int} -268435456", "$2 ==> -268435456",
                     "$3 = {<std::__atomic_base<int>> = {_M_i = -268435456}, <No data fields>}",
                     "status = -268435456 (0xF0000000)", "-268435456 [0xf0000000]"):
            with self.subTest(text=text):
                self.assertEqual(self.report("decode", "JDK8", "Status", text), expected)

    def test_ambiguous_digits_are_decimal_and_the_other_reading_is_named(self) -> None:
        for text, other in (("80000000", "0x80000000"), ("101", "0b101"), ("010", "0o010")):
            result = self.fjlab("decode", "jdk8", "status", text)
            self.assertIn(f" = {int(text)}\n", result.stdout)
            self.assertIn(f"write {other}", result.stderr)
        for text in ("4", "-2147483648", "0x10", "65,536"):
            self.assertEqual(self.fjlab("decode", "jdk8", "status", text).stderr, "")

    def test_a_needless_parallelism_is_pointed_out(self) -> None:
        result = self.fjlab("decode", "jdk8", "status", 0, "--parallelism", 2)
        self.assertIn("ignored", result.stderr)

    def test_an_impossible_value_gets_a_warning_with_its_cause(self) -> None:
        for cause, *arguments in [
                ("from -3 to 1", "jdk7", "status", 9),
                ("power of two", "jdk7", "scanGuard", 5),
                ("above 32767", "jdk7", "scanGuard", "0xffff"),
                ("above 32767", "jdk7", "eventCount", "0x10003"),
                ("above 32767", "jdk7", "ctl", "0xfffcfffd00000003"),
                ("AC is above TC", "jdk7", "ctl", "0x0000ffff00000000"),
                ("none is inactive", "jdk7", "ctl", "0xffffffff0000fffe"),
                ("AC gives a negative", "jdk7", "ctl", "0xfffbfffd0000ffff", "--parallelism", 4),
                ("parallelism of 0", "jdk7", "ctl", 0, "--parallelism", 0),
                ("AC is above TC", "jdk8", "ctl", "0x7ffefffd80000003", "--parallelism", 4),
                ("TC gives a negative", "jdk8", "ctl", "0xfffcfffc00000000", "--parallelism", 2),
                ("AC gives a negative", "jdk8", "ctl", "0xfffbfffd00000000", "--parallelism", 4),
                ("limit of 32767", "jdk8", "ctl", "0x00007ffe00000000", "--parallelism", 4),
                ("no parallelism", "jdk8", "ctl", "0x8000800000000000"),
                ("always odd", "jdk8", "ctl", "0xfffcfffd80000002"),
                ("INACTIVE set", "jdk8", "ctl", "0xfffcfffd00000003"),
                ("none is inactive", "jdk8", "ctl", "0xfffdfffd80000003"),
                ("28-3", "jdk8", "runState", 8),
                ("without STOP", "jdk8", "runState", "0xc0000004"),
                ("without SHUTDOWN", "jdk8", "runState", "0x20000004"),
                ("without RSLOCK", "jdk8", "runState", 6),
                ("before STARTED", "jdk8", "runState", 3),
                ("SCANNING set", "jdk8", "scanState", "0x80000002"),
                ("at most 126", "jdk8", "config", "0x80000003"),
                ("at most 126", "jdk8", "config", "0x80000080"),
                ("FIFO_QUEUE", "jdk8", "config", "0x80010002"),
                ("at most 32767", "jdk8", "config", "0x8000"),
                ("DONE_MASK", "jdk8", "status", "0x10000000")]:
            with self.subTest(arguments=arguments):
                self.assertRegex(self.fjlab("decode", *arguments).stdout, f"Warning: .*{cause}")

    def test_an_odd_value_of_a_healthy_pool_gets_no_warning(self) -> None:
        for arguments in [("jdk7", "eventCount", "0x8001ffff"), ("jdk7", "eventCount", 0),
                          ("jdk7", "ctl", "0x8001800100000000"),
                          ("jdk8", "ctl", "0xfffbfffc80000003", "--parallelism", 4),
                          ("jdk8", "ctl", "0x0002000500000000", "--parallelism", 1),
                          ("jdk8", "ctl", 0, "--parallelism", 0), ("jdk8", "config", 0),
                          ("jdk8", "config", "0x1ffff"), ("jdk8", "config", "0x8000007e"),
                          ("jdk8", "runState", "0xe0000000"), ("jdk8", "runState", 7)]:
            with self.subTest(arguments=arguments):
                self.assertEqual(self.report("decode", *arguments)["warnings"], [])

    def test_bad_input_is_refused_with_its_cause(self) -> None:
        self.assert_refused("jdk9", "decode", "jdk9", "ctl", 0)
        self.assert_refused("jdk7 has no runState", "decode", "jdk7", "runState", 0)
        self.assert_refused("value is required", "decode", "jdk8", "ctl")
        for text in ("fffg", "0x", "1.5", " ", 2**64, -2**63 - 1, "1,5", "1 2", "_1", "0b12", "+-1",
                     "0x-1", "a = 1, b = 2", "1 (0x2)", "ctl =", "1" * 65):
            self.assert_refused("not a 64-bit number", "decode", "jdk8", "ctl", text)
        for number in (2**32, -2**31 - 1):
            self.assert_refused("not a 32-bit number", "decode", "jdk8", "status", number)
