#include <forkjoin/port/jvm/failure.hpp>

#include <forkjoin/exceptions.hpp>
#include <forkjoin/port/jvm/runtime.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <new>
#include <stdexcept>
#include <vector>

namespace forkjoin::inline FORKJOIN_BACKEND::port {
namespace {

Ref<Failure> boxInUse(const std::exception_ptr& exception) {
  const ThreadRecord* const thread = locals().thread;
  if (thread == nullptr) return nullptr;
  for (const Ref<Failure>& box : thread->failuresInUse) {
    if (box->exception() == exception) return box;
  }
  return nullptr;
}

Ref<Failure> boxOfNested(const std::exception_ptr& exception) {
  const ThreadRecord* const thread = locals().thread;
  if (thread == nullptr || thread->failuresInUse.empty()) return nullptr;
  try {
    std::rethrow_exception(exception);
  } catch (const std::nested_exception& outer) {
    return boxInUse(outer.nested_ptr());
  } catch (...) {
    return nullptr;
  }
}

// Takes out the box that is least likely to belong to a handler that has not ended. The oldest may
// be those of outer handlers, so it comes from the middle.
Ref<Failure> evictFrom(std::vector<Ref<Failure>>& inUse) {
  constexpr std::ptrdiff_t kMostInUse = 16;
  if (std::ssize(inUse) <= kMostInUse) return nullptr;
  auto middle = inUse.begin() + kMostInUse / 2;
  if ((*middle)->exception() == std::current_exception()) ++middle;
  Ref<Failure> evicted = std::move(*middle);
  inUse.erase(middle);
  return evicted;
}

// Built in static storage and never released.
Ref<Failure> outOfMemory() noexcept {
  alignas(Failure) static std::array<std::byte, sizeof(Failure)> storage;
  static auto* const box =
      ::new (storage.data()) Failure(std::make_exception_ptr(std::bad_alloc()), nullptr);
  return Ref<Failure>(box);
}

}  // namespace

Ref<Failure> Failure::boxOf(std::exception_ptr exception) {
  if (Ref<Failure> existing = boxInUse(exception)) return existing;
  Ref<Failure> cause = boxOfNested(exception);
  return make<Failure>(std::move(exception), std::move(cause));
}

Ref<Failure> Failure::caught() noexcept {
  try {
    return boxOf(std::current_exception());
  } catch (const std::bad_alloc&) {
    return outOfMemory();
  }
}

Ref<Failure> Failure::supplied(std::exception_ptr exception) {
  if (!exception) throw std::invalid_argument("the exception pointer is null");
  Ref<Failure> box = boxOf(std::move(exception));
  box->holdOnThisThread();
  return box;
}

Ref<Failure> Failure::cancellation() {
  return make<Failure>(std::make_exception_ptr(CancellationException()), nullptr);
}

void Failure::holdOnThisThread() noexcept {
  try {
    std::vector<Ref<Failure>>& inUse = currentThread().failuresInUse;
    // Dropped last: an exception's destructor is user code, and may come back here.
    std::vector<Ref<Failure>> finishedWith;
    if (!std::current_exception() && std::uncaught_exceptions() == 0) finishedWith.swap(inUse);
    if (std::find(inUse.begin(), inUse.end(), this) == inUse.end()) inUse.emplace_back(this);
    const Ref<Failure> evicted = evictFrom(inUse);
  } catch (const std::bad_alloc&) {
    // The runtime's own count still keeps the exception alive.
  }
}

std::exception_ptr Failure::share() {
  if constexpr (kMakesSteps) markSeen(*this);
  holdOnThisThread();
  return exception_;
}

void Failure::rethrow() { std::rethrow_exception(share()); }

void Failure::rethrowAsCause() {
  try {
    rethrow();
  } catch (...) {
    throw ExecutionException("the task threw: " + describe(exception_));
  }
}

bool isOutOfMemory(const std::exception_ptr& exception) noexcept {
  try {
    std::rethrow_exception(exception);
  } catch (const std::bad_alloc&) {
    return true;
  } catch (...) {
    return false;
  }
}

std::string describe(const std::exception_ptr& exception) {
  try {
    std::rethrow_exception(exception);
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "an exception that is not a std::exception";
  }
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
