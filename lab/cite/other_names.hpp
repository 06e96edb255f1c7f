// What a name stands for if the Java has no member of that name.
#pragma once

#include <string>
#include <vector>

#include "cite/cite.hpp"

namespace fjlab::cite {

// A class, function or constant of the library's own. A member's class is written with `::`.
Entries cppNamed(const std::string& variant, const std::string& text);

// The topics that one word or phrase leads to, such as `parallelStream` or "use after free".
Entries topicsCuedBy(const std::string& text);
// Those that any word in a piece of code leads to.
Entries topicsOfCode(const std::string& text);

// The names of the topics that hold this entry responsible, or that its name leads to.
std::vector<std::string> topicsAbout(const Json& entry);

}  // namespace fjlab::cite
