#include "causality.hpp"

#include <forkjoin/sim/growing.hpp>

#include <algorithm>

namespace forkjoin::sim {
namespace {

bool acquires(std::memory_order order) {
  return order != std::memory_order_relaxed && order != std::memory_order_release;
}

bool releases(std::memory_order order) {
  return order == std::memory_order_release || order == std::memory_order_acq_rel ||
         order == std::memory_order_seq_cst;
}

void merge(std::vector<std::uint32_t>& into, const std::vector<std::uint32_t>& from) {
  if (into.size() < from.size()) into.resize(from.size());
  for (std::size_t i = 0; i < from.size(); ++i) into[i] = std::max(into[i], from[i]);
}

}  // namespace

void Causality::Knowledge::add(const Knowledge& other) {
  merge(order, other.order);
  addView(other);
}

void Causality::Knowledge::addView(const Knowledge& other) {
  merge(view, other.view);
  viewOfSeqCst = std::max(viewOfSeqCst, other.viewOfSeqCst);
}

Causality::Actor& Causality::actorOf(int thread) {
  Actor& actor = entryFor(actors_, thread);
  if (actor.now.order.empty()) beginEpoch(thread);
  return actor;
}

void Causality::beginEpoch(int thread) {
  Knowledge& now = entryFor(actors_, thread).now;
  const std::uint32_t epoch = ++entryFor(now.order, thread);
  if (keepsOldStores_) entryFor(now.view, thread) = epoch;
}

void Causality::onStart(int parent, int child) {
  if (!tracking_) return;
  const Knowledge inherited = actorOf(parent).now;
  actorOf(child).now.add(inherited);
  beginEpoch(parent);
}

// A read-modify-write carries on a release sequence, and a store ends it.
void Causality::onAtomic(int thread, std::size_t word, port::Touch how, std::memory_order order) {
  if (!tracking_) return;
  Actor& actor = actorOf(thread);
  Knowledge& released = entryFor(words_, word).released;
  if (how == port::Touch::write) {
    released.order.clear();
    released.view.clear();
    released.viewOfSeqCst = 0;
  }
  (acquires(order) ? actor.now : actor.forAcquireFence).add(released);
  if (how == port::Touch::read) return;
  released.add(releases(order) ? actor.now : actor.atReleaseFence);
  if (releases(order)) beginEpoch(thread);
}

void Causality::onFence(int thread, std::memory_order order) {
  if (!tracking_) return;
  Actor& actor = actorOf(thread);
  if (acquires(order)) actor.now.add(actor.forAcquireFence);
  if (order == std::memory_order_seq_cst) {
    merge(atSeqCstFences_.view, actor.now.view);
    actor.now.view = atSeqCstFences_.view;
    actor.now.viewOfSeqCst = seqCstOperations_;
  }
  if (!releases(order)) return;
  actor.atReleaseFence = actor.now;
  beginEpoch(thread);
}

Causality::Store& Causality::storeOf(std::size_t word, int age) {
  Word& variable = words_[word];
  return variable.stores[(variable.newest - static_cast<std::size_t>(age)) % kMostStores];
}

std::span<const std::byte> Causality::valueOf(std::size_t word, int age) {
  return storeOf(word, age).value;
}

const Race::Access& Causality::originOf(std::size_t word, int age) {
  return storeOf(word, age).origin;
}

void Causality::noteSeen(Store& store, int thread, std::memory_order order) {
  std::uint32_t& epoch = entryFor(store.seen, thread);
  if (epoch == 0) epoch = entryFor(actorOf(thread).now.order, thread);
  if (order == std::memory_order_seq_cst && store.seenBySeqCst == 0) {
    store.seenBySeqCst = ++seqCstOperations_;
  }
}

bool Causality::isSeenIn(const Store& store, const Knowledge& knowledge) {
  for (std::size_t thread = 0; thread < std::min(store.seen.size(), knowledge.view.size());
       ++thread) {
    if (store.seen[thread] != 0 && store.seen[thread] <= knowledge.view[thread]) return true;
  }
  return store.seenBySeqCst != 0 && store.seenBySeqCst <= knowledge.viewOfSeqCst;
}

int Causality::oldestReadable(int thread, std::size_t word, std::memory_order order,
                              std::int64_t time) {
  if (!tracking_) return 0;
  const auto mustSee = [&](const Store& store) {
    return time - store.time >= kNanosUntilVisible || isSeenIn(store, actorOf(thread).now) ||
           (order == std::memory_order_seq_cst &&
            (store.seenBySeqCst != 0 || isSeenIn(store, atSeqCstFences_)));
  };
  const int oldest = static_cast<int>(entryFor(words_, word).stores.size()) - 1;
  int age = 0;
  while (age < oldest && !mustSee(storeOf(word, age))) ++age;
  return age;
}

void Causality::onLoad(int thread, std::size_t word, std::memory_order order, int age) {
  if (!entryFor(words_, word).stores.empty()) noteSeen(storeOf(word, age), thread, order);
  if (age == 0) return onAtomic(thread, word, port::Touch::read, order);
  Actor& actor = actorOf(thread);
  (acquires(order) ? actor.now : actor.forAcquireFence).add(storeOf(word, age).released);
}

// Before C++20 a thread's own stores carried on its release sequence, and they still do on every
// processor. So here they keep what it has made visible, though not what happens before.
void Causality::onStore(const Race::Access& origin, std::size_t word, port::Touch how,
                        std::memory_order order, std::span<const std::byte> before,
                        std::int64_t time) {
  tracking_ = true;
  Word& variable = entryFor(words_, word);
  if (variable.stores.empty()) variable.stores.emplace_back();
  storeOf(word, 0).value.assign(before.begin(), before.end());
  storeOf(word, 0).released = variable.released;

  if (++variable.newest < kMostStores) variable.stores.emplace_back();
  Store& store = storeOf(word, 0);
  store.origin = origin;
  store.time = time;
  store.seen.clear();
  store.seenBySeqCst = 0;
  noteSeen(store, origin.thread, order);
  onAtomic(origin.thread, word, how, order);
  if (const Store& previous = storeOf(word, 1); previous.origin.thread == origin.thread) {
    variable.released.addView(previous.released);
  }
}

std::optional<Race::Access> Causality::onPlain(std::size_t word, const Race::Access& access) {
  tracking_ = true;
  Clock& now = actorOf(access.thread).now.order;
  std::vector<Visit>& visits = entryFor(words_, word).visits;
  for (const Visit& earlier : visits) {
    const bool conflicts = access.writes || earlier.access.writes;
    if (conflicts && entryFor(now, earlier.access.thread) < earlier.epoch) return earlier.access;
  }
  std::erase_if(visits, [&](const Visit& earlier) {
    return access.writes || (!earlier.access.writes && earlier.access.thread == access.thread);
  });
  visits.push_back({access, entryFor(now, access.thread)});
  return std::nullopt;
}

}  // namespace forkjoin::sim
