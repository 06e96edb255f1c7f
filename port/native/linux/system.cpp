// Processors and threads, as Linux tells of them.
#include "../platform.hpp"
#include "affinity.hpp"
#include "cgroup.hpp"

#include <cxxabi.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>

extern "C" [[gnu::visibility("hidden")]] void* __dso_handle;

namespace forkjoin::inline FORKJOIN_BACKEND::port::platform {
namespace {

struct Quota {
  const std::optional<int> processors = cgroupProcessorQuota("/");
};

}  // namespace

int processors() {
  const std::optional<Affinity> affinity = Affinity::of(pthread_self());
  const int allowed =
      affinity ? affinity->count() : static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
  return std::max(1, std::min(allowed, singleton<Quota>().processors.value_or(allowed)));
}

bool isMainThread() { return threadNumber() == getpid(); }

// glibc has `gettid` only from 2.30.
long threadNumber() { return syscall(SYS_gettid); }

void nameThread(pthread_t thread, const char* name) noexcept { pthread_setname_np(thread, name); }

bool callAtThreadExit(void (*action)(void*)) noexcept {
  return abi::__cxa_thread_atexit(action, nullptr, &__dso_handle) == 0;
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port::platform
