"""fjlab decode. The values are put together from the JDKs' constants."""

import unittest
from typing import Any

from fjlab_case import FjlabCase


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
            self.assertEqual(self.set_fields("jdk8", "runState", 1 << bit), {name: 1})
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
                     " 0xf0000000\r\n"):
            self.assertEqual(self.report("decode", "JDK8", "Status", text), expected)

    def test_an_impossible_value_gets_a_warning(self) -> None:
        for arguments in [("jdk7", "status", 9), ("jdk7", "scanGuard", 5), ("jdk8", "runState", 8),
                          ("jdk8", "status", "0x10000000"),
                          ("jdk8", "ctl", "0xfffcfffc00000000", "--parallelism", 2)]:
            self.assertIn("Warning: ", self.fjlab("decode", *arguments).stdout)

    def test_bad_input_is_refused_with_its_cause(self) -> None:
        self.assert_refused("jdk9", "decode", "jdk9", "ctl", 0)
        self.assert_refused("jdk7 has no runState", "decode", "jdk7", "runState", 0)
        self.assert_refused("value is required", "decode", "jdk8", "ctl")
        for text in ("fffc", "0x", "1.5", " ", 2**64, -2**63 - 1):
            self.assert_refused("not a 64-bit number", "decode", "jdk8", "ctl", text)
        for number in (2**32, -2**31 - 1):
            self.assert_refused("not a 32-bit number", "decode", "jdk8", "status", number)


if __name__ == "__main__":
    unittest.main()
