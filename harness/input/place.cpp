#include "harness/input/place.h"

#include "harness/support/text.h"

namespace nightjar {

std::string cite(std::string_view text) {
  constexpr std::size_t mostBytes = 120;
  const std::string shown = replaceAll(printable(text.substr(0, mostBytes)), "\n", "\\n");
  return fmt::format("\"{}{}\"", shown, text.size() > mostBytes ? "..." : "");
}

} // namespace nightjar
