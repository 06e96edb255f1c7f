// The code of a citation: the port's lines, and the Java's beside them.
#pragma once

#include <string>
#include <vector>

#include "cite/cite.hpp"

namespace fjlab::cite {

// Moves a method's excerpt to a line of its Java or of its C++, and notes that line's partners.
void pointAtJavaLine(Json& method, int line);
void pointAtCppLine(Json& method, const std::string& file, int line);

// Without the indentation that they all have.
std::string textOfLines(const std::string& file, int first, int last);

// A block of rows for the excerpt or, in a full view, for each function.
Json listingOf(const Json& entry, const View& view);

// Each line of the C++, with a comment that says where each block is.
std::vector<std::string> cppLinesOf(const Json& citation);
// The Java on the left, and the C++ on the right.
std::string javaBesideCpp(const Json& citation, std::size_t width);

}  // namespace fjlab::cite
