#include "cli/output.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <stdexcept>
#include <tuple>

#include "printable.hpp"

namespace fjlab {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kNewFileMode = 0666;

std::error_code firstPrintError;

std::error_code lastError() { return {errno, std::generic_category()}; }

std::error_code writeAll(int file, std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = write(file, text.data(), text.size());
    if (count < 0) return lastError();
    text.remove_prefix(static_cast<std::size_t>(count));
  }
  return {};
}

// Names and arguments must not drive the terminal. The escapes are JSON's, so JSON keeps its value.
std::string harmless(std::string_view text, std::string_view layout = "\n\t") {
  std::string shown;
  shown.reserve(text.size());
  while (!text.empty()) {
    const auto character = forkjoin::unicode::firstOf(text);
    if (!character) {
      shown += "\uFFFD";
    } else if (character->isPrintable() || layout.find(text.front()) != std::string_view::npos) {
      shown += text.substr(0, character->length);
    } else {
      shown += fmt::format("\\u{:04x}", character->code);
    }
    text.remove_prefix(character ? character->length : 1);
  }
  return shown;
}

void writeErrorLine(std::string_view line) {
  writeAll(STDERR_FILENO, harmless(line, /*layout=*/"") + '\n');
}

std::error_code writeAt(int file, off_t offset, std::string_view text) {
  return lseek(file, offset, SEEK_SET) < 0 ? lastError() : writeAll(file, text);
}

// The file that opening `path` would create, even through a link to nothing.
fs::path destinationOf(const fs::path& path) {
  std::error_code error;
  if (fs::status(path, error).type() != fs::file_type::not_found) return path;
  const fs::path target = fs::read_symlink(path, error);
  return error ? path : destinationOf(path.parent_path() / target);
}

std::error_code probe(const fs::path& path) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  // Opening a pipe and closing it again would end its reader's input.
  if (fs::is_fifo(status)) return access(path.c_str(), W_OK) == 0 ? std::error_code() : lastError();

  const bool isNew = status.type() == fs::file_type::not_found;
  const int file = open(path.c_str(), O_WRONLY | (isNew ? O_CREAT | O_EXCL : 0), kNewFileMode);
  if (file < 0) return lastError();
  close(file);
  if (isNew) unlink(path.c_str());
  return {};
}

// In place, so that the file keeps its links and permissions.
std::error_code replaceContents(int file, std::string_view text) {
  struct stat old {};
  if (fstat(file, &old) != 0) return lastError();
  if (isatty(file) != 0) return writeAll(file, harmless(text));
  if (!S_ISREG(old.st_mode)) return writeAll(file, text);

  // What needs new room goes first, so that the old contents are still whole if there is none.
  const auto size = static_cast<off_t>(text.size());
  const auto overlap = static_cast<std::size_t>(std::min(size, old.st_size));
  if (const std::error_code error = writeAt(file, old.st_size, text.substr(overlap))) {
    std::ignore = ftruncate(file, old.st_size);
    return error;
  }
  if (const std::error_code error = writeAt(file, 0, text.substr(0, overlap))) return error;
  return ftruncate(file, size) == 0 ? std::error_code() : lastError();
}

std::error_code store(const fs::path& path, std::string_view text) {
  std::error_code ignored;
  const bool isNew = !fs::exists(path, ignored);
  const int file = open(path.c_str(), O_WRONLY | O_CREAT, kNewFileMode);
  if (file < 0) return lastError();
  std::error_code error = replaceContents(file, text);
  if (close(file) != 0 && !error) error = lastError();
  if (error && isNew) unlink(path.c_str());
  return error;
}

std::string cannotWrite(const std::string& path, std::error_code error) {
  return fmt::format("cannot write '{}': {}", path, error.message());
}

}  // namespace

void guardStandardStreams() {
  // `open` takes the lowest free number. In the wrong direction, the stream fails as a closed one.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

bool print(std::string_view text) {
  if (!firstPrintError) firstPrintError = writeAll(STDOUT_FILENO, harmless(text));
  return !firstPrintError;
}

std::error_code printError() { return firstPrintError; }

void tell(std::string_view message) { writeErrorLine(fmt::format("fjlab: {}", message)); }

void requireWritable(const std::string& path) {
  if (const std::error_code error = probe(destinationOf(path))) {
    throw std::invalid_argument(cannotWrite(path, error));
  }
}

bool isSameFile(const std::string& one, const std::string& other) {
  std::error_code ignored;
  if (fs::exists(one, ignored)) {
    return fs::is_regular_file(one, ignored) && fs::equivalent(one, other, ignored);
  }
  const auto resolved = [&ignored](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(destinationOf(path), ignored), ignored);
  };
  return resolved(one) == resolved(other);
}

bool writeFile(const std::string& path, std::string_view text) {
  const std::error_code error = store(destinationOf(path), text);
  if (error) {
    tell(cannotWrite(path, error));
  } else {
    writeErrorLine("wrote " + path);
  }
  return !error;
}

}  // namespace fjlab
