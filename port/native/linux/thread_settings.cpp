// The settings that Linux keeps for each thread, beyond those of POSIX.
#include "../thread_settings.hpp"

#include "affinity.hpp"

#include <forkjoin/port/jvm/runtime.hpp>

#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <memory>

namespace forkjoin::inline FORKJOIN_BACKEND::port {
namespace {

// With an id of 0, this and PRIO_PROCESS both mean the calling thread.
constexpr int kIoPriorityOfProcess = 1;

// These three give -1 on failure.
long ioPriority() { return syscall(SYS_ioprio_get, kIoPriorityOfProcess, 0); }
long timerSlack() { return syscall(SYS_prctl, PR_GET_TIMERSLACK, 0L, 0L, 0L, 0L); }
int currentPersonality() { return personality(0xffffffff); }

std::optional<int> niceValue() {
  errno = 0;
  const int value = getpriority(PRIO_PROCESS, 0);
  return errno == 0 ? std::optional(value) : std::nullopt;
}

struct Scheduling {
  static std::optional<Scheduling> ofNextThread();
  bool operator==(const Scheduling& other) const = default;
  int policy = SCHED_OTHER;
  int priority = 0;
  int nice = 0;
};

struct MemoryPolicy {
  static std::optional<MemoryPolicy> current();
  bool operator==(const MemoryPolicy& other) const = default;
  int mode = 0;
  std::array<unsigned long, 16> nodes{};
};

// Whatever the system refuses to tell or to set stays as it was inherited. Nothing is set that is
// right already, since a sandbox may punish the attempt.
class LinuxSettings final : public ThreadSettings {
 public:
  void placeNewThread(pthread_t thread) const noexcept override;
  void adopt() const noexcept override;

 private:
  std::optional<Affinity> affinity_ = Affinity::of(pthread_self());
  std::optional<Scheduling> scheduling_ = Scheduling::ofNextThread();
  std::optional<MemoryPolicy> memoryPolicy_ = MemoryPolicy::current();
  long ioPriority_ = ioPriority();
  long timerSlack_ = timerSlack();
  int personality_ = currentPersonality();
};

std::optional<Scheduling> Scheduling::ofNextThread() {
  const int policy = sched_getscheduler(0);
  const std::optional<int> nice = niceValue();
  sched_param parameters{};
  if (policy < 0 || !nice || sched_getparam(0, &parameters) != 0) return std::nullopt;
  if ((policy & SCHED_RESET_ON_FORK) == 0) {
    return Scheduling{policy, parameters.sched_priority, *nice};
  }

  // The flag keeps a new thread from inheriting any privilege.
  const int plain = policy & ~SCHED_RESET_ON_FORK;
  if (plain != SCHED_OTHER && plain != SCHED_BATCH && plain != SCHED_IDLE) return Scheduling();
  return Scheduling{plain, 0, std::max(*nice, 0)};
}

std::optional<MemoryPolicy> MemoryPolicy::current() {
  MemoryPolicy policy;
  const long result = syscall(SYS_get_mempolicy, &policy.mode, policy.nodes.data(),
                              sizeof policy.nodes * CHAR_BIT, nullptr, 0UL);
  return result == 0 ? std::optional(policy) : std::nullopt;
}

void LinuxSettings::placeNewThread(pthread_t thread) const noexcept {
  if (affinity_ && affinity_ != Affinity::of(thread)) {
    pthread_setaffinity_np(thread, sizeof affinity_->sets, affinity_->sets.data());
  }
  if (scheduling_ && scheduling_ != Scheduling::ofNextThread()) {
    sched_param parameters{};
    parameters.sched_priority = scheduling_->priority;
    pthread_setschedparam(thread, scheduling_->policy, &parameters);
  }
}

void LinuxSettings::adopt() const noexcept {
  if (scheduling_ && scheduling_->nice != niceValue()) {
    setpriority(PRIO_PROCESS, 0, scheduling_->nice);
  }
  if (memoryPolicy_ && memoryPolicy_ != MemoryPolicy::current()) {
    // The kernel reads one bit fewer than it is told.
    syscall(SYS_set_mempolicy, memoryPolicy_->mode, memoryPolicy_->nodes.data(),
            sizeof memoryPolicy_->nodes * CHAR_BIT + 1);
  }
  if (ioPriority_ >= 0 && ioPriority_ != ioPriority()) {
    syscall(SYS_ioprio_set, kIoPriorityOfProcess, 0, ioPriority_);
  }
  if (timerSlack_ > 0 && timerSlack_ != timerSlack()) {
    prctl(PR_SET_TIMERSLACK, timerSlack_, 0L, 0L, 0L);
  }
  if (personality_ >= 0 && personality_ != currentPersonality()) {
    personality(static_cast<unsigned long>(personality_));
  }
  ThreadSettings::adopt();
}

}  // namespace

std::shared_ptr<const ThreadSettings> captureThreadSettings() {
  return std::make_shared<LinuxSettings>();
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
