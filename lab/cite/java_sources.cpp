#include "cite/java_sources.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <stdexcept>
#include <system_error>

#include "cite/cite.hpp"
#include "cite/places.hpp"

namespace fjlab::cite {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLargestSource = 1 << 20;

// Where a checkout or an unpacked src.zip has the files, and where a JDK has its src.zip. Those of
// later JDKs are here so that the refusal can say what is wrong with them.
constexpr const char* kFolders[] = {".", "java/util/concurrent", "java.base/java/util/concurrent",
                                    "jdk/src/share/classes/java/util/concurrent",
                                    "src/java.base/share/classes/java/util/concurrent"};
constexpr const char* kArchives[] = {"src.zip", "jre/src.zip", "Contents/Home/src.zip",
                                     "lib/src.zip", "lib/jvm/lib/src.zip"};

// Closes it too.
std::string readAll(int file) {
  std::string text;
  std::array<char, 4096> buffer{};
  while (text.size() < kLargestSource) {
    const ssize_t count = read(file, buffer.data(), buffer.size());
    if (count <= 0) break;
    text.append(buffer.data(), static_cast<std::size_t>(count));
  }
  close(file);
  return text;
}

// Empty if it is no archive, or lacks the file. With a password, unzip never asks for one.
std::string unzipped(const fs::path& archive, const std::string& file) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addclose(&actions, ends[0]);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);

  std::vector<std::string> words = {"unzip", "-p", "-Pnone", fs::absolute(archive).string(),
                                    "*java/util/concurrent/" + file};
  std::vector<char*> command(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) command[i] = words[i].data();
  std::array<char*, 1> noVariables{};
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, "unzip", &actions, nullptr, command.data(), noVariables.data());
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string text = readAll(ends[0]);
  if (error != 0) {
    throw std::invalid_argument(fmt::format(
        "reading '{}' needs the program unzip; install that, or give --java the unpacked folder",
        archive.string()));
  }
  waitpid(child, nullptr, 0);
  return text;
}

// Empty if the place does not have it.
std::string sourceIn(const fs::path& place, const std::string& file) {
  std::error_code ignored;
  if (fs::is_regular_file(place, ignored)) {
    return place.extension() == ".java" ? sourceIn(fs::absolute(place).parent_path(), file)
                                        : unzipped(place, file);
  }
  for (const char* const folder : kFolders) {
    const fs::path path = place / folder / file;
    if (fs::is_regular_file(path, ignored)) return readAll(open(path.c_str(), O_RDONLY));
  }
  for (const char* const archive : kArchives) {
    if (fs::is_regular_file(place / archive, ignored)) return unzipped(place / archive, file);
  }
  return "";
}

std::vector<std::string> linesIn(std::string text) {
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    if (line.ends_with('\r')) line.pop_back();
    lines.push_back(line);
  }
  return lines;
}

// As RFC 1950 defines it.
std::uint32_t adler32Of(const std::vector<std::string>& lines) {
  constexpr std::uint32_t kModulus = 65521;
  std::uint32_t sum = 1;
  std::uint32_t sumOfSums = 0;
  for (const std::string& line : lines) {
    for (const char letter : line + '\n') {
      sum = (sum + static_cast<unsigned char>(letter)) % kModulus;
      sumOfSums = (sumOfSums + sum) % kModulus;
    }
  }
  return (sumOfSums << 16) | sum;
}

std::string faultOf(const std::string& place, const std::string& file, bool hasFile) {
  std::error_code error;
  if (!fs::exists(place, error)) return fmt::format("'{}' does not exist", place);
  return hasFile
             ? fmt::format("the {} in '{}' is of another release, or has been edited", file, place)
             : fmt::format("no {} can be read from '{}'", file, place);
}

}  // namespace

const std::vector<std::string>& JavaSources::linesOf(const std::string& variant,
                                                     const std::string& file) {
  std::vector<std::string>& lines = files_[{variant, file}];
  if (!lines.empty()) return lines;

  const std::string variable = fmt::format("JDK{}_HOME", variant.back());
  std::vector<std::string> places = places_;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread runs
  const char* const home = std::getenv(variable.c_str());
  if (places.empty() && home != nullptr && *home != '\0') places.emplace_back(home);

  std::vector<std::string> faults;
  for (const std::string& place : places) {
    const std::vector<std::string> found = linesIn(sourceIn(place, file));
    if (details()["checksums"][variant][file] == adler32Of(found)) return lines = found;
    faults.push_back(faultOf(place, file, !found.empty()));
  }
  std::string release = sourceMap()["releases"][variant];
  const std::string needs = fmt::format("citing {} needs the sources of OpenJDK {}{}", variant,
                                        release, labelled(", but ", joined(faults, ", and ")));
  throw std::invalid_argument(fmt::format(
      "{}. Give --java the path of that JDK or of its src.zip, or set {}. One way to get it: "
      "micromamba create -p ~/{} -c conda-forge openjdk={}",
      needs, variable, variant, release.replace(1, 1, ".0.")));
}

}  // namespace fjlab::cite
