// What the port reads from the machine: environment variables, cgroups and the affinity mask.
#include "port/native/cgroup.hpp"
#include "support/watchdog.hpp"

#include <forkjoin/port/pool_support.hpp>
#include <forkjoin/port/runtime.hpp>

#include <gtest/gtest.h>
#include <sched.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>

namespace conformance {
namespace {

constexpr const char* kVariable = "FORKJOIN_TEST_SETTING";

std::optional<int> integerFrom(const char* text) {
  setenv(kVariable, text, 1);
  return forkjoin::port::integerFromEnvironment(kVariable);
}

std::optional<bool> flagFrom(const char* text) {
  setenv(kVariable, text, 1);
  return forkjoin::port::flagFromEnvironment(kVariable);
}

TEST(Surroundings, SettingsMayHaveAnyCaseAndSpaceAroundThem) {
  EXPECT_EQ(integerFrom("0"), 0);
  EXPECT_EQ(integerFrom(" 12\r\n"), 12);
  EXPECT_EQ(integerFrom("  "), std::nullopt);
  EXPECT_EQ(flagFrom("1"), true);
  EXPECT_EQ(flagFrom("TRUE "), true);
  EXPECT_EQ(flagFrom("False"), false);
  EXPECT_EQ(flagFrom(""), std::nullopt);
}

TEST(Surroundings, ASettingThatMakesNoSenseIsReportedAndIgnored) {
  inFreshProcess(
      [] {
        for (const char* text : {"-1", "4x", "1 2", "99999999999"}) {
          EXPECT_EQ(integerFrom(text), std::nullopt) << text;
        }
        EXPECT_EQ(flagFrom("maybe"), std::nullopt);
      },
      "FORKJOIN_TEST_SETTING=\"-1\": expected a whole number.*\"maybe\": expected 1, 0, true");
}

TEST(Surroundings, TheAffinityMaskLimitsTheProcessors) {
  inFreshProcess([] {
    cpu_set_t one{};
    CPU_SET(static_cast<std::size_t>(sched_getcpu()), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(forkjoin::port::availableProcessors(), 1);
  });
}

class Cgroups : public testing::Test {
 protected:
  ~Cgroups() override { std::filesystem::remove_all(root_); }

  void write(const std::string& name, const char* text) {
    std::filesystem::create_directories((root_ / name).parent_path());
    std::ofstream(root_ / name) << text;
  }

  std::optional<int> quota() {
    return forkjoin::port::cgroupProcessorQuota(root_ / "membership", root_ / "mount");
  }

 private:
  const std::filesystem::path root_ =
      testing::TempDir() + "forkjoin-cgroups-" + std::to_string(getpid());
};

TEST_F(Cgroups, TheTightestAncestorCountsRoundedUp) {
  write("membership", "0::/outer/inner\n");
  write("mount/cpu.max", "800000 100000\n");
  write("mount/outer/cpu.max", "250000 100000\n");
  write("mount/outer/inner/cpu.max", "max 100000\n");
  EXPECT_EQ(quota(), 3);
}

TEST_F(Cgroups, InVersionOneOnlyTheCpuControllerCounts) {
  write("membership", "5:cpuset:/job\n4:cpu,cpuacct:/job\n");
  write("mount/cpuset/job/cpu.max", "100000 100000\n");
  write("mount/cpu,cpuacct/job/cpu.cfs_quota_us", "200000\n");
  write("mount/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(quota(), 2);
  write("mount/cpu,cpuacct/job/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(quota(), std::nullopt);
}

TEST_F(Cgroups, MissingOrMalformedFilesMeanNoQuota) {
  EXPECT_EQ(quota(), std::nullopt);
  write("membership", "0::/\n");
  for (const char* text : {"", "nonsense", "100000 0"}) {
    write("mount/cpu.max", text);
    EXPECT_EQ(quota(), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace conformance
