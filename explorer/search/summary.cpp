// A report in words.
#include <forkjoin/explore.hpp>

#include <array>

namespace forkjoin {
namespace {

// A random schedule that has not been shrunk can have a token of several pages.
constexpr std::size_t kLongestShown = 2000;

std::string describeEscapes(const ExploreReport& report) {
  if (report.escapedExceptions == 0) return "";
  const bool several = report.escapedExceptions > 1;
  const std::string run = report.firstEscapedToken.size() <= kLongestShown
                              ? report.firstEscapedToken
                              : "the run with seed " + std::to_string(report.firstEscapedSeed);
  return (several ? std::to_string(report.escapedExceptions) + " exceptions" : "1 exception") +
         " escaped from a task, and no thread was given " +
         (several ? "them. The first" : "it. It") + " was \"" + report.firstEscaped + "\", in " +
         run + ".\n";
}

std::string describeCorrections(const ExploreReport& report) {
  std::string text;
  for (const std::string& fault : report.correctedFaults) {
    text +=
        "This may not be the run that the token recorded, which met a fault that has since been "
        "corrected: " +
        fault + ".\n";
  }
  return text;
}

std::string describeReplay(const ExploreReport& report) {
  if (report.isTokenShown()) return report.howToReplay + "Replay token: " + report.token + "\n";
  return "The replay token has " + std::to_string(report.token.size()) +
         " characters, so it is only in the report's data (--json).\nThe same search finds this "
         "again, from seed " +
         std::to_string(report.seed) + ".\n";
}

}  // namespace

const char* toString(Finding::Kind kind) {
  static constexpr std::array kNames = {"deadlock",         "livelock",           "exception",
                                        "lost task",        "stranded task",      "task run twice",
                                        "broken invariant", "unexpected outcome", "data race",
                                        "nondeterministic", "failed check",       "misuse"};
  static_assert(kNames.size() == static_cast<std::size_t>(Finding::Kind::misuse) + 1);
  return kNames.at(static_cast<std::size_t>(kind));
}

bool ExploreReport::isTokenShown() const { return token.size() <= kLongestShown; }

std::string ExploreReport::summary() const {
  const std::string tried =
      std::to_string(schedules) + (schedules == 1 ? " schedule" : " schedules");
  const std::string cut = interrupted ? "Interrupted" : timedOut ? "Out of time" : "";
  if (finding) {
    const bool replays = finding->kind != Finding::Kind::nondeterministic;
    return "Found after " + tried + ": " + toString(finding->kind) + ": " + finding->message +
           "\n" + explanation + describeEscapes(*this) + describeCorrections(*this) +
           (cut.empty() ? "" : cut + ", so a simpler schedule may fail too.\n") +
           (replays ? describeReplay(*this) : "");
  }
  const std::string work = tried + " (" + std::to_string(steps) + " steps)";
  const std::string verdict =
      !cut.empty()
          ? cut + " after " + work + ", with nothing found so far.\n"
          : "Nothing found in " + work + (exhausted ? ", which is all within the bound.\n" : ".\n");
  std::string gaps;
  for (const std::string& gap : scope) gaps += gap + '\n';
  return verdict + coverage + gaps + describeEscapes(*this) + describeCorrections(*this);
}

}  // namespace forkjoin
