// Finds entries by what people call them, or by a line of the Java or of the C++.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <sstream>
#include <stdexcept>

#include "cite/cite.hpp"
#include "cite/java_spans.hpp"
#include "cite/listing.hpp"
#include "cite/other_names.hpp"
#include "cite/query.hpp"
#include "cite/suggestions.hpp"

namespace fjlab::cite {
namespace {

constexpr std::size_t kMostLines = 1000;

template <class Predicate>
Entries entriesWhere(const std::string& variant, Predicate isWanted) {
  Entries found;
  for (const Json& entry : sourceMap()["entries"]) {
    if (belongsTo(entry, variant) && isWanted(entry)) found.push_back(entry);
  }
  return found;
}

template <class Predicate>
bool anyPlace(const Json& entry, Predicate isWanted) {
  const auto isIn = [&](const char* key) {
    return entry.contains(key) && std::any_of(entry[key].begin(), entry[key].end(), isWanted);
  };
  return isIn("source") || isIn("helpers");
}

// An invariant needs no prefix, and a class may have a namespace of the C++.
bool hasName(const Json& entry, const std::string& wanted) {
  if (entry["kind"] == "term") return false;
  const std::string name = '.' + normalized(textAt(entry, "name"));
  if (entry["kind"] == "class" && lastPartOf(name) == lastPartOf(wanted)) {
    return isQualifiedBy(wanted, name.substr(0, name.rfind('.')));
  }
  return name.ends_with('.' + wanted) || (entry["kind"] == "invariant" && name.substr(3) == wanted);
}

bool isTerm(const Json& entry, const std::string& wanted) {
  if (entry["kind"] != "term") return false;
  const auto isWanted = [&](const Json& name) {
    return lastPartOf(normalized(name.get<std::string>())) == lastPartOf(wanted);
  };
  return (isWanted(entry["name"]) ||
          std::any_of(entry["otherNames"].begin(), entry["otherNames"].end(), isWanted)) &&
         isQualifiedBy(wanted, "ForkJoinPool.ctl.U.Unsafe.ThreadLocalRandom.sun.@sun.misc");
}

bool hasFunction(const Json& entry, const std::string& wanted) {
  return entry["kind"] == "method" && anyPlace(entry, [&](const Json& function) {
           return normalized(textAt(function, "name")) == lastPartOf(wanted) &&
                  isQualifiedBy(wanted, textAt(entry, "name") + '.' + textAt(function, "class"));
         });
}

// Later JDKs have moved code between these classes.
bool hasLaterName(const Json& entry, const std::string& wanted) {
  const Json names = entry.value("laterNames", Json::array());
  return std::any_of(names.begin(), names.end(), [&](const Json& name) {
    return normalized(name.get<std::string>()) == lastPartOf(wanted) &&
           isQualifiedBy(wanted, textAt(entry, "name") + ".ForkJoinPool.WorkQueue.ForkJoinTask");
  });
}

Entries named(const std::string& variant, const std::string& wanted) {
  for (const auto matches : {hasName, isTerm, hasFunction, hasLaterName}) {
    Entries found = entriesWhere(variant, [&](const Json& each) { return matches(each, wanted); });
    if (!found.empty()) return found;
  }
  // Stored traces give this helper the name that it was released with.
  if (lastPartOf(wanted) != "trycompensate") return {};
  return named(variant, wanted.substr(0, wanted.rfind('.') + 1) + "trypreblockonce");
}

// Spelling only settles a tie: `common-pool` or `commonPool`, `qlock` or its offset QLOCK.
Entries byName(const std::string& variant, const Query& query, const std::string& text) {
  Entries found = named(variant, query.name);
  const bool hasSeveralWords = text.find_first_of("-_ ") != std::string::npos;
  prefer(found, [&](const Json& entry) { return (entry["kind"] == "topic") == hasSeveralWords; });
  prefer(found, [&](const Json& entry) {
    const std::string name = entry["name"];
    return !entry["source"].empty() && text.find(lastPartOf(name)) != std::string::npos;
  });
  Entries ported;
  Entries others;
  for (const Json& entry : found) (entry["source"].empty() ? others : ported).push_back(entry);
  ported.insert(ported.end(), others.begin(), others.end());
  return ported;
}

std::string releaseOf(const Json& entry) { return "OpenJDK " + textAt(entry["java"], "release"); }

// The innermost declaration, in each design. No stack trace has a line that is outside all
// methods, so where one design has a method there, that comes first.
Entries atJavaLine(const std::string& variant, const Query& query) {
  static const std::vector<JavaSpan> spans = allSpansShortestFirst();
  Entries found;
  std::ptrdiff_t inMethods = 0;
  for (const Json& design : sourceMap()["variants"]) {
    const auto span = std::find_if(spans.begin(), spans.end(), [&](const JavaSpan& each) {
      return each.has(query) && each.entry->at("variant") == design;
    });
    if (span == spans.end() || !belongsTo(*span->entry, variant)) continue;
    Json& entry = found.emplace_back(*span->entry);
    entry["noteKind"] = query.line < span->first ? "line above" : "line inside";
    entry["note"] =
        fmt::format("Line {} of {} is {} this {}.", query.line, releaseOf(entry),
                    query.line < span->first ? "in the text above" : "in", textAt(entry, "kind"));
    pointAtJavaLine(entry, query.line);
    if (entry["kind"] == "method" && query.line >= span->first) {
      std::rotate(found.begin() + inMethods++, found.end() - 1, found.end());
    }
  }
  return found;
}

Entries atCppLine(const std::string& variant, const Query& query) {
  Entries found = entriesWhere(variant, [&](const Json& entry) {
    const auto hasLine = [&](const Json& place) {
      return ('/' + textAt(place, "file")).ends_with('/' + query.file) &&
             place["first"] <= query.line && place["last"] >= query.line;
    };
    const Json& kind = entry["kind"];
    return kind != "class" && kind != "topic" && kind != "term" && anyPlace(entry, hasLine);
  });
  for (Json& entry : found) pointAtCppLine(entry, query.file, query.line);
  return found;
}

// Such as `ForkJoinPool$1.run` or `access$000`.
bool isNamedByCompiler(const std::string& name) {
  const std::size_t digit = name.find_first_of("0123456789", name.rfind("forkjoin"));
  return digit != std::string::npos && name[digit - 1] == '.';
}

// The name counts for more than the line, which differs from one update of a JDK to the next.
Entries ofFrame(const std::string& variant, const Query& query) {
  if (isNamedByCompiler(query.name)) {
    return query.namesModule ? Entries() : atJavaLine(variant, query);
  }
  const std::string newest = sourceMap()["variants"].back();
  Entries found = named(variant.empty() && query.namesModule ? newest : variant, query.name);
  std::erase_if(found, [&](const Json& entry) {
    return (entry["kind"] != "method" && entry["kind"] != "initializer") ||
           javaFileOf(entry) != query.file;
  });
  const auto hasLine = [&](const Json& entry) {
    const std::vector<JavaSpan> spans = spansOf(entry);
    return std::any_of(spans.begin(), spans.end(),
                       [&](const auto& span) { return span.has(query); });
  };
  if (!query.namesModule) prefer(found, hasLine);

  for (Json& entry : found) {
    if (query.namesModule) {
      entry["noteKind"] = "later JDK";
      entry["note"] = fmt::format("The frame is from JDK 9 or later. This is the nearest in {}.",
                                  releaseOf(entry));
    } else if (query.line != 0) {
      entry["noteKind"] = hasLine(entry) ? "line inside" : "line elsewhere";
      entry["note"] =
          fmt::format("Line {} of {} is {}.", query.line, releaseOf(entry),
                      hasLine(entry) ? "in this " + textAt(entry, "kind")
                                     : "elsewhere, so the frame may be from another release");
      pointAtJavaLine(entry, query.line);
    }
  }
  return found;
}

Entries matches(const std::string& variant, const std::string& text) {
  const Query query(text);
  if (query.file.empty()) return query.name.empty() ? Entries() : byName(variant, query, text);
  if (!query.file.ends_with(".java")) return atCppLine(variant, query);
  return query.name.empty() ? atJavaLine(variant, query) : ofFrame(variant, query);
}

// In a stack trace, `Thread.run(Unknown Source)` is not to be taken for a worker's `run`.
bool isForeign(const std::string& line) {
  const Query query(line);
  const Json& entries = sourceMap()["entries"];
  const auto isNamed = [&](const Json& entry) { return hasName(entry, query.name); };
  return query.file.empty() && std::none_of(entries.begin(), entries.end(), isNamed);
}

std::string adviceOnPlace(const std::string& variant, const Query& query) {
  if (!query.file.ends_with(".java")) return "no ported method or field is on that line";
  std::set<std::string> files;
  std::vector<std::string> lengths;
  const auto isOuterClass = [](const Json& entry) {
    return entry["kind"] == "class" && textAt(entry, "name").find('.') == std::string::npos;
  };
  for (const Json& entry : entriesWhere(variant, isOuterClass)) {
    files.insert(textAt(entry, "name") + ".java");
    if (javaFileOf(entry) != query.file) continue;
    lengths.push_back(fmt::format("1 to {} in {}", spansOf(entry).front().last, releaseOf(entry)));
  }
  if (lengths.empty()) return fmt::format("the Java files are {}", fmt::join(files, ", "));
  return query.name.empty() ? fmt::format("name a line, from {}", fmt::join(lengths, " or ")) : "";
}

std::string adviceFor(const std::string& variant, const std::string& text) {
  const Query query(text);
  if (!query.file.empty()) {
    if (std::string advice = adviceOnPlace(variant, query); !advice.empty()) return advice;
  }
  if (const Entries elsewhere = matches("", text); !elsewhere.empty()) {
    const std::string counterpart = textAt(elsewhere.front(), "counterpart");
    return fmt::format("it belongs to {}{}", textAt(elsewhere.front(), "variant"),
                       counterpart.empty() ? "" : ", and its counterpart is " + counterpart);
  }
  std::set<std::string> namesakes;
  for (const Json& entry : named(variant, lastPartOf(query.name))) {
    if (entry["kind"] != "topic") namesakes.insert(textAt(entry, "name"));
  }
  if (query.file.empty() && !namesakes.empty()) {
    return fmt::format("the pool has that name only as {}", fmt::join(namesakes, ", "));
  }
  const std::vector<std::string> suggestions = suggestionsFor(variant, text);
  if (!suggestions.empty()) return fmt::format("did you mean {}?", fmt::join(suggestions, ", "));
  if (!variant.empty()) return fmt::format("'fjlab cite {} --list' shows them all", variant);
  return "'fjlab cite --list' shows the topics, faults and invariants, and 'fjlab cite DESIGN "
         "--list' the members";
}

// `synchronized` is a word of the code under review, and `Synchronized` a class of the port.
Entries beyondTheJava(const std::string& variant, const std::vector<std::string>& lines) {
  if (lines.size() > 1) return topicsOfCode(fmt::format("{}", fmt::join(lines, " ")));
  const std::string& text = lines.front();
  const Query query(text);
  if (!query.file.empty() || query.name.empty() || !matches("", text).empty()) return {};

  const bool isOneName = text.find_first_of(" ;") == std::string::npos;
  const bool looksLikeCpp =
      text.find("::") != std::string::npos || std::isupper(text.front() & 0xff) != 0;
  Entries cued = isOneName ? topicsCuedBy(text) : Entries();
  if (Entries own = cppNamed(variant, text); !own.empty() && (looksLikeCpp || cued.empty())) {
    return own;
  }
  // `CompletableFuture.join` is to be refused, and not taken for a piece of code.
  if (isOneName && !named(variant, lastPartOf(query.name)).empty()) return {};
  return cued.empty() ? topicsOfCode(text) : cued;
}

Json& addOnce(Entries& entries, const Json& entry) {
  const auto isSame = [&](const Json& other) {
    return other["name"] == entry["name"] && other["variant"] == entry["variant"] &&
           other["kind"] == entry["kind"];
  };
  const auto found = std::find_if(entries.begin(), entries.end(), isSame);
  return found != entries.end() ? *found : entries.emplace_back(entry);
}

// Those that are not blank, each once, and without a byte-order mark.
std::vector<std::string> linesOf(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::istringstream stream{std::string(text)};
  std::vector<std::string> lines;
  for (std::string line; std::getline(stream >> std::ws, line);) {
    line.erase(line.find_last_not_of(" \t\r") + 1);
    if (std::find(lines.begin(), lines.end(), line) == lines.end()) lines.push_back(line);
    if (lines.size() > kMostLines) {
      throw std::invalid_argument(fmt::format(
          "that is over {} different lines; 'fjlab diagnose' reads a whole dump", kMostLines));
    }
  }
  return lines;
}

}  // namespace

Entries lookUp(const std::string& variant, const std::string& text) {
  const std::vector<std::string> lines = linesOf(text);
  if (lines.empty()) {
    throw std::invalid_argument(
        "name a method, field, constant, invariant, fault, topic or stack frame; --list shows "
        "them");
  }
  Entries found;
  for (const std::string& line : lines) {
    if (lines.size() > 1 && isForeign(line)) continue;
    for (const Json& entry : matches(variant, line))
      addOnce(found, entry)["askedAs"].push_back(line);
  }
  if (found.empty()) found = beyondTheJava(variant, lines);
  for (Json& entry : found) entry.emplace("askedAs", lines);
  if (!found.empty()) return found;
  if (lines.size() > 1) {
    throw std::invalid_argument(
        "none of those lines is a frame of the pool, or has a word that leads to a topic");
  }
  throw std::invalid_argument(fmt::format("{} '{:.200}'; {}",
                                          variant.empty() ? "there is no" : variant + " has no",
                                          lines.front(), adviceFor(variant, lines.front())));
}

Entries lookUpTopics(const std::string& variant, const std::string& text) {
  Entries topics = entriesWhere(variant, [name = Query(text).name](const Json& entry) {
    return entry["kind"] == "topic" && hasName(entry, name);
  });
  if (topics.empty()) topics = topicsOfCode(text);
  if (!topics.empty()) return topics;

  const Json other = lookUp(variant, text).front();
  const std::vector<std::string> related = topicsAbout(other);
  throw std::invalid_argument(
      fmt::format("--for needs a review topic, which {} is not; {}", textAt(other, "name"),
                  related.empty() ? "'fjlab cite --list' shows them"
                                  : fmt::format("try {}", fmt::join(related, " or "))));
}

Entries withCounterparts(const Entries& entries) {
  Entries pairs;
  for (const Json& entry : entries) {
    const Json* const other = counterpartOf(entry);
    if (other != nullptr && (*other)["variant"] < entry["variant"]) addOnce(pairs, *other);
    addOnce(pairs, entry);
    if (other != nullptr) addOnce(pairs, *other);
  }
  return pairs;
}

}  // namespace fjlab::cite
