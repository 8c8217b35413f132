// Integer arithmetic: immediates, shifted operands, extensions and multiplies.

#include "compiler/target/arm/selection.h"

namespace nj::arm {
namespace {

using dag::Op;
using dag::Value;

constexpr Opcode registerForm = 1;
constexpr Opcode shiftedForm = 2;
constexpr Opcode shiftedByRegisterForm = 3;

Shift shiftKindOf(Op op) {
  const Op near = nearForm(op);
  return near == Op::Shl ? Lsl : near == Op::LShr ? Lsr : near == Op::AShr ? Asr : Ror;
}

/// A byte or halfword of a register, as the extending instructions can take it.
struct Extended {
  Value source;
  unsigned rotation = 0;
  bool isSigned = false;
  bool isHalf = false;

  Opcode form(Opcode unsignedByte) const {
    return unsignedByte + (isSigned ? 2 : 0) + (isHalf ? 1 : 0);
  }
};

Extended asExtended(Value value) {
  unsigned bits = 0;
  if (value.is(Op::SignExtendLow))
    bits = value->payload;
  else if (value.is(Op::And))
    bits = value[1].isConstant(0xFF) ? 8 : value[1].isConstant(0xFFFF) ? 16 : 0;
  if (bits != 8 && bits != 16)
    return {};
  Extended extended{value[0], 0, value.is(Op::SignExtendLow), bits == 16};
  const Value inner = value[0];
  if (inner.isWithConstant(Op::LShr) || inner.isWithConstant(Op::AShr)) {
    if (const std::uint64_t by = inner[1].constant(); by % 8 == 0 && by + bits <= 32) {
      extended.source = inner[0];
      extended.rotation = by;
    }
  }
  return extended;
}

/// The register whose low half is `value`, if the extension can be left to a 16-bit multiply.
Value lowHalfOf(Value value) {
  if (value.is(Op::SignExtendLow) && value->payload == 16)
    return value[0];
  return value.known().signBits > 16 ? value : Value();
}

bool suitsHalfMultiply(Value left, Value right) {
  return lowHalfOf(left) && lowHalfOf(right) &&
         (lowHalfOf(left) != left || lowHalfOf(right) != right);
}

/// Whether a product is one more or less than a power of two times its operand, perhaps shifted.
bool isShiftAndAdd(std::uint32_t factor) {
  const std::uint32_t odd = factor == 0 ? 0 : factor >> std::countr_zero(factor);
  return odd > 1 && (std::has_single_bit(odd - 1) || std::has_single_bit(odd + 1));
}

/// Whether `high` is only the carry out of `low`.
bool isSumOfTwoWords(Value low, Value high) {
  return low.is(Op::AddFirst) && high.is(Op::AddNext) && high[2] == low.withResult(1) &&
         high[0].isConstant(0) && high[1].isConstant(0);
}

} // namespace

Selection::Shifted Selection::asShifted(Value value) {
  if (!isShift(value->op) && !value.is(Op::RotateRight))
    return {value};
  const Shift kind = shiftKindOf(value->op);
  Value amount = value[1];
  if (amount.isConstant())
    return amount.constant() - 1 < 31 ? Shifted{value[0], kind, amount} : Shifted{value};
  // The hardware looks at the low byte only.
  if (amount.is(Op::And) && amount[1].isConstant(0xFF) && !amount[0].isConstant())
    amount = amount[0];
  return {value[0], kind, amount};
}

Instruction& Selection::withShifted(Opcode form, std::initializer_list<Operand> first,
                                    const Shifted& last) {
  const Operand* head = first.begin();
  const Operand value = in(last.value);
  const bool two = first.size() == 2;
  if (!last.amount)
    return two ? emit(form + registerForm, {head[0], head[1], value})
               : emit(form + registerForm, {head[0], value});
  if (!last.byRegister())
    return two ? emit(form + shiftedForm, {head[0], head[1], value, immediate(last.packed())})
               : emit(form + shiftedForm, {head[0], value, immediate(last.packed())});
  const Operand kind = immediate(last.kind);
  return two ? emit(form + shiftedByRegisterForm, {head[0], head[1], value, kind, in(last.amount)})
             : emit(form + shiftedByRegisterForm, {head[0], value, kind, in(last.amount)});
}

Instruction& Selection::withOperand(Opcode form, std::initializer_list<Operand> first, Value last) {
  if (!isImmediate(last))
    return withShifted(form, first, selector_.isWanted(last) ? Shifted{last} : asShifted(last));
  const Operand* head = first.begin();
  const Operand value = immediate(static_cast<std::int64_t>(last.constant()));
  return first.size() == 2 ? emit(form, {head[0], head[1], value}) : emit(form, {head[0], value});
}

Instruction& Selection::commutative(Opcode form, Opcode swappedForm, Register result, Value left,
                                    Value right) {
  // A constant in a register can leave a loop, and a shift cannot; so the shift is the better to
  // fold.
  const auto gain = [&](Value value) {
    if (asShifted(value).amount && !selector_.isWanted(value))
      return value->uses == 1 ? 3 : 1;
    return isImmediate(value) ? 2 : 0;
  };
  if (gain(left) > gain(right))
    return withOperand(swappedForm, {def(result), in(right)}, left);
  return withOperand(form, {def(result), in(left)}, right);
}

bool Selection::isSimple(Value value) {
  switch (value->op) {
  case Op::Constant:
  case Op::Symbol:
  case Op::Add:
  case Op::Sub:
  case Op::Mul:
  case Op::And:
  case Op::Or:
  case Op::Xor:
  case Op::RotateRight:
  case Op::SignExtendLow:
  case Op::ByteSwap:
  case Op::LeadingZeros:
    return true;
  default:
    return isShift(value->op);
  }
}

void Selection::simple(Value value, Register result) {
  switch (value->op) {
  case Op::Constant:
    constant(value.constant(), result);
    break;
  case Op::Symbol:
    emit(LDRlit, {def(result), symbolOperand(value->symbol().id)});
    break;
  case Op::Add:
    add(value, result);
    break;
  case Op::Sub:
    commutative(SUBri, RSBri, result, value[0], value[1]);
    break;
  case Op::Mul:
    multiply(value[0], value[1], result);
    break;
  case Op::And:
  case Op::Or:
  case Op::Xor:
    logic(value, result);
    break;
  case Op::SignExtendLow:
    signExtendLow(value, result);
    break;
  case Op::ByteSwap:
  case Op::LeadingZeros:
    emit(value.is(Op::ByteSwap) ? REV : CLZ, {def(result), in(value[0])});
    break;
  default:
    if (const Shifted shifted = asShifted(value); shifted.amount) {
      withShifted(MOVi, {def(result)}, shifted);
    } else {
      // A constant amount that no field can hold; only without the combiner.
      emit(MOVsr, {def(result), in(value[0]), immediate(shiftKindOf(value->op)), in(value[1])});
    }
  }
}

void Selection::constant(std::uint32_t value, Register result) {
  if (isModified(value))
    emit(MOVi, {def(result), immediate(value)});
  else if (isModified(~value))
    emit(MVNi, {def(result), immediate(~value)});
  else
    emit(LDRlit, {def(result), immediate(value)});
}

void Selection::add(Value value, Register result) {
  const Value left = value[0];
  const Value right = value[1];
  if (right.isConstant()) {
    const auto addend = static_cast<std::uint32_t>(right.constant());
    const auto offset = static_cast<std::int32_t>(addend);
    if (left.is(Op::SlotAddress) && offset >= 0) {
      emit(ADDri, {def(result), slotOperand(left->payload), immediate(offset)});
      return;
    }
    if (left.is(Op::Symbol)) {
      emit(LDRlit, {def(result), symbolOperand(left->symbol().id, offset)});
      return;
    }
    if (!isModified(addend) && isModified(-addend)) {
      emit(SUBri, {def(result), in(left), immediate(-addend)});
      return;
    }
  }
  if (!addFolded(left, right, result) && !addFolded(right, left, result))
    commutative(ADDri, ADDri, result, left, right);
}

/// Adds `left` in the instruction that computes `right`, if there is one.
bool Selection::addFolded(Value left, Value right, Register result) {
  if (right->uses != 1)
    return false;
  if (const Extended extended = asExtended(right); extended.source) {
    emit(extended.form(UXTAB),
         {def(result), in(left), in(extended.source), immediate(extended.rotation)});
    return true;
  }
  if (right.is(Op::MulWideSigned) && right.result() == 1) {
    emit(SMMLA, {def(result), in(right[0]), in(right[1]), in(left)});
    return true;
  }
  if (!right.is(Op::Mul))
    return false;
  const std::uint32_t factor = right[1].isConstant() ? right[1].constant() : 0;
  if (isShiftAndAdd(factor) || isShiftAndAdd(-factor)) {
    // left ± (x * odd << twos): two instructions, and no register for the factor.
    const std::uint32_t magnitude = isShiftAndAdd(factor) ? factor : -factor;
    const int twos = std::countr_zero(magnitude);
    const std::uint32_t odd = magnitude >> twos;
    const bool oneMore = std::has_single_bit(odd - 1);
    const Register product = selector_.temporary(Core);
    emit(oneMore ? ADDrsi : RSBrsi,
         {def(product), in(right[0]), in(right[0]),
          immediate(packShift(Lsl, std::countr_zero(oneMore ? odd - 1 : odd + 1)))});
    const Opcode form = magnitude == factor ? ADDri : SUBri;
    if (twos == 0)
      emit(form + registerForm, {def(result), in(left), use(product)});
    else
      emit(form + shiftedForm,
           {def(result), in(left), use(product), immediate(packShift(Lsl, twos))});
  } else if (suitsHalfMultiply(right[0], right[1])) {
    emit(SMLABB, {def(result), in(lowHalfOf(right[0])), in(lowHalfOf(right[1])), in(left)});
  } else {
    emit(MLA, {def(result), in(right[0]), in(right[1]), in(left)});
  }
  return true;
}

void Selection::multiply(Value left, Value right, Register result) {
  const std::uint32_t factor = right.isConstant() ? right.constant() : 0;
  const bool oneMore = std::has_single_bit(factor - 1);
  if (factor % 2 == 1 && isShiftAndAdd(factor))
    emit(oneMore ? ADDrsi : RSBrsi,
         {def(result), in(left), in(left),
          immediate(packShift(Lsl, std::countr_zero(oneMore ? factor - 1 : factor + 1)))});
  else if (suitsHalfMultiply(left, right))
    emit(SMULBB, {def(result), in(lowHalfOf(left)), in(lowHalfOf(right))});
  else
    emit(MUL, {def(result), in(left), in(right)});
}

bool Selection::maskWithoutConstant(Value value, std::uint32_t mask, Register result) {
  const Extended extended = asExtended(value);
  if (extended.source && (extended.isHalf || extended.rotation != 0)) {
    emit(extended.form(UXTB), {def(result), in(extended.source), immediate(extended.rotation)});
    return true;
  }
  if (isModified(mask))
    return false;
  // Bits that are zero anyway may be cleared or not, whichever fits.
  const auto possible = static_cast<std::uint32_t>(value[0].possible());
  if (isModified(mask & possible))
    emit(ANDri, {def(result), in(value[0]), immediate(mask & possible)});
  else if (isModified(~mask & possible))
    emit(BICri, {def(result), in(value[0]), immediate(~mask & possible)});
  else
    return false;
  return true;
}

void Selection::logic(Value value, Register result) {
  const Value left = value[0];
  const Value right = value[1];
  if (value.isInversion()) {
    withShifted(MVNi, {def(result)}, asShifted(left));
  } else if (!value.is(Op::And)) {
    const Opcode form = value.is(Op::Or) ? ORRri : EORri;
    commutative(form, form, result, left, right);
  } else if (right.isConstant() && maskWithoutConstant(value, right.constant(), result)) {
    return;
  } else if (right.isInversion()) {
    withOperand(BICri, {def(result), in(left)}, right[0]);
  } else if (left.isInversion()) {
    withOperand(BICri, {def(result), in(right)}, left[0]);
  } else {
    commutative(ANDri, ANDri, result, left, right);
  }
}

void Selection::signExtendLow(Value value, Register result) {
  if (const Extended extended = asExtended(value); extended.source) {
    emit(extended.form(UXTB), {def(result), in(extended.source), immediate(extended.rotation)});
    return;
  }
  const auto spare = static_cast<unsigned>(32 - value->payload);
  if (value->payload == 1 && value[0].possible() == 1) {
    emit(RSBri, {def(result), in(value[0]), immediate(0)});
    return;
  }
  const Register raised = selector_.temporary(Core);
  emit(MOVsi, {def(raised), in(value[0]), immediate(packShift(Lsl, spare))});
  emit(MOVsi, {def(result), use(raised), immediate(packShift(Asr, spare))});
}

void Selection::carrying(const dag::Node& node) {
  const bool adds = node.op == Op::AddFirst || node.op == Op::AddNext;
  const bool first = node.op == Op::AddFirst || node.op == Op::SubFirst;
  const Opcode plus = first ? ADDri : ADCri;
  const Opcode minus = first ? SUBri : SBCri;
  const Value left = node.operand(0);
  const Value right = node.operand(1);
  const Register result = selector_.reg(Value(&node));
  // Subtracting is adding the complement with a carry, so these give the same result and carry.
  const auto constant = static_cast<std::uint32_t>(right.isConstant() ? right.constant() : 0);
  const std::uint32_t other = first ? -constant : ~constant;
  Instruction& instruction =
      !isModified(constant) && isModified(other)
          ? emit(adds ? minus : plus, {def(result), in(left), immediate(other)})
      : adds ? commutative(plus, plus, result, left, right)
             : commutative(minus, first ? RSBri : RSCri, result, left, right);
  instruction.setsFlags = selector_.isWanted(Value(&node, 1));
}

void Selection::wideMultiply(const dag::Node& node) {
  const Operand left = in(node.operand(0));
  const Operand right = in(node.operand(1));
  if (node.op == Op::MulAddWideUnsigned && isSumOfTwoWords(node.operand(2), node.operand(3)))
    emit(UMAAL,
         {out(node), out(node, 1), left, right, in(node.operand(2)[0]), in(node.operand(2)[1])});
  else if (node.operandCount == 4)
    emit(node.op == Op::MulAddWideSigned ? SMLAL : UMLAL,
         {out(node), out(node, 1), left, right, in(node.operand(2)), in(node.operand(3))});
  else if (!selector_.isWanted(Value(&node, 1)))
    emit(MUL, {out(node), left, right});
  else if (node.op == Op::MulWideSigned && !selector_.isWanted(Value(&node)))
    emit(SMMUL, {out(node, 1), left, right});
  else
    emit(node.op == Op::MulWideSigned ? SMULL : UMULL, {out(node), out(node, 1), left, right});
}

} // namespace nj::arm
