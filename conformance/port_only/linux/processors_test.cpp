// How many processors Linux allows: the affinity mask and cgroups.
#include "port/native/linux/cgroup.hpp"
#include "support/locale.hpp"
#include "support/watchdog.hpp"

#include <forkjoin/port/jvm/runtime.hpp>

#include <gtest/gtest.h>
#include <sched.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace conformance {
namespace {

TEST(Processors, TheAffinityMaskLimitsTheProcessors) {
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

  void write(const std::string& name, const std::string& text) {
    std::filesystem::create_directories((root_ / name).parent_path());
    std::ofstream(root_ / name) << text;
  }

  void joinGroups(const char* lines) { write("proc/self/cgroup", lines); }

  // `rootAndPoint` and `kind` are what the line has before its options and after its dash.
  void mount(const std::string& rootAndPoint, const std::string& kind = "cgroup2 none rw") {
    mounts_ += "31 20 0:27 " + rootAndPoint + " rw,nosuid shared:9 master:2 - " + kind + "\n";
    write("proc/self/mountinfo", mounts_);
  }

  void limitVersion1(const std::string& group, const char* quota) {
    write(group + "/cpu.cfs_quota_us", quota);
    write(group + "/cpu.cfs_period_us", "100000\n");
  }

  std::optional<int> quota() { return forkjoin::port::cgroupProcessorQuota(root_); }

 private:
  const std::filesystem::path root_ =
      testing::TempDir() + "forkjoin-cgroups-" + std::to_string(getpid());
  std::string mounts_ = "20 1 8:1 / / rw - ext4 /dev/root rw\n";
};

TEST_F(Cgroups, TheTightestAncestorCountsRoundedUpInAnyLocale) {
  joinGroups("0::/outer/in:ner\n");
  mount("/ /groups");
  write("groups/cpu.max", "800000 100000\n");
  write("groups/outer/cpu.max", "250000 100000\n");
  write("groups/outer/in:ner/cpu.max", "max 100000\n");
  EXPECT_EQ(quota(), 3);
  write("groups/outer/in:ner/cpu.max", "150000 100000\n");
  const GroupingLocale locale;
  EXPECT_EQ(quota(), 2);
}

TEST_F(Cgroups, InVersionOneOnlyTheCpuControllerCountsWhateverItsMountIsCalled) {
  joinGroups("5:cpuset:/job\n4:cpuacct,cpu:/job\n0::/job\n");
  mount("/ /groups/cpu", "cgroup cpu rw,cpuset");
  mount("/ /groups/unified");
  mount("/ /time\\040and\\134motion", "cgroup  rw,cpu,cpuacct");
  limitVersion1("groups/cpu/job", "100000\n");
  limitVersion1("time and\\motion/job", "200000\n");
  EXPECT_EQ(quota(), 2);
  limitVersion1("time and\\motion/job", "-1\n");
  EXPECT_EQ(quota(), std::nullopt);
}

TEST_F(Cgroups, BesideVersionOneTheCpuControllerMayBeInVersionTwo) {
  joinGroups("3:memory:/other\n0::/job\n");
  mount("/ /sys/fs/cgroup/memory", "cgroup cgroup rw,memory");
  mount("/ /sys/fs/cgroup/unified");
  write("sys/fs/cgroup/unified/job/cpu.max", "400000 100000\n");
  EXPECT_EQ(quota(), 4);
}

TEST_F(Cgroups, AMountMayShowOnlyPartOfTheTree) {
  mount("/ /cpu", "cgroup cgroup rw,cpu");
  mount("/box/a\\040b /cpu", "cgroup cgroup rw,cpu");
  limitVersion1("cpu", "500000\n");
  limitVersion1("cpu/sub", "200000\n");
  joinGroups("4:cpu:/box/a b\n");
  EXPECT_EQ(quota(), 5);
  joinGroups("4:cpu:/box/a b/sub\n");
  EXPECT_EQ(quota(), 2);
  joinGroups("4:cpu:/box/a bc/sub\n");
  EXPECT_EQ(quota(), std::nullopt);
}

TEST_F(Cgroups, ANamespacesQuotaCountsOnlyForThoseInsideIt) {
  mount("/ /groups");
  write("groups/cpu.max", "300000 100000\n");
  joinGroups("0::/\n");
  EXPECT_EQ(quota(), 3);
  joinGroups("0::/../elsewhere\n");
  EXPECT_EQ(quota(), std::nullopt);
}

TEST_F(Cgroups, UnderAMountFromOutsideTheNamespaceTheGroupIsFoundByItsMembers) {
  joinGroups("0::/sub\n");
  mount("/../.. /groups");
  for (const std::string other : {"groups/a/a/sub", "groups/z/z/sub"}) {
    write(other + "/cgroup.procs", std::to_string(getpid()) + "0\n");
    write(other + "/cpu.max", "100000 100000\n");
  }
  write("groups/m/n/sub/cgroup.procs", "0\n" + std::to_string(getpid()) + "\n");
  write("groups/m/cpu.max", "600000 100000\n");
  EXPECT_EQ(quota(), 6);
}

TEST_F(Cgroups, WithNoMountListedTheUsualPlaceIsTried) {
  joinGroups("0::/job\n");
  write("sys/fs/cgroup/job/cpu.max", "200000 100000\n");
  EXPECT_EQ(quota(), 2);
}

TEST_F(Cgroups, MissingOrMalformedFilesMeanNoQuota) {
  EXPECT_EQ(quota(), std::nullopt);
  joinGroups("nonsense\n1:\n0::/\n");
  mount("/");
  mount("/ /cut\\0", "");
  mount("/ /groups");
  for (const char* text : {"", "nonsense", "100000 0", "99999999999999999999 1"}) {
    write("groups/cpu.max", text);
    EXPECT_EQ(quota(), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace conformance
