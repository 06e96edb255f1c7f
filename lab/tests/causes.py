"""For a failing run of each fault's scenario: phrases that, in this order, give its cause."""

NO_SIGNAL = "wakes or starts nobody"

CAUSES: dict[tuple[str, str], list[str]] = {
    ("K1", "jdk7-exact-fj1-s1-102t2"):
        ["main reads shutdown", "stale", "stopper stops the pool", "main submits late"],
    ("K1", "jdk8-exact-fj1-s1-148t2-199t1"):
        ["main reads runState", "stale", "TERMINATED", "main submits late"],
    ("K2", "jdk8-exact-fj1-s1"):
        ["retires", "submits late", "1 active", NO_SIGNAL, "takes itself off the counts"],
    ("K3", "jdk8-exact-fj1-s1-70t1"):
        ["main reads base", "stale", "worker 1 sets base", "idle stack", "skips the signal"],
    ("K4", "jdk8-exact-fj1-s1-119t0-4t2"):
        ["main reads workQueues", "stale", "sets workQueues", "top waiter at index 5", NO_SIGNAL],
    ("K5", "jdk8-exact-fj1-s1"):
        ["starts a spare", "worker 2 retires", "0 active", "1 in all", "no waiter", NO_SIGNAL],
    ("K6", "jdk8-exact-fj1-s1"):
        ["-1 active", r"tries to start a spare \(active 1,", "factory, which gives null",
         r"off the counts \(active 1→0"],
    ("K7", "jdk7-exact-fj1-s1"):
        ["counts 1 worker", "0 live threads", "fails to start", "submits b", NO_SIGNAL],
    ("K7_spare", "jdk7-exact-fj1-s1"):
        ["counts 2 workers", "1 live thread", "in all 1→2", "fails to start"],
    ("K8", "jdk7-exact-fj1-s1-186t1-47t0"):
        ["worker 2 reads queueTop", "stale", "submits late", NO_SIGNAL, "parks, for at most 4 s"],
    ("K9", "jdk8-exact-fj1-s1"):
        ["main submits t1", "main blocks", "stopper cancels t1, which has never run"],
    ("K10", "jdk8-exact-fj1-s1"):
        ["round and round in isReleasable, tryCompensate", "stops the pool", "reads qlock"],
    ("K10_join", "jdk8-exact-fj1-s1"):
        ["round and round in awaitJoin", "stops the pool", "joins unscheduled", "reads qlock"],
    ("K10_shutdown", "jdk8-exact-fj1-s1"):
        ["round and round", "shuts the pool down", "worker 1 blocks", "itself off the idle stack"],
    ("K11", "jdk8-exact-fj1-s1"):
        ["a is still in", "factory, which gives null", "in all 1→0", "stops the pool"],
    ("K12", "jdk8-exact-fj1-s1"):
        ["has not finished a", "takes a", "factory, which throws", "is dying"],
    ("K13", "jdk8-exact-fj1-s1"):
        ["round and round in helpStealer", "currentJoin of worker 1", "currentJoin of worker 2"],
    ("K14", "jdk7-exact-fj1-s1"):
        ["worker 1 retires", "leaves the work to the other", "worker 1 takes itself off"],
    ("K15", "jdk8-exact-fj1-s1-162t2-36t1"):
        ["change it back", "to worker 4's deque", "wakes worker 4", "scanState of worker 1"],
    ("K15_timeout", "jdk7-exact-fj1-s46171-217t2-35t1-65t3-5t1"):
        ["change it back", "worker 2 retires", "wakes worker 3", "eventCount of worker 2"],
    ("K16", "jdk8-exact-fj1-s130-184t2-83t1-13t3"):
        ["inside waiter, on top of root", "reads currentSteal", "stale", "to unrelated",
         "steals waiter"],
    ("K17", "jdk8-exact-fj2-s1"):
        ["a is still in", "starts one: worker 1", "is dying of Boom1", "in all 1→0"],
    ("K17_rebirth", "jdk7-exact-fj2-s1"):
        ["worker 99 is dying", "starts one: worker 100", "does not expect"],
    ("K19", "jdk7-exact-fj2-s1"):
        ["b is still in worker 2's deque", "worker 2 forks b", "too many workers active",
         "worker 1 finds no work"],
    ("K20", "jdk8-exact-fj3-s1"):
        ["main submits a", "fails to start the thread", "sees pool.execute throw"],
    ("K22_fork", "jdk7-exact-fj3-s1"):
        ["b is still in", "takes itself off the counts", "worker 1 forks b", NO_SIGNAL],
    ("K23", "jdk8-exact-fj3-s1"):
        ["t1 is still in", "worker 1 submits t1", NO_SIGNAL, "worker 1 blocks"],
}
