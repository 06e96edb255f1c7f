#include <forkjoin/port/jvm/thread_group.hpp>
#include <forkjoin/port/memory/hazard.hpp>

#include <forkjoin/port/jvm/failure.hpp>
#include <forkjoin/port/jvm/runtime.hpp>
#include <forkjoin/port/jvm/worker_thread.hpp>

#include <mutex>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

alignas(kContended) constinit std::atomic<std::size_t> Alarm::reasons{0};

ThreadGroup::ThreadGroup() : settings_(captureThreadSettings()) {}

void ThreadGroup::start(ThreadRecord& thread, Runnable body, std::size_t stackSize, Site site) {
  Members::iterator member;
  {
    const std::lock_guard lock(mutex_);
    member = members_.emplace(members_.end(), &thread);
  }
  try {
    thread.settings = settings_;
    thread.group = Ref<Counted>(this);
    auto runThenLeave = [this, member, body = std::move(body)]() mutable {
      body();
      body = {};  // what it captured is gone before anyone sees the thread leave
      leave(member);
    };
    startThread(thread, Runnable(std::move(runThenLeave)), stackSize, site);
  } catch (...) {
    thread.group.reset();
    const std::lock_guard lock(mutex_);
    members_.erase(member);
    throw;
  }
}

// It waits for no thread that is itself still leaving. Those would form a chain, which on a busy
// machine drains more slowly than new workers can be born.
void ThreadGroup::leave(Members::iterator member) noexcept {
  ThreadRecord& self = **member;
  Members ended;
  std::unique_lock lock(mutex_);
  for (auto next = unreaped_.begin(); next != unreaped_.end();) {
    const auto other = next++;
    if (inspectThreadState(**other) == ThreadState::terminated) {
      ended.splice(ended.end(), unreaped_, other);
    }
  }
  const bool collected = !abandoned_;
  if (collected) {
    unreaped_.splice(unreaped_.end(), members_, member);
  } else {
    members_.erase(member);
  }
  lock.unlock();

  if (!collected) detachThread(self);
  for (const Ref<ThreadRecord>& thread : ended) reapThread(*thread);
}

bool ThreadGroup::containsCurrentThread() const {
  const ThreadRecord* const thread = locals().thread;
  return thread != nullptr && thread->group == this;
}

std::vector<Ref<ThreadRecord>> ThreadGroup::members() const {
  const std::lock_guard lock(mutex_);
  return {members_.begin(), members_.end()};
}

// An interrupt is a step, so the members are listed first.
void ThreadGroup::interruptMembers() {
  Ref<ThreadRecord> next;
  {
    const std::lock_guard lock(mutex_);
    Ref<ThreadRecord>* end = &next;
    for (const Ref<ThreadRecord>& member : members_) {
      *end = member;
      end = &member->nextToInterrupt;
    }
  }
  for (; next; next = std::move(next->nextToInterrupt)) interrupt(*next);
}

bool ThreadGroup::isEmpty() const {
  const std::lock_guard lock(mutex_);
  return members_.empty();
}

std::optional<std::uint64_t> ThreadGroup::sumOfParkTickets() const {
  std::uint64_t sum = 0;
  for (const Ref<ThreadRecord>& member : members_) {
    const std::optional<std::uint64_t> ticket = parkTicket(*member);
    if (!ticket) return std::nullopt;
    sum += *ticket;
  }
  return sum;
}

// One pass could see A parked, and then B parked after it had woken A. Tickets only grow, so equal
// sums mean that nobody stirred between the passes.
bool ThreadGroup::isSettled() const {
  const std::lock_guard lock(mutex_);
  const std::optional<std::uint64_t> first = sumOfParkTickets();
  return first && first == sumOfParkTickets();
}

void ThreadGroup::awaitSettled() const noexcept {
  struct Settling final : ManagedBlocker {
    explicit Settling(const ThreadGroup& threads) : group(threads) {}
    bool isReleasable() override { return group.isSettled(); }
    bool block() override {
      awaitCondition([this] { return group.isSettled(); });
      return true;
    }
    const ThreadGroup& group;
  } settling(*this);

  WorkerThread* const worker = locals().worker;
  // If the other pool cannot afford a spare, the wait still has to happen.
  if (worker == nullptr || attempt([&] { worker->managedBlock(settling); })) settling.block();
}

// Normally the first wait ends with no thread left. Otherwise the pool has lost a signal or its
// counts are wrong, and its workers would sleep for ever. As none is inside a task, they can be
// stopped by force, once they have had their chance at what is queued.
void ThreadGroup::windDown(const PoolActions& pool) noexcept {
  if (containsCurrentThread()) {
    abandon();
    return;
  }

  Long queuedBefore = 0;
  for (awaitSettled(); !isEmpty(); awaitSettled()) {
    attempt([&] {
      const Long queued = pool.queuedCount();
      if (queued != 0 && queued != std::exchange(queuedBefore, queued)) {
        pool.wakeOne();
        return;
      }
      pool.stop();
      interruptMembers();
    });
  }
  for (const Ref<ThreadRecord>& thread : stopCollecting()) reapThread(*thread);
  attempt(pool.cancelLeftovers);
  // An outside thread, such as this one, may have been reading a queue when its worker ended.
  if (HazardObject::anyRetired()) HazardObject::sweep();
}

ThreadGroup::Members ThreadGroup::stopCollecting() noexcept {
  const std::lock_guard lock(mutex_);
  abandoned_ = true;
  return std::exchange(unreaped_, {});
}

void ThreadGroup::abandon() noexcept {
  for (const Ref<ThreadRecord>& thread : stopCollecting()) detachThread(*thread);
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
