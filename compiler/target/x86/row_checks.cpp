// Makes a mistake in instructions.def a build error that names the row.
#include "compiler/assembler/aliases.h"
#include "compiler/target/x86/rows.h"

namespace nj::x86::table {
namespace {

/// What one pass over a row finds, since compilers evaluate constants slowly.
struct Findings {
  bool syntaxIsWellFormed = true;
  bool syntaxShowsOperands = true;
  bool conditionsAgree = true;
  bool fieldsAreDisjoint = true;
  bool tiesAreSound = true;
};

constexpr unsigned bitOf(Place place) {
  return 1U << static_cast<unsigned>(place);
}

constexpr Findings examine(const InstructionRow& row) {
  Findings found;
  if (row.syntax.empty())
    return found;
  unsigned shown = 0;
  bool isConditional = false;
  for (const char* at = row.syntax.data(); *at != 0; ++at) {
    if (*at == '$') {
      found.syntaxIsWellFormed &= at[1] >= '0' && at[1] <= '7';
      shown |= 1U << (at[1] & 7);
    } else if (*at == '{') {
      found.syntaxIsWellFormed &= at[1] == 'c' && at[2] == '}';
      isConditional = true;
    }
  }
  found.conditionsAgree = isConditional == ((row.bits & Conditional) != 0);

  unsigned encoded = 0;
  unsigned places = 0;
  const OperandRow* operands = row.operands.data();
  for (unsigned i = 0; i < 8 && operands[i].role != Role::None; ++i) {
    const OperandRow& operand = operands[i];
    const Place place = placeOf(operand);
    if (operand.tiedTo >= 0)
      found.tiesAreSound &= operands[operand.tiedTo].role == Role::Def &&
                            bankOf(operands[operand.tiedTo]) == bankOf(operand);
    if (place == Nowhere || place == One)
      continue;
    const unsigned needed = place == Memory     ? bitOf(Rm)
                            : place == RegAndRm ? bitOf(Reg) | bitOf(Rm)
                                                : bitOf(place);
    found.fieldsAreDisjoint &= (places & needed) == 0 || place == Immediate;
    places |= needed;
    encoded |= 1U << i;
  }
  found.syntaxShowsOperands = shown == encoded;
  const auto has = [&](Place place) { return (places & bitOf(place)) != 0; };
  const std::uint64_t filled = (has(InOpcode) ? 7 : 0) | (isConditional ? 15 : 0) |
                               (has(Reg) ? 0xFF00 : 0) | (has(Rm) ? SecondByte | 0xF800 : 0);
  found.fieldsAreDisjoint &=
      (row.bits & filled) == 0 && (!has(Reg) || has(Rm)) && (!has(Vvvv) || (row.bits & Vex) != 0);
  return found;
}

// clang-format off
#define ROW(NAME, ...) \
  constexpr Findings of##NAME = examine(allRows[NAME]); \
  static_assert(of##NAME.syntaxIsWellFormed, #NAME ": the syntax has an unknown $ or {}"); \
  static_assert(of##NAME.syntaxShowsOperands, #NAME ": the syntax does not show just the operands that are encoded"); \
  static_assert(of##NAME.conditionsAgree, #NAME ": {c} and Conditional go together"); \
  static_assert(of##NAME.fieldsAreDisjoint, #NAME ": a field overlaps another or a set bit of the encoding, or is not in it"); \
  static_assert(of##NAME.tiesAreSound, #NAME ": a use can only be tied to a def of its width");
// clang-format on
#include "compiler/target/x86/instructions.def"

static_assert(realInstructionsHaveSyntax<allRows, Pseudo | Sequence>());

} // namespace
} // namespace nj::x86::table
