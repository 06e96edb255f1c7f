// The live threads of one pool, whatever its `ctl` says about them.
//
// The JVM frees a thread that has ended. Here someone has to join it, so each thread that leaves
// joins those that have ended by then, and the pool's destructor joins the rest.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/integers.hpp>
#include <forkjoin/port/jvm/pool_flags.hpp>
#include <forkjoin/port/jvm/runnable.hpp>
#include <forkjoin/port/jvm/thread_record.hpp>
#include <forkjoin/port/memory/ref.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <vector>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

class ThreadGroup final : public Counted {
 public:
  // Its members start as if the thread that makes it had started them.
  ThreadGroup();
  // Or the one that made `other`. Only before the first start.
  void takeSettingsOf(const ThreadGroup& other) { settings_ = other.settings_; }

  void start(ThreadRecord& thread, Runnable body, std::size_t stackSize, Site site);

  // What a pool's destructor lends to `windDown`.
  struct PoolActions {
    std::function<Long()> queuedCount;
    std::function<void()> wakeOne;
    std::function<void()> stop;
    std::function<void()> cancelLeftovers;
  };

  // For a pool that has been shut down: waits until all its threads are gone, unless the caller is
  // one of them. It does not rely on the pool reaching termination by itself.
  void windDown(const PoolActions& pool) noexcept;

  // Nobody will wait for the members: from now on each frees its own stack.
  void abandon() noexcept;

  [[nodiscard]] std::vector<Ref<ThreadRecord>> members() const;

  PoolFlags flags;

 private:
  using Members = std::list<Ref<ThreadRecord>>;

  void leave(Members::iterator member) noexcept;
  void interruptMembers();
  Members stopCollecting() noexcept;
  [[nodiscard]] bool containsCurrentThread() const;
  [[nodiscard]] bool isEmpty() const;
  [[nodiscard]] std::optional<std::uint64_t> sumOfParkTickets() const;
  // Whether, at one instant, every member was parked with nobody about to wake it.
  [[nodiscard]] bool isSettled() const;
  void awaitSettled() const noexcept;

  std::shared_ptr<const ThreadSettings> settings_;
  mutable InternalMutex mutex_;
  Members members_;
  Members unreaped_;
  bool abandoned_ = false;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
