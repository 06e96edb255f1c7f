#include "cite/other_names.hpp"

#include <algorithm>
#include <cctype>

#include "cite/listing.hpp"
#include "cite/query.hpp"

namespace fjlab::cite {
namespace {

template <class Predicate>
Entries topicsWithCue(Predicate isWanted) {
  Entries topics;
  for (const Json& entry : sourceMap()["entries"]) {
    for (const std::string cue : entry.value("cues", Json::array())) {
      if (!isWanted(cue)) continue;
      topics.emplace_back(entry)["cue"] = cue;
      break;
    }
  }
  return topics;
}

// In lower case, with one space between the words and at each end.
std::string wordsOf(const std::string& text) {
  std::string words = " ";
  for (const char letter : lowerCase(text) + ' ') {
    if (std::isalnum(letter & 0xff) != 0 || letter == '_') {
      words += letter;
    } else if (words.back() != ' ') {
      words += ' ';
    }
  }
  return words;
}

// Other words may stand where the cue has " ... ".
bool hasCue(std::string_view words, const std::string& cue) {
  constexpr std::string_view kGap = " ... ";
  const std::size_t gap = cue.find(kGap);
  const std::string first = wordsOf(cue.substr(0, gap));
  const std::size_t start = words.find(first);
  if (start == std::string::npos) return false;
  return gap == std::string::npos ||
         hasCue(words.substr(start + first.size() - 1), cue.substr(gap + kGap.size()));
}

}  // namespace

Entries cppNamed(const std::string& variant, const std::string& text) {
  const std::string wanted = Query(text).name;
  if (wanted != lastPartOf(wanted) && text.find("::") == std::string::npos) return {};
  Entries found;
  for (const Json& entry : details()["cppNames"]) {
    const std::string name = normalized(textAt(entry, "name"));
    if (!belongsTo(entry, variant) || lastPartOf(name) != lastPartOf(wanted)) continue;
    if (!isQualifiedBy(wanted, name.substr(0, name.rfind('.') + 1))) continue;
    Json& excerpt = found.emplace_back(entry)["excerpt"];
    excerpt["text"] = textOfLines(excerpt["file"], excerpt["first"], excerpt["last"]);
  }
  prefer(found, [](const Json& entry) { return entry["hasComment"] == true; });
  return found;
}

Entries topicsCuedBy(const std::string& text) {
  const std::string wanted = lastPartOf(Query(text).name);
  return topicsWithCue([&](const std::string& cue) { return normalized(cue) == wanted; });
}

Entries topicsOfCode(const std::string& text) {
  const std::string words = wordsOf(text);
  return topicsWithCue([&](const std::string& cue) { return hasCue(words, cue); });
}

std::vector<std::string> topicsAbout(const Json& entry) {
  const auto isEntry = [&](const Json& method) {
    return method["name"] == entry["name"] && method["variant"] == entry["variant"];
  };
  const auto isItsName = [name = lastPartOf(normalized(textAt(entry, "name")))](const Json& cue) {
    return normalized(cue.get<std::string>()) == name;
  };
  std::vector<std::string> names;
  for (const Json& topic : sourceMap()["entries"]) {
    if (topic["kind"] == "topic" && entry["kind"] != "topic" &&
        (std::any_of(topic["methods"].begin(), topic["methods"].end(), isEntry) ||
         std::any_of(topic["cues"].begin(), topic["cues"].end(), isItsName))) {
      names.push_back(topic["name"]);
    }
  }
  return names;
}

}  // namespace fjlab::cite
