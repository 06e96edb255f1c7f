// The pool as an executor: execute, submit, invoke, invokeAll and invokeAny.
#include "support/shapes.hpp"

#include <algorithm>
#include <numeric>
#include <random>
#include <span>

namespace conformance {
namespace {

using Executor = Scenario;

// Covers: ForkJoinPoolTest.test{ExecuteRunnable,Submit{Callable,Runnable,Runnable2,ForkJoinTask}}
TEST_F(Executor, EachFormOfSubmitGivesAFutureForItsResult) {
  const Body runnable = [&] { ran.add("runnable"); };
  see("task", pool()->submit(a)->get());
  see("callable", pool()->submit(call("b"))->get());
  see("withResult", pool()->submit(runnable, std::string("given"))->get());
  const auto future = pool()->submit(runnable);
  future->get();
  seeCall("again", [&] { future->get(seconds(0)); });
  see("state", state(future));
  see("ran", ran.entries());
  expectSeen(
      "task=a; callable=b; withResult=given; again=ok; state=normal; "
      "ran=[a, b, runnable, runnable]");
}

// Covers: row:submit_runnable_throws ForkJoinPoolTest.testSubmitEE
// row:execute_task_throws row:execute_adapted_runnable_throws
TEST_F(Executor, AnExceptionStaysInItsTaskAndSparesTheWorker) {
  seeCall("get", [&] { pool()->submit(Body(boom))->get(); });
  seeCall("get", [&] { return pool()->submit(failingCall())->get(); });
  for (const Ref<Task>& failing : Tasks{task(boom), Task::adapt(Body(boom))}) {
    pool()->execute(failing);
    pool().awaitRest();
    see("state", state(failing));
  }
  see("handler", pool().handled());
  see("workerAlive", pool().terminations().empty());
  expectSeen(
      "get=throws ExecutionException(Boom) (2 times); state=exceptional (2 times); handler=[]; "
      "workerAlive=true");
}

// Covers: row:submit_no_rewrap
TEST_F(Executor, SubmitReturnsATaskAsItIsButWrapsARunnable) {
  const auto first = fj::ForkJoinPool::newTaskFor(Body([] {}));
  const auto second = fj::ForkJoinPool::newTaskFor(Body([] {}));
  see("oneArgSameObject", pool()->submit(first) == first);
  const Ref<Task> outer = pool()->submit(Body([second] { second->run(); }), std::string("r"));
  see("twoArgSameObject", outer == second);
  outer->join();
  see("states", states({first, second}));
  expectSeen("oneArgSameObject=true; twoArgSameObject=false; states=[normal, normal]");
}

// Covers: row:null_arguments ForkJoinPoolTest.test{ExecuteNullRunnable,SubmitNullCallable}
TEST_F(Executor, ANullArgumentIsRefusedBeforeAShutdownIsNoticed) {
  for (int round = 0; round < 2; ++round) {
    for (const Body& use : std::vector<Body>{
             [&] { pool()->execute(Ref<Task>()); },
             [&] { pool()->execute(Body()); },
             [&] { pool()->submit(Ref<Job>()); },
             [&] { pool()->submit(Body()); },
             [&] { pool()->submit(Call()); },
             [&] { pool()->submit(Body(), std::string()); },
             [&] { pool()->submit(static_cast<void (*)()>(nullptr)); },
             [&] { pool()->invoke(Ref<Job>()); },
             [&] { pool()->invokeAll(Calls{nullptr}); },
             [&] { Task::adapt(Body()); },
             [&] { Task::adapt(Call()); },
             [&] { Task::adapt(Body(), std::string()); },
         }) {
      ran.add(outcomeOf(use));
    }
    pool()->shutdown();
  }
  see("all", distinct(ran.entries()));
  expectSeen("all=[throws invalid_argument:null]");
}

template <class List>
concept AcceptedAsCallables = requires(fj::ForkJoinPool& pool, List list) {
  pool.invokeAll(list);
}
|| requires(fj::ForkJoinPool& pool, List list) { pool.invokeAll(list, kLong); }
|| requires(fj::ForkJoinPool& pool, List list) { pool.invokeAny(list); }
|| requires(fj::ForkJoinPool& pool, List list) { pool.invokeAny(list, kLong); };

// Covers: ForkJoinPoolTest.test{,Timed}Invoke{All,Any}1
TEST_F(Executor, ANullListDoesNotCompile) {
  EXPECT_TRUE(AcceptedAsCallables<Calls>);
  EXPECT_FALSE(AcceptedAsCallables<std::nullptr_t>);
  EXPECT_FALSE(AcceptedAsCallables<Calls*>);
}

// Covers: ForkJoinPoolTest.test{InvokeAny{3,4},InvokeAll3,TimedInvoke{Any,All}3}
TEST_F(Executor, ANullCallableInAListIsRefused) {
  hold();
  for (const Calls& calls : {Calls{nullptr}, Calls{call("a"), nullptr}}) {
    seeCall("all", [&] { pool()->invokeAll(calls); });
    seeCall("all", [&] { pool()->invokeAll(calls, kLong); });
    seeCall("all", [&] { pool()->invokeAny(calls); });
    seeCall("all", [&] { pool()->invokeAny(calls, kLong); });
  }
  expectSeen("all=throws invalid_argument:null (8 times)");
}

// Covers: row:pool_invokeAny ForkJoinPoolTest.test{InvokeAny{2,5,6},TimedInvokeAny{2,4,5}}
TEST_F(Executor, InvokeAnyGivesAResultIfAnyCallableHasOne) {
  for (const bool timed : {false, true}) {
    const auto any = [&](const Calls& calls) {
      return timed ? pool()->invokeAny(calls, kLong) : pool()->invokeAny(calls);
    };
    seeCall("empty", [&] { return any({}); });
    seeCall("allFail", [&] { return any({failingCall()}); });
    seeCall("oneSucceeds", [&] { return any({failingCall(), call("b")}); });
    seeCall("bothSucceed", [&] { return any({call("c"), call("c")}); });
    pool().awaitRest();
  }
  see("handler", pool().handled());
  expectSeen(
      "empty=throws invalid_argument (2 times); allFail=throws ExecutionException(Boom) (2 times); "
      "oneSucceeds=b (2 times); bothSucceed=c (2 times); handler=[]");
}

// Covers: row:inner_invokeAny_own_pool
TEST_F(Executor, InvokeAnyOnAWorkerGetsASpareOnlyByARepair) {
  const auto limit = isRepaired() ? kLong : kBrief;
  inside([&] { seeCall("invokeAny", [&] { return pool()->invokeAny(Calls{call("a")}, limit); }); });
  pool().awaitRest();
  see("ran", ran.entries());
  expectSeen(isRepaired() ? "invokeAny=a; ran=[a]" : "invokeAny=throws TimeoutException; ran=[]");
}

// Covers: row:pool_invokeAll_order ForkJoinPoolTest.test{,Timed}InvokeAll5
TEST_F(Executor, InvokeAllRunsAndReturnsInListOrder) {
  const auto results = [](const Futures& futures) {
    Texts texts;
    for (const auto& future : futures) texts.push_back(future->get(seconds(0)));
    return texts;
  };
  behindHeldWorker([&] {
    see("results", results(pool()->invokeAll(Calls{call("a"), call("b"), call("c")})));
  });
  see("order", ran.entries());
  see("timed", results(pool()->invokeAll(Calls{call("a"), call("b")}, kLong)));
  expectSeen("results=[a, b, c]; order=[a, b, c]; timed=[a, b]");
}

// Covers: ForkJoinPoolTest.test{,Timed}InvokeAll{2,4}
TEST_F(Executor, InvokeAllLeavesAnExceptionInItsFuture) {
  see("empty", statesOf(pool()->invokeAll(Calls())));
  see("empty", statesOf(pool()->invokeAll(Calls(), kLong)));
  const Futures untimed = pool()->invokeAll(Calls{failingCall()});
  const Futures timed = pool()->invokeAll(Calls{failingCall()}, kLong);
  seeCall("get", [&] { return untimed.at(0)->get(); });
  seeCall("get", [&] { return timed.at(0)->get(); });
  expectSeen("empty=[] (2 times); get=throws ExecutionException(Boom) (2 times)");
}

// Covers: row:pool_invokeAll_interrupted
TEST_F(Executor, UntimedInvokeAllKeepsAnInterruptForLater) {
  const Thread caller = Thread::currentThread();
  const Call outlastCaller = [&] {
    awaitBlocked(caller.record());
    return "r";
  };
  interruptSelf();
  see("states", statesOf(pool()->invokeAll(Calls{outlastCaller})));
  see("flagAfter", Thread::interrupted());
  expectSeen("states=[normal]; flagAfter=true");
}

// Covers: row:pool_invokeAll_timed_expires
TEST_F(Executor, TimedInvokeAllCancelsWhatIsLate) {
  hold();
  see("states", statesOf(pool()->invokeAll(Calls{call("a"), call("b")}, kBrief)));
  see("states", statesOf(pool()->invokeAll(Calls{call("a"), call("b")}, seconds(0))));
  expectSeen("states=[cancelled, cancelled] (2 times)");
}

// Covers: row:pool_invokeAll_timed_throws
TEST_F(Executor, TimedInvokeAllGoesOnAfterAFailure) {
  see("states", statesOf(pool()->invokeAll(Calls{failingCall(), call("b")}, kLong)));
  see("handler", pool().handled());
  expectSeen("states=[exceptional, normal]; handler=[]");
}

// Covers: row:inner_submit_other_pool
TEST_F(Executor, AWorkerCanInvokeInAnotherPool) {
  TestPool second({});
  inside(
      [&] { second->invoke(task([&] { see("ranInSecondPool", Task::getPool() == &*second); })); });
  expectSeen("ranInSecondPool=true");
}

// Covers: row:task_invokeAll_two_first_throws
TEST_F(Executor, InvokeAllOfAPairLeavesTheSecondToRunIfTheFirstThrows) {
  inside([&] {
    seeCall("call", [&] { Task::invokeAll(task(boom), b); });
    see("bAtThrow", state(b));
  });
  pool().awaitRest();
  see("bLater", state(b));
  expectSeen("call=throws Boom; bAtThrow=pending; bLater=normal");
}

// Covers: row:task_invokeAll_varargs_first_throws
TEST_F(Executor, InvokeAllOfMoreCancelsTheRestIfTheFirstThrows) {
  inside([&] {
    seeCall("call", [&] { Task::invokeAll(task(boom), b, c); });
    see("bc", states({b, c}));
    see("stillQueued", Task::getQueuedTaskCount());
  });
  expectSeen("call=throws Boom; bc=[cancelled, cancelled]; stillQueued=2");
}

// Covers: row:task_invokeAll_null_element row:task_invokeAll_two_null_first
TEST_F(Executor, InvokeAllHasStartedOtherTasksWhenItMeetsANullOne) {
  inside([&] {
    seeCall("call", [&] { Task::invokeAll(a, Ref<Task>(), c); });
    seeCall("call", [&] { Task::invokeAll(Ref<Task>(), b); });
  });
  pool().awaitRest();
  see("ac", states({a, c}));
  see("b", state(b));
  expectSeen("call=throws invalid_argument:null (2 times); ac=[normal, cancelled]; b=normal");
}

// Covers: row:task_invokeAll_order
TEST_F(Executor, InvokeAllOfAListRunsItInOrderAndReturnsIt) {
  const Tasks tasks{a, b, c, d};
  inside([&] { see("returnsSameList", &Task::invokeAll(tasks) == &tasks); });
  see("order", ran.entries());
  expectSeen("returnsSameList=true; order=[a, b, c, d]");
}

void mergeSort(std::span<int> numbers) {
  if (numbers.size() <= 100) return std::sort(numbers.begin(), numbers.end());
  const std::span<int> left = numbers.first(numbers.size() / 2);
  const std::span<int> right = numbers.subspan(left.size());
  Task::invokeAll(task([=] { mergeSort(left); }), task([=] { mergeSort(right); }));
  // Not `inplace_merge`: clang 19 warns of a deprecated call inside libstdc++ 12's.
  std::vector<int> merged(numbers.size());
  std::ranges::merge(left, right, merged.begin());
  std::ranges::copy(merged, numbers.begin());
}

// Covers: RecursiveActionTest.testSortTaskDemo hazard:C8
TEST_F(Executor, PlainWritesAreVisibleAcrossForkAndJoin) {
  std::vector<int> sorted(5000);
  std::iota(sorted.begin(), sorted.end(), 0);
  std::vector<int> numbers = sorted;
  std::shuffle(numbers.begin(), numbers.end(), std::minstd_rand(1));
  start(4);
  inside([&] { mergeSort(numbers); });
  EXPECT_TRUE(numbers == sorted);
}

}  // namespace
}  // namespace conformance
