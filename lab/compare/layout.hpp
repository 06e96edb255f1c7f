// Text for a terminal.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

namespace fjlab {

using Line = std::vector<std::string>;

// Indented. A column is flush right unless it is listed, and a line may be short.
std::string aligned(const std::vector<Line>& lines, const std::set<std::size_t>& flushLeft = {});

// Indented, and wrapped at 80 columns.
std::string paragraph(const std::string& text);

}  // namespace fjlab
