// Random task graphs, run on the pool and in a serial model. Both variants get the same graphs and
// the same model, so they agree with each other too.
#include "support/scenario.hpp"

#include <forkjoin/port/jvm/environment.hpp>

#include <random>

namespace conformance {
namespace {

// How a parent deals with a child.
enum class Use { join, get, quietlyJoin, invoke, forget, cancelFirst, cancelAfterFork, count };

struct Node {
  Use use = Use::join;
  bool throws = false;
  // Whether it survives a child's failure.
  bool catches = false;
  std::vector<std::size_t> children;
  // The same children, in the order in which it waits for them.
  std::vector<std::size_t> waitOrder;
};

struct Graph {
  explicit Graph(int seed) : random(static_cast<unsigned>(seed)) {
    parallelism = 1 + static_cast<int>(below(8));
    asyncMode = below(2) == 0;
    submitters = 1 + below(3);
    for (std::size_t i = 0; i < 3 * submitters; ++i) roots.push_back(addTree(Use::join, 3));
  }

  // The standard's distributions differ between libraries, and a seed should not.
  std::size_t below(std::size_t limit) { return random() % limit; }

  std::size_t addTree(Use use, int depth) {
    Node node{.use = use,
              .throws = below(10) == 0,
              .catches = below(3) != 0,
              .children = {},
              .waitOrder = {}};
    const bool isLeaf = depth == 0 || use == Use::cancelAfterFork;
    for (std::size_t count = isLeaf ? 0 : below(5); count > 0; --count) {
      const auto childUse = static_cast<Use>(below(static_cast<std::size_t>(Use::count)));
      node.children.push_back(addTree(childUse, depth - 1));
      node.waitOrder.push_back(node.children.back());
      std::swap(node.waitOrder.back(), node.waitOrder[below(node.waitOrder.size())]);
    }
    nodes.push_back(node);
    return nodes.size() - 1;
  }

  std::mt19937 random;
  int parallelism = 0;
  bool asyncMode = false;
  std::size_t submitters = 0;
  std::vector<std::size_t> roots;
  std::vector<Node> nodes;
};

std::string mixed(const std::string& value, const std::string& child) {
  return show(std::hash<std::string>()(value + "/" + child) % 1'000'000);
}

// What becomes of a node: whether its body runs, and what joining it gives.
struct Fate {
  int runs = 0;
  std::string report = "pending";
};

class Model {
 public:
  explicit Model(const Graph& graph) : fates(graph.nodes.size()), graph_(graph) {
    for (const std::size_t root : graph.roots) run(root);
  }

  std::vector<Fate> fates;

 private:
  void run(std::size_t id) { fates[id] = {1, evaluate(id)}; }

  std::string evaluate(std::size_t id) {
    const Node& node = graph_.nodes[id];
    for (const std::size_t child : node.children) {
      const Use use = graph_.nodes[child].use;
      if (use == Use::cancelFirst) {
        fates[child].report = "throws CancellationException";
      } else if (use != Use::invoke) {
        run(child);
      }
    }

    std::string value = show(id);
    for (const std::size_t child : node.waitOrder) {
      const Use use = graph_.nodes[child].use;
      if (use == Use::forget || use == Use::cancelAfterFork) continue;
      if (use == Use::invoke) run(child);
      std::string report = fates[child].report;
      const bool failed = report.starts_with("throws ");
      if (use == Use::get && failed) report = "throws ExecutionException(" + report.substr(7) + ")";
      if (use == Use::quietlyJoin) {
        report = show(failed);
      } else if (failed && !node.catches) {
        return report;
      }
      value = mixed(value, report);
    }
    return node.throws ? "throws Boom" + show(id) : value;
  }

  const Graph& graph_;
};

class GraphTask final : public fj::RecursiveTask<std::string> {
 public:
  GraphTask(const Graph& graph, const std::vector<Ref<GraphTask>>& all)
      : graph_(graph), all_(all), id_(all.size()) {}

