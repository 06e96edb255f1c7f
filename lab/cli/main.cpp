#include <fmt/core.h>

#include <charconv>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string>

#include "cli/commands.hpp"

// CLI11's own conversion reads a leading zero as octal, and an empty argument as zero.
CLI::Validator fjlab::wholeNumber(std::int64_t minimum, std::int64_t maximum) {
  const auto check = [minimum, maximum](std::string& text) -> std::string {
    std::int64_t value = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (error != std::errc() || stop != end || value < minimum || value > maximum) {
      return fmt::format("'{}' is not a whole number from {} to {}", text, minimum, maximum);
    }
    text = std::to_string(value);
    return "";
  };
  return {check, ""};
}

namespace {

constexpr int kCheckFailed = 1;
constexpr int kBadUsage = 2;

int fail(int status, const char* message) {
  fmt::print(stderr, "fjlab: {}\n", message);
  return status;
}

void rejectMissingCommand(const CLI::App& app) {
  if (!app.get_subcommands().empty()) return;
  std::string names;
  for (const CLI::App* command : app.get_subcommands({})) names += ' ' + command->get_name();
  const std::vector<std::string> words = app.remaining();
  const std::string cause =
      words.empty() ? "a command is needed" : fmt::format("'{}' is not a command", words.front());
  throw std::invalid_argument(fmt::format("{}; choose from:{}", cause, names));
}

int run(int argc, char** argv) {
  CLI::App app("Study and compare the JDK 7 and JDK 8 designs of ForkJoinPool.", "fjlab");
  app.set_version_flag("--version", "fjlab " FJLAB_VERSION " (OpenJDK 7u161 and 8u472)");
  app.require_subcommand(0, 1);
  fjlab::addCompareCommand(app);
  fjlab::addDecodeCommand(app);
  fjlab::addExploreCommand(app);
  fjlab::addTraceCommand(app);
  fjlab::addCiteCommand(app);
  // Set last, or the subcommands would inherit it and ignore stray arguments.
  app.prefix_command();

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  }
  rejectMissingCommand(app);
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const int status = run(argc, argv);
    const bool written = std::fflush(stdout) == 0 && std::ferror(stdout) == 0;
    return written ? status : fail(kCheckFailed, "could not write to standard output");
  } catch (const CLI::RuntimeError&) {
    return kCheckFailed;
  } catch (const CLI::ParseError& error) {
    return fail(kBadUsage, error.what());
  } catch (const std::invalid_argument& error) {
    return fail(kBadUsage, error.what());
  } catch (const std::exception& error) {
    return fail(kCheckFailed, error.what());
  }
}
