// What the lambda forms give, and what a failure skips. cpp_only/ has how long their bodies live.
#include "support/scenario.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>
#include <variant>

namespace conformance {
namespace {

using Lambdas = Scenario;

int seven() { return 7; }

TEST_F(Lambdas, ParallelInvokeGivesEachResultInItsPlace) {
  struct Overloaded {
    int operator()() { return 1; }
    std::string operator()() const { return "const"; }
  };
  const Overloaded constant;
  start(2);
  inside([&] {
    auto counter = [calls = 0]() mutable { return ++calls; };
    const auto [number, text, boxed, none, count] = fj::parallelInvoke(
        seven, constant, [] { return std::make_unique<int>(3); }, [] {}, counter);
    static_assert(std::is_same_v<decltype(none), const std::monostate>);
    see("five", Texts{show(number), text, show(*boxed), show(count)});
    see("calledInPlace", counter());
    see("two", fj::parallelInvoke(&seven, std::ref(counter)) == std::tuple(7, 3));
  });
  expectSeen("five=[7, const, 3, 1]; calledInPlace=2; two=true");
}

TEST_F(Lambdas, OneWorkerRunsThemInOrderAndNeedsNoSpare) {
  inside([&] {
    fj::parallelInvoke(call("1"), call("2"), call("3"));
    fj::parallelInvoke(call("4"), call("5"), call("6"), call("7"));
    fj::parallelFor(8, 12, [&](int i) { ran.add(show(i)); });
    fj::TaskGroup group;
    for (const char* name : {"older", "newer"}) group.fork(call(name));
    group.join();
  });
  see("order", ran.entries());
  see("threads", pool().threadsCreated());
  expectSeen("order=[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, newer, older]; threads=1");
}

TEST_F(Lambdas, ANullCallableIsRefusedBeforeAnyBodyRuns) {
  int (*const noMap)(int) = nullptr;
  const std::function<int(int, int)> noCombine;
  inside([&] {
    seeCall("null", [&] { fj::parallelInvoke(call("a"), Call()); });
    seeCall("null", [&] { fj::parallelFor(0, 0, noMap); });
    seeCall("null", [&] { fj::parallelReduce(0, 1, 0, noMap, std::plus<>()); });
    seeCall("null", [&] { fj::parallelReduce(0, 1, 0, std::negate<>(), noCombine); });
    seeCall("null", [&] { fj::TaskGroup().fork(Call()); });
    seeCall("null", [&] { fj::blocking(Call()); });
    seeCall("null", [&] { pool()->invoke(Call()); });
  });
  see("ran", ran.entries());
  expectSeen("null=throws invalid_argument:null (7 times); ran=[]");
}

// Not a template, so that a kind of range costs one loop's code whatever it is tested for.
using Visit = std::function<void(const std::string&)>;

template <class First, class Last, class... Grain>
void forEachShown(First first, Last last, const Visit& visit, Grain... grain) {
  fj::parallelFor(
      first, last, [&](auto i) { visit(show(i)); }, grain...);
}

// In the order in which one worker visits them.
template <class First, class Last, class... Grain>
Texts indicesOf(First first, Last last, Grain... grain) {
  Texts seen;
  forEachShown(
      first, last, [&](const std::string& index) { seen.push_back(index); }, grain...);
  return seen;
}

template <class I>
void expectRangesToReachTheLimitsOf() {
  constexpr I kLeast = std::numeric_limits<I>::min();
  constexpr I kMost = std::numeric_limits<I>::max();
  EXPECT_EQ(indicesOf(I{kMost - 2}, kMost), (Texts{show(kMost - 2), show(kMost - 1)}));
  EXPECT_EQ(indicesOf(kLeast, I{kLeast + 2}), (Texts{show(kLeast), show(kLeast + 1)}));
  EXPECT_EQ(indicesOf(kMost, kMost), Texts());
  EXPECT_EQ(indicesOf(kMost, kLeast), Texts());
  const Visit stop = [](const std::string& index) { throw Boom(index); };
  EXPECT_EQ(outcomeOf([&] { forEachShown(kLeast, kMost, stop); }), "throws " + show(kLeast));
}

template <class... Is>
void expectRangesToReachTheLimits() {
  (expectRangesToReachTheLimitsOf<Is>(), ...);
}

TEST_F(Lambdas, ARangeMayReachTheLimitsOfAnyIntegerType) {
  inside([] {
    expectRangesToReachTheLimits<char, signed char, unsigned char, short, unsigned short, int,
                                 unsigned, long, unsigned long, long long, unsigned long long>();
    using Small = signed char;
    Texts all;
    for (int i = -128; i < 127; ++i) all.push_back(show(i));
    EXPECT_EQ(indicesOf(Small{-128}, Small{127}), all);
  });
}

TEST_F(Lambdas, TheEndsOfARangeMayDifferInType) {
  inside([&] {
    see("toSize", indicesOf(0, std::size_t{2}));
    see("toLong", indicesOf(-1, 1L));
    see("toNegative", indicesOf(0U, -1));
    seeCall("fromNegative", [] { return indicesOf(-1, std::size_t{2}); });
  });
  expectSeen("toSize=[0, 1]; toLong=[-1, 0]; toNegative=[]; fromNegative=throws invalid_argument");
}

TEST_F(Lambdas, AGrainIsAtLeastOne) {
  inside([&] {
    for (const long grain : {0L, -1L}) seeCall("bad", [&] { return indicesOf(0, 3, grain); });
    for (const long grain : {1L, 2L, std::numeric_limits<long>::max()}) {
      see("good", indicesOf(0, 3, grain));
    }
  });
  expectSeen("bad=throws invalid_argument (2 times); good=[0, 1, 2] (3 times)");
}

// Counts the copies of all but the identity.
struct Chain {
  Chain(std::atomic<int>& counter, std::vector<int> held)
      : copies(&counter), links(std::move(held)) {}
  Chain(const Chain& other) : copies(other.copies), links(other.links) {
    if (!links.empty()) ++*copies;
  }
  Chain(Chain&&) = default;
  Chain& operator=(Chain&&) = default;

