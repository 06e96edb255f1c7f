#include "java_place.hpp"

#include "embedded.hpp"

#include <map>
#include <sstream>

namespace forkjoin::embedded {
Files lineMap();
}

namespace forkjoin::tracing {
namespace {

// The last two cells of a row are the Java's file and line. The others are its key.
std::map<std::string, std::string> readJavaPlaces() {
  std::map<std::string, std::string> places;
  std::istringstream table(embedded::lineMap().front().text);
  for (std::string row; std::getline(table >> std::ws, row);) {
    const std::size_t line = row.rfind('\t');
    const std::size_t file = row.rfind('\t', line - 1);
    std::string& place = places[row.substr(0, file)];
    place += place.empty() ? row.substr(file + 1, line - file - 1) + ':' : ",";
    place += row.substr(line + 1);
  }
  return places;
}

}  // namespace

std::string javaPlaceOf(const Run& run, int step) {
  static const std::map<std::string, std::string> places = readJavaPlaces();
  const Access& access = run.at(step);
  if (access.design == nullptr) return "";
  const std::string jdk = std::to_string(access.design->java);
  if (access.design->name != "jdk" + jdk) return "";

  const Site& site = run.siteOf(step);
  const char* const field = access.step.field == nullptr ? "" : access.step.field;
  const std::string key = jdk + '\t' + site.file + '\t' + std::to_string(site.line) + '\t' +
                          sim::toString(access.step.op) + '\t' + field + '\t' + access.method;
  const auto found = places.find(key);
  return found == places.end() ? "" : found->second;
}

}  // namespace forkjoin::tracing
