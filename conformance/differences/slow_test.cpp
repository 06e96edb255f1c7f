// The differences that take real time to show: idle timeouts and full queues.
#include "support/scenario.hpp"

namespace conformance {
namespace {

class SlowIdleDifferences : public Scenario {
 protected:
  void watchSize(seconds duration) {
    pool().awaitRest();
    const Clock::time_point start = Clock::now();
    Texts drops;
    for (int size = pool()->getPoolSize(); Clock::now() - start < duration;) {
      Thread::sleep(kBrief);
      for (const int now = pool()->getPoolSize(); size > now; --size) {
        drops.push_back(show(std::chrono::round<seconds>(Clock::now() - start).count()));
      }
    }
    see("dropsAtSeconds", drops);
    see("finalSize", pool()->getPoolSize());
  }

  // Longer than either design's idle timeout.
  void blockForAWhile(const Body& block) {
    launch(block);
    pool().awaitRest(1);
    Thread::sleep(milliseconds(5500));
    see("sizeBeforeSubmit", pool()->getPoolSize());
  }
};

// Covers: row:idle_one_of_one
TEST_F(SlowIdleDifferences, TheOnlyWorker) {
  pool()->invoke(a);
  watchSize(seconds(14));
  inside([&] {
    see("nextSuffix", workerSuffix());
    see("nextIndex", workerIndex());
  });
  expectSeen(perVariant("dropsAtSeconds=[]; finalSize=1; nextSuffix=1; nextIndex=0",
                        "dropsAtSeconds=[2]; finalSize=0; nextSuffix=0; nextIndex=0"));
}

// Covers: row:idle_one_of_four
TEST_F(SlowIdleDifferences, OneWorkerOfFour) {
  start(4);
  pool()->invoke(a);
  watchSize(seconds(14));
  expectSeen(perVariant("dropsAtSeconds=[]; finalSize=1", "dropsAtSeconds=[8]; finalSize=0"));
}

// Covers: row:idle_three_of_three
TEST_F(SlowIdleDifferences, ThreeWorkersOfThree) {
  start(3);
  for (int i = 0; i < 3; ++i) hold();
  release();
  watchSize(seconds(18));
  expectSeen(
      perVariant("dropsAtSeconds=[4, 8]; finalSize=1", "dropsAtSeconds=[2, 6, 12]; finalSize=0"));
}

// Covers: row:idle_managed_blocked_then_submit
TEST_F(SlowIdleDifferences, ASubmissionLongAfterTheOnlyTaskBlocked) {
  blockForAWhile([&] { blockAtGate(); });
  see("doneWhileBlocked", endsBeforeRest(pool()->submit(a), 1));
  release();
  a->join();
  see("finally", state(a));
  expectSeen(perVariant("sizeBeforeSubmit=2; doneWhileBlocked=true; finally=normal",
                        isRepaired()
                            ? "sizeBeforeSubmit=1; doneWhileBlocked=true; finally=normal"
                            : "sizeBeforeSubmit=1; doneWhileBlocked=false; finally=normal"));
}

// Covers: row:idle_join_blocked_then_submit
TEST_F(SlowIdleDifferences, SubmittingWhatTheOnlyTaskHasLongBeenJoining) {
  blockForAWhile([&] { a->quietlyJoin(); });
  endsBeforeRest(pool()->submit(a), 1);
  see("a", state(a));
  a->cancel();
  expectSeen(perVariant("sizeBeforeSubmit=2; a=normal", isRepaired()
                                                            ? "sizeBeforeSubmit=1; a=normal"
                                                            : "sizeBeforeSubmit=1; a=pending"));
}

class SlowCapacityDifferences : public Scenario {
 protected:
  // How long 2^26 tasks take depends too much on the build for any one limit to mean a hang.
  static void showProgress(long count) {
    if (count % (1 << 20) == 0) feedWatchdog("a queue of " + show(count), std::chrono::minutes(10));
  }

  // The call that throws has queued its task, as in Java. Any further one is refused outright.
  void fill(const Body& push) {
    long returned = 0;
    const std::string outcome = outcomeOf([&] {
      for (;; ++returned) {
        showProgress(returned);
        push();
      }
    });
    see("returned", returned);
    see("then", outcome.substr(outcome.find(' ') + 1));
    try {
      push();
      ADD_FAILURE() << "a full queue took another task";
    } catch (const forkjoin::RejectedExecutionException& error) {
      EXPECT_EQ(error.what(),
                "the queue has reached its capacity of " + show(returned + 1) + " tasks");
    }
  }

  void expectToGetBack(long queued, const std::function<Ref<Task>()>& poll) {
    while (poll() == a) showProgress(--queued);
    EXPECT_EQ(queued, 0);
  }
};

// Covers: row:capacity_worker_queue hazard:A12
TEST_F(SlowCapacityDifferences, ADeque) {
  inside([&] {
    fill([&] { a->fork(); });
    see("queued", Task::getQueuedTaskCount());
    expectToGetBack(Task::getQueuedTaskCount(), Task::pollNextLocalTask);
  });
  expectSeen(perVariant("returned=16777215; then=RejectedExecutionException; queued=16777216",
                        "returned=67108863; then=RejectedExecutionException; queued=67108864"));
}

// Covers: row:capacity_submission_queue hazard:A12
TEST_F(SlowCapacityDifferences, ASubmissionQueue) {
  hold();
  fj::ForkJoinPool& full = *pool();
  fill([&] { full.execute(a); });
  see("queuedSubmissions", full.getQueuedSubmissionCount());
  expectToGetBack(full.getQueuedSubmissionCount(), [&] { return full.pollSubmission(); });
  expectSeen(
      perVariant("returned=16777215; then=RejectedExecutionException; queuedSubmissions=16777216",
                 "returned=67108863; then=RejectedExecutionException; queuedSubmissions=67108863"));
}

}  // namespace
}  // namespace conformance
