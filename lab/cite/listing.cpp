#include "cite/listing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <sstream>
#include <utility>

#include "cite/columns.hpp"
#include "cite/java_sources.hpp"
#include "cite/java_spans.hpp"

namespace fjlab::cite {
namespace {

// A line of 0 leaves that side empty.
struct Pairing {
  int cpp = 0;
  int java = 0;
  bool isAccess = false;
};

// One function. A Java overload that the port lacks has no file.
struct Block {
  std::string name;
  std::string file;
  std::vector<Pairing> rows;

  [[nodiscard]] std::pair<int, int> cppSpan() const {
    int first = 0;
    int last = 0;
    for (const Pairing& row : rows) {
      first = first == 0 ? row.cpp : first;
      last = std::max(last, row.cpp);
    }
    return {first, last};
  }
  [[nodiscard]] bool has(const std::string& path, int line) const {
    return ('/' + file).ends_with('/' + path) && cppSpan().first <= line &&
           line <= cppSpan().second;
  }
};

std::vector<std::string> splitLines(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

const std::string& cppLine(const std::string& file, int line) {
  static std::map<std::string, std::vector<std::string>> files;
  if (!files.contains(file)) files[file] = splitLines(details()["files"].at(file));
  return files[file].at(static_cast<std::size_t>(line - 1));
}

void dedent(std::vector<std::string>& lines) {
  std::size_t indent = std::string::npos;
  for (const std::string& line : lines) indent = std::min(indent, line.find_first_not_of(' '));
  for (std::string& line : lines) line.erase(0, indent);
}

// None for what is no method.
std::vector<Block> blocksOf(const Json& method) {
  const Json& listings = details()["listings"][textAt(method, "variant")];
  std::vector<Block> blocks;
  for (const Json& each : listings.value(textAt(method, "name"), Json::array())) {
    Block& block = blocks.emplace_back(Block{each["name"], each["file"], {}});
    for (const Json& row : each["rows"]) block.rows.push_back({row[0], row[1], row[2] == 1});
  }
  return blocks;
}

Json excerptAround(const Block& block, int line) {
  const Json windows = details()["windows"].value(block.file, Json::object());
  const auto [first, last] = windows.value(std::to_string(line), block.cppSpan());
  return {{"file", block.file},
          {"first", first},
          {"last", last},
          {"function", block.name},
          {"isWhole", std::pair(first, last) == block.cppSpan()},
          {"text", textOfLines(block.file, first, last)}};
}

// The accesses that `isWanted` picks, as places in both languages.
template <class Predicate>
Json partnersIn(const Json& method, const std::vector<Block>& blocks, Predicate isWanted) {
  Json partners = {{"source", Json::array()}, {"java", method["java"]}};
  partners["java"].erase("comments");
  partners["java"]["lines"].clear();
  const auto addNew = [](Json& list, const Json& item) {
    if (std::find(list.begin(), list.end(), item) == list.end()) list.push_back(item);
  };
  for (const Block& block : blocks) {
    for (const Pairing& row : block.rows) {
      if (!row.isAccess || !isWanted(block, row)) continue;
      addNew(partners["source"], {{"file", block.file}, {"first", row.cpp}, {"last", row.cpp}});
      addNew(partners["java"]["lines"], std::to_string(row.java));
    }
  }
  return partners["source"].empty() ? Json() : partners;
}

Block sliceOf(Block block, const Json& excerpt) {
  const auto isQuoted = [&](const Pairing& row) {
    return excerpt["first"] <= row.cpp && excerpt["last"] >= row.cpp;
  };
  std::vector<Pairing>& rows = block.rows;
  rows.erase(std::find_if(rows.rbegin(), rows.rend(), isQuoted).base(), rows.end());
  rows.erase(rows.begin(), std::find_if(rows.begin(), rows.end(), isQuoted));
  return block;
}

// The C++ of what makes no step, such as a field. A class is long, so it gives only its first line.
Json placeToShow(const Json& entry, bool isFull) {
  const Json& kind = entry["kind"];
  if (entry["source"].empty()) return {};
  Json place = entry["source"].front();
  if (kind == "class" && !isFull) place["last"] = place["first"];
  const bool isWhole = kind == "class" || (isFull && (kind == "term" || kind == "C++ name"));
  return isWhole ? place : entry["excerpt"];
}

// Its Java and its C++, from the top of each.
Block declarationOf(const Json& entry, bool isFull) {
  Block block;
  if (const Json place = placeToShow(entry, isFull); !place.is_null()) {
    block = {place.value("function", textAt(place, "name")), place["file"], {}};
    for (int line = place["first"]; place["last"] >= line; ++line) block.rows.push_back({line, 0});
  }
  std::size_t row = 0;
  for (const JavaSpan& span : spansOf(entry)) {
    const bool isClass = entry["kind"] == "class";
    for (int line = isClass ? span.first : span.comment; line <= (isClass ? span.first : span.last);
         ++line, ++row) {
      if (row == block.rows.size()) block.rows.emplace_back();
      block.rows[row].java = line;
    }
  }
  return block;
}

// The method that an entry quotes, if it quotes one, and the blocks to show.
std::pair<Json, std::vector<Block>> quotedBy(const Json& entry, bool isFull) {
  const Json excerpt = entry.value("excerpt", Json());
  if (entry["kind"] == "method" && (isFull || excerpt.is_null())) return {entry, blocksOf(entry)};

  Json methods = entry.contains("java") ? Json::array() : entry.value("methods", Json::array());
  if (entry["kind"] == "method") methods.push_back(entry);
  for (const Json& method : excerpt.is_null() ? Json::array() : methods) {
    const std::vector<Block> blocks = blocksOf(method);
    for (const Block& block : blocks) {
      if (!block.has(excerpt["file"], excerpt["last"])) continue;
      return {method, isFull ? blocks : std::vector{sliceOf(block, excerpt)}};
    }
  }
  return {entry, {declarationOf(entry, isFull)}};
}

void addCommentAbove(Block& block) {
  for (int line = block.cppSpan().first - 1; line > 0; --line) {
    const std::string& text = cppLine(block.file, line);
    const std::size_t start = std::min(text.find_first_not_of(' '), text.size());
    if (text.compare(start, 2, "//") != 0 && text.compare(start, 8, "template") != 0) break;
    block.rows.insert(block.rows.begin(), {line, 0});
  }
}

Json jsonOf(const Block& block, const Json& member, JavaSources* sources) {
  const std::string path = textAt(member.value("java", Json()), "file");
  const std::string javaFile = path.substr(path.rfind('/') + 1);
  std::vector<std::string> cpp;
  std::vector<std::string> java;
  for (const Pairing& row : block.rows) {
    cpp.push_back(row.cpp == 0 ? "" : cppLine(block.file, row.cpp));
    java.emplace_back();
    if (row.java == 0 || sources == nullptr) continue;
    java.back() =
        sources->linesOf(member["variant"], javaFile).at(static_cast<std::size_t>(row.java - 1));
  }
  dedent(cpp);
  dedent(java);

  Json rows = Json::array();
  for (std::size_t i = 0; i < block.rows.size(); ++i) {
    const Pairing& row = block.rows[i];
    rows.push_back({{"cppLine", row.cpp}, {"javaLine", row.java}, {"isAccess", row.isAccess}});
    rows.back()["cpp"] = cpp[i];
    if (sources != nullptr) rows.back()["java"] = java[i];
  }
  return {{"function", block.name}, {"file", block.file}, {"javaFile", javaFile}, {"rows", rows}};
}

// A line that makes several accesses has several rows, and its text is only in the first.
std::string cellOf(const Json& row, const char* side, int& lineBefore) {
  const int line = row[std::string(side) + "Line"];
  if (line == 0) return "";
  const bool isRepeat = std::exchange(lineBefore, line) == line;
  return isRepeat ? fmt::format("{:>4}", line) : fmt::format("{:>4} {}", line, textAt(row, side));
}

}  // namespace

void pointAtJavaLine(Json& method, int line) {
  const std::vector<JavaSpan> spans = spansOf(method);
  const auto span = std::find_if(spans.begin(), spans.end(), [&](const JavaSpan& each) {
    return each.first <= line && line <= each.last;
  });
  if (method["kind"] != "method" || span == spans.end()) return;

  // The line's own access, or else the nearest, or else whatever stands beside a line near it.
  const std::vector<Block> blocks = blocksOf(method);
  std::pair best(true, span->last + 1);
  for (const Block& block : blocks) {
    for (const Pairing& row : block.rows) {
      const std::pair distance(!row.isAccess, std::abs(row.java - line));
      if (row.cpp == 0 || row.java < span->first || row.java > span->last) continue;
      if (distance >= best) continue;
      best = distance;
      method["excerpt"] = excerptAround(block, row.cpp);
    }
  }
  method["access"] = partnersIn(
      method, blocks, [&](const Block& /*block*/, const Pairing& row) { return row.java == line; });
}

void pointAtCppLine(Json& method, const std::string& file, int line) {
  if (method["kind"] != "method") return;
  const std::vector<Block> blocks = blocksOf(method);
  for (const Block& block : blocks) {
    if (block.has(file, line)) method["excerpt"] = excerptAround(block, line);
  }
  method["access"] = partnersIn(method, blocks, [&](const Block& block, const Pairing& row) {
    return row.cpp == line && block.has(file, line);
  });
}

std::string textOfLines(const std::string& file, int first, int last) {
  std::vector<std::string> lines;
  for (int line = first; line <= last; ++line) lines.push_back(cppLine(file, line));
  dedent(lines);
  return fmt::format("{}", fmt::join(lines, "\n"));
}

Json listingOf(const Json& entry, const View& view) {
  auto [member, blocks] = quotedBy(entry, view.isFull);
  Json listing = Json::array();
  for (Block& block : blocks) {
    if (view.isFull) addCommentAbove(block);
    if (!block.rows.empty()) listing.push_back(jsonOf(block, member, view.java));
  }
  return listing;
}

std::vector<std::string> cppLinesOf(const Json& citation) {
  std::vector<std::string> lines;
  for (const Json& block : citation.value("listing", Json::array())) {
    int before = 0;
    for (const Json& row : block["rows"]) {
      const int line = row["cppLine"];
      if (line == 0 || line == before) continue;
      if (before == 0 && !lines.empty()) lines.emplace_back();
      if (before == 0) lines.push_back(fmt::format("// {}:{}", textAt(block, "file"), line));
      lines.push_back(row["cpp"]);
      before = line;
    }
  }
  const Json excerpt = citation.value("excerpt", Json());
  if (!lines.empty() || excerpt.is_null()) return lines;
  return splitLines(
      fmt::format("// {}:{}{}\n{}", textAt(excerpt, "file"), excerpt["first"].get<int>(),
                  excerpt["isWhole"] == true ? "" : ", part of " + textAt(excerpt, "function"),
                  textAt(excerpt, "text")));
}

std::string javaBesideCpp(const Json& citation, std::size_t width) {
  std::vector<Cells> rows;
  for (const Json& block : citation["listing"]) {
    const auto hasJava = [](const Json& row) { return row["javaLine"] != 0; };
    const std::string file = block["file"];
    if (!rows.empty()) rows.push_back({"", ' ', ""});
    rows.push_back({std::any_of(block["rows"].begin(), block["rows"].end(), hasJava)
                        ? textAt(block, "javaFile")
                        : "(no lines of its own in the Java)",
                    '|',
                    file.empty() ? "(no lines of its own in the port)"
                                 : file + ", " + textAt(block, "function")});
    int java = 0;
    int cpp = 0;
    for (const Json& row : block["rows"]) {
      rows.push_back({cellOf(row, "java", java), row["isAccess"] == true ? '=' : '|',
                      cellOf(row, "cpp", cpp)});
    }
  }
  return inColumns(rows, width);
}

}  // namespace fjlab::cite
