// Makes a mistake in instructions.def a build error that names the row.
#include "compiler/assembler/aliases.h"
#include "compiler/target/arm/fields.h"
#include "compiler/target/arm/rows.h"

namespace nj::arm {
namespace {

using namespace property;

constexpr bool fieldsAreDisjoint(const InstructionRow& row) {
  std::uint64_t taken = row.bits;
  const auto claim = [&](std::uint32_t mask) {
    const bool isFree = (taken & mask) == 0;
    taken |= mask;
    return isFree;
  };
  for (const OperandRow& operand : row.operands)
    if (!claim(fields[operand.field].mask))
      return false;
  return (!mentions(row, "{s}") || claim(setsFlagsBit)) &&
         (!mentions(row, "{c}") || claim(conditionMask)) &&
         (!mentions(row, "{list}") || claim(listMask(row)));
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

static_assert(realInstructionsHaveSyntax<rows>());

// clang-format off
#define ROW(NAME, ...) \
  static_assert(!rows[NAME].has(Pseudo) || rows[NAME].syntax.empty(), #NAME ": a pseudo-instruction has syntax"); \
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
