#include "diagnose/input.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <stdexcept>
#include <system_error>

namespace fjlab::diagnose {
namespace {

constexpr std::size_t kMostMebibytes = 256;

[[noreturn]] void fail(const std::string& name) {
  throw std::invalid_argument(
      fmt::format("cannot read {}: {}", name, std::generic_category().message(errno)));
}

void requireSmall(const std::string& name, std::size_t bytes) {
  if (bytes <= kMostMebibytes << 20) return;
  throw std::invalid_argument(fmt::format(
      "{} is over the limit of {} MiB; cut it down to the last few dumps", name, kMostMebibytes));
}

std::string readAll(int file, const std::string& name) {
  struct stat status {};
  if (file < 0 || fstat(file, &status) != 0) fail(name);
  requireSmall(name, static_cast<std::size_t>(status.st_size));
  std::string bytes;
  bytes.reserve(static_cast<std::size_t>(status.st_size));
  std::array<char, 1 << 16> block{};
  while (const ssize_t count = read(file, block.data(), block.size())) {
    if (count < 0) fail(name);
    requireSmall(name, bytes.size() + static_cast<std::size_t>(count));
    bytes.append(block.data(), static_cast<std::size_t>(count));
  }
  return bytes;
}

// As far as it is valid, like any text that is cut short.
std::string fromUtf16(std::string& bytes, const std::string& name) {
  const iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) fail(name);
  std::string text(bytes.size() / 2 * 3, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &in, &unread, &out, &room);
  iconv_close(converter);
  text.resize(text.size() - room);
  return text;
}

// Text that has been through a web page has no-break spaces. A blank line does no harm.
void normaliseSpace(std::string& text) {
  std::size_t length = 0;
  for (const char each : text) {
    if (each == '\xa0' && length > 0 && text[length - 1] == '\xc2') {
      text[length - 1] = ' ';
    } else {
      text[length++] = each == '\r' ? '\n' : each;
    }
  }
  text.resize(length);
}

}  // namespace

std::string readInput(const std::string& path) {
  const bool isStandard = path == "-";
  const std::string name = isStandard ? "standard input" : "'" + path + "'";
  const int file = isStandard ? STDIN_FILENO : open(path.c_str(), O_RDONLY);
  std::string bytes = readAll(file, name);
  if (!isStandard) close(file);
  // Windows PowerShell writes UTF-16 for `jstack PID > FILE`.
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"))
    bytes = fromUtf16(bytes, name);
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.erase(0, 3);
  normaliseSpace(bytes);
  return bytes;
}

}  // namespace fjlab::diagnose
