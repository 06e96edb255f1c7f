// How a worker starts, in the settings that Linux keeps for each thread.
#include "support/test_pool.hpp"

#include <gtest/gtest.h>
#include <linux/capability.h>
#include <pthread.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cfenv>
#include <csignal>
#include <map>
#include <optional>
#include <thread>

namespace conformance {
namespace {

using Settings = std::map<std::string, long>;

Settings ownSettings() {
  sigset_t blocked;
  pthread_sigmask(SIG_SETMASK, nullptr, &blocked);
  cpu_set_t processors;
  sched_getaffinity(0, sizeof processors, &processors);
  return {
      {"SIGUSR1", sigismember(&blocked, SIGUSR1)}, {"SIGUSR2", sigismember(&blocked, SIGUSR2)},
      {"processors", CPU_COUNT(&processors)},      {"policy", sched_getscheduler(0)},
      {"nice", getpriority(PRIO_PROCESS, 0)},      {"ioPriority", syscall(SYS_ioprio_get, 1, 0)},
      {"timerSlack", prctl(PR_GET_TIMERSLACK)},    {"rounding", std::fegetround()}};
}

void blockOnly(int signal) {
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, signal);
  pthread_sigmask(SIG_SETMASK, &blocked, nullptr);
}

// Only what any thread may both do and undo.
void changeSettings() {
  constexpr int kLowestBestEffort = (2 << 13) | 7;
  blockOnly(SIGUSR1);
  cpu_set_t one{};
  CPU_SET(static_cast<std::size_t>(sched_getcpu()), &one);
  EXPECT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
  const sched_param none{};
  EXPECT_EQ(sched_setscheduler(0, SCHED_BATCH, &none), 0);
  EXPECT_EQ(syscall(SYS_ioprio_set, 1, 0, kLowestBestEffort), 0);
  EXPECT_EQ(prctl(PR_SET_TIMERSLACK, 123'456L), 0);
  EXPECT_EQ(std::fesetround(FE_UPWARD), 0);
}

Settings settingsOfAWorker(TestPool& pool) {
  Settings seen;
  pool->submit(Body([&] { seen = ownSettings(); }))->join();
  return seen;
}

std::string ownOsName() {
  std::array<char, 16> name{};
  prctl(PR_GET_NAME, name.data());
  return name.data();
}

TEST(LinuxSettings, AWorkerInheritsNothingFromTheSubmitter) {
  TestPool pool({});
  const Settings constructors = ownSettings();
  std::thread([&] {
    changeSettings();
    const Settings submitters = ownSettings();
    EXPECT_EQ(settingsOfAWorker(pool), constructors);
    EXPECT_EQ(ownSettings(), submitters);
  }).join();
}

TEST(LinuxSettings, AWorkerInheritsWhatTheConstructorsThreadHadAtTheTime) {
  std::optional<TestPool> pool;
  Settings constructors;
  std::thread([&] {
    changeSettings();
    EXPECT_EQ(setpriority(PRIO_PROCESS, 0, 19), 0);
    constructors = ownSettings();
    pool.emplace(PoolSetup());
    blockOnly(SIGUSR2);
  }).join();
  EXPECT_EQ(settingsOfAWorker(*pool), constructors);
}

TEST(LinuxSettings, AWorkerStartsThoughItsNiceValueMayNotBeRestored) {
  inFreshProcess([] {
    const rlimit none{0, 0};
    ASSERT_EQ(setrlimit(RLIMIT_NICE, &none), 0);
    TestPool pool({});
    Settings expected = ownSettings();
    expected["nice"] = 19;
    std::thread([&] {
      changeSettings();
      __user_cap_header_struct self{_LINUX_CAPABILITY_VERSION_3, 0};
      std::array<__user_cap_data_struct, 2> noPrivileges{};
      EXPECT_EQ(syscall(SYS_capset, &self, noPrivileges.data()), 0);
      EXPECT_EQ(setpriority(PRIO_PROCESS, 0, 19), 0);
      EXPECT_EQ(settingsOfAWorker(pool), expected);
    }).join();
  });
}

TEST(LinuxSettings, TheFirstWorkersOsNameHasItsPoolAndItsNumber) {
  inFreshProcess([] {
    TestPool pool({});
    EXPECT_EQ(pool->submit(Call(ownOsName))->join(), perVariant("fj7-1-w1", "fj8-1-w1"));
  });
}

TEST(LinuxSettings, AWorkerHasAShortOsNameUntilItIsGivenAnother) {
  TestPool pool({});
  pool->invoke(Task::adapt(Body([] {
    EXPECT_TRUE(ownOsName().starts_with(perVariant("fj7-", "fj8-"))) << ownOsName();
    fj::ForkJoinWorkerThread::current()->setName("by itself");
    EXPECT_EQ(ownOsName(), "by itself");
  })));

  const auto naming = [](fj::ForkJoinPool& owner) {
    auto worker = make<fj::ForkJoinWorkerThread>(owner);
    worker->setName("named by the factory");
    return worker;
  };
  fj::ForkJoinPool named(inCurrentMode({.parallelism = 1, .factory = naming}));
  EXPECT_EQ(named.submit(Call(ownOsName))->join(), "named by the fa");
}

}  // namespace
}  // namespace conformance
