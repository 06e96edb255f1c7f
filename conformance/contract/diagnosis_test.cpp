// Finding out what a stuck pool is doing: snapshots, and the suite's own watchdog.
#include "support/scenario.hpp"

#include <forkjoin/snapshot.hpp>

namespace conformance {
namespace {

class Diagnosis : public Scenario {
 protected:
  void expectSnapshotSays(const Texts& phrases) {
    const std::string text = pool()->snapshot().toString();
    for (const std::string& phrase : phrases) {
      EXPECT_TRUE(text.find(phrase) != std::string::npos) << phrase << " is not in " << text;
    }
  }
};

TEST_F(Diagnosis, ASnapshotShowsWhoIsIdleAndWhatIsQueued) {
  start(3);
  Latch allStarted(3);
  const Body meet = [&] {
    allStarted.countDown();
    allStarted.await();
  };
  awaitBlocked(launch(meet));
  awaitBlocked(launch(meet));
  hold(meet);
  pool().awaitRest(1);
  const forkjoin::PoolSnapshot snapshot = pool()->snapshot();
  see("idle", snapshot.idleStack.size());
  see("stranded", snapshot.hasStrandedWork());
  see("broken", snapshot.brokenInvariants());
  expectSeen("idle=2; stranded=false; broken=[]");
  expectSnapshotSays({"running, parallelism 3, 1 of 3 workers active", "idle, parked", "waiting"});
}

TEST_F(Diagnosis, ASnapshotShowsABlockedJoinAndAShutdown) {
  hold([&] { b->fork(); }, [&] { a->quietlyJoin(); });
  expectSnapshotSays({"waiting, 1 queued"});
  release();
  awaitDone(b);
  pool().awaitRest(1);
  pool()->shutdown();
  expectSnapshotSays({"shut down", "blocked in a join, 0 queued"});
  a->cancel();
}

TEST_F(Diagnosis, ASnapshotShowsWorkThatNobodyWillRun) {
  start({.admit = [](int /*call*/) { return false; }});
  pool()->execute(a);
  EXPECT_TRUE(pool()->snapshot().hasStrandedWork());
  expectSnapshotSays({"work is queued and no worker is active"});
  a->cancel();
  EXPECT_FALSE(pool()->snapshot().hasStrandedWork());
}

TEST_F(Diagnosis, TheWatchdogEndsAHangAndPrintsThePool) {
  const auto hang = [&] {
    launch([&] { a->join(); });
    pool().awaitRest(1);
    feedWatchdog("this test", kBrief);
    a->join();
  };
  EXPECT_DEATH(hang(), "watchdog: this test hangs\nForkJoinPool-1 .*blocked in a join");
}

}  // namespace
}  // namespace conformance
