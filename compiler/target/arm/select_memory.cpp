// Loads and stores, with their addressing modes.

#include "compiler/target/arm/selection.h"

namespace nj::arm {
namespace {

using dag::Op;

/// The form with an offset. For an integer, the form with an index is the next opcode.
Opcode opcodeFor(bool loads, dag::Type type, dag::Access access) {
  if (type.isFloat())
    return sized(loads ? VLDRS : VSTRS, type);
  if (access.bits == 32)
    return loads ? LDRi : STRi;
  if (!loads)
    return access.bits == 8 ? STRBi : STRHi;
  if (access.bits == 8)
    return access.signExtends ? LDRSBi : LDRBi;
  return access.signExtends ? LDRSHi : LDRHi;
}

} // namespace

void Selection::access(const dag::Node& node) {
  const bool loads = node.op == Op::Load;
  const Value data = loads ? Value(&node) : node.operand(1);
  const Value address = node.operand(loads ? 1 : 2);
  const dag::Access details = node.access();
  const Opcode opcode = opcodeFor(loads, data.type(), details);
  const std::uint8_t field = description.instructions[opcode].operands[2].field;
  const Operand first = loads ? out(node) : in(data);

  const bool hasOffset = address.isWithConstant(Op::Add);
  const Value base = hasOffset ? address[0] : address;
  const std::int64_t offset = hasOffset ? static_cast<std::int32_t>(address[1].constant()) : 0;
  const bool canIndex = field != OffsetVfp && (address.is(Op::Add) || address.is(Op::Sub)) &&
                        !selector_.isWanted(address) && !(hasOffset && base.is(Op::Symbol));

  Instruction* instruction = nullptr;
  if (base.is(Op::SlotAddress) && (field != OffsetVfp || offset % 4 == 0)) {
    instruction = &emit(opcode, {first, slotOperand(base->payload), immediate(offset)});
  } else if (offsetFits(field, offset) && (hasOffset || !canIndex)) {
    instruction =
        &emit(opcode, {first, base.is(Op::StackPointer) ? use(SP) : in(base), immediate(offset)});
  } else if (canIndex) {
    const auto scaled = [&](Value index) {
      const Shifted shifted = asShifted(index);
      return field == Offset12 && !shifted.byRegister() ? shifted : Shifted{index};
    };
    const bool swapped =
        address.is(Op::Add) && scaled(address[0]).amount && !scaled(address[1]).amount;
    const Shifted index = scaled(address[swapped ? 0 : 1]);
    instruction =
        &emit(opcode + 1, {first, in(address[swapped ? 1 : 0]), in(index.value),
                           immediate(index.packed() | (address.is(Op::Sub) ? subtractIndex : 0))});
  } else {
    instruction = &emit(opcode, {first, in(address), immediate(0)});
  }
  instruction->isVolatile = details.isVolatile;
  instruction->isInvariant = details.isInvariant;
  instruction->alignmentLog = details.alignmentLog;
}

} // namespace nj::arm