  std::atomic<int>* copies;
  std::vector<int> links;
};

TEST_F(Lambdas, ReduceCombinesInIndexOrderAndCopiesOnlyTheIdentity) {
  std::atomic<int> copies{0};
  const auto link = [&](int i) { return Chain(copies, {i}); };
  const auto append = [](Chain left, const Chain& right) {
    left.links.insert(left.links.end(), right.links.begin(), right.links.end());
    return left;
  };
  std::vector<int> all(1000);
  std::iota(all.begin(), all.end(), -500);
  start(4);
  inside([&] {
    const Chain none(copies, {});
    for (const int grain : {1, 7, 1000}) {
      see("ordered", fj::parallelReduce(-500, 500, none, link, append, grain).links == all);
    }
    see("empty", fj::parallelReduce(5, 5, none, link, append, 1).links.empty());
  });
  see("copies", copies.load());
  expectSeen("ordered=true (3 times); empty=true; copies=0");
}

TEST_F(Lambdas, ReduceComputesANumberInTheTypeThatCombineReturns) {
  const auto sumOf = [](auto start, auto item) {
    return fj::parallelReduce(
        0, 1000, start, [item](int /*index*/) { return item; }, std::plus<>());
  };
  static_assert(std::is_same_v<decltype(sumOf(0, std::uint64_t{1})), std::uint64_t>);
  static_assert(std::is_same_v<decltype(sumOf(0L, 1)), long>);
  inside([&] {
    EXPECT_EQ(sumOf(0, std::uint64_t{5'000'000'000}), 5'000'000'000'000U);
    EXPECT_EQ(sumOf(0, 0.25), 250.0);
    EXPECT_EQ(sumOf(std::uint8_t{0}, std::uint8_t{200}), 200'000);
    const auto time = sumOf(std::chrono::duration<int>(0), std::chrono::seconds(5'000'000'000));
    EXPECT_EQ(time.count(), 5'000'000'000'000);
  });
}

TEST_F(Lambdas, ReduceCountsItsStartValueOnceAndFirst) {
  start(2);
  inside([&] {
    const auto digit = [](int i) { return show(i); };
    for (const int grain : {1, 3, 100}) {
      see("number", fj::parallelReduce(0, 10, 100, std::negate<>(), std::plus<>(), grain));
      see("text", fj::parallelReduce(0, 10, std::string(">"), digit, std::plus<>(), grain));
    }
    see("empty", fj::parallelReduce(3, 3, 100, std::negate<>(), std::plus<>()));
    const auto letter = [](int i) { return static_cast<char>('a' + i); };
    see("unconverted", fj::parallelReduce(0, 5, std::string(), letter, std::plus<>(), 2));
    const auto view = [](int /*index*/) { return std::string_view("a"); };
    const auto append = [](std::string text, std::string_view more) { return text += more; };
    see("views", fj::parallelReduce(0, 5, std::string(">"), view, append, 2));
  });
  expectSeen(
      "number=55 (3 times); text=>0123456789 (3 times); empty=100; unconverted=abcde; "
      "views=>aaaaa");
}

TEST_F(Lambdas, TheFirstExceptionSkipsTheBodiesThatHaveNotStarted) {
  inside([&] {
    seeCall("invoke", [&] { fj::parallelInvoke(call("a"), failingCall(), call("skipped")); });
    seeCall("for", [&] {
      forEachShown(0, 100, [&](const std::string& i) { i == "1" ? throw Err() : ran.add(i); });
    });
    const auto failToCombine = [](int /*left*/, int /*right*/) -> int { boom(); };
    seeCall("reduce", [&] { fj::parallelReduce(0, 100, 0, std::negate<>(), failToCombine); });
    fj::TaskGroup group;
    for (const Call& body : {call("skipped"), failingCall(), call("b")}) group.fork(body);
    seeCall("group", [&] { group.join(); });
  });
  see("ran", ran.entries());
  expectSeen(
      "invoke=throws Boom; for=throws Err; reduce=throws Boom; group=throws Boom; ran=[a, 0, b]");
}

// The second body is running on the other worker when the first throws.
TEST_F(Lambdas, AFailureSkipsNestedWorkAndOutranksWhatThatThrows) {
  start(2);
  const Call first = [&]() -> std::string {
    awaitReady();
    boom();
  };
  const Call second = [&]() -> std::string {
    fj::TaskGroup early;
    ready = true;
    eventually([] { return outcomeOf([] { indicesOf(0, 1); }) != "ok"; });
    seeCall("nested", [&] { fj::parallelInvoke(call("a"), call("b")); });
    seeCall("nested", [&] { return indicesOf(0, 10); });
    seeCall("nested", [&] { pool()->invoke(call("c")); });
    early.fork(call("d"));
    seeCall("nested", [&] { early.join(); });
    throw Boom("later");
  };
  inside([&] { seeCall("outer", [&] { fj::parallelInvoke(first, second); }); });
  see("ran", ran.entries());
  expectSeen("nested=throws CancellationException (4 times); outer=throws Boom; ran=[]");
}

// Five directories of five directories of six files.
void walkTree(int depth, const Body& readFile) {
  fj::TaskGroup group;
  for (int i = 0; i < (depth == 2 ? 6 : 5); ++i) {
    group.fork(depth == 2 ? readFile : Body([&] { walkTree(depth + 1, readFile); }));
  }
  group.join();
}

TEST_F(Lambdas, AWalkOnOneWorkerStartsNoFileAfterItsFirstError) {
  int started = 0;
  const Body readFile = [&] {
    if (++started == 17) boom();
  };
  seeCall("walk", [&] { pool()->invoke(Body([&] { walkTree(0, readFile); })); });
  see("started", started);
  expectSeen("walk=throws Boom; started=17");
}

TEST_F(Lambdas, AFailureThatABodyCatchesCancelsNothingOutsideIt) {
  start(2);
  inside([&] {
    forEachShown(0, 20, [&](const std::string& /*index*/) {
      seeCall("inner", [] { fj::parallelInvoke(failingCall(), failingCall()); });
      seeCall("inner", [] { walkTree(1, boom); });
      see("afterwards", indicesOf(0, 1));
    });
  });
  expectSeen("inner=throws Boom (40 times); afterwards=[0] (20 times)");
}

TEST_F(Lambdas, ATaskThatRunsOnTopOfAFailedBodyIsNoPartOfIt) {
  inside([&] {
    fj::TaskGroup group;
    group.fork(Body([&] {
      const auto unrelated = task([&] { seeCall("task", [] { return indicesOf(0, 2); }); });
      unrelated->fork();
      group.fork(failingCall());
      Task::pollNextLocalTask()->invoke();
      unrelated->join();
      seeCall("body", [] { return indicesOf(0, 2); });
    }));
    seeCall("group", [&] { group.join(); });
  });
  expectSeen("task=[0, 1]; body=throws CancellationException; group=throws Boom");
}

TEST_F(Lambdas, AGroupCanBeUsedAgainHoweverItEnded) {
  inside([&] {
    fj::TaskGroup group;
    seeCall("join", [&] { group.join(); });
    for (const Call& body : {call("a"), failingCall(), call("b")}) {
      group.fork(body);
      seeCall("join", [&] { group.join(); });
    }
  });
  see("ran", ran.entries());
  expectSeen("join=ok (3 times); join=throws Boom; ran=[a, b]");
}

TEST_F(Lambdas, ABodyMayForkIntoItsGroupButNotJoinIt) {
  start(4);
  inside([&] {
    std::atomic<int> leaves{0};
    fj::TaskGroup group;
    const std::function<void(int)> spread = [&](int depth) {
      if (depth == 0) ++leaves;
      for (int i = 0; depth > 0 && i < 3; ++i) group.fork([&, depth] { spread(depth - 1); });
    };
    spread(5);
    group.join();
    see("leaves", leaves.load());
    group.fork(Body([&] { group.join(); }));
    seeCall("ownJoin", [&] { group.join(); });
  });
  expectSeen("leaves=243; ownJoin=throws logic_error");
}

TEST_F(Lambdas, TheyWorkInAsyncMode) {
  std::atomic<int> files{0};
  start({.parallelism = 2, .asyncMode = true});
  inside([&] {
    forEachShown(0, 4, [&](const std::string& /*index*/) { walkTree(0, [&] { ++files; }); });
  });
  EXPECT_EQ(files, 600);
}

TEST_F(Lambdas, APoolInvokesOneForAnyCallerUntilItIsShutDown) {
  const Call where = [&] { return show(Task::getPool() == &*pool()); };
  see("fromOutside", pool()->invoke(where));
  see("moveOnly", *pool()->invoke([] { return std::make_unique<int>(3); }));
  see("function", pool()->invoke(seven));
  seeCall("failing", [&] { pool()->invoke(failingCall()); });
  inside([&] { see("fromItsWorker", pool()->invoke(where)); });
  see("fromAnotherPool", TestPool({})->invoke(Call([&] { return pool()->invoke(where); })));
  pool()->shutdown();
  seeCall("afterShutdown", [&] { pool()->invoke(call("a")); });
  see("ran", ran.entries());
  expectSeen(
      "fromOutside=true; moveOnly=3; function=7; failing=throws Boom; fromItsWorker=true; "
      "fromAnotherPool=true; afterShutdown=throws RejectedExecutionException; ran=[]");
}

TEST_F(Lambdas, BlockingGivesTheResultOrTheExceptionOfOneCall) {
  const Body calls = [&] {
    see("result", *fj::blocking([] { return std::make_unique<int>(3); }));
    for (const int maxSpares : {0, 1}) {
      see("limited", fj::blocking(call("a"), maxSpares));
      seeCall("failing", [&] { fj::blocking(failingCall(), maxSpares); });
    }
    seeCall("negative", [&] { fj::blocking(call("b"), -1); });
  };
  calls();
  inside(calls);
  see("ran", ran.entries());
  expectSeen(
      "result=3 (2 times); limited=a (4 times); failing=throws Boom (4 times); "
      "negative=throws invalid_argument (2 times); ran=[a, a, a, a]");
}

// 150 reads on a pool of 2, none of which ends until the pool has done all that it will.
class BlockingReads : public Scenario {
 protected:
  void readAll(bool inGroup, int maxSpares) {
    start(2);
    const Body read = [this, maxSpares] {
      fj::blocking(Body([this] {
                     ++blockedAtGate;
                     waitAtGate();
                   }),
                   maxSpares);
    };
    const auto reader = launch([read, inGroup] {
      fj::TaskGroup group;
      for (int i = 0; inGroup && i < 150; ++i) group.fork(read);
      if (!inGroup)
        forEachShown(
            0, 150, [&](const std::string& /*index*/) { read(); }, 1L);
      group.join();
    });
    eventually([&] { return blockedAtGate >= std::min(2 + maxSpares, 150); });
    eventually([&] { return pool().isAtRest(blockedAtGate); });
    see("threads", pool().threadsCreated());
    release();
    reader->join();
    see("reads", blockedAtGate.load());
  }
};

TEST_F(BlockingReads, ALoopStartsNoMoreSparesThanItsLimit) {
  readAll(/*inGroup=*/false, 8);
  expectSeen("threads=10; reads=150");
}

TEST_F(BlockingReads, NorDoesAGroup) {
  readAll(/*inGroup=*/true, 8);
  expectSeen("threads=10; reads=150");
}

}  // namespace
}  // namespace conformance
