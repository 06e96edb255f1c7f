// Credits each step to the Java method that has it. Steps carry no stack, so this goes by the
// design's description and its sources.
#include "analysis.hpp"

#include "embedded.hpp"

#include <cctype>
#include <sstream>

namespace forkjoin::tracing {
namespace {

// The name in a line such as `bool Pool::scan(int seed) {`, or nothing.
std::string functionBegunBy(const std::string& line) {
  const std::size_t end = line.find('(');
  if (end == std::string::npos) return "";
  const std::size_t start = line.find_last_of(" :*&", end) + 1;
  return line.substr(start, end - start);
}

// The function that begins at each line. Only the first line of a definition is not indented.
using Outline = std::map<int, std::string, std::greater<>>;

std::map<std::string, Outline> readOutlines() {
  std::map<std::string, Outline> outlines;
  for (const embedded::File& file : embedded::viewerAndSources()) {
    if (!std::string_view(file.path).ends_with(".cpp")) continue;
    std::istringstream text(file.text);
    int number = 1;
    for (std::string line; std::getline(text, line); ++number) {
      if (std::isalpha(line[0] & 0xff) != 0) outlines[file.path][number] = functionBegunBy(line);
    }
  }
  return outlines;
}

// A lambda's step belongs to the function in which the lambda is written.
sim::SourceLine outsideLambdas(sim::SourceLine source) {
  if (!std::string_view(source.function).starts_with("operator()")) return source;
  static const std::map<std::string, Outline> outlines = readOutlines();
  const std::string place = sim::toString(source);
  source.function = "";
  if (const auto file = outlines.find(place.substr(0, place.rfind(':'))); file != outlines.end()) {
    const auto function = file->second.lower_bound(source.line);
    if (function != file->second.end()) source.function = function->second.c_str();
  }
  return source;
}

// `Method::partOf` for a helper that several of Java's methods share. It is the usual method, and
// then each other one with the neighbouring step that gives it away: "a, b after c, d before e".
struct Sharing {
  std::string usual;
  std::map<std::string, std::string> ifAfter;
  std::map<std::string, std::string> ifBefore;
};

std::map<const char*, Sharing> readSharings() {
  std::map<const char*, Sharing> sharings;
  for (const about::Description* const design : sim::designs()) {
    for (const about::Method& method : design->methods) {
      if (method.partOf == nullptr) continue;
      std::istringstream cases(method.partOf);
      std::string usual;
      std::getline(cases, usual, ',');
      for (std::string owner, side, other; cases >> owner >> side >> std::ws;) {
        std::getline(cases, other, ',');
        Sharing& sharing =
            sharings.try_emplace(method.partOf, Sharing{usual, {}, {}}).first->second;
        (side == "after" ? sharing.ifAfter : sharing.ifBefore)[other] = owner;
      }
    }
  }
  return sharings;
}

const Sharing* findSharing(const char* partOf) {
  static const std::map<const char*, Sharing> sharings = readSharings();
  const auto found = sharings.find(partOf);
  return found == sharings.end() ? nullptr : &found->second;
}

}  // namespace

const char* Analysis::followMethod(const sim::Step& step) {
  if (author_.design == nullptr) return "";
  const sim::SourceLine source = outsideLambdas(step.source);
  const sim::Author author = source.function == step.source.function ? author_ : authorOf(source);
  const char* const whole = author.method.partOf;
  ThreadState& thread = self();

  if (const Sharing* const sharing = findSharing(whole)) {
    thread.sharedSteps.emplace_back(step_, whole);
    const auto known = sharing->ifAfter.find(thread.method);
    return (known == sharing->ifAfter.end() ? sharing->usual : known->second).c_str();
  }
  if (whole != nullptr && std::string_view(whole) == about::kItsCaller) return thread.method;

  const char* const method = whole != nullptr ? whole : source.function;
  if (author.does(about::kServesCaller)) return method;
  for (const auto& [earlier, partOf] : std::exchange(thread.sharedSteps, {})) {
    const auto& owners = findSharing(partOf)->ifBefore;
    if (const auto known = owners.find(method); known != owners.end()) {
      run_.accesses.at(static_cast<std::size_t>(earlier - 1)).method = known->second.c_str();
    }
  }
  return thread.method = method;
}

}  // namespace forkjoin::tracing
