// Citations for a review. An entry is JSON, as source_map.py lays it out.
#pragma once

#include <nlohmann/json.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace fjlab::cite {

using Json = nlohmann::ordered_json;
using Entries = std::vector<Json>;

// Keeps only those that are preferred, if any is.
template <class Predicate>
void prefer(Entries& entries, Predicate isPreferred) {
  if (std::none_of(entries.begin(), entries.end(), isPreferred)) return;
  std::erase_if(entries, [&](const Json& entry) { return !isPreferred(entry); });
}

class JavaSources;

// What the user has asked to see. An empty text leaves the choice open.
struct View {
  std::string variant;
  std::string reader;  // "java" or "cpp", for a review comment
  std::string jdk;     // a later one, such as "17"
  bool isFull = false;
  bool hasScenarios = false;          // finding them takes a run of each
  std::optional<std::string> remote;  // replaces the address that the checkout had
  JavaSources* java = nullptr;        // null unless the Java is to be shown
  std::size_t width = 0;              // of the terminal, or 0 if there is none
};

// entries.cpp
const Json& sourceMap();
// The larger half of the map, which is read only if a citation needs it.
const Json& details();
// Null unless the entry has a counterpart in the other design.
const Json* counterpartOf(const Json& entry);
// Topics and faults belong to every design, and an empty `variant` stands for any.
bool belongsTo(const Json& entry, const std::string& variant);
std::string textAt(const Json& object, const char* key);

// lookup.cpp
// What a name, a place, each line of a stack trace or a piece of code stands for. Throws
// `std::invalid_argument`, with suggestions, if there is nothing.
Entries lookUp(const std::string& variant, const std::string& text);
// The same for a review comment, which only a topic has.
Entries lookUpTopics(const std::string& variant, const std::string& text);
// Each entry next to its counterpart, the older design first.
Entries withCounterparts(const Entries& entries);

// focus.cpp
// Keeps what the entry says of the design, the language and the JDK that were asked for.
void focus(Json& entry, const View& view);

// citation.cpp
// Completes entries with links, their counterparts' places, and what else the view asks for.
Json citationsOf(Entries entries, const View& view);

// markdown.cpp
std::string toMarkdown(const Json& citation, const View& view);
// Empty unless they are counterparts, and the terminal has room for their code side by side.
std::string toColumns(const Json& older, const Json& newer, const View& view);
std::string toOneLine(const Json& citation, const View& view);

// comment.cpp, for a topic
std::string toComment(const Json& citation, const View& view);
// Which line proves the claim, and how.
std::string proofOf(const Json& citation, const View& view);

}  // namespace fjlab::cite
