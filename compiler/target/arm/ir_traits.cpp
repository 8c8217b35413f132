#include "compiler/ir/traits.h"
#include "compiler/target/arm/target.h"

#include <bit>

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

bool isRotatedByte(std::uint32_t value) {
  for (int rotation = 0; rotation < 32; rotation += 2)
    if (std::rotl(value, rotation) <= 0xff)
      return true;
  return false;
}

bool isImmediate(std::int64_t value) {
  return isRotatedByte(value) || isRotatedByte(-value);
}

} // namespace

const IrTraits& irTraits() {
  static constexpr IrTraits traits{.wordBits = 32,
                                   .registers = 14,
                                   .preservedRegisters = 8,
                                   .widestAtomicBits = 64,
                                   .addressModes = addressModes,
                                   .isImmediate = isImmediate};
  return traits;
}

} // namespace nj::arm
