// Text from the input, made fit to be shown.
#pragma once

#include <string>
#include <string_view>

namespace fjlab::diagnose {

// A code span of Markdown that nothing in it can end.
std::string code(std::string_view text);

// " in `CALL` at `FROM`", without the parts that are empty.
std::string placeOf(std::string_view call, std::string_view from);

}  // namespace fjlab::diagnose
