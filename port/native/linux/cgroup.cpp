// The formats are those of cgroups(7), cgroup_namespaces(7) and proc_pid_mountinfo(5). No stream
// reads them, since a stream follows the global locale and hides a failed allocation.
#include "cgroup.hpp"

#include <forkjoin/port/base/finally.hpp>

#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <climits>
#include <cstdio>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace forkjoin::inline FORKJOIN_BACKEND::port {
namespace {

using Path = std::filesystem::path;
using Words = std::vector<std::string>;

// Empty if the file cannot be read.
std::string contentsOf(const Path& path) {
  std::FILE* const file = std::fopen(path.c_str(), "re");
  if (file == nullptr) return {};
  const Finally close([file] { static_cast<void>(std::fclose(file)); });
  std::string text;
  std::array<char, 1024> buffer{};
  while (const std::size_t length = std::fread(buffer.data(), 1, buffer.size(), file)) {
    text.append(buffer.data(), length);
  }
  return text;
}

// Leaves out empty words.
Words split(std::string_view text, char separator) {
  Words words;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    if (end != start) words.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return words;
}

bool contains(const Words& words, std::string_view word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

// 0 if the text does not start with one.
long long numberAtStartOf(std::string_view text, int base = 10) {
  long long number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number, base);
  return number;
}

// A space, tab, newline or backslash in a mount's path is written as a backslash and three digits.
std::string unescape(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool escaped = text[at] == '\\' && at + 3 < text.size();
    plain += escaped ? static_cast<char>(numberAtStartOf(text.substr(at + 1, 3), 8)) : text[at];
    if (escaped) at += 3;
  }
  return plain;
}

// "max" (version 2) and -1 (version 1) mean that there is no quota.
std::optional<int> quotaOf(const Path& group) {
  Words limits = split(contentsOf(group / "cpu.max"), ' ');
  if (limits.size() != 2) {
    limits = {contentsOf(group / "cpu.cfs_quota_us"), contentsOf(group / "cpu.cfs_period_us")};
  }
  const long long quota = numberAtStartOf(limits[0]);
  const long long period = numberAtStartOf(limits[1]);
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>(std::min<long long>((quota - 1) / period + 1, INT_MAX));
}

// For each mount point of version 2, or of version 1's cpu controller, the group that it shows.
std::map<Path, Words> mountsOf(const Path& root, bool version2) {
  constexpr std::ptrdiff_t kFixedFields = 6;
  std::map<Path, Words> mounts;
  for (const std::string& line : split(contentsOf(root / "proc/self/mountinfo"), '\n')) {
    // "id parent device root point options [tags...] - type source options", where the source
    // may be empty.
    const Words fields = split(line, ' ');
    if (std::ssize(fields) < kFixedFields) continue;
    const auto dash = std::find(fields.begin() + kFixedFields, fields.end(), "-");
    if (fields.end() - dash < 3) continue;
    const bool wanted = version2
                            ? dash[1] == "cgroup2"
                            : dash[1] == "cgroup" && contains(split(fields.back(), ','), "cpu");
    if (!wanted) continue;
    // A later mount hides an earlier one at the same point.
    mounts[root / Path(unescape(fields[4])).relative_path()] = split(unescape(fields[3]), '/');
  }
  return mounts;
}

// The names that lead from `top` through `hidden` unknown ones, and then `rest`, to the group that
// lists this process.
std::optional<Words> searchForProcess(const Path& top, std::ptrdiff_t hidden, const Words& rest) {
  if (hidden == 0) {
    Path group = top;
    for (const std::string& name : rest) group /= name;
    const Words members = split(contentsOf(group / "cgroup.procs"), '\n');
    return contains(members, std::to_string(getpid())) ? std::optional(rest) : std::nullopt;
  }
  std::error_code error;
  for (std::filesystem::directory_iterator entry(top, error), end; entry != end;
       entry.increment(error)) {
    if (std::optional<Words> names = searchForProcess(entry->path(), hidden - 1, rest)) {
      names->insert(names->begin(), entry->path().filename());
      return names;
    }
  }
  return std::nullopt;
}

// The names that lead from a mount down to the process's group, if the mount shows that group.
// `shown` and `group` both start from the root of the cgroup namespace, and may climb out of it.
std::optional<Words> routeToGroup(const Path& mount, const Words& shown, const Words& group) {
  const auto [shownRest, groupRest] =
      std::mismatch(shown.begin(), shown.end(), group.begin(), group.end());
  const Words rest(groupRest, group.end());
  if (contains(rest, "..")) return std::nullopt;
  if (shownRest == shown.end()) return rest;

  // A mount from outside the namespace starts above its root, whose own name is not told.
  const std::ptrdiff_t climbs = std::count(shownRest, shown.end(), "..");
  if (climbs != shown.end() - shownRest) return std::nullopt;
  return searchForProcess(mount, climbs, rest);
}

}  // namespace

std::optional<int> cgroupProcessorQuota(const std::filesystem::path& root) {
  std::optional<int> tightest;
  const auto consider = [&](const Path& group) {
    const std::optional<int> quota = quotaOf(group);
    if (quota && (!tightest || *quota < *tightest)) tightest = quota;
  };

  for (const std::string& line : split(contentsOf(root / "proc/self/cgroup"), '\n')) {
    // "id:controllers:path", where version 2 names no controllers and the path may have colons.
    const std::size_t first = line.find(':');
    const std::size_t second = line.find(':', first + 1);
    if (second == std::string::npos) continue;
    const std::string controllers = line.substr(first + 1, second - first - 1);
    if (!controllers.empty() && !contains(split(controllers, ','), "cpu")) continue;

    std::map<Path, Words> mounts = mountsOf(root, controllers.empty());
    // A sandbox may supply the files in the usual place without listing a mount.
    if (mounts.empty()) mounts[root / "sys/fs/cgroup" / controllers] = {};
    for (const auto& [mount, shown] : mounts) {
      const auto route = routeToGroup(mount, shown, split(line.substr(second + 1), '/'));
      if (!route) continue;
      Path group = mount;
      consider(group);
      for (const std::string& name : *route) consider(group /= name);
    }
  }
  return tightest;
}

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
