// Checks a scenario file, and prints it with every default written out, as the Java side needs it.

#include <iostream>
#include <span>

#include "language/file.hpp"

int main(int count, char** words) {
  namespace scenario = forkjoin::scenario;
  const std::span arguments(words, static_cast<std::size_t>(count));
  if (arguments.size() != 2) {
    std::cerr << "usage: jdks_read FILE\n";
    return 2;
  }
  try {
    const scenario::Scenario loaded = scenario::load(arguments[1]);
    if (const auto operation = loaded.portOnlyOperation()) {
      throw scenario::FormatError(arguments[1] + (": Java has no " + *operation));
    }
    std::cout << R"({"runsOnJdk7": )" << std::boolalpha << loaded.runsOn(scenario::Variant::jdk7)
              << R"(, "scenario": )" << scenario::write(loaded) << "}\n";
  } catch (const scenario::FormatError& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
