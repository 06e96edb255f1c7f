#include "cite/places.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fjlab::cite {

std::string joined(std::vector<std::string> texts, const char* separator) {
  std::erase(texts, "");
  return fmt::format("{}", fmt::join(texts, separator));
}

std::string labelled(const std::string& label, const std::string& content) {
  return content.empty() ? "" : label + content;
}

std::string plain(const Json& text) { return text; }

std::string linked(const std::string& text, const Json& place) {
  return place.contains("url") ? fmt::format("[{}]({})", text, textAt(place, "url")) : text;
}

std::string placeText(const Json& place) {
  const int first = place.contains("line") ? place["line"] : place["first"];
  const int last = place.value("last", first);
  return linked(fmt::format("`{}:{}{}`", textAt(place, "file"), first,
                            last == first ? "" : fmt::format("-{}", last)),
                place);
}

std::string javaText(const Json& member) {
  const Json java = member.value("java", Json());
  if (java.is_null()) return "";
  const std::string file = textAt(java, "file");
  const std::string place =
      fmt::format("`{}:{}`", file.substr(file.rfind('/') + 1), joined(java, "lines", ", ", plain));
  return fmt::format("OpenJDK {}, {}", textAt(java, "release"), linked(place, java));
}

}  // namespace fjlab::cite
