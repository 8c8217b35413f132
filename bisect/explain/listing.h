// A function's disassembly without addresses, so that code which only moved looks the same.
//
// A place inside the function becomes a label, a relocation becomes its symbol, and the numbers
// that compilers give to constants are dropped. It reads what GNU's objdump and LLVM's print.
#pragma once

#include "bisect/explain/side.h"
#include "harness/support/text.h"

#include <cstdint>
#include <map>

namespace nightjar::explain {

struct ListingLine {
  /// With a mark in place of the label that it defines or uses.
  std::string text;
  /// Counted through the function; 0 for none.
  int label = 0;

  bool operator==(const ListingLine&) const = default;
};

using Listing = std::vector<ListingLine>;

/// By function, from the output of `objdump -drz --no-show-raw-insn`. What lies past a function's
/// size is padding, and is left out.
std::map<std::string, Listing> readListings(std::string_view output,
                                            const std::map<std::string, std::uint64_t>& sizes);

/// Both as text. A label that is in the same place in both has the same name.
Sides<Strings> nameLabels(const Sides<Listing>& listings);

} // namespace nightjar::explain
