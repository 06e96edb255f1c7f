// CountedCompleter: its methods, the shared task contract on it, and its ownership idioms.
#include "support/heap.hpp"
#include "support/shapes.hpp"

#include <climits>

namespace conformance {
namespace {

using Completers = Scenario;
using Completer = fj::CountedCompleterBase;

class FibonacciCompleter final : public fj::CountedCompleter<> {
 public:
  FibonacciCompleter(FibonacciCompleter* parent, int n, Leaves leaves)
      : CountedCompleter(parent), parent_(parent), n_(n), leaves_(leaves) {}

  void compute() override {
    if (n_ > 1) {
      setPendingCount(1);
      make<FibonacciCompleter>(this, n_ - 1, leaves_)->fork();
      make<FibonacciCompleter>(this, n_ - 2, leaves_)->compute();
      return;
    }
    if (leaves_ == Leaves::fail) boom();
    value = n_;
    tryComplete();
  }

  void onCompletion(Completer* /*caller*/) override {
    if (parent_ != nullptr) parent_->value += value;
  }

  std::atomic<int> value{0};

 private:
  FibonacciCompleter* const parent_;
  const int n_;
  const Leaves leaves_;
};

Computation completerFibonacci(int n, Leaves leaves) {
  const auto root = make<FibonacciCompleter>(nullptr, n, leaves);
  return {root, [root] { return root->value.load(); }};
}

const auto kCompleterShapes = testing::Values(Shape{"InPoolOf4", completerFibonacci, 4},
                                              Shape{"InPoolOf1", completerFibonacci, 1});
INSTANTIATE_TEST_SUITE_P(Completer, TaskContract, kCompleterShapes,
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Completer, QueueContract, kCompleterShapes,
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(CommonPool, TaskContract,
                         testing::Values(Shape{"RecursiveAction", recursiveActionFibonacci,
                                               Shape::kOutside},
                                         Shape{"Completer", completerFibonacci, Shape::kOutside}),
                         testing::PrintToStringParamName());

// Logs each callback as "name.callback(caller)".
class Probe final : public fj::CountedCompleter<std::string> {
 public:
  Probe(Log& log, std::string name, const Ref<Probe>& completer = nullptr, int pending = 0)
      : CountedCompleter(completer, pending), log_(log), name_(std::move(name)) {}

  void compute() override {
    log_.add(name_);
    tryComplete();
  }
  void onCompletion(Completer* caller) override {
    note("done", caller);
    if (whenDone) whenDone();
  }
  bool onExceptionalCompletion(std::exception_ptr exception, Completer* caller) override {
    note(show(exception), caller);
    return passesFailureOn;
  }

  bool passesFailureOn = true;
  Body whenDone;

 private:
  void note(const std::string& event, Completer* caller) {
    log_.add(name_ + "." + event + "(" + static_cast<Probe*>(caller)->name_ + ")");
  }

  Log& log_;
  const std::string name_;
};

// Covers: CountedCompleterTest.test{Set,AddTo,CompareAndSet}PendingCount
// CountedCompleterTest.testDecrementPendingCountUnlessZero
TEST_F(Completers, ThePendingCountIsAnAtomicInt) {
  const auto probe = make<Probe>(ran, "p", nullptr, 2);
  for (const int before : {2, 1, 0, 0}) EXPECT_EQ(probe->decrementPendingCountUnlessZero(), before);
  for (const int count : {INT_MIN, INT_MAX, 0, -1}) {
    probe->setPendingCount(count);
    EXPECT_EQ(probe->getPendingCount(), count);
  }
  see("decrementFrom", probe->decrementPendingCountUnlessZero());
  probe->addToPendingCount(30);
  probe->addToPendingCount(-3);
  see("wrongCas", probe->compareAndSetPendingCount(24, 0));
  see("rightCas", probe->compareAndSetPendingCount(25, 4));
  see("count", probe->getPendingCount());
  expectSeen("decrementFrom=-1; wrongCas=false; rightCas=true; count=4");
}

// Covers: CountedCompleterTest.test{GetCompleter,GetRoot,QuietlyCompleteRoot} hazard:F1 hazard:F5
TEST_F(Completers, ALeafKeepsItsAncestorsAliveAndCanCompleteTheRoot) {
  const auto leaf = make<Probe>(ran, "leaf", make<Probe>(ran, "mid", make<Probe>(ran, "root"), 1));
  Completer* const middle = leaf->getCompleter();
  Completer* const root = middle->getCompleter();
  EXPECT_TRUE(root->getCompleter() == nullptr);
  EXPECT_TRUE(leaf->getRoot() == root && middle->getRoot() == root && root->getRoot() == root);
  leaf->quietlyCompleteRoot();
  see("states", states({Ref<Task>(&root->asTask()), Ref<Task>(&middle->asTask()), leaf}));
  see("callbacks", ran.entries());
  expectSeen("states=[normal, pending, pending]; callbacks=[]");
}

// Covers: CountedCompleterTest.test{TryComplete,PropagateCompletion}
TEST_F(Completers, CompletionWaitsForTheCountAndOnlyTryCompleteCallsBack) {
  for (const auto step : {&Completer::propagateCompletion, &Completer::tryComplete}) {
    const auto root = make<Probe>(ran, "root");
    const auto leaf = make<Probe>(ran, "leaf", root, 2);
    for (const int left : {1, 0}) {
      (*leaf.*step)();
      EXPECT_EQ(leaf->getPendingCount(), left);
      EXPECT_FALSE(root->isDone());
    }
    EXPECT_EQ(show(ran.entries()), "[]");
    (*leaf.*step)();
    see("states", states({root, leaf}));
  }
  see("callbacks", ran.entries());
  expectSeen("states=[normal, pending] (2 times); callbacks=[leaf.done(leaf), root.done(leaf)]");
}

// Covers: CountedCompleterTest.test{First,Next}Complete
TEST_F(Completers, FirstAndNextCompleteWalkUpOneTaskAtATime) {
  const auto root = make<Probe>(ran, "root", nullptr, 1);
  const auto leaf = make<Probe>(ran, "leaf", root, 1);
  EXPECT_TRUE(leaf->firstComplete() == nullptr);
  EXPECT_TRUE(leaf->firstComplete() == leaf.get());
  EXPECT_TRUE(leaf->nextComplete() == nullptr);
  EXPECT_TRUE(leaf->nextComplete() == root.get());
  see("before", states({root, leaf}));
  EXPECT_TRUE(root->nextComplete() == nullptr);
  see("after", states({root, leaf}));
  expectSeen("before=[pending, pending]; after=[normal, pending]");
}

// Covers: CountedCompleterTest.test{Complete,SetRawResult} ForkJoinPool8Test.testSetRawResultCC
TEST_F(Completers, CompleteIgnoresTheCountAndTriesTheCompleter) {
  const auto root = make<Probe>(ran, "root");
  const auto leaf = make<Probe>(ran, "leaf", root, 42);
  leaf->setRawResult("early");
  see("before", Texts{leaf->getRawResult(), state(leaf)});
  leaf->complete("r");
  see("results", Texts{leaf->join(), root->join()});
  see("count", leaf->getPendingCount());
  see("callbacks", ran.entries());
  expectSeen(
      "before=[early, pending]; results=[r, null]; count=42; "
      "callbacks=[leaf.done(leaf), root.done(root)]");
}

// Covers: CountedCompleterTest.testCompleteExceptionally
TEST_F(Completers, AFailureTravelsUpUntilACallbackDeclines) {
  const auto root = make<Probe>(ran, "root");
  const auto middle = make<Probe>(ran, "mid", root);
  const auto leaf = make<Probe>(ran, "leaf", middle);
  middle->passesFailureOn = false;
  leaf->completeExceptionally(boomPointer());
  see("states", states({root, middle, leaf}));
  see("callbacks", ran.entries());
  expectSeen(
      "states=[pending, exceptional, exceptional]; callbacks=[leaf.Boom(leaf), mid.Boom(leaf)]");
}

// Covers: hazard:F4
TEST_F(Completers, ACallbackMayDropTheLastReferenceToTheChain) {
  auto leaf = make<Probe>(ran, "leaf", make<Probe>(ran, "root"));
  leaf->whenDone = [&] { leaf.reset(); };
  leaf->tryComplete();
  see("callbacks", ran.entries());
  expectSeen("callbacks=[leaf.done(leaf), root.done(leaf)]");
}

// Covers: hazard:A5 hazard:F9
TEST_F(Completers, HelpCompleteRunsOnlySoManyTasksAndOnlyItsOwn) {
  const auto root = make<Probe>(ran, "root", nullptr, 3);
  const auto forkLeaf = [&](const char* name) { make<Probe>(ran, name, root, 1)->fork(); };
  inside([&] {
    forkLeaf("oldest");
    a->fork();
    forkLeaf("older");
    forkLeaf("newest");
    root->helpComplete(0);
    root->helpComplete(1);
    see("afterOne", ran.entries());
    root->helpComplete(10);
    see("afterAll", ran.entries());
  });
  expectSeen("afterOne=[newest]; afterAll=[newest, older, oldest]");
}

// A sum whose nodes reach their relatives through plain pointers, as Java's idioms do.
class Linked : public fj::CountedCompleter<> {
 public:
  struct Shared {
    int failingLeaf = -1;
    std::atomic<int> alive{0};
  };

  Linked(Linked* parent, Shared& shared, int first, int end)
      : CountedCompleter(parent), shared_(shared), first_(first), end_(end) {
    liveAsLongAsCompleter();
    ++shared_.alive;
  }
  ~Linked() override { --shared_.alive; }

  int sum = 0;

 protected:
  void computeLeaf() {
    if (first_ == shared_.failingLeaf) boom();
    sum = first_;
  }

  Shared& shared_;
  const int first_;
  int end_;
};

class SiblingSum final : public Linked {
 public:
  using Linked::Linked;

  void compute() override {
    if (end_ - first_ == 1) {
      computeLeaf();
      tryComplete();
      return;
    }
    const int middle = (first_ + end_) / 2;
    const auto left = make<SiblingSum>(this, shared_, first_, middle);
    const auto right = make<SiblingSum>(this, shared_, middle, end_);
    left->sibling_ = right.get();
    right->sibling_ = left.get();
    setPendingCount(1);
    right->fork();
    left->compute();
  }

  void onCompletion(Completer* caller) override {
    if (caller == this) return;
    const auto& child = *static_cast<SiblingSum*>(caller);
    sum = child.sum + child.sibling_->sum;
  }

 private:
  SiblingSum* sibling_ = nullptr;
};

class ForksListSum final : public Linked {
 public:
  using Linked::Linked;

  void compute() override {
    while (end_ - first_ > 1) {
      const int middle = (first_ + end_) / 2;
      const auto upper = make<ForksListSum>(this, shared_, middle, std::exchange(end_, middle));
      upper->next_ = std::exchange(forks_, upper.get());
      addToPendingCount(1);
      upper->fork();
    }
    computeLeaf();
    for (Completer* done = firstComplete(); done != nullptr; done = done->nextComplete()) {
      auto& node = *static_cast<ForksListSum*>(done);
      for (ForksListSum* each = node.forks_; each != nullptr; each = each->next_)
        node.sum += each->sum;
    }
  }

 private:
  ForksListSum* forks_ = nullptr;
  ForksListSum* next_ = nullptr;
};

template <class Sum>
std::string sumAndLeftovers(int failingLeaf) {
  Linked::Shared shared{.failingLeaf = failingLeaf};
  const std::string outcome = outcomeOf([&] {
    const auto root = make<Sum>(nullptr, shared, 0, 500);
    TestPool({.parallelism = 4})->invoke(root);
    return root->sum;
  });
  return outcome + ", " + show(shared.alive.load()) + " left";
}

// Covers: hazard:F2
TEST_F(Completers, TheSiblingIdiomLeaksNothingOnSuccessOrFailure) {
  EXPECT_EQ(sumAndLeftovers<SiblingSum>(-1), "124750, 0 left");
  EXPECT_EQ(sumAndLeftovers<SiblingSum>(321), "throws Boom, 0 left");
}

// Covers: hazard:F3
TEST_F(Completers, TheForksListIdiomLeaksNothingOnSuccessOrFailure) {
  EXPECT_EQ(sumAndLeftovers<ForksListSum>(-1), "124750, 0 left");
  EXPECT_EQ(sumAndLeftovers<ForksListSum>(321), "throws Boom, 0 left");
}

// Once with each link owning its completer, and once the other way round.
void expectChainCompletesAndIsFreed(int length) {
  struct Link final : fj::CountedCompleter<> {
    Link(const Ref<Link>& completer, bool owned) : CountedCompleter(completer) {
      if (owned) liveAsLongAsCompleter();
    }
    void compute() override { tryComplete(); }
  };
  TestPool({.stackSize = 256 << 10})->invoke(task([length] {
    for (const bool owned : {false, true}) {
      const std::ptrdiff_t before = bytesInUse();
      Ref<Link> root = make<Link>(nullptr, owned);
      Ref<Link> leaf = root;
      for (int i = 0; i < length; ++i) leaf = make<Link>(leaf, owned);
      leaf->compute();
      EXPECT_TRUE(root->isCompletedNormally());
      root.reset();
      leaf.reset();
      forkjoin::port::releaseSpareBlocks();
      EXPECT_LT(bytesInUse() - before, 100'000);
    }
  }));
}

// The worker drops the child's last reference while another thread is making and dropping its own.
TEST_F(Completers, AChildThatLivesWithItsCompleterMayBeCompletedThroughAPlainPointer) {
  struct Link final : fj::CountedCompleter<> {
    Link(Link* parent, std::atomic<int>& count) : CountedCompleter(parent), alive(count) {
      if (parent != nullptr) liveAsLongAsCompleter();
      ++alive;
    }
    ~Link() override { --alive; }
    void compute() override { hasRun = true; }
    std::atomic<bool> hasRun{false};
    std::atomic<int>& alive;
  };
  std::atomic<int> alive{0};
  for (int round = 0; round < 2000; ++round) {
    Ref<Link> parent = make<Link>(nullptr, alive);
    Ref<Link> only = make<Link>(parent.get(), alive);
    Link* const child = only.get();
    pool()->execute(std::move(only));
    for (int calls = 1; !child->hasRun || !pool()->isQuiescent(); ++calls) {
      child->tryComplete();
      if (calls % 1024 == 0) Thread::yield();
    }
    EXPECT_EQ(alive, 2);
    parent.reset();
    ASSERT_EQ(alive, 0);
  }
}

// Covers: hazard:F6
TEST_F(Completers, ALongChainCompletesAndIsFreedInBoundedStack) {
  expectChainCompletesAndIsFreed(20'000);
}

// Covers: hazard:F6
TEST(SlowCompleters, AChainOfAMillionCompletesAndIsFreed) {
  expectChainCompletesAndIsFreed(1'000'000);
}

}  // namespace
}  // namespace conformance
