// The port's record of one thread. It outlives the thread for as long as anyone may signal it.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/jvm/failure.hpp>
#include <forkjoin/port/jvm/integers.hpp>
#include <forkjoin/port/memory/ref.hpp>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

class ThreadSettings;

// Each back end derives its own, with the permit, the interrupt flag and the stack.
class ThreadRecord : public Counted, public Object {
 public:
  // The block cache needs a record itself.
  static void* operator new(std::size_t size) { return ::operator new(size); }
  static void operator delete(void* block) noexcept { ::operator delete(block); }

  [[nodiscard]] std::string name() const;
  // The operating system shows as much of `osName` as it has room for.
  void setName(std::string name, std::string_view osName);
  void setName(const std::string& name) { setName(name, name); }

  // Set before the thread starts.
  std::shared_ptr<const ThreadSettings> settings;  // null for those of whoever starts it
  Ref<Counted> group;

  // Lets its group list the members without allocating.
  Ref<ThreadRecord> nextToInterrupt;

  // Someone has waited for its end, so that a `Thread`'s destructor need not.
  Atomic<bool> joined{false};

  // The thread's own.
  Int probe;
  Int secondarySeed;
  std::vector<Ref<Failure>> failuresInUse;

 protected:
  ThreadRecord() : Object(Kind::thread) {}

 private:
  std::string name_;  // guarded by `settingsMutex`
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
