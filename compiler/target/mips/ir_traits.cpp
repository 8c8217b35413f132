#include "compiler/ir/traits.h"
#include "compiler/target/mips/instructions.h"
#include "compiler/target/mips/target.h"

namespace nj::mips {
namespace {

/// Anything wider than a word is several accesses, the later ones at higher offsets.
AddressModes addressModes(AccessKind kind) {
  return {.lowestOffset = -0x8000,
          .highestOffset = 0x7FC0,
          .highestShift = kind.floating && kind.bytes <= 8 ? 0 : -1};
}

/// Other releases and ABIs, and promises that the code would not keep.
constexpr std::string_view refusedFeatures[] = {"+mips3",
                                                "+mips4",
                                                "+mips5",
                                                "+mips64,",
                                                "+mips64r6",
                                                "+mips16",
                                                "+micromips",
                                                "+soft-float",
                                                "+nan2008",
                                                "+single-float",
                                                "+nomadd4",
                                                "+xgot",
                                                "+use-indirect-jump-hazard"};

} // namespace

const IrTraits& irTraits() {
  using namespace atomic;
  static constexpr IrTraits traits{.wordBits = 64,
                                   .registers = generalOrder.size(),
                                   .preservedRegisters = 9,
                                   .widestAtomicBits = 64,
                                   .addressModes = addressModes,
                                   .isImmediate = fitsSigned16,
                                   .refusedFeatures = refusedFeatures,
                                   .hasHalfWords = true,
                                   .hasFlags = false,
                                   .atomics =
                                       CompareSwap | Swap | Add | Sub | And | Or | Xor | Nand};
  return traits;
}

} // namespace nj::mips
