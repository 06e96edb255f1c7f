// Tracing a user's own code.
#include <forkjoin/atomic.hpp>
#include <forkjoin/explore.hpp>
#include <forkjoin/jdk7.hpp>
#include <forkjoin/jdk8.hpp>
#include <forkjoin/mutex.hpp>
#include <forkjoin/trace.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cctype>
#include <filesystem>
#include <fstream>
#include <functional>
#include <mutex>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "explorer/designs.hpp"
#include "explorer/trace/run.hpp"

namespace {

using forkjoin::Trace;
namespace tracing = forkjoin::tracing;

std::string narrativeOf(const Trace& trace) {
  std::ostringstream text;
  forkjoin::writeNarrative(text, trace);
  return text.str();
}

// Forks three children at each level and joins the oldest first, so that every path is taken.
template <class Base>
class Spread final : public Base {
 public:
  explicit Spread(int depth) : depth_(depth) {}
  void compute() override {
    std::vector<forkjoin::port::Ref<Spread>> children;
    for (int i = 0; depth_ > 0 && i < 3; ++i) {
      children.emplace_back(forkjoin::port::make<Spread>(depth_ - 1))->fork();
    }
    for (const auto& child : children) child->join();
  }

 private:
  const int depth_;
};

void invokeLabelled(const std::string& early, const std::string& late) {
  forkjoin::jdk8::ForkJoinPool pool(1);
  const auto task = forkjoin::jdk8::make<Spread<forkjoin::jdk8::RecursiveAction>>(0);
  forkjoin::labelTask(*task, early);
  pool.execute(task);
  forkjoin::labelTask(*task, late);
  task->join();
}

// Named like the designs' own functions.
void scan() { forkjoin::Thread::yield(); }
void work() { forkjoin::Thread::yield(); }
void parkOnce() { forkjoin::Thread::yield(); }
void grow() { forkjoin::Thread::yield(); }
void push() { forkjoin::Thread::yield(); }
void awaitJoin() { forkjoin::Thread::yield(); }
void helpQuiescePool() { forkjoin::Thread::yield(); }
void chores() { forkjoin::Thread::yield(); }

template <class Pool>
std::string jsonOfCalling(void (*function)()) {
  Trace trace("mine");
  forkjoin::explore({.schedules = 1, .onStep = trace.recorder()}, [function] {
    function();
    Pool({.parallelism = 1}).submit(function)->join();
  });
  std::ostringstream json;
  forkjoin::writeJson(json, trace);
  return json.str();
}

TEST(Trace, TheNameOfAUsersFunctionChangesNoActivityOnAWorkerOrOffIt) {
  for (const auto jsonOf :
       {jsonOfCalling<forkjoin::jdk7::ForkJoinPool>, jsonOfCalling<forkjoin::jdk8::ForkJoinPool>}) {
    const std::string plain = jsonOf(chores);
    EXPECT_NE(plain.find("scanning"), std::string::npos);
    for (const auto namesake : {scan, work, parkOnce, grow, push, awaitJoin, helpQuiescePool}) {
      EXPECT_EQ(jsonOf(namesake), plain);
    }
  }
}

// The names that come before a parenthesis, outside comments and strings.
std::set<std::string> functionsIn(std::istream&& code) {
  std::set<std::string> names;
  for (std::string line; std::getline(code, line);) {
    std::string word;
    bool isInString = false;
    for (const char letter : line.substr(0, line.find("//"))) {
      isInString ^= letter == '"';
      if (letter == '(' && !isInString) names.insert(word);
      word = std::isalnum(letter & 0xff) != 0 || letter == '_' ? word + letter : "";
    }
  }
  return names;
}

TEST(Description, APartOfANameOrAMentionIsNoFunction) {
  EXPECT_THAT(functionsIn(std::istringstream("void Pool::rescan(\"grow()\");  // work()")),
              testing::ElementsAre("rescan"));
}

TEST(Description, NamesOnlyFunctionsThatItsDesignHas) {
  for (const auto* const design : forkjoin::sim::designs()) {
    std::set<std::string> functions;
    const auto folder = std::filesystem::path(design->file).parent_path().parent_path();
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
      if (file.is_regular_file() && file.path() != design->file) {
        functions.merge(functionsIn(std::ifstream(file.path())));
      }
    }
    for (const auto& method : design->methods) {
      EXPECT_TRUE(functions.contains(std::string(method.function)))
          << design->name << " has no " << method.function;
    }
  }
}

