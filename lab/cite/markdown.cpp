// A citation as text for a review.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cite/cite.hpp"
#include "cite/columns.hpp"
#include "cite/listing.hpp"
#include "cite/places.hpp"

namespace fjlab::cite {
namespace {

constexpr std::size_t kMostInAList = 6;
constexpr const char* kSubItem = "\n  - ";
// In a terminal this wide, so few lines wrap that two designs still read well side by side.
constexpr std::size_t kWideTerminal = 160;

std::string asCode(const Json& text) { return fmt::format("`{}`", plain(text)); }
std::string commandText(const Json& words) { return fmt::format("`fjlab {}`", plain(words)); }

std::string namedPlace(const Json& place) {
  return fmt::format("`{}` ({})", textAt(place, "name"), placeText(place));
}

std::string nameOf(const Json& citation) {
  const std::string kind = textAt(citation, "kind");
  const std::string variant = textAt(citation, "variant");
  if (!citation.value("java", Json()).is_object() && kind != "field" && kind != "term" &&
      kind != "C++ name") {
    return textAt(citation, "name");
  }
  return fmt::format("{}`{}`", variant.empty() ? "" : fmt::format("JDK {} ", variant.back()),
                     textAt(citation, "name"));
}

std::string mention(const Json& other) {
  const std::string places = joined(other, "source", ", ", placeText);
  const std::string name = nameOf(other) + (places.empty() ? "" : ", at " + places);
  return joined({name, javaText(other)}, "; ");
}

bool isLeftOut(const Json& citation) {
  const Json& kind = citation["kind"];
  return citation["source"].empty() && (kind == "method" || kind == "field" || kind == "constant");
}

std::string headline(const Json& citation) {
  const std::string title = textAt(citation, "title");
  return fmt::format("**{}**{}: {}", nameOf(citation), title.empty() ? "" : " (" + title + ")",
                     textAt(citation, "summary"));
}

// Where the later JDK that was asked for has it.
std::string laterPlacesText(const Json& citation, const View& view) {
  if (!citation.contains("laterPlaces")) return "";
  const std::string places = joined(citation, "laterPlaces", ", ", [](const Json& place) {
    return fmt::format("`{}` ({})", textAt(place, "name"), javaText(place));
  });
  return places.empty() ? fmt::format("No counterpart is known in JDK {}.", view.jdk)
                        : fmt::format("In JDK {}, see {}.", view.jdk, places);
}

std::string cueText(const Json& citation) {
  if (!citation.contains("cue")) return "";
  return fmt::format(
      "`{}` leads to this topic. Whether the code has the mistake is yours to judge.",
      textAt(citation, "cue"));
}

// All that comes before the code.
std::string proseOf(const Json& citation, const View& view) {
  const bool isTopic = citation["kind"] == "topic";
  return joined(
      {headline(citation), labelled("- ", joined(citation, "cases", "\n- ", plain)),
       textAt(citation, "note"), cueText(citation),
       joined({isTopic ? proofOf(citation, view) : laterPlacesText(citation, view),
               textAt(citation, "verdict")},
              " "),
       labelled("Instead: ", textAt(citation, "instead")),
       labelled("With this library: ", textAt(citation, "inCpp")), textAt(citation, "repair")},
      "\n\n");
}

std::string codeOf(const Json& citation, const View& view) {
  if (view.java != nullptr && !citation["listing"].empty()) {
    return fmt::format("```text\n{}```", javaBesideCpp(citation, view.width));
  }
  const std::vector<std::string> lines = cppLinesOf(citation);
  return lines.empty() ? "" : fmt::format("```cpp\n{}\n```", fmt::join(lines, "\n"));
}

std::string accessText(const Json& citation) {
  const Json access = citation.value("access", Json());
  if (access.is_null()) return "";
  return joined(access, "source", ", ", placeText) + "; " + javaText(access);
}

class Items {
 public:
  explicit Items(const Json& citation) : citation_(citation) {}

  void add(const std::string& label, const std::string& content) {
    items_.push_back(labelled("- " + label + ": ", content));
  }
  template <class Format>
  void addInline(const std::string& label, const char* key, Format format) {
    add(label, joined(citation_, key, ", ", format));
  }
  template <class Format>
  void addList(const std::string& label, const char* key, Format format, std::size_t most) {
    items_.push_back(
        labelled("- " + label + ':' + kSubItem, joined(citation_, key, kSubItem, format, most)));
  }
  [[nodiscard]] std::string text() const { return joined(items_, "\n"); }

