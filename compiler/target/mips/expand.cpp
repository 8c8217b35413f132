#include "compiler/target/mips/expand.h"

#include <bit>

namespace nj::mips {
namespace {

constexpr std::int64_t divisionByZero = 7;

Word shifted(Opcode low, Register reg, int amount) {
  return {static_cast<Opcode>(amount < 32 ? low : low + (DSLL32 - DSLL)), {reg, reg, amount & 31}};
}

/// From the top down, 16 bits at a time, and over any run of zeros at once.
Expansion byPieces(Register to, std::int64_t value) {
  Expansion code;
  const std::int64_t low = value & 0xFFFF;
  if (fitsSigned16(value)) {
    code.add({ADDIU, {to, ZERO, value}});
  } else if (value == low) {
    code.add({ORI, {to, ZERO, value}});
  } else if (low != 0) {
    code = byPieces(to, value - low);
    code.add({ORI, {to, to, low}});
  } else if (value == static_cast<std::int32_t>(value)) {
    code.add({LUI, {to, value >> 16 & 0xFFFF}});
  } else {
    const int zeros = std::countr_zero(static_cast<std::uint64_t>(value));
    code = byPieces(to, value >> zeros);
    code.add(shifted(DSLL, to, zeros));
  }
  return code;
}

} // namespace

Expansion loadConstant(Register to, std::int64_t value, bool hasBitFields) {
  Expansion best = byPieces(to, value);
  if (best.size() <= 2)
    return best;
  const auto consider = [&](std::int64_t start, const Word& last) {
    if (Expansion code = byPieces(to, start); code.size() + 1 < best.size()) {
      code.add(last);
      best = code;
    }
  };
  const auto bits = static_cast<std::uint64_t>(value);
  const int above = std::countl_zero(bits);
  const int below = std::countr_zero(bits);
  consider(value >> below, shifted(DSLL, to, below));
  // lui brings 16 zeros of its own.
  if (below > 16)
    consider(value >> (below - 16), shifted(DSLL, to, below - 16));
  consider(static_cast<std::int64_t>(~(~bits << above)), shifted(DSRL, to, above));
  const auto low = static_cast<std::int16_t>(value);
  consider(static_cast<std::int64_t>(bits - low), {DADDIU, {to, to, low}});
  if (!hasBitFields)
    return best;
  if (bits >> 32 == (bits & 0xFFFFFFFF))
    consider(static_cast<std::int32_t>(value), {DINSU, {to, to, 32, 32}});
  else if (above == 32)
    consider(static_cast<std::int32_t>(value), {DEXT, {to, to, 0, 32}});
  return best;
}

Opcode producerOf(Opcode composite) {
  constexpr std::array<Opcode, 6> producers = {DMULT, DMULTU, DIV, DIVU, DDIV, DDIVU};
  return composite >= DMULlow && composite <= DDIVUhigh ? producers[(composite - DMULlow) / 2] : 0;
}

Expansion expand(const Word& composite) {
  const auto [result, first, second, unused] = composite.operands;
  if (composite.opcode == LI)
    return loadConstant(static_cast<Register>(result), first);
  Expansion code;
  if (const Opcode producer = producerOf(composite.opcode)) {
    code.add({producer, {first, second}});
    // The division itself never traps.
    if (composite.opcode >= DIVlow)
      code.add({TEQ, {second, ZERO, divisionByZero}});
    code.add({(composite.opcode - DMULlow) % 2 == 0 ? MFLO : MFHI, {result}});
    return code;
  }
  if (first != 0)
    code = loadConstant(AT, first);
  code.add({composite.opcode == LI_S ? MTC1 : DMTC1, {result, first != 0 ? AT : ZERO}});
  return code;
}

} // namespace nj::mips