TEST(Trace, TheLastLabelNamesATaskFromItsFirstEventOn) {
  Trace trace("mine");
  forkjoin::explore({.schedules = 3, .onStep = trace.recorder()},
                    [] { invokeLabelled("early", "late"); });
  const std::string narrative = narrativeOf(trace);
  EXPECT_NE(narrative.find("main submits late to shared queue"), std::string::npos) << narrative;
  EXPECT_EQ(narrative.find("early"), std::string::npos);
}

TEST(Trace, ALabelChangesNoStepAndASecondRunReplacesTheFirst) {
  Trace trace("mine");
  const auto stepsWith = [&](const std::function<void()>& body) {
    forkjoin::explore({.schedules = 1, .onStep = trace.recorder()}, body);
    std::vector<std::string> steps;
    for (int step = 1; step <= trace.run().length(); ++step) {
      steps.push_back(trace.run().lineOf(step));
    }
    return steps;
  };
  const auto plain = stepsWith([] {
    forkjoin::jdk8::ForkJoinPool pool(1);
    pool.submit(forkjoin::jdk8::make<Spread<forkjoin::jdk8::RecursiveAction>>(0))->join();
  });
  EXPECT_EQ(stepsWith([] { invokeLabelled("a", "b"); }), plain);
}

TEST(Trace, ALabelCanDriveNeitherATerminalNorAPage) {
  Trace trace("mine");
  forkjoin::explore({.schedules = 1, .onStep = trace.recorder()},
                    [] { invokeLabelled("", "\x01\x1b[2J\xc2\x9b\xff\n\u200f</script>é"); });
  EXPECT_NE(narrativeOf(trace).find(
                "\uFFFD\uFFFD[2J\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD</script>é"),
            std::string::npos);
  std::ostringstream page;
  forkjoin::writeHtml(page, {&trace});
  EXPECT_NE(page.str().find("\\u003c/script>é"), std::string::npos);
  EXPECT_EQ(page.str().find("</script>é"), std::string::npos);
}

TEST(Trace, NothingIsWrittenOfNoRunOrOfOneThatIsTooLong) {
  Trace trace("mine");
  EXPECT_THROW(narrativeOf(trace), std::logic_error);
  const auto report = forkjoin::explore({.schedules = 1, .onStep = trace.recorder()}, [] {
    for (std::size_t i = 0; i < Trace::kMaxSteps; ++i) forkjoin::sim::note("i", "");
  });
  EXPECT_FALSE(report.failed()) << report.summary();
  EXPECT_THROW(narrativeOf(trace), std::length_error);
}

std::string pageOfFailure(const std::function<void()>& body) {
  std::ostringstream page;
  forkjoin::writeReportHtml(page, forkjoin::explore({}, body), body);
  const std::size_t start = page.str().find(R"("failure":)");
  return page.str().substr(start, page.str().find(R"("accesses":)") - start);
}

TEST(Trace, ThePageOfARaceNamesBothAccessesAndTheAtomicThatDidNotOrderThem) {
  const std::string page = pageOfFailure([] {
    forkjoin::Plain<int> total{0};
    total.setName("total");
    forkjoin::Atomic<int> ready{0};
    ready.setName("ready");
    const forkjoin::Thread writer([&] {
      total.set(7);
      ready.store(1, std::memory_order_relaxed);
    });
    writer.setName("writer");
    if (ready.load() == 1) (void)total.get();
  });
  EXPECT_THAT(page, testing::ContainsRegex("kind.:.race.,.text.:.writer sets total to 7.*"
                                           "writer sets ready to 1 .relaxed.*"
                                           "main reads ready: 1 .seq_cst.*"
                                           "kind.:.race.,.text.:.main reads total: 7"));
}

