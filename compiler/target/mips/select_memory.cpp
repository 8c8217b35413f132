// Loads, stores and atomic updates.
#include "compiler/target/mips/selection.h"

namespace nj::mips {
namespace {

using dag::Op;

Opcode opcodeFor(bool loads, dag::Type type, dag::Access access) {
  if (type.isFloat())
    return type.bits() == 32 ? (loads ? LWC1 : SWC1) : (loads ? LDC1 : SDC1);
  switch (access.bits) {
  case 8:
    return !loads ? SB : access.signExtends ? LB : LBU;
  case 16:
    return !loads ? SH : access.signExtends ? LH : LHU;
  case 32:
    return !loads ? SW : access.signExtends || type.bits() == 32 ? LW : LWU;
  default:
    return loads ? LD : SD;
  }
}

Opcode indexedForm(Opcode plain) {
  return plain == LWC1 ? LWXC1 : plain == LDC1 ? LDXC1 : plain == SWC1 ? SWXC1 : SDXC1;
}

void describe(Instruction& instruction, dag::Access access) {
  instruction.isVolatile = access.isVolatile;
  instruction.isInvariant = access.isInvariant;
  instruction.alignmentLog = access.alignmentLog;
}

/// What an atomic update computes from the old value and its operand. Nand is an AND inverted.
Opcode updateOf(Op op, bool wide) {
  switch (op) {
  case Op::AtomicAdd:
    return wide ? DADDU : ADDU;
  case Op::AtomicSub:
    return wide ? DSUBU : SUBU;
  case Op::AtomicAnd:
    return AND;
  case Op::AtomicOr:
    return OR;
  case Op::AtomicXor:
    return XOR;
  case Op::AtomicNand:
    return NOR;
  default:
    return generic::Copy;
  }
}

} // namespace

Selection::Address Selection::addressOf(Value address, unsigned reach) {
  const bool hasOffset = address.isWithConstant(Op::Add);
  const Value base = hasOffset ? address[0] : address;
  const std::int64_t offset = hasOffset ? number(address[1]) : 0;
  if (base.is(Op::SlotAddress) && offset == static_cast<std::int32_t>(offset))
    return {slotOperand(base->payload), offset};
  if (fitsSigned16(offset) && fitsSigned16(offset + reach))
    return {base.is(Op::StackPointer) ? use(SP) : in(base), offset};
  // Neighbouring fields of a large structure share the high part.
  if (const std::int64_t low = dag::signExtend(offset, 16);
      offset == static_cast<std::int32_t>(offset) && fitsSigned16(low + reach) &&
      !selector_.isWanted(address))
    return {compute(DADDU, {in(base), constant(offset - low)}), low};
  return {in(address), 0};
}

void Selection::access(const dag::Node& node) {
  const bool loads = node.op == Op::Load;
  const Value data = loads ? Value(&node) : node.operand(1);
  const Value address = node.operand(loads ? 1 : 2);
  const dag::Access details = node.access();
  const bool isFloat = data.type().isFloat();
  if (!isFloat && details.bits >= 32 && 8U << details.alignmentLog < details.bits &&
      details.alignmentLog < 3) {
    unalignedAccess(node);
    return;
  }
  if (!loads && data.is(Op::FloatConstant) && data->payload == 0) {
    const auto [base, offset] = addressOf(address);
    describe(emit(isWide(data) ? SD : SW, {use(ZERO), base, immediate(offset)}), details);
    return;
  }
  const Opcode opcode = opcodeFor(loads, data.type(), details);
  const Operand first = loads ? def(out(data)) : lowOf(data);
  if (isFloat && address.is(Op::Add) && !address[1].isConstant() && !selector_.isWanted(address)) {
    describe(emit(indexedForm(opcode), {first, in(address[0]), in(address[1])}), details);
    return;
  }
  const auto [base, offset] = addressOf(address);
  describe(emit(opcode, {first, base, immediate(offset)}), details);
}

/// Little-endian, so the left part is the one with the highest address.
void Selection::unalignedAccess(const dag::Node& node) {
  const bool loads = node.op == Op::Load;
  const dag::Access details = node.access();
  const bool wide = details.bits == 64;
  const unsigned last = details.bits / 8 - 1;
  const auto [base, offset] = addressOf(node.operand(loads ? 1 : 2), last);
  if (!loads) {
    const Operand data = lowOf(node.operand(1));
    describe(emit(wide ? SDL : SWL, {data, base, immediate(offset + last)}), details);
    describe(emit(wide ? SDR : SWR, {data, base, immediate(offset)}), details);
    return;
  }
  const Value value(&node);
  const bool zeroExtends = !wide && isWide(value) && !details.signExtends;
  const Register nothing = selector_.temporary(General);
  const Register left = selector_.temporary(General);
  const Register whole = zeroExtends ? selector_.temporary(General) : out(value);
  emit(generic::Undefined, {def(nothing)});
  describe(emit(wide ? LDL : LWL, {def(left), base, immediate(offset + last), use(nothing)}),
           details);
  describe(emit(wide ? LDR : LWR, {def(whole), base, immediate(offset), use(left)}), details);
  if (zeroExtends)
    extract(out(value), use(whole), {0, 32});
}

/// A byte or a half is updated within its word, under a mask.
void Selection::atomic(const dag::Node& node) {
  const Value old(&node);
  const unsigned bits = node.access().bits;
  const bool isPart = bits < 32;
  Operand address = in(node.operand(1));
  Operand place = use(ZERO);
  Operand mask = use(ZERO);
  if (isPart) {
    place = compute(SLL, {address, immediate(3)});
    mask = compute(SLLV, {constant((1 << bits) - 1), place});
    address = compute(AND, {address, constant(-4)});
  }
  const auto positioned = [&](Value value) {
    if (isPart)
      return compute(SLLV, {compute(ANDI, {in(value), immediate((1 << bits) - 1)}), place});
    return bits < value.bits() ? compute(SLL, {in(value), immediate(0)}) : in(value);
  };
  const Register word = isPart ? selector_.temporary(General) : out(old);
  const Operand operand = positioned(node.operand(2));
  if (node.op == Op::AtomicCompareSwap)
    emit(COMPARESWAP,
         {def(word), address, operand, mask, immediate(bits), positioned(node.operand(3))});
  else
    emit(UPDATE, {def(word), address, operand, mask, immediate(bits),
                  immediate(updateOf(node.op, bits == 64))});
  if (isPart && selector_.isWanted(old))
    emit(SRLV, {def(out(old)), use(word), place});
}

} // namespace nj::mips
