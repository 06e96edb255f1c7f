// Replays tokens, and looks for tokens that are worth pinning. A subject is a scenario's name or
// file, `generated`, or `body:NAME`.
//
//   replay digest SUBJECT TOKEN...        for each token: steps, finding, digest of the steps
//   replay steps SUBJECT TOKEN            the steps themselves, to compare two builds
//   replay search SUBJECT TOKEN COUNT     for each of COUNT seeds that takes a new path, on the
//                                         token's design and mode: a token, and the paths it took
//   replay bodies                         the bodies' names
#include <forkjoin/explore.hpp>

#include "bodies.hpp"
#include "language/exploring.hpp"

#include <cstdint>
#include <iostream>
#include <set>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace {

using forkjoin::ExploreOptions;
using forkjoin::ExploreReport;
using forkjoin::scenario::ScenarioToken;
using forkjoin::sim::Simulation;
using forkjoin::sim::Step;

// FNV-1a, since `std::hash` may differ between libraries.
constexpr std::uint64_t kEmptyDigest = 0xcbf29ce484222325;
std::uint64_t digestWith(std::uint64_t digest, std::string_view text) {
  for (const char letter : text)
    digest = (digest ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  return digest;
}

ExploreReport run(const std::string& subject, forkjoin::scenario::Target target,
                  const ExploreOptions& options) {
  constexpr std::string_view kBody = "body:";
  if (subject == "generated") return forkjoin::scenario::exploreGenerated(target, options);
  if (!subject.starts_with(kBody)) {
    return forkjoin::scenario::exploreScenario(forkjoin::scenario::findScenario(subject), target,
                                               options);
  }
  const Bodies bodies =
      bodiesFor(target.variant() == forkjoin::scenario::Variant::jdk7, target.exact);
  ExploreReport report = forkjoin::explore(options, bodies.at(subject.substr(kBody.size())));
  report.token = ScenarioToken{target, report.token}.toString();
  return report;
}

void replay(const std::string& subject, const std::string& text, bool printSteps) {
  const ScenarioToken token = ScenarioToken::parse(text);
  std::uint64_t digest = kEmptyDigest;
  const auto onStep = [&](const Step& step, const Simulation&) {
    const std::string line = toString(step) + '\n';
    digest = digestWith(digest, line);
    if (printSteps) std::cout << line;
  };
  try {
    const auto report = run(subject, token.target, {.replay = token.schedule, .onStep = onStep});
    std::cout << report.steps << '\t' << (report.finding ? toString(report.finding->kind) : "-")
              << '\t' << std::hex << digest << std::dec << '\n';
  } catch (const std::invalid_argument& error) {
    std::cout << "refused: " << error.what() << '\n';
  }
}

// A path is two steps in a row of one thread, each known by its line and its result.
void search(const std::string& subject, forkjoin::scenario::Target target, std::uint64_t count) {
  std::set<std::uint64_t> known;
  for (std::uint64_t seed = 1; seed <= count; ++seed) {
    std::map<int, std::uint64_t> previous;
    std::vector<std::uint64_t> paths;
    const auto onStep = [&](const Step& step, const Simulation&) {
      const std::uint64_t place =
          std::hash<std::string_view>()(step.source.file) +
          std::hash<std::string_view>()(step.result == nullptr ? "" : step.result) +
          static_cast<std::uint64_t>(step.source.line);
      paths.push_back(31 * std::exchange(previous[step.thread], place) + place);
    };
    const auto report =
        run(subject, target, {.schedules = 1, .seed = seed, .shrink = false, .onStep = onStep});
    const std::size_t knownBefore = known.size();
    known.insert(paths.begin(), paths.end());
    if (known.size() == knownBefore) continue;
    std::cout << report.token;
    for (const std::uint64_t path : std::set(paths.begin(), paths.end())) std::cout << ' ' << path;
    std::cout << '\n';
  }
}

int dispatch(const std::vector<std::string>& words) {
  if (words.size() == 1 && words[0] == "bodies") {
    for (const auto& [name, body] : bodiesFor(false, false)) std::cout << "body:" << name << '\n';
  } else if (words.size() == 4 && words[0] == "search") {
    search(words[1], ScenarioToken::parse(words[2]).target, std::stoull(words[3]));
  } else if (words.size() >= 3 && (words[0] == "digest" || words[0] == "steps")) {
    for (std::size_t i = 2; i < words.size(); ++i) replay(words[1], words[i], words[0] == "steps");
  } else {
    throw std::invalid_argument("usage: replay digest|steps SUBJECT TOKEN...");
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return dispatch({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "replay: " << error.what() << '\n';
    return 2;
  }
}
