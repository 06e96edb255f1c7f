// The lambda forms under many schedules: no body runs after its call has ended.
#include <forkjoin/explore.hpp>
#include <forkjoin/jdk7.hpp>
#include <forkjoin/jdk8.hpp>
#include <forkjoin/port/base/finally.hpp>
#include <forkjoin/trace.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <chrono>
#include <functional>
#include <optional>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>

namespace lambdas {
namespace {

using Body = std::function<void()>;

template <class PoolType, class Base>
struct Forms {
  using Pool = PoolType;
  using Task = Base;
  using Group = forkjoin::port::TaskGroup<Base>;

  static void invoke(const Body& a, const Body& b) { forkjoin::port::ParallelInvoke<Base>()(a, b); }
  static void loop(const Body& a, const Body& b) {
    forkjoin::port::ParallelFor<Base>()(0, 3, [&](int i) { i == 1 ? b() : a(); });
  }
  static void group(const Body& a, const Body& b) {
    Group group;
    group.fork(a);
    group.fork(Body([&] { group.fork(b); }));
    group.join();
  }
  static void nested(const Body& a, const Body& b) {
    group([&] { loop(a, [&] { forkjoin::port::Blocking<Pool>()(a, 1); }); }, [&] { invoke(b, a); });
  }
};

struct Upset {
  bool stops = false;
  bool throws = false;
};

// Returns how the call ended, and throws if a body was late.
template <class Pool>
std::string runUpset(void (*form)(const Body&, const Body&), Upset upset) {
  int openCalls = 0;
  bool wasLate = false;
  const auto whileOpen = [&](int depth, const Body& call) {
    openCalls |= depth;
    const forkjoin::port::Finally close([&] { openCalls &= ~depth; });
    call();
  };
  const Body body = [&] {
    forkjoin::Thread::yield();
    wasLate |= openCalls != 3;
  };
  const Body other = [&] {
    body();
    if (upset.throws) throw std::domain_error("thrown");
  };

  std::string outcome = "returned";
  {
    Pool pool(2);
    std::optional<forkjoin::Thread> stopper;
    const Body root = [&] {
      if (upset.stops) stopper.emplace([&] { pool.shutdownNow(); });
      whileOpen(2, [&] { form(body, other); });
    };
    try {
      whileOpen(1, [&] { pool.invoke(root); });
    } catch (const std::domain_error&) {
      outcome = "threw";
    } catch (const forkjoin::CancellationException&) {
      outcome = "cancelled";
    }
  }
  if (wasLate) throw std::runtime_error("a body ran after its call had ended");
  return outcome;
}

template <class F>
class LambdaSchedules : public testing::Test {
 protected:
  static std::set<std::string> outcomesOf(const forkjoin::ExploreOptions& options, Upset upset) {
    std::set<std::string> outcomes;
    for (const auto form : {F::invoke, F::loop, F::group, F::nested}) {
      const auto report = forkjoin::explore(
          options, [&] { outcomes.insert(runUpset<typename F::Pool>(form, upset)); });
      EXPECT_FALSE(report.failed()) << report.summary();
    }
    return outcomes;
  }
};

using Designs =
    testing::Types<Forms<forkjoin::jdk7::ForkJoinPool, forkjoin::jdk7::ForkJoinTaskBase>,
                   Forms<forkjoin::jdk8::ForkJoinPool, forkjoin::jdk8::ForkJoinTaskBase>>;
TYPED_TEST_SUITE(LambdaSchedules, Designs, );

TYPED_TEST(LambdaSchedules, ABodysExceptionIsAlwaysTheOneThatComesOut) {
  EXPECT_THAT(this->outcomesOf({.schedules = 50}, {.throws = true}), testing::ElementsAre("threw"));
}

TYPED_TEST(LambdaSchedules, NoBodyIsLateWheneverThePoolStops) {
  EXPECT_THAT(this->outcomesOf({.schedules = 100}, {.stops = true}),
              testing::ElementsAre("cancelled", "returned"));
  EXPECT_THAT(this->outcomesOf({.schedules = 100}, {.stops = true, .throws = true}),
              testing::ElementsAre("cancelled", "threw"));
}

TYPED_TEST(LambdaSchedules, NorWithOnePreemption) {
  const Upset both{.stops = true, .throws = true};
  EXPECT_THAT(this->outcomesOf({.schedules = 200, .preemptions = 1}, both),
              testing::Not(testing::Contains("returned")));
}

TYPED_TEST(LambdaSchedules, ACleanUpRunsWholeWheneverThePoolStops) {
  const auto report = forkjoin::explore({.schedules = 100}, [] {
    typename TypeParam::Pool pool(2);
    std::optional<forkjoin::Thread> stopper;
    pool.submit([&] {
          int bodies = 0;
          const Body count = [&] { ++bodies; };
          stopper.emplace([&] { pool.shutdownNow(); });
          forkjoin::port::attempt([&] {
            const forkjoin::port::Finally cleanUp(
                [&] { TypeParam::group([&] { TypeParam::loop(count, count); }, count); });
            throw std::domain_error("thrown");
          });
          stopper.reset();
          if (bodies != 4) forkjoin::failCheck("a body was skipped");
        })
        ->quietlyJoin();
    pool.awaitTermination(std::chrono::seconds(1));
  });
  EXPECT_FALSE(report.failed()) << report.summary();
}

TYPED_TEST(LambdaSchedules, HelpQuiesceInABodyReturnsAfterAStop) {
  const auto report = forkjoin::explore({.schedules = 50}, [] {
    typename TypeParam::Pool pool(2);
    forkjoin::Latch stolen;
    const Body quiesce = [&] {
      stolen.countDown();
      while (!forkjoin::port::isCancelled()) {
      }
      TypeParam::Task::helpQuiesce();
    };
    pool.execute([&] { TypeParam::invoke([&] { stolen.awaitUninterruptibly(); }, quiesce); });
    stolen.await();
    pool.shutdownNow();
    if (!pool.awaitTermination(std::chrono::seconds(1))) forkjoin::failCheck("it still spins");
  });
  EXPECT_FALSE(report.failed()) << report.summary();
}

TYPED_TEST(LambdaSchedules, ARequestMayBeCancelledAtAnyMoment) {
  std::set<int> counts;
  const auto report = forkjoin::explore({.schedules = 100}, [&] {
    typename TypeParam::Pool pool(2);
    typename TypeParam::Group request(pool);
    int bodies = 0;
    bool isOpen = true;
    const Body count = [&] {
      forkjoin::Thread::yield();
      if (!isOpen) forkjoin::failCheck("a body ran after the join");
      ++bodies;
    };
    request.fork(Body([&] { TypeParam::loop(count, count); }));
    request.fork(count);
    const forkjoin::Thread timer([&] {
      for (int turn = 0; turn < 20; ++turn) forkjoin::Thread::yield();
      request.cancel();
    });
    const bool threw = static_cast<bool>(forkjoin::port::attempt([&] { request.join(); }));
    isOpen = false;
    if (!threw && bodies != 4) forkjoin::failCheck("a body was skipped in silence");
    counts.insert(bodies);
  });
  EXPECT_FALSE(report.failed()) << report.summary();
  EXPECT_THAT(counts, testing::IsSupersetOf({0, 4}));
}

TYPED_TEST(LambdaSchedules, JoiningTheOlderOfTwoGroupsFirstTakesLinearSteps) {
  const auto stepsFor = [](int bodies) {
    const auto joinOlderFirst = [bodies] {
      typename TypeParam::Group newer;
      typename TypeParam::Group older;
      for (int i = 0; i < 2 * bodies; ++i) (i < bodies ? older : newer).fork([] {});
    };
    return forkjoin::explore({.schedules = 1},
                             [&] { typename TypeParam::Pool(1).invoke(joinOlderFirst); })
        .steps;
  };
  EXPECT_LT(stepsFor(400), 5 * stepsFor(100));
}

TEST(LambdaSchedulesOnJdk8, OutsidersFinishTheirLoopsInACommonPoolWithNoWorker) {
  namespace fj = forkjoin::jdk8;
  const auto report = forkjoin::explore({.schedules = 40}, [] {
    fj::ForkJoinPool::configureCommonPool({.parallelism = 0});
    const Body sum = [] {
      if (fj::parallelReduce(0, 6, 0, std::negate<>(), std::plus<>(), 1) != -15)
        forkjoin::failCheck("a wrong sum");
      const auto task = [] { return fj::ForkJoinTaskBase::adapt([] {}); };
      fj::ForkJoinTaskBase::invokeAllAndWait(task(), task(), task());
    };
    const Body sumThere = [&] { fj::ForkJoinPool::commonPool().invoke(sum); };
    const std::array others{forkjoin::Thread(sum), forkjoin::Thread(sum),
                            forkjoin::Thread(sumThere)};
    fj::ForkJoinPool(1).invoke(sumThere);
  });
  EXPECT_FALSE(report.failed()) << report.summary();
}

TEST(LambdaSchedulesOnJdk8, AnOldTokensReplaySaysIfItMeetsACorrectedFault) {
  namespace fj = forkjoin::jdk8;
  const auto faultsOf = [](const char* token, const Body& work) {
    const auto report = forkjoin::explore({.replay = token}, [&] {
      forkjoin::port::attempt([&] { fj::ForkJoinPool(1).invoke(work); });
    });
    EXPECT_EQ(report.summary().find("corrected") != std::string::npos,
              !report.correctedFaults.empty());
    return report.correctedFaults.size();
  };
  const Body hidesFailure = [] { fj::TaskGroup().fork([] { throw std::domain_error("thrown"); }); };
  const Body narrowsSum = [] {
    fj::parallelReduce(
        0, 2, 0, [](int /*index*/) { return 1LL << 40; }, std::plus<>());
  };
  const Body joinsEnclosing = [] {
    fj::TaskGroup outer;
    outer.fork([&] {
      fj::TaskGroup inner;
      inner.fork([&] { outer.join(); });
      inner.join();
    });
    outer.join();
  };
  const Body outlivesMaker = [] {
    std::optional<fj::TaskGroup> group;
    fj::parallelFor(0, 1, [&](int /*index*/) { group.emplace(); });
  };
  for (const Body& work : {hidesFailure, narrowsSum, joinsEnclosing, outlivesMaker}) {
    EXPECT_EQ(faultsOf("fj2-s1", work), 1U);
    EXPECT_EQ(faultsOf("fj3-s1", work), 0U);
  }
  EXPECT_EQ(faultsOf("fj2-s1", [] { fj::TaskGroup().fork([] {}); }), 0U);
}

TYPED_TEST(LambdaSchedules, ATraceShowsTheirForksAndJoins) {
  forkjoin::Trace trace("mine");
  forkjoin::explore({.schedules = 1, .onStep = trace.recorder()},
                    [] { runUpset<typename TypeParam::Pool>(TypeParam::invoke, {}); });
  std::ostringstream narrative;
  forkjoin::writeNarrative(narrative, trace);
  EXPECT_THAT(narrative.str(), testing::HasSubstr(" forks "));
  EXPECT_THAT(narrative.str(), testing::HasSubstr(" joins "));
}

}  // namespace
}  // namespace lambdas
