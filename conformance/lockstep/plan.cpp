// Turns requests for runs into the recorder's input.
//
// A request is a line "VARIANT SEED STEP_LIMIT [FILE]" on standard input. Without a file the seed
// also chooses the scenario. A file that the variant cannot run is left out of the plan.

#include <iostream>

#include "language/file.hpp"
#include "language/generator.hpp"
#include "trace_format.hpp"

namespace {

namespace scenario = forkjoin::scenario;

scenario::Scenario loadForLockstep(const std::string& path) {
  scenario::Scenario loaded = scenario::load(path);
  if (const auto operation = loaded.portOnlyOperation()) {
    throw scenario::FormatError(path + ": Java has no " + *operation);
  }
  return loaded;
}

void plan(std::istream& requests, std::ostream& out) {
  std::string variantName;
  std::uint64_t seed = 0;
  int stepLimit = 0;
  std::string path;
  while (requests >> variantName >> seed >> stepLimit && std::getline(requests, path)) {
    const auto variant = variantName == "jdk7" ? scenario::Variant::jdk7 : scenario::Variant::jdk8;
    const scenario::GeneratorOptions options{.variant = variant,
                                             .wellBehaved = seed % 4 == 0,
                                             .version = scenario::kGeneratorVersion,
                                             .forLockstep = true};
    const scenario::Scenario chosen =
        path.empty() ? scenario::generate(seed, options) : loadForLockstep(path.substr(1));
    if (!chosen.runsOn(variant)) continue;
    out << lockstep::kTraceMagic << ' ' << variantName << ' ' << seed << ' ' << stepLimit << '\n'
        << scenario::write(chosen) << '\n';
  }
}

}  // namespace

int main() {
  try {
    plan(std::cin, std::cout);
  } catch (const scenario::FormatError& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
