// Which operands fit which of the rows that do the same.
#include "compiler/target/x86/encoder.h"

namespace nj::x86 {
namespace {

enum class Fit : std::uint8_t { No, Yes, DependsOnValue };

/// Looks only at the places in which a short form can differ from its row.
Fit fitOf(Opcode form, const Operand* operands) {
  Fit fit = Fit::Yes;
  for (const OperandRow& row : rows[form].operands) {
    if (row.role == OperandRow::Role::None)
      break;
    const Operand& operand = *operands++;
    const Place place = placeOf(row);
    if (place == Place::Accumulator && (wholeOf(operand.id) != RAX || isHighByte(operand.id)))
      return Fit::No;
    // 0x90 is `nop`, which would not clear the upper half.
    if (place == Place::InOpcode && bankOf(row) == Long && wholeOf(operand.id) == RAX)
      return Fit::No;
    if (place == Place::One && (!operand.isImmediate() || operand.value != 1))
      return Fit::No;
    if (place != Place::SmallImmediate && place != Place::Relative)
      continue;
    if (!operand.isImmediate())
      fit = Fit::DependsOnValue;
    else if (!immediateFits(row, operand.value))
      return Fit::No;
  }
  return fit;
}

} // namespace

bool immediateFits(const OperandRow& operand, std::int64_t value) {
  const unsigned bytes = 1U << bankOf(operand);
  const bool fitsBank = fitsSigned(value, bytes) || value >> (8 * bytes) == 0;
  switch (placeOf(operand)) {
  case Place::SmallImmediate:
    return fitsBank && fitsSigned(signExtended(value, bytes), 1);
  case Place::Immediate:
    return bytes == 8 ? fitsSigned(value, 4) : fitsBank;
  default:
    return fitsSigned(value, bytes);
  }
}

Opcode shortestForm(const Operation& operation) {
  const Operand* operands = operation.operands;
  if (operation.opcode == INT && operands[0].isImmediate() && operands[0].value == 3)
    return INT3;
  if (operation.opcode == XCHG64rr && operands[0].id == RAX && operands[1].id == RAX)
    return NOP;
  for (const Opcode form : shortForms(operation.opcode)) {
    if (form == 0)
      break;
    if (const Fit fit = fitOf(form, operands); fit != Fit::No)
      return fit == Fit::Yes ? form : operation.opcode;
  }
  return operation.opcode;
}

Opcode briefForm(const Operation& operation) {
  const Opcode form = shortForms(operation.opcode)[0];
  return form != 0 && fitOf(form, operation.operands) == Fit::DependsOnValue ? form : 0;
}

} // namespace nj::x86
