// Two texts side by side.
#pragma once

#include <string>
#include <vector>

namespace fjlab::cite {

struct Cells {
  std::string left;
  char divider = '|';
  std::string right;
};

// How wide they are if no cell is wrapped.
std::size_t widthOf(const std::vector<Cells>& rows);

// A cell that does not fit goes on in the next line. A `width` of 0 is no limit.
std::string inColumns(const std::vector<Cells>& rows, std::size_t width);

}  // namespace fjlab::cite
