// `fjlab explore` without the rest of fjlab, which would have to be rebuilt for every edit.
// Usage: mutant_probe FILE|FOLDER|generated DESIGN exact|default SCHEDULES [PREEMPTIONS]

#include <filesystem>
#include <iostream>
#include <set>
#include <string>
#include <vector>

#include "language/exploring.hpp"
#include "language/generator.hpp"

namespace {

namespace fs = std::filesystem;

// In the order of their names, until one fails. Each has seeds of its own.
int exploreFolder(const fs::path& folder, forkjoin::scenario::Target target,
                  forkjoin::ExploreOptions options) {
  const std::set<fs::path> files(fs::directory_iterator(folder), {});
  for (const fs::path& file : files) {
    const auto report = forkjoin::scenario::exploreScenario(forkjoin::scenario::findScenario(file),
                                                            target, options);
    if (report.failed()) {
      std::cout << "In " << file.string() << " --seed " << options.seed << '\n' << report.summary();
      return 1;
    }
    options.seed += options.schedules;
  }
  std::cout << "Nothing found in " << files.size() << " files.\n";
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  forkjoin::scenario::Target target{forkjoin::sim::findDesign(words.at(1)), words.at(2) == "exact"};
  forkjoin::ExploreOptions options{.schedules = std::stoul(words.at(3))};
  if (words.size() > 4) options.preemptions = std::stoi(words[4]);

  const bool generated = words[0] == "generated";
  const bool isFolder = !generated && fs::is_directory(words[0]);
  // These are thousands of searches, and on a busy machine each would wait for its watchdog's
  // thread to end. The callers have time limits of their own.
  if (generated || isFolder) options.stallLimit = {};
  if (isFolder) return exploreFolder(words[0], target, options);
  if (generated) target.generatorVersion = forkjoin::scenario::kGeneratorVersion;
  const auto report = generated ? forkjoin::scenario::exploreGenerated(target, options)
                                : forkjoin::scenario::exploreScenario(
                                      forkjoin::scenario::findScenario(words[0]), target, options);
  std::cout << report.summary();
  return report.failed() ? 1 : 0;
}
