// The small parts of a citation's Markdown: places, links and lists.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "cite/cite.hpp"

namespace fjlab::cite {

// Leaves out those that are empty.
std::string joined(std::vector<std::string> texts, const char* separator);

// Empty if there is no such list.
template <class Format>
std::string joined(const Json& object, const char* key, const char* separator, Format format,
                   std::size_t most = std::numeric_limits<std::size_t>::max()) {
  const Json items = object.value(key, Json::array());
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) {
    text += i == 0 ? "" : separator;
    if (i == most) return text + "and " + std::to_string(items.size() - most) + " more";
    text += format(items[i]);
  }
  return text;
}

// Empty if the content is.
std::string labelled(const std::string& label, const std::string& content);
std::string plain(const Json& text);

// A link, if the place has an address.
std::string linked(const std::string& text, const Json& place);
std::string placeText(const Json& place);
// For whatever has the key "java".
std::string javaText(const Json& member);

}  // namespace fjlab::cite
