// The entries that the build has made.
#include "cite/cite.hpp"
#include "embedded.hpp"

namespace forkjoin::embedded {
Files sourceMap();  // the two files of JSON that source_map.py wrote
}

namespace fjlab::cite {

const Json& sourceMap() {
  static const Json map = Json::parse(forkjoin::embedded::sourceMap().front().text);
  return map;
}

const Json& details() {
  static const Json map = Json::parse(forkjoin::embedded::sourceMap().back().text);
  return map;
}

const Json* counterpartOf(const Json& entry) {
  const std::string name = textAt(entry, "counterpart");
  for (const Json& other : sourceMap()["entries"]) {
    if (other["name"] == name && other["kind"] == entry["kind"] &&
        other["variant"] != entry["variant"]) {
      return &other;
    }
  }
  return nullptr;
}

bool belongsTo(const Json& entry, const std::string& variant) {
  return variant.empty() || entry["variant"].is_null() || entry["variant"] == variant;
}

std::string textAt(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_string() ? found->get<std::string>() : "";
}

}  // namespace fjlab::cite
