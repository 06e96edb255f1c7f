// Sorts the threads of each dump into pools, and pairs those with the pools that printed counts.
#include "diagnose/evidence.hpp"

#include <fmt/format.h>

#include <map>
#include <set>
#include <stdexcept>
#include <utility>

#include "diagnose/counts.hpp"
#include "diagnose/movement.hpp"
#include "diagnose/text.hpp"
#include "diagnose/thread_dump.hpp"
#include "diagnose/waits.hpp"

namespace fjlab::diagnose {
namespace {

constexpr std::string_view kUnseenPool = "(unseen)";
constexpr std::string_view kNoPool = "(no pool)";

// A dump names no pools, so a worker's name less its number has to serve.
std::string poolNameOf(std::string_view worker) {
  const std::size_t mark = worker.find("-worker-");
  if (mark != kNowhere && mark != 0) return std::string(worker.substr(0, mark));
  const std::size_t lastDigit = worker.find_last_of(kDigits);
  if (lastDigit == kNowhere) return std::string(worker);
  const std::string_view stem = worker.substr(0, worker.find_last_not_of(kDigits, lastDigit) + 1);
  const std::size_t length = stem.find_last_not_of("-_#.: [(") + 1;
  return std::string(length == 0 ? "(numbered)" : stem.substr(0, length));
}

// A stack that lacks its outer frames is a worker's if a known worker is named alike.
void assignPools(Dump& dump) {
  std::set<std::string> known;
  for (Thread& thread : dump.threads) {
    thread.pool = poolNameOf(thread.name);
    if (thread.isWorker && thread.pool != thread.name) known.insert(thread.pool);
  }
  for (Thread& thread : dump.threads) {
    if (!thread.isShortened || thread.pool == thread.name || !known.contains(thread.pool)) continue;
    thread.isWorker = true;
  }
}

void markUnmoved(const Dump& before, Dump& dump) {
  std::map<std::string_view, const Thread*> earlier;
  for (const Thread& thread : before.threads) earlier[thread.id] = &thread;
  for (Thread& thread : dump.threads) {
    const auto old = earlier.find(thread.id);
    thread.isUnmoved = old != earlier.end() && !hasMoved(*old->second, thread);
  }
}

// A task that it has may yet end.
bool isAtWork(const Thread& thread) {
  return thread.state != State::idle && !thread.isStuck && !thread.isCarrier;
}

using Sightings = std::map<std::string, Sighting>;

// A deadlock belongs to each pool that it holds up.
void addDeadlocks(const Dump& dump, Sightings& sightings) {
  std::set<const Deadlock*> placed;
  for (const bool isWorker : {true, false}) {
    for (const Thread& thread : dump.threads) {
      if (thread.deadlock == nullptr || thread.isWorker != isWorker) continue;
      if (!placed.insert(thread.deadlock.get()).second && !isWorker) continue;
      auto& known = sightings[isWorker ? thread.pool : std::string(kNoPool)].deadlocks;
      if (std::ranges::count(known, thread.deadlock) == 0) known.push_back(thread.deadlock);
    }
  }
}

// What the threads of no pool show. No dump says which pool they wait for.
void addCallers(const Dump& dump, Sightings& sightings) {
  const auto any = [&dump](auto holds) { return std::ranges::any_of(dump.threads, holds); };
  const bool isAllIdle =
      !any([](const Thread& each) { return each.isWorker && each.state != State::idle; });
  const bool hasTimer = any([](const Thread& each) { return each.role == Role::timer; });
  const Thread* awaitsTask = nullptr;
  std::optional<Step> stuck;
  std::optional<Step> spinning;
  for (const Thread& thread : dump.threads) {
    if (thread.isWorker) continue;
    if (thread.isUnmoved && thread.state == State::spinning) spinning = stepOf(thread);
    if (!thread.isStuck || thread.deadlock != nullptr) continue;
    if (thread.state == State::joining && isAllIdle && !dump.isCutShort) awaitsTask = &thread;
    const bool awaitsResult = thread.isInJoin() || thread.wait == Wait::future;
    if (awaitsResult && thread.isUnmoved && !thread.isTimed && !hasTimer) stuck = stepOf(thread);
  }
  if ((awaitsTask != nullptr || spinning) && sightings.empty()) sightings[std::string(kUnseenPool)];
  const bool hasCommon = sightings.contains(std::string(kCommonPool));
  for (auto& [name, sighting] : sightings) {
    const bool isCommon = name == kCommonPool;
    sighting.outsiderAwaitsTask =
        awaitsTask != nullptr && (isCommon || !hasCommon || !awaitsTask->awaitsOwnPool);
    sighting.stuckCaller = stuck;
    if (isCommon || !hasCommon) sighting.spinningCaller = std::exchange(spinning, {});
  }
}

Sightings sightingsIn(const Dump& dump) {
  Sightings sightings;
  for (const Thread& thread : dump.threads) {
    if (thread.isWorker) sightings[thread.pool].workers.push_back(thread);
  }
  addCallers(dump, sightings);
  addDeadlocks(dump, sightings);
  const auto works = [](const auto& pool) {
    return std::ranges::any_of(pool.second.workers, isAtWork);
  };
  const auto poolsAtWork = std::ranges::count_if(sightings, works);
  for (auto& pool : sightings) {
    pool.second.isCutShort = dump.isCutShort;
    pool.second.endsAmongWorkers = dump.isCutShort && dump.threads.back().isWorker;
    pool.second.otherPoolWorks = poolsAtWork > (works(pool) ? 1 : 0);
  }
  return sightings;
}

// A dump that is cut short does not outvote the one before with what it lacks.
bool showsLess(const Sighting& now, const Sighting& before) {
  const auto isShown = [](const Thread& worker) { return worker.state != State::unknown; };
  return now.isCutShort &&
         (std::ranges::count_if(now.workers, isShown) < std::ssize(before.workers) ||
          (now.deadlocks.size() < before.deadlocks.size() &&
           std::ranges::all_of(now.workers, &Thread::isUnmoved)));
}

std::vector<Pool> poolsIn(std::vector<Dump>& dumps) {
  std::vector<Pool> pools;
  std::map<std::string, std::size_t> indexByName;
  std::vector<std::size_t> lastDumpOf;
  std::size_t lastWholeDump = 0;
  for (std::size_t number = 0; number < dumps.size(); ++number) {
    Dump& dump = dumps[number];
    if (!dump.isCutShort) lastWholeDump = number;
    assignPools(dump);
    if (number > 0) markUnmoved(std::exchange(dumps[number - 1], {}), dump);
    followWaits(dump);
    for (auto& [name, sighting] : sightingsIn(dump)) {
      const auto [entry, isNew] = indexByName.emplace(name, pools.size());
      if (isNew) pools.emplace_back().name = name;
      lastDumpOf.resize(pools.size());
      lastDumpOf[entry->second] = number;
      Pool& pool = pools[entry->second];
      if (dump.java) pool.java = dump.java;
      pool.hasNumberedWorkers = sighting.workers.size() != 1 || sighting.workers[0].name != name;
      // A caller is seen to spin only at its second look.
      if (isNew && sighting.spinningCaller && sighting.workers.empty())
        pool.sightings.emplace_back();
      if (isNew || !showsLess(sighting, pool.sightings.back()))
        pool.sightings.push_back(std::move(sighting));
    }
  }
  // Its workers have retired since.
  for (std::size_t index = 0; index < pools.size(); ++index) {
    if (lastDumpOf[index] < lastWholeDump) pools[index].sightings.emplace_back();
  }
  return pools;
}

std::int64_t workersOf(const Pool& pool) {
  return pool.counts.empty() ? std::ssize(pool.sightings.back().workers) : pool.counts.back().size;
}

void absorb(Pool& dumped, Pool& counted) {
  dumped.counts = std::exchange(counted.counts, {});
  if (dumped.name == kUnseenPool) {
    dumped.name = counted.name;
  } else {
    dumped.notes.push_back(
        "The toString() line was paired with these threads by their number, "
        "since it does not name them.");
  }
}

// toString() names a pool by its hash code, which no dump shows. So only the sizes can pair them.
void pair(std::vector<Pool>& dumped, std::vector<Pool>& counted) {
  struct Candidates {
    std::vector<Pool*> dumped, counted;
  };
  std::map<std::int64_t, Candidates> bySize;
  // With one of each, the size may have changed between the two.
  const bool isOnlyChoice = dumped.size() == 1 && counted.size() == 1 && workersOf(counted[0]) != 0;
  for (Pool& pool : dumped) {
    if (pool.name != kNoPool) bySize[isOnlyChoice ? 0 : workersOf(pool)].dumped.push_back(&pool);
  }
  for (Pool& pool : counted) {
    if (pool.sightings.empty()) bySize[isOnlyChoice ? 0 : workersOf(pool)].counted.push_back(&pool);
  }
  for (const auto& [size, each] : bySize) {
    if (each.dumped.size() == 1 && each.counted.size() == 1) {
      absorb(*each.dumped[0], *each.counted[0]);
    }
  }
  std::erase_if(counted, [](const Pool& pool) { return pool.counts.empty(); });
}

// The exception names no pool, but its line may name the worker that it was thrown in.
void addThreadLimit(std::string_view line, std::vector<Pool>& pools) {
  const std::size_t mark = line.find("-worker-");
  const std::string_view name = mark != kNowhere    ? afterLast(line.substr(0, mark), " \t\"'[(")
                                : pools.size() == 1 ? std::string_view(pools[0].name)
                                                    : kUnseenPool;
  auto pool = std::ranges::find(pools, name, &Pool::name);
  if (pool == pools.end()) {
    pool = pools.emplace(pool);
    pool->name = name;
    pool->sightings.emplace_back();
  }
  pool->hitThreadLimit = true;
}

[[noreturn]] void refuse(std::string_view cause) {
  throw std::invalid_argument(fmt::format(
      "{}. Accepted, also inside a log:\n"
      "  ForkJoinPool.toString(): ...[Running, parallelism = 4, size = 4, ... submissions = 0]\n"
      "  a thread dump from 'jstack PID' or 'jcmd PID Thread.print', of JDK 7 to 25\n"
      "  another dump with a heading for each thread, and a line TYPE.METHOD(FILE:LINE) for each "
      "frame\n"
      "  this library's pool.snapshot().toString()",
      cause));
}

}  // namespace

std::vector<Pool> readPools(std::string_view text) {
  DumpReader dumpReader;
  CountsReader countsReader;
  std::string_view threadLimit;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    dumpReader.read(line);
    countsReader.read(line);
    if (threadLimit.empty() && contains(line, "Thread limit exceeded replacing blocked worker"))
      threadLimit = line;
  }
  std::vector<Dump> dumps = dumpReader.finish();
  if (dumpReader.failedOnStacks() && threadLimit.empty())
    refuse("the text has workers of a ForkJoinPool, but their stacks cannot be read");
  if (dumpReader.lacksStates())
    refuse("the dump gives no thread's state, so a wait for a monitor looks like work");
  std::vector<Pool> pools = poolsIn(dumps);
  std::vector<Pool> counted = countsReader.finish();
  pair(pools, counted);
  for (Pool& pool : counted) {
    if (!pool.java && !dumps.empty()) pool.java = dumps.back().java;
    pools.push_back(std::move(pool));
  }
  if (!threadLimit.empty()) addThreadLimit(threadLimit, pools);
  if (pools.empty()) {
    refuse(countsReader.sawFragment() ? "a pool's toString() lacks some of its figures"
           : !dumps.empty()           ? "the thread dump has no worker of a ForkJoinPool"
                                      : "there is no pool in this text");
  }
  return pools;
}

}  // namespace fjlab::diagnose
