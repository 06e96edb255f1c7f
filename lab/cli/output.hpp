// Standard output, standard error and output files, any of which may be closed or full.
// Whatever may reach a terminal has its control and bidirectional characters escaped here.
#pragma once

#include <string>
#include <string_view>
#include <system_error>

namespace fjlab {

// Call first. After it, no file can be opened in the place of a closed standard stream, and a
// write that fails does so without a signal.
void guardStandardStreams();

// Writes to standard output, unbuffered. Returns false if this or an earlier write failed.
bool print(std::string_view text);

template <class Json>
bool printJson(const Json& json, int indent = 2) {
  return print(json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n');
}

// Why `print` failed, if it has.
std::error_code printError();

// One line on standard error, if that can be written.
void tell(std::string_view message);

// Throws `std::invalid_argument`, with the system's reason, if the file could not be written.
// Changes nothing on the disk.
void requireWritable(const std::string& path);

// Whether writing to one path would replace what the other holds.
bool isSameFile(const std::string& one, const std::string& other);

// Says on standard error whether it succeeded. If there is no room for the text, an older file is
// kept, and no new one is left.
[[nodiscard]] bool writeFile(const std::string& path, std::string_view text);

}  // namespace fjlab
