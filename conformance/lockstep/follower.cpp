#include "follower.hpp"

#include <algorithm>
#include <charconv>
#include <iomanip>
#include <sstream>

namespace lockstep {
namespace {

namespace sim = forkjoin::sim;

constexpr std::size_t kStepsShown = 12;

// 0 if there is none, which the comparison of the whole line then exposes.
std::int64_t numberAt(std::string_view text) {
  std::int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::string nameOf(std::int64_t thread) { return std::string("T").append(std::to_string(thread)); }

}  // namespace

int Follower::pick(std::span<const sim::ThreadStatus> liveThreads) {
  if (mismatched() || matchedSteps() == trace_.steps.size()) return kStop;
  const std::int64_t number = numberAt(std::string_view(expected()).substr(1));
  const auto thread = std::find_if(liveThreads.begin(), liveThreads.end(),
                                   [&](const auto& each) { return each.number == number; });
  if (thread == liveThreads.end()) {
    mismatch(nameOf(number) + " is not alive", {});
  } else if (thread->readiness == sim::Readiness::blocked) {
    mismatch(nameOf(number) + " is blocked", thread->source);
  }
  return mismatched() ? kStop : thread->number;
}

void Follower::onStep(const sim::Step& step) {
  line_.clear();
  sim::appendTo(line_, step);
  if (line_ == expected()) {
    sources_.push_back(step.source);
    if (onMatch_) onMatch_(step);
  } else {
    mismatch(line_, step.source);
  }
}

std::int64_t Follower::lastNumber() const {
  return numberAt(std::string_view(expected()).substr(expected().rfind(' ') + 1));
}

std::int32_t Follower::random(int /*thread*/, std::string_view /*kind*/) {
  return static_cast<std::int32_t>(lastNumber());
}

std::int64_t Follower::time(std::int64_t /*virtualNow*/) { return lastNumber(); }

bool Follower::wakesSpuriously() { return expected().ends_with(" signal"); }

void Follower::checkEnding(std::span<const sim::ThreadStatus> liveThreads) {
  if (mismatched()) return;
  if (liveThreads.empty() && (matchedSteps() < trace_.steps.size() || trace_.ending != "done")) {
    mismatch("every thread has ended", {});
  }
  for (const sim::ThreadStatus& thread : liveThreads) {
    const bool canGoOn =
        thread.readiness == sim::Readiness::ready || thread.readiness == sim::Readiness::timed;
    if (trace_.ending == "done" || (trace_.ending == "blocked" && canGoOn)) {
      mismatch(nameOf(thread.number) + (canGoOn ? " can go on" : " has not ended"), thread.source);
    }
  }
}

void Follower::mismatch(std::string portStep, const sim::SourceLine& source) {
  portStep_ = std::move(portStep);
  portSource_ = source;
}

std::string Follower::describeMismatch() const {
  std::ostringstream out;
  const auto row = [&](const std::string& label, const std::string& step, const std::string& java,
                       const sim::SourceLine& port) {
    out << "  " << std::right << std::setw(6) << label << "  " << std::left << std::setw(52) << step
        << ' ' << std::setw(38) << java << ' ' << sim::toString(port) << '\n';
  };
  const std::size_t matched = matchedSteps();
  for (std::size_t index = matched - std::min(matched, kStepsShown); index < matched; ++index) {
    row(std::to_string(index + 1), trace_.steps[index].line, trace_.steps[index].place,
        sources_[index]);
  }
  const JavaStep java =
      matched < trace_.steps.size() ? trace_.steps[matched] : JavaStep{trace_.ending, ""};
  row("Java", java.line, java.place, {});
  row("port", portStep_, "", portSource_);
  return out.str();
}

}  // namespace lockstep
