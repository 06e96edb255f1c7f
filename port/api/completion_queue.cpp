#include <forkjoin/port/api/completion_queue.hpp>

#include <forkjoin/port/jvm/runtime.hpp>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

bool CompletionQueue::Blocker::isReleasable() {
  if (deadline_ && *deadline_ - nanoTime() <= 0) return true;
  const Synchronized monitor(queue_.lock_);
  return queue_.removed_ != queue_.added_;
}

bool CompletionQueue::Blocker::block() {
  const Long nanos = deadline_ ? *deadline_ - nanoTime() : kForever;
  if (deadline_ && nanos <= 0) return true;
  Synchronized monitor(queue_.lock_);
  if (queue_.removed_ == queue_.added_) monitor.wait(nanos);
  return false;
}

void CompletionQueue::expectOneMore() {
  const Synchronized monitor(lock_);
  finished_.emplace_back();
}

void CompletionQueue::add(std::size_t index) {
  Synchronized monitor(lock_);
  finished_[added_++] = index;
  monitor.notifyAll();
}

std::optional<std::size_t> CompletionQueue::poll() {
  const Synchronized monitor(lock_);
  if (removed_ == added_) return std::nullopt;
  return finished_[removed_++];
}

std::optional<std::size_t> CompletionQueue::poll(Long nanos) {
  if (clearInterrupt()) throw InterruptedException();
  Synchronized monitor(lock_);
  while (removed_ == added_) {
    if (nanos <= 0) return std::nullopt;
    nanos = monitor.awaitNanos(nanos);
  }
  return finished_[removed_++];
}

std::size_t CompletionQueue::take() {
  if (clearInterrupt()) throw InterruptedException();
  Synchronized monitor(lock_);
  while (removed_ == added_) monitor.wait(kForever);
  return finished_[removed_++];
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
