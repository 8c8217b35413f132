#pragma once

#include "compiler/target/description.h"

#include <algorithm>

namespace nj {

/// A target's instruction table: the generic rows, and then its own.
template <std::size_t Count>
constexpr auto withGenericRows(const InstructionRow (&own)[Count]) {
  using namespace property;
  std::array<InstructionRow, generic::count + Count> rows = {{
      {.name = "PHI", .properties = Pseudo | Variadic},
      {.name = "COPY", .properties = Pseudo | Variadic},
      {.name = "UNDEFINED", .properties = Variadic | Constant},
      {.name = "EMPTYASM", .properties = Variadic | SideEffects | WritesFlags},
      {.name = "UNREACHABLE", .properties = Terminator},
      {.name = "INLINEASM", .properties = Variadic | SideEffects | Loads | Stores | WritesFlags},
      {.name = "INLINEASMGOTO",
       .properties = Variadic | SideEffects | Loads | Stores | WritesFlags | Terminator},
      {.name = "CALLFRAME", .properties = Variadic | SideEffects},
  }};
  std::ranges::copy(own, rows.begin() + generic::count);
  return rows;
}

} // namespace nj
