// A citation as text for a review.
#include <fmt/format.h>

#include "cite/cite.hpp"

namespace fjlab::cite {
namespace {

std::string textAt(const Json& object, const char* key) { return object[key]; }

template <class Format>
std::string joined(const Json& items, const char* separator, Format format) {
  std::string text;
  for (const Json& item : items) text.append(text.empty() ? "" : separator).append(format(item));
  return text;
}

std::string plain(const Json& text) { return text; }

std::string placeText(const Json& place) {
  const int first = place.contains("line") ? place["line"] : place["first"];
  const int last = place.value("last", first);
  std::string text = fmt::format("`{}:{}{}`", textAt(place, "file"), first,
                                 last == first ? "" : fmt::format("-{}", last));
  return place.contains("url") ? fmt::format("[{}]({})", text, textAt(place, "url")) : text;
}

std::string namedPlace(const Json& place) {
  return fmt::format("`{}` ({})", textAt(place, "name"), placeText(place));
}

std::string javaText(const Json& java) {
  return fmt::format("OpenJDK {}, `{}:{}`", textAt(java, "release"), textAt(java, "file"),
                     joined(java["lines"], ", ", plain));
}

std::string titleOf(const Json& citation) {
  return fmt::format("JDK {} `{}`", textAt(citation, "variant").back(), textAt(citation, "name"));
}

std::string counterpartText(const Json& other) {
  if (other.is_null()) return "none";
  return fmt::format("{}, at {}; {}", titleOf(other), joined(other["source"], ", ", placeText),
                     javaText(other["java"]));
}

std::string scenariosText(const Json& names) {
  constexpr std::size_t kMostNames = 6;
  std::string text;
  for (std::size_t i = 0; i < names.size() && i < kMostNames; ++i) {
    text += fmt::format("{}`{}`", i == 0 ? "" : ", ", plain(names[i]));
  }
  return names.size() <= kMostNames
             ? text
             : fmt::format("{} and {} more", text, names.size() - kMostNames);
}

std::string guardsText(const Json& citation) {
  const auto test = [](const Json& each) { return "\n  - " + namedPlace(each); };
  const auto mutant = [](const Json& each) {
    return fmt::format("\n  - `{}`: {}. {}.", textAt(each, "name"), textAt(each, "change"),
                       textAt(each, "why"));
  };
  std::string text;
  if (!citation["tests"].empty()) {
    text += fmt::format("- Tests of this subject ({} of {}):{}\n", citation["tests"].size(),
                        citation["testCount"].get<int>(), joined(citation["tests"], "", test));
  }
  if (!citation["scenarios"].empty()) {
    text += fmt::format("- Scenarios that reach it: {}\n", scenariosText(citation["scenarios"]));
  }
  if (!citation["mutants"].empty()) {
    text += fmt::format("- Mutants:{}\n", joined(citation["mutants"], "", mutant));
  }
  return text;
}

}  // namespace

std::string toMarkdown(const Json& citation) {
  const bool isPorted = !citation["source"].empty();
  std::string text = fmt::format("**{}**: {}{}\n\n", titleOf(citation),
                                 isPorted ? "" : "Not ported. ", textAt(citation, "summary"));
  const auto addItem = [&](const char* label, const std::string& content) {
    if (content.empty()) return;
    text += fmt::format("- {}:{}{}\n", label, content.starts_with('\n') ? "" : " ", content);
  };
  const auto invariant = [](const Json& each) {
    return fmt::format("\n  - {} ({}): {}", textAt(each, "id"), placeText(each),
                       textAt(each, "text"));
  };

  addItem("C++", joined(citation["source"], ", ", placeText));
  addItem("Its helpers", joined(citation["helpers"], ", ", namedPlace));
  addItem("Java", javaText(citation["java"]));
  if (!isPorted) return text;
  addItem("Counterpart", counterpartText(citation["counterpart"]));
  addItem("Invariants", joined(citation["invariants"], "", invariant));
  addItem("Repairs, outside exact mode", joined(citation["repairs"], ", ", plain));
  return text + guardsText(citation);
}

}  // namespace fjlab::cite
