// `fjlab explore` without the rest of fjlab, which would have to be rebuilt for every edit.
// Usage: mutant_probe FILE|generated DESIGN exact|default SCHEDULES [PREEMPTIONS]
#include <forkjoin/scenario/generator.hpp>

#include <iostream>
#include <string>
#include <vector>

#include "runner/scenario_explorer.hpp"

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  fjlab::Target target{forkjoin::sim::findDesign(words.at(1)), words.at(2) == "exact"};
  forkjoin::ExploreOptions options{.schedules = std::stoul(words.at(3))};
  if (words.size() > 4) options.preemptions = std::stoi(words[4]);

  const bool generated = words[0] == "generated";
  if (generated) target.generatorVersion = forkjoin::scenario::kGeneratorVersion;
  const auto report = generated
                          ? fjlab::exploreGenerated(target, options)
                          : fjlab::exploreScenario(fjlab::findScenario(words[0]), target, options);
  std::cout << report.summary();
  return report.failed() ? 1 : 0;
}
