#include "compare/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace fjlab {

std::string aligned(const std::vector<Line>& lines, const std::set<std::size_t>& flushLeft) {
  std::vector<std::size_t> widths;
  for (const Line& line : lines) {
    widths.resize(std::max(widths.size(), line.size()));
    for (std::size_t column = 0; column < line.size(); ++column) {
      widths[column] = std::max(widths[column], line[column].size());
    }
  }
  std::string text;
  for (const Line& line : lines) {
    for (std::size_t column = 0; column < line.size(); ++column) {
      text += flushLeft.contains(column) ? fmt::format("  {:<{}}", line[column], widths[column])
                                         : fmt::format("  {:>{}}", line[column], widths[column]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string paragraph(const std::string& text) {
  constexpr std::size_t kWidth = 80;
  std::istringstream words(text);
  std::string lines;
  std::string line;
  for (std::string word; words >> word;) {
    if (line.size() + 2 + word.size() > kWidth) {
      lines += fmt::format(" {}\n", line);
      line.clear();
    }
    line += ' ' + word;
  }
  return lines + fmt::format(" {}\n", line);
}

}  // namespace fjlab
