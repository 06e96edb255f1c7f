#include "progress_line.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace forkjoin::sim {
namespace {

constexpr const char* kWipeLine = "\r\033[K";

std::string preemptionsInWords(int bound) {
  return std::to_string(bound) + (bound == 1 ? " preemption" : " preemptions");
}

std::string percent(double part) {
  const auto whole = static_cast<int>(part * 100);
  return whole < 1 ? "under 1%" : "about " + std::to_string(whole) + "%";
}

std::string roughly(double seconds) {
  const auto whole = [](double amount) { return std::to_string(static_cast<int>(amount) + 1); };
  if (seconds < 100) return whole(seconds) + " s";
  if (seconds < 6000) return whole(seconds / 60) + " min";
  return seconds < 360'000 ? whole(seconds / 3600) + " h" : "over 100 h";
}

int boundInHand(const ExploreReport& report) { return report.preemptionsCovered.value_or(-1) + 1; }

}  // namespace

std::string describeCoverage(const ExploreOptions& options, const ExploreReport& report) {
  if (report.failed() || report.exhausted || !options.replay.empty()) return "";
  if (!options.preemptions) {
    if (report.schedules >= options.schedules) return "";
    const std::uint64_t next = options.seed + report.schedules;
    return "Tried: seeds " + std::to_string(options.seed) + " to " + std::to_string(next - 1) +
           ".\nNot tried: seeds " + std::to_string(next) + " to " +
           std::to_string(options.seed + options.schedules - 1) + ".\n";
  }
  const int bound = boundInHand(report);
  const bool atLimit = report.schedules >= options.schedules;
  return std::string(atLimit ? "It stopped at the limit on schedules.\n" : "") + "Tried: " +
         (bound == 0 ? ""
                     : "every schedule with at most " + preemptionsInWords(bound - 1) + ", and ") +
         percent(report.partOfNextBound) + " of those with " + preemptionsInWords(bound) +
         ".\nNot tried: the rest of those" +
         (bound < *options.preemptions ? ", and any with more.\n" : ".\n");
}

ProgressLine::~ProgressLine() {
  if (isShown_) std::fputs(kWipeLine, stderr);
}

void ProgressLine::update(const ExploreReport& report) {
  const Clock::time_point now = Clock::now();
  if (covered_ != report.preemptionsCovered) startOfBound_ = now;
  covered_ = report.preemptionsCovered;
  if (now < due_) return;
  due_ = now + std::chrono::milliseconds(250);
  if (!options_.showProgress || isatty(STDERR_FILENO) == 0) return;

  using Seconds = std::chrono::duration<double>;
  const double elapsed = Seconds(now - start_).count();
  const double part =
      static_cast<double>(report.schedules) / static_cast<double>(options_.schedules);
  double toLimit = elapsed / part - elapsed;
  if (options_.timeLimit) toLimit = std::min(toLimit, options_.timeLimit->count() - elapsed);

  std::string text = std::to_string(report.schedules) + " schedules";
  if (options_.preemptions) {
    const double done = std::max(report.partOfNextBound, 1e-12);
    const double left = Seconds(now - startOfBound_).count() * (1 / done - 1);
    text += "; bound " + std::to_string(boundInHand(report)) + " of " +
            std::to_string(*options_.preemptions) + ": " + percent(done) + ", " + roughly(left) +
            " left" + (toLimit < left ? "; stops in " + roughly(toLimit) : "");
  } else {
    text += " of " + std::to_string(options_.schedules) + ", " + roughly(toLimit) + " left";
  }
  std::fputs((kWipeLine + text).c_str(), stderr);
  isShown_ = true;
}

}  // namespace forkjoin::sim
