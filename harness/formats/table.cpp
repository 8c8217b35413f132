#include "harness/formats/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace nightjar {
namespace {

/// In characters, not bytes.
std::size_t widthOf(const std::string& text) {
  return std::ranges::count_if(printable(text), [](char byte) { return (byte & 0xC0) != 0x80; });
}

} // namespace

std::string paint(std::string_view text, Tone tone, bool colour) {
  constexpr std::array codes = {0, 31, 32, 1, 2};
  if (!colour || tone == Tone::Plain)
    return printable(text);
  return fmt::format("\033[{}m{}\033[m", codes.at(static_cast<std::size_t>(tone)), printable(text));
}

std::string Table::render(std::string_view margin, bool colour) const {
  std::vector<std::size_t> widths;
  for (const std::vector<Cell>& row : rows_) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], widthOf(row[i].text));
  }
  std::string text;
  for (const std::vector<Cell>& row : rows_) {
    Strings cells;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - widthOf(row[i].text), ' ');
      const std::string painted = paint(row[i].text, row[i].tone, colour);
      cells.push_back(i < textColumns_ ? painted + padding : padding + painted);
    }
    text += indent(join(cells, "  "), margin) + "\n";
  }
  return text;
}

} // namespace nightjar
