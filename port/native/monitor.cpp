// Monitors: a mutex and a list of waiters, shared by all objects whose addresses hash alike.
#include <forkjoin/port/jvm/monitor.hpp>

#include "address_hash.hpp"
#include "native_thread.hpp"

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

void resetMonitors() noexcept {
  for (Bucket& bucket : buckets.value) std::construct_at(&bucket);
}

Synchronized::Synchronized(const Object& object, Site /*site*/)
    : state_(&stateFor(&object)), address_(&object) {
  state_->mutex.lock();
}

Synchronized::Synchronized(Lock& lock, Site /*site*/) : state_(&lock.state_), address_(&lock) {
  state_->mutex.lock();
}

Synchronized::~Synchronized() { state_->mutex.unlock(); }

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
  state_->mutex.unlock();

  const auto woken = [&] { return waiter.notified.load() || self.interrupted.load(); };
  self.waitOn(self.wakeUp, woken, Deadline(nanos));

  state_->mutex.lock();
  unlink(*state_, waiter);
  return waiter.notified.load() || !clearInterrupt();
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
