#include "gaps.hpp"

#include "spins.hpp"

#include <string_view>
#include <utility>

namespace forkjoin::sim {
namespace {

std::string listOf(const Lines& lines) {
  constexpr std::size_t kMostShown = 3;
  std::string text;
  std::size_t shown = 0;
  for (const SourceLine& line : lines) {
    if (shown++ == kMostShown) return text + " and elsewhere";
    text += (text.empty() ? "" : ", ") + toString(line);
  }
  return text;
}

}  // namespace

bool InOrderOfPlace::operator()(const SourceLine& left, const SourceLine& right) const {
  if (left.line != right.line) return left.line < right.line;
  return left.file != right.file && std::string_view(left.file) < std::string_view(right.file);
}

void Gaps::observe(const Step& step) {
  hasOwnSteps |= step.call != nullptr;
  hasLibrarySteps |= step.op != Op::begin && step.op != Op::end;
  if (step.op == Op::wait) {
    const bool isSleep = step.object.kind == Kind::thread;
    if (step.values[0].number > 0 && !isSleep) timedWaits.insert(step.source);
  } else if (step.op == Op::wake) {
    if (std::string_view(step.result) == "timeout") expiredWaits.insert(step.source);
  } else if (!usesWeakOrders && step.object.kind == Kind::variable && step.kind != nullptr) {
    usesWeakOrders =
        std::string_view(step.kind) != "seq_cst" && std::string_view(step.kind) != "plain";
  }
}

void Gaps::add(const Gaps& more) {
  for (const auto lines :
       {&Gaps::timedWaits, &Gaps::expiredWaits, &Gaps::spins, &Gaps::longLoops}) {
    (this->*lines).insert((more.*lines).begin(), (more.*lines).end());
  }
  usesWeakOrders |= more.usesWeakOrders;
  mayLoadStale |= more.mayLoadStale;
  hasOwnSteps |= more.hasOwnSteps;
  hasLibrarySteps |= more.hasLibrarySteps;
}

std::vector<std::string> Gaps::describe(const ExploreOptions& options) const {
  std::vector<std::string> gaps;
  if (!options.replay.empty()) return gaps;
  const bool isScenario = options.settings.isScenario;

  Lines unexpired = timedWaits;
  for (const SourceLine& line : expiredWaits) unexpired.erase(line);
  if (!unexpired.empty() && !options.eagerClock) {
    gaps.push_back(
        "No run let the timeout at " + listOf(unexpired) + " expire. To try that, set " +
        (isScenario ? R"("clock": "eager" in the scenario, which is eagerClock.)" : "eagerClock."));
  }
  if (!spins.empty()) {
    gaps.push_back("The loop at " + listOf(spins) + " was taken for a spin and cut short, since " +
                   std::to_string(longestLoop(options)) + " steps did not end it.");
  }
  if (!longLoops.empty()) {
    gaps.push_back("A long loop or spin at " + listOf(longLoops) +
                   " was cut short: after its start, only one schedule of it was tried.");
  }
  if (usesWeakOrders && !mayLoadStale) {
    gaps.emplace_back(
        "Every run was sequentially consistent, although the program uses weaker memory orders. "
        "Only a random search of several seeds tries stale loads.");
  }
  if (!hasLibrarySteps) {
    gaps.emplace_back(
        "The body made no step, so there was nothing to interleave. The explorer sees only this "
        "library's threads, locks and variables.");
  } else if (!hasOwnSteps && !isScenario) {
    gaps.emplace_back(
        "The body made no step of its own, on an Atomic, a Plain or a lock. A race on any other "
        "data was seen only if a step of the library fell inside it.");
  }
  return gaps;
}

}  // namespace forkjoin::sim
