// Which of `invokeAny`'s callables have finished, in order: Java's `ExecutorCompletionService`.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/integers.hpp>
#include <forkjoin/port/jvm/monitor.hpp>
#include <forkjoin/port/jvm/worker_thread.hpp>
#include <forkjoin/port/memory/ref.hpp>

#include <cstddef>
#include <optional>
#include <vector>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

class CompletionQueue final : public Counted {
 public:
  // Waits until there is something to take, or the time is up.
  class Blocker final : public ManagedBlocker {
   public:
    Blocker(CompletionQueue& queue, std::optional<Long> deadline)
        : queue_(queue), deadline_(deadline) {}
    bool isReleasable() override;
    bool block() override;

   private:
    CompletionQueue& queue_;
    const std::optional<Long> deadline_;
  };

  // Makes room, so that the matching `add` cannot fail.
  void expectOneMore();
  void add(std::size_t index);

  std::optional<std::size_t> poll();

  // These two can be interrupted.
  std::optional<std::size_t> poll(Long nanos);
  std::size_t take();

 private:
  Lock lock_;
  std::vector<std::size_t> finished_;
  std::size_t added_ = 0;
  std::size_t removed_ = 0;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
