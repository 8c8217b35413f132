// Aligned columns for a terminal or a log.
#pragma once

#include "harness/support/text.h"

namespace nightjar {

enum class Tone { Plain, Bad, Good, Strong, Faint };

/// `text` made printable, and coloured if `colour`.
std::string paint(std::string_view text, Tone tone, bool colour);

class Table {
public:
  struct Cell {
    std::string text;
    Tone tone = Tone::Plain;
  };

  /// The first `textColumns` are aligned left, the others right.
  explicit Table(std::size_t textColumns) : textColumns_(textColumns) {}

  void add(std::vector<Cell> row) { rows_.push_back(std::move(row)); }
  std::string render(std::string_view margin, bool colour) const;

private:
  std::size_t textColumns_;
  std::vector<std::vector<Cell>> rows_;
};

} // namespace nightjar