TEST(Trace, ThePageOfADeadlockSaysWhoTookEachLock) {
  const std::string page = pageOfFailure([] {
    forkjoin::Mutex left("left");
    forkjoin::Mutex right("right");
    const auto takeBoth = [](forkjoin::Mutex& first, forkjoin::Mutex& second) {
      const std::lock_guard outer(first);
      const std::lock_guard inner(second);
    };
    const forkjoin::Thread other([&] { takeBoth(right, left); });
    takeBoth(left, right);
  });
  for (const char* clue : {"main blocks on right", "thread 1 is the last to use right",
                           "thread 1 blocks on left", "main is the last to use left"}) {
    EXPECT_THAT(page, testing::HasSubstr(clue));
  }
}

TEST(Trace, AFindingOfAnotherRunIsRefused) {
  Trace trace("mine");
  forkjoin::explore({.schedules = 1, .onStep = trace.recorder()}, [] {});
  EXPECT_THROW(trace.setFinding({forkjoin::Finding::Kind::dataRace, "", {99}}),
               std::invalid_argument);
}

// The counts, the depth of the idle stack and the number of queued tasks.
std::vector<long> stateOf(const forkjoin::PoolSnapshot& pool) {
  long queued = 0;
  for (const forkjoin::QueueSnapshot& queue : pool.queues) queued += queue.size();
  return {pool.activeCount, pool.totalCount, static_cast<long>(pool.idleStack.size()), queued};
}

std::vector<long> stateOf(const tracing::Run& run) {
  const tracing::Pool& pool = run.pools.at(0);
  long idle = 0;
  for (const auto& [step, thread] : pool.idleChanges) idle += thread == tracing::kNone ? -1 : 1;
  long queued = 0;
  for (const auto& [name, queue] : run.queues) {
    for (const tracing::Entry& entry : queue.entries) {
      const bool inRange = entry.position >= queue.base.last() && entry.position < queue.top.last();
      if (inRange && entry.until == tracing::kNone) ++queued;
    }
  }
  return {pool.active.last(), pool.total.last(), idle, queued};
}

template <class Pool, class Action>
void expectTheStateToMatchSnapshots() {
  int comparisons = 0;
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    Trace trace("mine");
    const auto compare = [&, record = trace.recorder()](const forkjoin::sim::Step& step,
                                                        const forkjoin::sim::Simulation& machine) {
      record(step, machine);
      if (step.field == nullptr || std::string_view(step.field) != "ctl") return;
      const forkjoin::PoolSnapshot pool = machine.pools().front();
      std::vector<long> expected = stateOf(pool);
      for (const forkjoin::QueueSnapshot& queue : pool.queues) expected.back() -= queue.emptySlots;
      if (pool.isStopping) return;  // workers then leave the registry while still on the stack
      ++comparisons;
      ASSERT_EQ(stateOf(trace.run()), expected) << "seed " << seed << ": " << toString(step);
    };
    forkjoin::explore(
        {.schedules = 1, .seed = seed, .settings = {.initialCapacity = 16}, .onStep = compare},
        [] { Pool(3).invoke(forkjoin::port::make<Spread<Action>>(3)); });
  }
  EXPECT_GT(comparisons, 100);
}

TEST(Trace, TheStateWorkedOutFromStepsIsThatOfAJdk7Pool) {
  expectTheStateToMatchSnapshots<forkjoin::jdk7::ForkJoinPool, forkjoin::jdk7::RecursiveAction>();
}

TEST(Trace, TheStateWorkedOutFromStepsIsThatOfAJdk8Pool) {
  expectTheStateToMatchSnapshots<forkjoin::jdk8::ForkJoinPool, forkjoin::jdk8::RecursiveAction>();
}

}  // namespace
