#include <cctype>
#include <charconv>
#include <csignal>
#include <exception>
#include <limits>
#include <set>
#include <sstream>
#include <stdexcept>

#include "cli/commands.hpp"
#include "cli/interrupt.hpp"
#include "designs.hpp"
#include "language/file.hpp"

CLI::Validator fjlab::designName() {
  std::vector<std::string> names;
  for (const auto* const design : forkjoin::sim::designs()) names.emplace_back(design->name);
  return CLI::IsMember(names, CLI::ignore_case);
}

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

CLI::Option* fjlab::addListOption(CLI::App& command, const std::string& name,
                                  const std::string& help,
                                  const std::function<void(const std::string&)>& take) {
  const auto takeAll = [take](const std::vector<std::string>& lists) {
    for (const std::string& list : lists) {
      std::istringstream items(list + ',');
      for (std::string item; std::getline(items >> std::ws, item, ',');) take(item);
    }
  };
  return command.add_option_function<std::vector<std::string>>(name, takeAll, help)
      ->allow_extra_args(false)
      ->type_name("A,B,...");
}

void fjlab::addOverrideOptions(CLI::App& command, forkjoin::scenario::Overrides& overrides) {
  command.add_option("--size", overrides.size, "The size of a workload")
      ->transform(wholeNumber(1, std::numeric_limits<int>::max()));
  command.add_option("--parallelism", overrides.parallelism, "In place of the scenario's own")
      ->transform(wholeNumber(1, forkjoin::scenario::kMaxParallelism));
}

std::string fjlab::asOptions(const forkjoin::scenario::Overrides& overrides) {
  return (overrides.size ? fmt::format(" --size {}", *overrides.size) : "") +
         (overrides.parallelism ? fmt::format(" --parallelism {}", *overrides.parallelism) : "");
}

namespace {

// CLI11 takes whatever comes next for an option's value. A negative number is no option.
std::string checkValue(const std::string& word) {
  if (word.empty()) return "needs a value";
  const bool isOption = word.size() > 1 && word[0] == '-' &&
                        (word[1] == '-' || std::isalpha(static_cast<unsigned char>(word[1])) != 0);
  return isOption ? "needs a value, not the option " + word : "";
}

void run(int argc, char** argv) {
  CLI::App app("Study and compare the JDK 7 and JDK 8 designs of ForkJoinPool.", "fjlab");
  std::set<std::string_view> releases;
  for (const auto* const design : forkjoin::sim::designs()) releases.insert(design->release);
  app.set_version_flag("--version", fmt::format("fjlab {} (OpenJDK {})", FJLAB_VERSION,
                                                fmt::join(releases, " and ")));
  app.require_subcommand(1);
  fjlab::addCompareCommand(app);
  fjlab::addSweepCommand(app);
  fjlab::addDecodeCommand(app);
  fjlab::addExploreCommand(app);
  fjlab::addTraceCommand(app);
  fjlab::addCiteCommand(app);
  fjlab::addDiagnoseCommand(app);

  std::string commands;
  for (CLI::App* const command : app.get_subcommands({})) {
    commands += ' ' + command->get_name();
    for (CLI::Option* const option : command->get_options()) {
      if (option->nonpositional()) option->transform(CLI::Validator(checkValue, ""));
    }
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    fjlab::print(text.str());
  } catch (const CLI::RequiredError&) {
    if (!app.get_subcommands().empty()) throw;
    throw std::invalid_argument("a command is needed; choose from:" + commands);
  }
}

int statusOfRun(int argc, char** argv) {
  try {
    run(argc, argv);
    return 0;
  } catch (const CLI::RuntimeError& outcome) {
    return outcome.get_exit_code();
  } catch (const std::exception& error) {
    fjlab::tell(error.what());
    return fjlab::kBadUsage;
  }
}

}  // namespace

int main(int argc, char** argv) {
  fjlab::guardStandardStreams();
  const int status = statusOfRun(argc, argv);

  // A reader that has seen enough, such as head(1), is no cause for a message.
  const std::error_code error = fjlab::printError();
  const bool readerLeft = error == std::errc::broken_pipe;
  if (error && !readerLeft) fjlab::tell("cannot write to standard output: " + error.message());
  if (status != 0) return status;
  if (const int signal = fjlab::pendingInterrupt()) fjlab::dieOf(signal);
  if (readerLeft) fjlab::dieOf(SIGPIPE);
  return error ? fjlab::kBadUsage : 0;
}
