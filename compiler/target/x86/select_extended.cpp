// Floats of 80 bits. They are selected as if the x87 had plain registers; float_stack.cpp makes a
// stack of those. Its only way to the other registers is through memory.

#include "compiler/support/error.h"
#include "compiler/target/x86/selection.h"

namespace nj::x86 {
namespace {

using dag::Op;
using dag::Value;

Opcode pseudoFor(Op op) {
  switch (op) {
  case Op::FAdd:
    return FP_ADD;
  case Op::FSub:
    return FP_SUB;
  case Op::FMul:
    return FP_MUL;
  case Op::FDiv:
    return FP_DIV;
  case Op::FNeg:
    return FP_NEG;
  case Op::FAbs:
    return FP_ABS;
  case Op::FSqrt:
    return FP_SQRT;
  default:
    throw InternalError("the x87 has no instruction for a node of a legal DAG");
  }
}

} // namespace

Operand Selection::scratchSlot() {
  return slotOperand(selector_.function().frame.addSlot({Slot::Kind::Local, 16, 8}));
}

void Selection::joinExtended(const dag::Node& node) {
  const Value significand = node.operand(0);
  const Value exponent = node.operand(1);
  if (!significand.isConstant() || !exponent.isConstant()) {
    const Operand slot = scratchSlot();
    emit(MOV64mr, {offsetFrom(slot), in(significand)});
    emit(MOV16mr, {offsetFrom(slot, 8), in(exponent)});
    emit(FP_LOAD80, {out(node), offsetFrom(slot)});
    return;
  }
  const std::uint64_t high = exponent.constant() & UINT16_MAX;
  if (significand.isConstant(0) && high == 0)
    emit(FP_LOAD0, {out(node)});
  else if (significand.isConstant(std::uint64_t{1} << 63) && high == 0x3FFF)
    emit(FP_LOAD1, {out(node)});
  else
    invariant(emit(FP_LOAD80, {out(node), pooled(significand.constant(), high, 16)}));
}

/// A store of an integer rounds as the control word says, so that is changed for the while.
void Selection::truncateExtended(const dag::Node& node) {
  constexpr std::int64_t towardsZero = 0xC00;
  const bool isWide = node.type().bits() == 64;
  const Operand slot = scratchSlot();
  const Address usual = offsetFrom(slot, 8);
  const Address truncating = offsetFrom(slot, 10);
  emit(FNSTCW, {usual});
  emit(MOV16mr,
       {truncating, compute(OR32ri, {compute(MOVZX32rm16, {usual}), immediate(towardsZero)})});
  emit(FLDCW, {truncating});
  emit(isWide ? FP_ISTORE64 : FP_ISTORE32, {offsetFrom(slot), in(node.operand(0))});
  emit(FLDCW, {usual});
  emit(isWide ? MOV64rm : MOV32rm, {out(node), offsetFrom(slot)});
}

void Selection::extended(const dag::Node& node) {
  const Value source = node.operand(0);
  if (node.op == Op::JoinFloat) {
    joinExtended(node);
  } else if (node.op == Op::FloatToSigned) {
    truncateExtended(node);
  } else if (node.op == Op::SplitFloat) {
    const Operand slot = scratchSlot();
    emit(FP_STORE80, {offsetFrom(slot), in(source)});
    emit(MOV64rm, {out(node), offsetFrom(slot)});
    emit(MOVZX32rm16, {out(node, 1), offsetFrom(slot, 8)});
  } else if (node.op == Op::FloatResize && isExtended(source.type())) {
    const bool isSingle = node.type().bits() == 32;
    const Address slot = offsetFrom(scratchSlot());
    emit(isSingle ? FP_STORE32 : FP_STORE64, {slot, in(source)});
    emit(isSingle ? MOVSSrm : MOVSDrm, {out(node), slot});
  } else if (node.op == Op::FloatResize || node.op == Op::SignedToFloat) {
    const unsigned bits = source.bits();
    const bool isFloat = source.type().isFloat();
    const Opcode opcode = ofWidth(isFloat ? FP_LOAD32 : FP_ILOAD32, bits);
    if (folds(source, bits)) {
      accessing(emit(opcode, {out(node), address(source[1])}), *source.node());
      return;
    }
    const Address slot = offsetFrom(scratchSlot());
    emit(isFloat ? Opcode{bits == 32 ? MOVSSmr : MOVSDmr} : ofWidth(MOV32mr, bits),
         {slot, in(source)});
    emit(opcode, {out(node), slot});
  } else if (node.operandCount == 1) {
    emit(pseudoFor(node.op), {out(node), in(source)});
  } else {
    emit(pseudoFor(node.op), {out(node), in(source), in(node.operand(1))});
  }
}

} // namespace nj::x86
