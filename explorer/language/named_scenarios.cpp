// The catalogue's scenarios, built in so that an installed fjlab needs no checkout.
#include "embedded.hpp"
#include "exploring.hpp"

#include <strings.h>

#include <filesystem>
#include <stdexcept>

namespace forkjoin::scenario {
namespace {

using embedded::File;

std::string nameOf(const File& file) { return std::filesystem::path(file.path).stem(); }

std::optional<File> findNamed(const std::string& name) {
  for (const File& file : embedded::scenarios()) {
    if (strcasecmp(nameOf(file).c_str(), name.c_str()) == 0) return file;
  }
  return std::nullopt;
}

Scenario read(const std::string& nameOrFile, const Overrides& overrides) {
  if (const std::optional<File> named = findNamed(nameOrFile)) {
    return parse(named->text, nameOf(*named), overrides);
  }
  std::error_code error;
  if (std::filesystem::exists(std::filesystem::status(nameOrFile, error)) ||
      error != std::errc::no_such_file_or_directory) {
    return load(nameOrFile, overrides);
  }

  std::string names;
  for (const std::string& name : scenarioNames()) names.append(" ").append(name);
  throw std::invalid_argument(nameOrFile + ": " + error.message() +
                              "; it is neither a file nor one of:" + names);
}

}  // namespace

std::vector<std::string> scenarioNames() {
  std::vector<std::string> names;
  for (const File& file : embedded::scenarios()) names.push_back(nameOf(file));
  return names;
}

bool isScenarioName(const std::string& name) { return findNamed(name).has_value(); }

Scenario findScenario(const std::string& nameOrFile, const Overrides& overrides) {
  try {
    return read(nameOrFile, overrides);
  } catch (const FormatError& error) {
    throw std::invalid_argument(error.what());
  }
}

}  // namespace forkjoin::scenario
