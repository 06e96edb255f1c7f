// Monitors: a mutex and a list of waiters, shared by all objects whose addresses hash alike.
#include <forkjoin/port/jvm/monitor.hpp>

#include "address_hash.hpp"
#include "native_thread.hpp"
#include "platform.hpp"

#include <cstddef>
#include <memory>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

// Lives on the waiter's stack. It is matched by address, so a neighbour's notification never ends
// its wait: a pool may take that for a timeout.
struct MonitorWaiter {
  const void* address;
  NativeThread* thread;
  MonitorWaiter* next;
  std::atomic<bool> notified{false};
};

namespace {

struct alignas(64) Bucket {
  MonitorState state;
};

constexpr int kBucketBits = 8;
constinit NeverDestroyed<std::array<Bucket, std::size_t{1} << kBucketBits>> buckets;

MonitorState& stateFor(const void* address) {
  return buckets.value[hashAddress(address, kBucketBits)].state;
}

void unlink(MonitorState& state, const MonitorWaiter& waiter) {
  MonitorWaiter** link = &state.waiters;
  while (*link != &waiter) link = &(*link)->next;
  *link = waiter.next;
}

}  // namespace

// As in Java's lock, only the first in line competes with newcomers, and it is woken only once for
// each time that it has asked. A `std::mutex` makes a system call at nearly every contended unlock.
void MonitorState::lock() {
  if (!isHeld.exchange(true)) return;
  const std::lock_guard first(line);
  for (isAwaited.store(1); isHeld.exchange(true); isAwaited.store(1)) {
    platform::sleepOn(isAwaited, 1, Deadline(kForever));
  }
  isAwaited.store(0);
}

// It looks at the lock after giving it up, so the caller must keep the lock itself alive.
void MonitorState::unlock() {
  isHeld.store(false);
  if (isAwaited.load() != 0 && isAwaited.exchange(0) != 0) platform::wakeAllOn(isAwaited);
}

void resetMonitors() noexcept {
  for (Bucket& bucket : buckets.value) std::construct_at(&bucket);
}

Synchronized::Synchronized(const Object& object, Site /*site*/)
    : state_(&stateFor(&object)), address_(&object) {
  state_->lock();
}

Synchronized::Synchronized(Lock& lock, Site /*site*/) : state_(&lock.state_), address_(&lock) {
  state_->lock();
}

Synchronized::~Synchronized() { state_->unlock(); }

// A waiter cannot return without the mutex, so its thread is alive here.
void Synchronized::notifyAll(Site /*site*/) {
  for (MonitorWaiter* waiter = state_->waiters; waiter != nullptr; waiter = waiter->next) {
    if (waiter->address == address_ && !waiter->notified.exchange(true)) {
      waiter->thread->wakeUp.ring();
    }
  }
}

bool Synchronized::waitQuietly(Long nanos, Site /*site*/) {
  NativeThread& self = NativeThread::current();
  MonitorWaiter waiter{address_, &self, state_->waiters};
  state_->waiters = &waiter;
  state_->unlock();

  const auto woken = [&] { return waiter.notified.load() || self.interrupted.load(); };
  self.waitOn(self.wakeUp, woken, Deadline(nanos));

  state_->lock();
  unlink(*state_, waiter);
  return waiter.notified.load() || !clearInterrupt();
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