 private:
  const Json& citation_;
  std::vector<std::string> items_;
};

// What guards the code, which only a full citation lists.
void addGuards(Items& items, const Json& citation, std::size_t most) {
  const auto invariant = [](const Json& each) {
    return fmt::format("{} ({}): {}", textAt(each, "id"), placeText(each), textAt(each, "text"));
  };
  const auto mutant = [](const Json& each) {
    return fmt::format("`{}`: {}. {}.", textAt(each, "name"), textAt(each, "change"),
                       textAt(each, "why"));
  };
  items.addList("Invariants", "invariants", invariant, most);
  items.addList(fmt::format("Tests that run it ({} of {})", citation.value("tests", Json()).size(),
                            citation.value("testCount", 0)),
                "tests", namedPlace, most);
  items.addInline("Scenarios that reach it", "scenarios", asCode);
  items.addList("Mutants", "mutants", mutant, most);
}

std::string itemsOf(const Json& citation, const View& view) {
  const std::size_t most = view.isFull ? std::string::npos : kMostInAList;
  const Json& kind = citation["kind"];
  Items items(citation);
  items.add("That line's shared access", accessText(citation));
  if (kind != "topic") items.addInline("C++", "source", placeText);
  if (isLeftOut(citation)) items.add("C++", "not ported");
  items.addInline("Its helpers", "helpers", namedPlace);
  items.add("Java", javaText(citation));
  if (!citation["counterpart"].is_null()) {
    items.add("Counterpart", mention(citation["counterpart"]));
  } else if (kind == "method" && !isLeftOut(citation)) {
    items.add("Counterpart", "none");
  }
  items.addList(kind == "field" || kind == "constant" ? "Named in"
                : kind == "term"                      ? "Used in"
                : kind == "invariant"                 ? "Kept by"
                                                      : "Responsible",
                "methods", mention, most);
  items.addInline("Repairs, outside exact mode", "repairs", plain);
  items.addInline("Review topics", "topics", asCode);
  const std::string commands = joined(citation, "commands", ", ", commandText);
  items.add("See it", joined({commands, textAt(citation, "shows")}, ". "));
  if (const std::string example = textAt(citation, "example"); !example.empty()) {
    items.add("In plain Java", asCode(example));
  }
  // A topic's verdict has said this already.
  if (view.jdk.empty() && (kind != "topic" || view.isFull)) {
    const auto text = [](const Json& fact) { return textAt(fact, "text"); };
    items.addList("Later JDKs", "laterJdks", text, most);
    items.add("In its place in later JDKs", textAt(citation, "successors"));
  }
  if (view.isFull) {
    addGuards(items, citation, most);
  } else {
    items.addInline("Invariants", "invariants",
                    [](const Json& each) { return textAt(each, "id"); });
  }
  return items.text();
}

std::string topicInOneLine(const Json& citation, const View& view) {
  const bool isComment = !view.reader.empty();
  const bool asksForOneJdk = !view.jdk.empty() || view.variant == "jdk7";
  return joined(
      {isComment ? textAt(citation, "summary") : headline(citation),
       joined(citation, "cases", " ", plain), proofOf(citation, view),
       asksForOneJdk ? textAt(citation, "verdict") : "", "Instead: " + textAt(citation, "instead"),
       isComment ? "" : '(' + joined(citation, "commands", ", ", commandText) + ')'},
      " ");
}

}  // namespace

std::string toMarkdown(const Json& citation, const View& view) {
  return joined({proseOf(citation, view), codeOf(citation, view), itemsOf(citation, view)},
                "\n\n") +
         '\n';
}

std::string toColumns(const Json& older, const Json& newer, const View& view) {
  const std::vector<std::string> left = cppLinesOf(older);
  const std::vector<std::string> right = cppLinesOf(newer);
  std::vector<Cells> rows(std::max(left.size(), right.size()));
  for (std::size_t i = 0; i < left.size(); ++i) rows[i].left = left[i];
  for (std::size_t i = 0; i < right.size(); ++i) rows[i].right = right[i];

  const bool arePair = older["variant"] != newer["variant"] &&
                       textAt(older["counterpart"], "name") == textAt(newer, "name");
  const bool hasRoom = view.width >= std::min(widthOf(rows), kWideTerminal);
  if (!arePair || !hasRoom || left.empty() || right.empty() || view.java != nullptr) return "";
  return joined({proseOf(older, view), proseOf(newer, view),
                 fmt::format("```text\n{}```", inColumns(rows, view.width)), nameOf(older) + ':',
                 itemsOf(older, view), nameOf(newer) + ':', itemsOf(newer, view)},
                "\n\n") +
         '\n';
}

std::string toOneLine(const Json& citation, const View& view) {
  if (citation["kind"] == "topic") return topicInOneLine(citation, view);
  if (!view.jdk.empty()) {
    return joined({headline(citation), laterPlacesText(citation, view), citation["verdict"]}, " ");
  }
  // The line that was named, if it makes an access. What has no Java goes by its first method.
  const Json access = citation.value("access", Json());
  const Json& cited = access.is_null() ? citation : access;
  const Json commands = citation.value("commands", Json());
  const Json methods = citation.value("methods", Json());
  const std::string references =
      joined({cited["source"].empty() ? "" : placeText(cited["source"].front()),
              isLeftOut(citation) ? "not ported" : "",
              javaText(cited.contains("java") || methods.empty() ? cited : methods.front()),
              commands.empty() ? "" : commandText(commands.front())},
             "; ");
  return joined({headline(citation), textAt(citation, "note"),
                 references.empty() ? "" : '(' + references + ')'},
                " ");
}

}  // namespace fjlab::cite
