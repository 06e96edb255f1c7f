// Keeps the port's process-wide state usable in a child of fork(2). For pools, see lineage.hpp.
#include "../memory/slabs.hpp"
#include "native_thread.hpp"
#include "platform.hpp"
#include "tidying.hpp"

#include <forkjoin/port/base/finally.hpp>
#include <forkjoin/port/memory/counted_word.hpp>
#include <forkjoin/port/memory/hazard.hpp>

#include <cstdio>
#include <memory>

namespace forkjoin::inline FORKJOIN_BACKEND::port {
namespace {

// In this order, since whoever allocates under the first may run a new-handler that frees tasks.
void lockAll() {
  settingsMutex.lock();
  hazardMutex().lock();
  slabMutex().lock();
}

void unlockAll() {
  slabMutex().unlock();
  hazardMutex().unlock();
  settingsMutex.unlock();
}

// The one thread of the child is its main thread, and an outsider to every pool.
void startChild() {
  unlockAll();
  resetMonitors();
  PendingWrite::forgetAll();
  forgetTidiers();
  ++forkDepth;
  platform::resetInChild();
  if (locals().thread == nullptr) return;

  NativeThread& self = NativeThread::current();
  self.startedAt.store(forkDepth);
  std::construct_at(&self.handleMutex);
  self.isRenamable = false;
  self.lostItsPool |= std::exchange(locals().worker, nullptr) != nullptr;
  locals().workerDesign = nullptr;
  locals().poolFlags = nullptr;
}

// Before any static object is made, so that a program's own handlers may use the library.
[[gnu::constructor(101)]] void watchForks() {
  if (pthread_atfork(lockAll, unlockAll, startChild) == 0) return;
  static_cast<void>(std::fputs("forkjoin: no memory to prepare for fork(2)\n", stderr));
}

}  // namespace

void Once::run(void (*action)()) {
  const unsigned busyHere = kDone + 1 + forkDepth;
  for (unsigned attempt = 0;; ++attempt) {
    unsigned seen = state_.load();
    if (seen == kDone) return;
    if (seen != busyHere && state_.compare_exchange_strong(seen, busyHere)) break;
    waitForUnpin(attempt);
  }
  unsigned outcome = 0;
  const Finally publish([&] { state_.store(outcome); });
  action();
  outcome = kDone;
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
