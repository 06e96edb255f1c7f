// Citations of the ported methods. An entry is JSON, as source_map.py lays it out.
#pragma once

#include <nlohmann/json.hpp>

#include <optional>
#include <string>
#include <vector>

namespace fjlab::cite {

using Json = nlohmann::ordered_json;

// Every method of "jdk7" or "jdk8".
const Json& entriesOf(const std::string& variant);

std::string otherVariant(const std::string& variant);

// The entries with this Java name, with or without its class, or else with a C++ function of this
// name. Throws `std::invalid_argument`, with suggestions, if there is none.
std::vector<Json> lookUp(const std::string& variant, const std::string& name);

// Completes entries with links, their counterparts' places, and the scenarios that reach them.
// `remote` replaces the address that the checkout had.
Json citationsOf(const std::string& variant, std::vector<Json> entries,
                 const std::optional<std::string>& remote);

std::string toMarkdown(const Json& citation);

}  // namespace fjlab::cite
