// Sums, products, quotients and changes of width.
#include "compiler/target/mips/selection.h"

namespace nj::mips {

using dag::Op;

bool Selection::isFree(Value value) {
  switch (value->op) {
  case Op::SignExtend:
    return true;
  case Op::ZeroExtend:
    return value[0].possible() >> 31 == 0;
  case Op::Truncate:
    return value[0].known().signBits > 32;
  default:
    return false;
  }
}

dag::Value Selection::bare(Value value) {
  while (isFree(value))
    value = value[0];
  return value;
}

Operand Selection::in(Value value) {
  return value.isConstant(0) ? use(ZERO) : selector_.useOf(bare(value));
}

Operand Selection::compute(Opcode opcode, std::initializer_list<Operand> sources) {
  std::array<Operand, 6> operands = {
      def(selector_.temporary(description.instructions[opcode].operands[0].registerClass))};
  std::ranges::copy(sources, operands.begin() + 1);
  selector_.emit(opcode, std::span(operands).first(sources.size() + 1));
  return use(operands[0].id);
}

void Selection::add(Value value) {
  const bool wide = isWide(value);
  if (value.is(Op::Sub)) {
    emit(wide ? DSUBU : SUBU, {def(out(value)), in(value[0]), in(value[1])});
  } else if (!value[1].isConstant() || !fitsSigned16(number(value[1]))) {
    emit(wide ? DADDU : ADDU, {def(out(value)), in(value[0]), in(value[1])});
  } else {
    const Operand base =
        value[0].is(Op::SlotAddress) ? slotOperand(value[0]->payload) : in(value[0]);
    emit(wide ? DADDIU : ADDIU, {def(out(value)), base, immediate(number(value[1]))});
  }
}

/// A factor that is a sum or difference of two powers of two needs no multiplier.
void Selection::multiply(Value value) {
  const bool wide = isWide(value);
  const auto shifted = [&](std::uint64_t power) {
    if (power == 1)
      return in(value[0]);
    const Register reg = selector_.temporary(General);
    shiftBy(SLL, wide, reg, in(value[0]), std::countr_zero(power));
    return use(reg);
  };
  if (value[1].isConstant()) {
    const std::uint64_t factor = value[1].constant();
    const std::uint64_t lowest = factor & -factor;
    const bool adds = std::has_single_bit(factor - lowest);
    const std::uint64_t other =
        (adds ? factor - lowest : factor + lowest) & dag::lowBits(value.bits());
    if (std::has_single_bit(other) && (wide || lowest == 1)) {
      emit(adds ? (wide ? DADDU : ADDU) : (wide ? DSUBU : SUBU),
           {def(out(value)), shifted(other), shifted(lowest)});
      return;
    }
  }
  emit(wide ? DMULlow : MUL, {def(out(value)), in(value[0]), in(value[1])});
}

/// If both results are wanted, the emitter leaves out the second multiplication or division.
void Selection::withHiAndLo(const dag::Node& node, Opcode forFirst, Opcode forSecond) {
  for (const unsigned index : {0U, 1U})
    if (const Value result(&node, index); selector_.isWanted(result))
      emit(index == 0 ? forFirst : forSecond,
           {def(out(result)), in(node.operand(0)), in(node.operand(1))});
}

void Selection::resize(Value value) {
  const Value source = value[0];
  if (isFree(value)) {
    selector_.alias(value, source);
  } else if (value.is(Op::ZeroExtend)) {
    extract(out(value), lowOf(source), {0, 32});
  } else if (source.isWithConstant(Op::Shl) && source[1].constant() < 32) {
    shiftBy(SLL, false, out(value), in(source[0]), source[1].constant());
  } else if (source.isWithConstant(Op::LShr) && source[1].isConstant(32)) {
    shiftBy(SRA, true, out(value), in(source[0]), 32);
  } else if (source.isWithConstant(Op::Add) && fitsSigned16(number(source[1])) &&
             source[0].known().signBits > 32) {
    emit(ADDIU, {def(out(value)), in(source[0]), immediate(number(source[1]))});
  } else if ((source.is(Op::Add) || source.is(Op::Sub)) && source[0].known().signBits > 32 &&
             source[1].known().signBits > 32) {
    emit(source.is(Op::Add) ? ADDU : SUBU, {def(out(value)), in(source[0]), in(source[1])});
  } else {
    shiftBy(SLL, false, out(value), in(source), 0);
  }
}

void Selection::signExtendLow(Value value) {
  const auto from = static_cast<unsigned>(value->payload);
  const Value source = value[0];
  if ((from == 8 || from == 16) && (!isWide(value) || source.known().signBits > 32)) {
    emit(from == 8 ? SEB : SEH, {def(out(value)), in(source)});
  } else if (from == 32) {
    shiftBy(SLL, false, out(value), in(source), 0);
  } else {
    const bool wide = from > 32;
    const unsigned excess = (wide ? 64 : 32) - from;
    const Register raised = selector_.temporary(General);
    shiftBy(SLL, wide, raised, lowOf(source), excess);
    shiftBy(SRA, wide, out(value), use(raised), excess);
  }
}

void Selection::byteSwap(Value value) {
  if (isWide(value))
    emit(DSHD, {def(out(value)), compute(DSBH, {in(value[0])})});
  else
    emit(ROTR, {def(out(value)), compute(WSBH, {in(value[0])}), immediate(16)});
}

} // namespace nj::mips
