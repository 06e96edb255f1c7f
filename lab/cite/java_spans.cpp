#include "cite/java_spans.hpp"

#include <algorithm>
#include <tuple>

namespace fjlab::cite {

std::string javaFileOf(const Json& entry) {
  const std::string path = entry.contains("java") ? textAt(entry["java"], "file") : "";
  return lowerCase(path.substr(path.rfind('/') + 1));
}

std::vector<JavaSpan> spansOf(const Json& entry) {
  const std::string file = javaFileOf(entry);
  std::vector<JavaSpan> spans;
  for (std::size_t i = 0; !file.empty() && i < entry["java"]["lines"].size(); ++i) {
    const Json& java = entry["java"];
    const std::string lines = java["lines"][i];
    const int first = std::stoi(lines);
    spans.push_back({&entry, file,
                     java.contains("comments") ? java["comments"][i].get<int>() : first, first,
                     std::stoi(lines.substr(lines.find('-') + 1))});
  }
  return spans;
}

std::vector<JavaSpan> allSpansShortestFirst() {
  std::vector<JavaSpan> spans;
  for (const Json& entry : sourceMap()["entries"]) {
    if (entry["kind"] == "term") continue;  // it has a line, but declares nothing
    for (const JavaSpan& span : spansOf(entry)) spans.push_back(span);
  }
  std::sort(spans.begin(), spans.end(), [](const JavaSpan& one, const JavaSpan& other) {
    return std::tuple(one.last - one.comment, one.entry, one.first) <
           std::tuple(other.last - other.comment, other.entry, other.first);
  });
  return spans;
}

}  // namespace fjlab::cite
