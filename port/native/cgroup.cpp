#include "cgroup.hpp"

#include <algorithm>
#include <climits>
#include <fstream>
#include <string>

namespace forkjoin::inline FORKJOIN_BACKEND::port {
namespace {

// "max" (version 2) and -1 (version 1) mean that there is no quota.
std::optional<int> quotaOf(const std::filesystem::path& group) {
  long long quota = 0;
  long long period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>(std::min<long long>((quota - 1) / period + 1, INT_MAX));
}

}  // namespace

std::optional<int> cgroupProcessorQuota(const std::filesystem::path& membership,
                                        const std::filesystem::path& mount) {
  std::optional<int> tightest;
  const auto consider = [&](const std::filesystem::path& group) {
    const std::optional<int> quota = quotaOf(group);
    if (quota && (!tightest || *quota < *tightest)) tightest = quota;
  };

  // Each line is "id:controllers:path", and version 2 names no controllers.
  std::ifstream lines(membership);
  std::string id;
  std::string controllers;
  std::string path;
  while (std::getline(lines, id, ':') && std::getline(lines, controllers, ':') &&
         std::getline(lines, path)) {
    const bool hasCpu = ("," + controllers + ",").find(",cpu,") != std::string::npos;
    if (!controllers.empty() && !hasCpu) continue;
    std::filesystem::path group = mount / controllers;
    consider(group);
    for (const auto& part : std::filesystem::path(path).relative_path()) {
      group /= part;
      consider(group);
    }
  }
  return tightest;
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
