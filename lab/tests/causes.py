"""For a failing run of each fault's scenario: the clues that, in this order, give its cause.

Each is the clue's kind, and then words of its step as lockstep spells it.
"""

CAUSES: dict[tuple[str, str], list[str]] = {
    ("K1", "jdk7-exact-fj1-s1-102t2"): ["staleRead T0 shutdown", "shutdown T2 ctl", "submit T0"],
    ("K1", "jdk8-exact-fj1-s1-148t2-199t1"):
        ["staleRead T0 runState", "overwrite T1 runState", "submit T0"],
    ("K2", "jdk8-exact-fj1-s1"): ["retire T2", "submit T0", "noSignal T0", "leave T2"],
    ("K3", "jdk8-exact-fj1-s1-70t1"):
        ["staleRead T0 base", "overwrite T1 base", "idle T1", "skippedSignal T0"],
    ("K4", "jdk8-exact-fj1-s1-119t0-4t2"):
        ["staleRead T0 workQueues", "overwrite T2 workQueues", "idle T3", "noSignal T0"],
    ("K5", "jdk8-exact-fj1-s1"): ["spare T1", "retire T2", "leave T2", "noSignal T0"],
    ("K6", "jdk8-exact-fj1-s1"): ["spare T1", "note T1 factory null", "refused T1"],
    ("K7", "jdk7-exact-fj1-s1"): ["note T0 start fail", "submit T0 t1", "noSignal T0"],
    ("K7_spare", "jdk7-exact-fj1-s1"): ["spare T1", "note T1 start fail"],
    ("K8", "jdk7-exact-fj1-s1-186t1-47t0"):
        ["staleRead T2 queueTop", "submit T0", "noSignal T0", "park T2 4000000000"],
    ("K9", "jdk8-exact-fj1-s1"): ["submit T0 t1", "block T0", "neverRan T2 t1"],
    ("K10", "jdk8-exact-fj1-s1"): ["shutdown T1", "loop T1", "denied T1 qlock"],
    ("K10_join", "jdk8-exact-fj1-s1"): ["shutdown T1", "join T1", "loop T1", "denied T1 qlock"],
    ("K10_shutdown", "jdk8-exact-fj1-s1"):
        ["shutdown T0", "block T1", "loop T2", "idle T2", "signal T2"],
    ("K11", "jdk8-exact-fj1-s1"): ["submit T0", "note factory null", "refused T0", "shutdown T0"],
    ("K12", "jdk8-exact-fj1-s1"): ["take T1", "note factory throws", "note T1 onTermination"],
    ("K13", "jdk8-exact-fj1-s1"): ["loop T2", "step q1 currentJoin", "step q2 currentJoin"],
    ("K14", "jdk7-exact-fj1-s1"): ["retire T1", "compensate T2", "leave T1"],
    ("K15", "jdk8-exact-fj1-s1-162t2-36t1"):
        ["restoredRead T0 ctl", "overwrite r0 q3", "signal T0", "release q1 scanState"],
    ("K15_timeout", "jdk7-exact-fj1-s46171-217t2-35t1-65t3-5t1"):
        ["restoredRead T0 ctl", "retire T2", "signal T0", "release T2 eventCount"],
    ("K16", "jdk8-exact-fj1-s130-184t2-83t1-13t3"):
        ["staleRead T1 currentSteal", "overwrite T2 currentSteal", "steal T1 t3"],
    ("K17", "jdk8-exact-fj2-s1"): ["submit T0", "start T0", "note T1 onTermination", "leave T1"],
    ("K17_rebirth", "jdk7-exact-fj2-s1"):
        ["note T99 onTermination", "start T99", "note T0 unexpected"],
    ("K19", "jdk7-exact-fj2-s1"): ["fork T2", "noSignal T2", "idle T2", "idle T1"],
    ("K20", "jdk8-exact-fj3-s1"): ["submit T0 t1", "note start fail", "note execute StartFailure"],
    ("K22_fork", "jdk7-exact-fj3-s1"): ["leave T1", "fork T1", "noSignal T1"],
    ("K23", "jdk8-exact-fj3-s1"): ["submit T1 t1", "noSignal T1", "block T1"],
}
