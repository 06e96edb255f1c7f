"""Which patterns of waits the quick verdict holds a design to."""

import unittest

from tools.wait_patterns import MOST_JOINS, always_ends, candidates, in_words

CANDIDATES = {in_words(pattern): pattern for size in MOST_JOINS for pattern in candidates(size)}


class Patterns(unittest.TestCase):
    def test_a_task_may_join_its_parent_a_sibling_a_grandchild_or_a_stranger(self) -> None:
        for words in ("a forks b, forks c, joins b; c joins a",
                      "a forks b, forks c, joins c; c joins b",
                      "a forks b, forks c, joins b; b joins c",
                      "a forks b, joins c; b forks c",
                      "a forks b, forks c; b joins c; c joins a",
                      "a joins b; b joins c",
                      "a forks b, joins d; b joins d; c forks d"):
            self.assertTrue(always_ends(CANDIDATES[words]), words)

    def test_a_cycle_is_left_out(self) -> None:
        for words in ("a forks b, joins b; b joins a", "a joins b, forks b",
                      "a joins b; b joins c; c joins a"):
            self.assertFalse(always_ends(CANDIDATES[words]), words)

    def test_so_is_a_task_that_helping_can_put_on_top_of_one_that_it_waits_for(self) -> None:
        self.assertFalse(always_ends(CANDIDATES["a forks b, joins b; b forks c; c joins a"]))

    def test_no_pattern_comes_twice(self) -> None:
        for size in MOST_JOINS:
            patterns = list(candidates(size))
            self.assertEqual(len(set(patterns)), len(patterns))
