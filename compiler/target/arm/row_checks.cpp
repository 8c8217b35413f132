// Makes a mistake in instructions.def a build error that names the row.
#include "compiler/target/arm/rows.h"

namespace nj::arm {
namespace {

using namespace property;

/// The bits of the encoding that the operand fills.
constexpr std::uint32_t maskOf(const OperandRow& operand) {
  constexpr std::uint32_t sign = 1U << 23;
  switch (operand.field) {
    // clang-format off
  case Rd:                         return 0xF000;
  case Rn:                         return 0xF0000;
  case Rs:                         return 0xF00;
  case Rm: case IndexRm:           return 0xF;
  case Vd:                         return 0x40F000;
  case Vn:                         return 0xF0080;
  case Vm:                         return 0x2F;
  case Modified:                   return 0xFFF;
  case ShiftBy:                    return 0xFE0;
  case ShiftKind:                  return 0x60;
  case Rotation:                   return 0xC00;
  case SignedWidth:
  case UnsignedWidth:              return 0x1F0000;
  case Offset12: case Literal12:   return sign | 0xFFF;
  case Offset8:                    return sign | 0xF0F;
  case OffsetVfp: case LiteralVfp: return sign | 0xFF;
  case ScaledIndex:                return sign | 0xFE0;
  case PlainIndex:                 return sign;
  case Branch24:                   return 0xFFFFFF;
  default:                         return 0;
    // clang-format on
  }
}

constexpr bool fieldsAreDisjoint(const InstructionRow& row) {
  std::uint32_t taken = row.bits;
  const auto claim = [&](std::uint32_t mask) {
    const bool isFree = (taken & mask) == 0;
    taken |= mask;
    return isFree;
  };
  return std::ranges::all_of(row.operands, claim, maskOf) &&
         (!mentions(row, "{s}") || claim(1U << 20)) && (!mentions(row, "{c}") || claim(15U << 28));
}

constexpr bool syntaxIsWellFormed(const InstructionRow& row) {
  for (std::string_view rest = row.syntax; !rest.empty(); rest.remove_prefix(1)) {
    if (rest[0] == '$' &&
        (rest.size() < 2 || static_cast<unsigned>(rest[1] - '0') >= row.operandCount()))
      return false;
    if (rest[0] == '{' && !rest.starts_with("{c}") && !rest.starts_with("{s}") &&
        !rest.starts_with("{list}") && !rest.starts_with("{$"))
      return false;
  }
  return true;
}

constexpr bool syntaxShowsOperands(const InstructionRow& row) {
  for (unsigned i = 0; i < row.operandCount(); ++i) {
    const std::uint8_t field = row.operands[i].field;
    if (field == ScaledIndex || field == PlainIndex) {
      if (i == 0 || row.operands[i - 1].field != IndexRm)
        return false;
    } else if (const char placeholder[] = {'$', static_cast<char>('0' + i), '\0'};
               field != NotEncoded && !mentions(row, placeholder)) {
      return false;
    }
  }
  return true;
}

constexpr bool syntaxFitsProperties(const InstructionRow& row) {
  return (!row.has(Predicable) || mentions(row, "{c}")) &&
         (!row.has(CanSetFlags) || mentions(row, "{s}")) &&
         (row.has(Variadic) || !mentions(row, "{list}"));
}

constexpr bool tiesAreSound(const InstructionRow& row) {
  return std::ranges::all_of(row.operands, [&](const OperandRow& operand) {
    return operand.tiedTo < 0 ||
           (operand.role == Role::Use && row.operands[operand.tiedTo].role == Role::Def &&
            row.operands[operand.tiedTo].registerClass == operand.registerClass);
  });
}

// clang-format off
#define ROW(NAME, ...) \
  static_assert(rows[NAME].has(Pseudo) == rows[NAME].syntax.empty(), #NAME ": pseudo-instructions, and only they, have no syntax"); \
  static_assert(fieldsAreDisjoint(rows[NAME]), #NAME ": a field overlaps another, or a set bit of the encoding"); \
  static_assert(syntaxIsWellFormed(rows[NAME]), #NAME ": the syntax has an unknown $ or {}"); \
  static_assert(rows[NAME].has(Pseudo) || syntaxShowsOperands(rows[NAME]), #NAME ": the syntax leaves out an operand"); \
  static_assert(syntaxFitsProperties(rows[NAME]), #NAME ": {c}, {s} or {list} disagrees with the properties"); \
  static_assert(tiesAreSound(rows[NAME]), #NAME ": only a use can be tied, and only to a def of its class");
// clang-format on
#include "compiler/target/arm/instructions.def"
#undef ROW

} // namespace
} // namespace nj::arm
