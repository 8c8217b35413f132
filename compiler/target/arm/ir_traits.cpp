#include "compiler/ir/traits.h"
#include "compiler/target/arm/instructions.h"
#include "compiler/target/arm/target.h"

namespace nj::arm {
namespace {

AddressModes addressModes(AccessKind kind) {
  if (kind.floating)
    return {.lowestOffset = -1020, .highestOffset = 1020, .offsetStep = 4};
  if (kind.bytes == 4 || (kind.bytes == 1 && !kind.signExtends))
    return {.lowestOffset = -4095, .highestOffset = 4095, .highestShift = 31, .postIndexed = true};
  if (kind.bytes <= 2)
    return {.lowestOffset = -255, .highestOffset = 255, .highestShift = 0, .postIndexed = true};
  // Anything wider is several accesses, the later ones at higher offsets.
  return {.lowestOffset = -4095, .highestOffset = 4032};
}

bool isImmediate(std::int64_t value) {
  return isModified(value) || isModified(-value);
}

constexpr std::string_view refusedFeatures[] = {"+reserve-r", "+execute-only", "+harden-sls-blr",
                                                "+harden-sls-retbr"};

} // namespace

const IrTraits& irTraits() {
  static constexpr IrTraits traits{.wordBits = 32,
                                   .registers = 14,
                                   .preservedRegisters = 8,
                                   .widestAtomicBits = 64,
                                   .addressModes = addressModes,
                                   .isImmediate = isImmediate,
                                   .refusedFeatures = refusedFeatures};
  return traits;
}

} // namespace nj::arm
