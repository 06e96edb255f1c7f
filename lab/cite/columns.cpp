#include "cite/columns.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fjlab::cite {
namespace {

constexpr std::size_t kDividerWidth = 3;
constexpr std::size_t kNarrowestColumn = 30;
constexpr std::size_t kHangingIndent = 10;

std::size_t widest(const std::vector<Cells>& rows, std::string Cells::*side) {
  std::size_t width = 0;
  for (const Cells& row : rows) width = std::max(width, (row.*side).size());
  return width;
}

// Removes from `text` what fits in one line, and returns that. It breaks at a space if it can.
std::string takeLine(std::string& text, std::size_t width) {
  std::size_t end = text.size();
  if (end > width) {
    const std::size_t space = text.rfind(' ', width);
    end = space != std::string::npos && space > width / 2 ? space : width;
  }
  std::string line = text.substr(0, end);
  text.erase(0, text.find_first_not_of(' ', end));
  if (!text.empty()) text.insert(0, kHangingIndent, ' ');
  return line;
}

}  // namespace

std::size_t widthOf(const std::vector<Cells>& rows) {
  return widest(rows, &Cells::left) + kDividerWidth + widest(rows, &Cells::right);
}

std::string inColumns(const std::vector<Cells>& rows, std::size_t width) {
  std::size_t left = widest(rows, &Cells::left);
  std::size_t right = widest(rows, &Cells::right);
  if (width != 0 && widthOf(rows) > width) {
    const std::size_t room = std::max(width, 2 * kNarrowestColumn + kDividerWidth) - kDividerWidth;
    left = std::min(left, room - std::min(right, room / 2));
    right = room - left;
  }
  std::string text;
  for (Cells row : rows) {
    do {
      const std::string cell = takeLine(row.left, left);
      text += fmt::format("{:<{}} {} {}", cell, left, row.divider, takeLine(row.right, right));
      text.erase(text.find_last_not_of(' ') + 1);
      text += '\n';
      row.divider = ':';
    } while (!row.left.empty() || !row.right.empty());
  }
  return text;
}

}  // namespace fjlab::cite