  std::string compute() override {
    ++runs;
    for (const std::size_t child : node().children) all_[child]->begin();
    std::string value = show(id_);
    for (const std::size_t child : node().waitOrder) {
      GraphTask& awaited = *all_[child];
      if (awaited.node().use == Use::cancelAfterFork) awaited.cancelled = awaited.cancel();
      if (awaited.node().use == Use::cancelAfterFork || awaited.node().use == Use::forget) continue;
      const bool catches = node().catches;
      value = mixed(value, catches ? outcomeOf([&] { return awaited.await(); }) : awaited.await());
    }
    if (node().throws) throw Boom("Boom" + show(id_));
    return value;
  }

  std::atomic<int> runs{0};
  // A cancel that raced with the body said that it won.
  bool cancelled = false;

 private:
  [[nodiscard]] const Node& node() const { return graph_.nodes[id_]; }

  void begin() {
    if (node().use == Use::cancelFirst) cancel();
    if (node().use != Use::invoke) fork();
  }

  std::string await() {
    if (node().use == Use::invoke) return invoke();
    if (node().use == Use::get) return get();
    if (node().use != Use::quietlyJoin) return join();
    quietlyJoin();
    return show(isCompletedAbnormally());
  }

  const Graph& graph_;
  const std::vector<Ref<GraphTask>>& all_;
  const std::size_t id_;
};

// In exact mode a submission that races with workers going idle can be lost, so there the workers
// are kept busy until the last is in.
void runOnPool(const Graph& graph, const std::vector<Ref<GraphTask>>& tasks) {
  Latch submitted(static_cast<int>(graph.submitters));
  TestPool pool({.parallelism = graph.parallelism, .asyncMode = graph.asyncMode});
  for (int i = 0; exactMode() && i < graph.parallelism; ++i) {
    awaitBlocked(pool->submit(task([&] { submitted.await(); })));
  }

  std::vector<Thread> submitters;
  for (std::size_t first = 0; first < graph.submitters; ++first) {
    submitters.emplace_back(Body([&, first] {
      const auto forEachOwnRoot = [&](const std::function<void(const Ref<Task>&)>& use) {
        for (std::size_t i = first; i < graph.roots.size(); i += graph.submitters) {
          use(tasks[graph.roots[i]]);
        }
      };
      forEachOwnRoot([&](const Ref<Task>& root) { pool->execute(root); });
      submitted.countDown();
      forEachOwnRoot([](const Ref<Task>& root) { root->quietlyJoin(); });
    }));
  }
  submitters.clear();
  pool->shutdown();
  EXPECT_TRUE(pool->awaitTermination(kLong));
}

void expectPoolMatchesModel(int seed) {
  const std::string rerun = "FORKJOIN_TEST_SEED=" + show(seed);
  SCOPED_TRACE(rerun);
  feedWatchdog("the graph of " + rerun, 2 * kLong);

  const Graph graph(seed);
  std::vector<Ref<GraphTask>> tasks;
  while (tasks.size() < graph.nodes.size()) tasks.push_back(make<GraphTask>(graph, tasks));
  runOnPool(graph, tasks);

  const Model model(graph);
  for (std::size_t id = 0; id < tasks.size(); ++id) {
    GraphTask& actual = *tasks[id];
    Fate expected = model.fates[id];
    if (actual.cancelled)
      expected = {std::min(actual.runs.load(), 1), "throws CancellationException"};
    ASSERT_EQ(actual.isDone() ? outcomeOf([&] { return actual.join(); }) : "pending",
              expected.report)
        << "node " << id;
    ASSERT_EQ(actual.runs, expected.runs) << "node " << id;
  }
}

void expectPoolMatchesModel(int firstSeed, int lastSeed) {
  if (const std::optional<int> only = port::integerFromEnvironment("FORKJOIN_TEST_SEED")) {
    firstSeed = lastSeed = *only;
  }
  for (int seed = firstSeed; !testing::Test::HasFailure(); ++seed) {
    expectPoolMatchesModel(seed);
    if (seed == lastSeed) break;
  }
}

// Covers: hazard:A9 hazard:C1 hazard:C2
TEST(Differential, RandomGraphsEndAsInTheSerialModel) { expectPoolMatchesModel(1, 100); }

TEST(SlowDifferential, ManyMoreRandomGraphsEndAsInTheSerialModel) {
  expectPoolMatchesModel(101, 1000);
}

}  // namespace
}  // namespace conformance
