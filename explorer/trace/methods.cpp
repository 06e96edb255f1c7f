#include "methods.hpp"

#include "embedded.hpp"

#include <forkjoin/sim/growing.hpp>

#include <cctype>
#include <sstream>
#include <string>

namespace forkjoin::tracing {

// `Method::partOf` for a helper that several of Java's methods share. It is the usual method, and
// then each other one with the neighbouring step that gives it away: "a, b after c, d before e".
struct Sharing {
  std::string usual;
  std::map<std::string, std::string> ifAfter;
  std::map<std::string, std::string> ifBefore;
};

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

const char* Credit::methodInViewOf(const Credit& decider) const {
  const auto known = sharing->ifBefore.find(decider.method);
  return known == sharing->ifBefore.end() ? method : known->second.c_str();
}

const MethodTracker::Place& MethodTracker::placeOf(const sim::SourceLine& source) {
  const auto [entry, isNew] = places_.try_emplace({source.line, source.file, source.function});
  if (isNew) {
    const sim::SourceLine outer = outsideLambdas(source);
    const sim::Author author = sim::authorOf(outer);
    entry->second = {author, outer.function, findSharing(author.method.partOf)};
  }
  return entry->second;
}

Credit MethodTracker::follow(const sim::Step& step) {
  const auto& [author, function, sharing] = placeOf(step.source);
  if (author.design == nullptr) return {&author};
  const char*& last = sim::entryFor(lastMethods_, step.thread);
  if (last == nullptr) last = "";

  if (sharing != nullptr) {
    const auto known = sharing->ifAfter.find(last);
    const std::string& likeliest = known == sharing->ifAfter.end() ? sharing->usual : known->second;
    return {&author, likeliest.c_str(), sharing};
  }
  const char* const whole = author.method.partOf;
  if (whole != nullptr && std::string_view(whole) == about::kItsCaller) return {&author, last};

  const char* const method = whole != nullptr ? whole : function;
  if (author.does(about::kServesCaller)) return {&author, method};
  last = method;
  return {.author = &author, .method = method, .decides = true};
}

}  // namespace forkjoin::tracing
