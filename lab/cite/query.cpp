#include "cite/query.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <limits>
#include <sstream>

namespace fjlab::cite {
namespace {

constexpr auto kNowhere = std::string_view::npos;
// What a name or a path is never part of, such as Markdown's quotes.
constexpr std::string_view kBorders = " \t\r()[]`'\"*";

std::string_view lastWordOf(std::string_view text) {
  return text.substr(text.find_last_of(kBorders) + 1);
}

// The number at the start of `:12)` or `#L12`, or else 0.
int lineNumberIn(std::string_view text) {
  if (!text.starts_with(':') && !text.starts_with("#l")) return 0;
  text.remove_prefix(std::min(text.find_first_not_of(":#l "), text.size()));
  int number = 0;
  const auto error = std::from_chars(text.data(), text.data() + text.size(), number).ec;
  return error == std::errc::result_out_of_range ? std::numeric_limits<int>::max() : number;
}

// The qualified name in `at Class.method` or `void Class<V>.method(int)`, or else all of the text.
std::string withoutSurroundings(std::string_view text) {
  std::string name(text.substr(0, text.find('(')));
  name.erase(name.find_last_not_of(kBorders) + 1);
  const std::size_t open = name.find('<');
  const std::size_t close = name.find_first_of(".:#", name.find('>'));
  if (close != kNowhere && open < close) name.erase(open, close - open);
  const std::string_view last = lastWordOf(name);
  const std::size_t mark = last.find_first_of(".:#$");
  return mark == kNowhere || mark == 0 ? name : std::string(last);
}

bool hasPart(const std::string& name, const std::string& part) {
  return ('.' + normalized(name) + '.').find('.' + part + '.') != std::string::npos;
}

}  // namespace

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return lower;
}

std::string lastPartOf(const std::string& name) { return name.substr(name.rfind('.') + 1); }

std::string normalized(std::string_view name) {
  std::string plain;
  for (const char letter : lowerCase(name.substr(0, name.find('(')))) {
    if (letter == ':' || letter == '#' || letter == '$' || letter == '.') {
      if (!plain.ends_with('.')) plain += '.';
    } else if (letter != '-' && letter != '_' && kBorders.find(letter) == kNowhere) {
      plain += letter;
    }
  }
  return plain;
}

bool isQualifiedBy(const std::string& wanted, const std::string& classes) {
  std::string known = classes + ".forkjoin.fj.port.native.simulated.jdk7.jdk8";
  if (hasPart(classes, "forkjoinpool")) known += ".pool";
  if (hasPart(classes, "forkjointask")) {
    known += ".task.RecursiveTask.RecursiveAction.CountedCompleter";
  }
  std::istringstream qualifiers(wanted.substr(0, wanted.rfind('.') + 1));
  for (std::string each; std::getline(qualifiers, each, '.');) {
    if (!each.empty() && !hasPart(known, each)) return false;
  }
  return true;
}

Query::Query(std::string_view text) {
  const std::string lower = lowerCase(text);
  std::string_view named = lower;
  for (const std::string_view ending : {".java", ".cpp", ".hpp"}) {
    const std::size_t start = named.rfind(ending);
    const std::size_t end = start + ending.size();
    if (start == kNowhere || (end < named.size() && named[end] == '.')) continue;

    file = lastWordOf(named.substr(0, end));
    line = lineNumberIn(named.substr(end));
    named = named.substr(0, end - file.size());
    named = named.ends_with('(') ? lastWordOf(named.substr(0, named.size() - 1)) : "";
    namesModule = file.starts_with("java.base");
    if (ending == ".java") file.erase(0, file.rfind('/') + 1);
    break;
  }

  constexpr std::string_view kPackage = "java.util.concurrent.";
  namesModule = namesModule || named.find("java.base") != kNowhere;
  if (const std::size_t start = named.find(kPackage); start != kNowhere) {
    named.remove_prefix(start + kPackage.size());
  }
  name = normalized(withoutSurroundings(named));
}

}  // namespace fjlab::cite
