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

Causality::Actor& Causality::actorOf(int thread) {
  Actor& actor = entryFor(actors_, thread);
  if (actor.now.empty()) entryFor(actor.now, thread) = 1;
  return actor;
}

void Causality::onStart(int parent, int child) {
  if (!tracking_) return;
  const Clock inherited = actorOf(parent).now;
  merge(actorOf(child).now, inherited);
  ++entryFor(actorOf(parent).now, parent);
}

// A read-modify-write carries on a release sequence, and a store ends it.
void Causality::onAtomic(int thread, std::size_t word, port::Touch how, std::memory_order order) {
  if (!tracking_) return;
  Actor& actor = actorOf(thread);
  Clock& released = entryFor(words_, word).released;
  if (how == port::Touch::write) released.clear();
  merge(acquires(order) ? actor.now : actor.forAcquireFence, released);
  if (how == port::Touch::read) return;
  merge(released, releases(order) ? actor.now : actor.atReleaseFence);
  if (releases(order)) ++entryFor(actor.now, thread);
}

void Causality::onFence(int thread, std::memory_order order) {
  if (!tracking_) return;
  Actor& actor = actorOf(thread);
  if (acquires(order)) merge(actor.now, actor.forAcquireFence);
  if (!releases(order)) return;
  actor.atReleaseFence = actor.now;
  ++entryFor(actor.now, thread);
}

std::optional<Race::Access> Causality::onPlain(std::size_t word, const Race::Access& access) {
  tracking_ = true;
  Clock& now = actorOf(access.thread).now;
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
