// Addresses: base + index * scale + displacement, for accesses and for `lea`. The code model is the
// small one, in which every symbol lies within 2 GiB of the code and, unless that is
// position-independent, of address zero.

#include "compiler/target/x86/selection.h"

namespace nj::x86 {
namespace {

using dag::Op;
using dag::Value;

constexpr unsigned deepest = 4;
/// An offset from a symbol or a slot must leave room for the distance to that.
constexpr std::int64_t farthestFromSymbol = std::int64_t{1} << 24;

bool isFrameBase(Value value) {
  return value && (value.is(Op::SlotAddress) || value.is(Op::StackPointer));
}

bool isLeaf(Value value) {
  return value->operandCount == 0 || value.is(Op::StackPointer);
}

Operand referenceTo(const dag::Node& node, Operand::Reference kind, std::int64_t addend = 0) {
  Operand operand = symbolOperand(node.symbol().id, addend);
  operand.reference = kind;
  return operand;
}

Operand::Reference directReference(Op op) {
  if (op == Op::Symbol)
    return Operand::Reference::Address;
  return op == Op::ThreadOffset ? Operand::Reference::ThreadOffset : reference::moduleOffset;
}

} // namespace

bool Selection::Sum::addRegister(Value value) {
  if (base && index)
    return false;
  (base ? index : base) = value;
  return true;
}

bool Selection::Sum::addOffset(std::int64_t amount, unsigned bits) {
  offset = dag::signExtend(static_cast<std::uint64_t>(offset) + amount, bits);
  return symbol || isFrameBase(base) ? offset > -farthestFromSymbol && offset < farthestFromSymbol
                                     : fitsImmediate(offset);
}

/// Adds the parts of the value to the sum. If that fails, the sum is spoilt.
bool Selection::dissolve(Value value, Sum& sum, unsigned depth) {
  switch (value->op) {
  case Op::Constant:
    return sum.addOffset(static_cast<std::int64_t>(value.constant()), value.bits());
  case Op::SlotAddress:
  case Op::StackPointer: {
    const Value displaced = std::exchange(sum.base, value);
    return (!displaced || sum.addRegister(displaced)) && sum.addOffset(0, 64);
  }
  case Op::Symbol:
  case Op::ThreadOffset:
  case Op::ThreadBlockOffset:
    return (sum.takesSymbols || !value.is(Op::Symbol)) &&
           (!value->symbol().isIndirect || value.is(Op::ThreadBlockOffset)) &&
           !std::exchange(sum.symbol, value) && sum.addOffset(0, 64);
  case Op::ThreadPointer:
    return sum.isAccess && !std::exchange(sum.isInThread, true);
  case Op::Shl: {
    if (sum.index || !value[1].isConstant() || value[1].constant() > 3)
      return false;
    sum.scale = 1U << value[1].constant();
    sum.index = value[0];
    if (!sum.index.isWithConstant(Op::Add) || selector_.isWanted(sum.index) ||
        (!sum.isAccess && sum.index->uses != 1))
      return true;
    const auto scaled = static_cast<std::int64_t>(sum.index[1].constant() * sum.scale);
    sum.index = sum.index[0];
    return sum.addOffset(scaled, value.bits());
  }
  case Op::Mul:
    if (sum.base || sum.index ||
        !(value[1].isConstant(3) || value[1].isConstant(5) || value[1].isConstant(9)))
      return false;
    sum.base = sum.index = value[0];
    sum.scale = value[1].constant() - 1;
    return true;
  case Op::Or:
    if ((value[0].possible() & value[1].possible()) != 0)
      return false;
    [[fallthrough]];
  case Op::Add: {
    const Sum earlier = sum;
    for (const unsigned first : {0U, 1U}) {
      if (gather(value[first], sum, depth + 1) && gather(value[1 - first], sum, depth + 1))
        return true;
      sum = earlier;
    }
    return sum.addRegister(value[0]) && sum.addRegister(value[1]);
  }
  default:
    return false;
  }
}

bool Selection::gather(Value value, Sum& sum, unsigned depth) {
  // What is in a register anyway costs nothing, and its parts need not be kept alive.
  const bool isFree = isLeaf(value) || (depth < deepest && !selector_.isWanted(value) &&
                                        (sum.isAccess || value->uses == 1 || value.is(Op::Shl)));
  if (isFree) {
    const Sum earlier = sum;
    if (dissolve(value, sum, depth))
      return true;
    sum = earlier;
  }
  return sum.addRegister(value);
}

/// Unless it is for an access, the value itself is the node being selected.
Selection::Sum Selection::sumOf(Value value, bool isAccess) {
  for (bool takesSymbols = true;; takesSymbols = false) {
    Sum sum{.isAccess = isAccess, .takesSymbols = takesSymbols};
    if (isAccess)
      gather(value, sum, 0);
    else if (!dissolve(value, sum, 0))
      return {};
    // An address that counts from the instruction has no room for a register.
    if (!selector_.isPositionIndependent() || !sum.symbol || !sum.symbol.is(Op::Symbol) ||
        !(sum.base || sum.index || sum.isInThread))
      return sum;
  }
}

Address Selection::operandsOf(const Sum& sum) {
  const Operand displacement =
      sum.symbol ? referenceTo(*sum.symbol.node(), directReference(sum.symbol->op), sum.offset)
                 : immediate(sum.offset);
  if (sum.symbol && sum.symbol.is(Op::Symbol) && !sum.base && !sum.index && !sum.isInThread)
    return ripRelative(displacement);
  // Without a base, the displacement takes four bytes.
  const bool doubles = !sum.base && sum.scale == 2 && !sum.symbol;
  Address operands = {absent(), sum.index ? in(sum.index) : absent(),
                      immediate((doubles ? 1 : sum.scale) | (sum.isInThread ? segmentFs : 0)),
                      displacement};
  if (doubles)
    operands[baseOperand] = in(sum.index);
  else if (isFrameBase(sum.base))
    operands[baseOperand] =
        sum.base.is(Op::SlotAddress) ? slotOperand(sum.base->payload) : use(RSP);
  else if (sum.base)
    operands[baseOperand] = in(sum.base);
  return operands;
}

bool Selection::loadAddress(const dag::Node& node) {
  const Sum sum = sumOf(Value(&node), false);
  const auto isOperand = [&](Value term) {
    return !term || term == node.operand(0) || term == node.operand(1);
  };
  if (!sum.symbol && !isFrameBase(sum.base) && sum.scale == 1 && isOperand(sum.base) &&
      isOperand(sum.index) && (node.op != Op::Or || !sum.base))
    return false;
  if (sum.symbol && sum.symbol.is(Op::Symbol) && !sum.base && !sum.index && sum.offset >= 0 &&
      !selector_.isPositionIndependent())
    emit(MOV32ri, {out(node), symbolOperand(sum.symbol->symbol().id, sum.offset)});
  else if (node.op == Op::Or && sum.scale == 1 && !sum.symbol && !isFrameBase(sum.base) &&
           isOperand(sum.base) && isOperand(sum.index))
    // As an addition, it can put its result in a third register.
    binary(Op::Add, node.type().bits(), out(node).id, node.operand(0), node.operand(1));
  else
    emit(ofWidth(LEA32, node.type().bits()), {out(node), operandsOf(sum)});
  return true;
}

void Selection::symbol(const dag::Node& node) {
  if (node.symbol().isIndirect)
    invariant(emit(MOV64rm, {out(node), ripRelative(referenceTo(node, reference::gotEntry))}));
  else if (selector_.isPositionIndependent())
    emit(LEA64, {out(node), ripRelative(symbolOperand(node.symbol().id))});
  else
    emit(MOV32ri, {out(node), symbolOperand(node.symbol().id)});
}

void Selection::threadLocal(const dag::Node& node) {
  if (node.op == Op::ThreadPointer) {
    // The first word of a thread's control block points to itself.
    invariant(
        emit(MOV64rm, {out(node), absent(), absent(), immediate(1 | segmentFs), immediate(0)}));
  } else if (node.op == Op::ThreadAddress || node.op == Op::ThreadBlock) {
    emit(node.op == Op::ThreadAddress ? TLS_GD : TLS_LD,
         {symbolOperand(node.symbol().id), clobbers(description.callClobbered), def(RAX)});
    emit(generic::Copy, {out(node), use(RAX)});
  } else if (node.op == Op::ThreadOffset && node.symbol().isIndirect) {
    invariant(
        emit(MOV64rm, {out(node), ripRelative(referenceTo(node, reference::threadOffsetEntry))}));
  } else {
    emit(LEA64, {out(node), absent(), absent(), immediate(1),
                 referenceTo(node, directReference(node.op))});
  }
}

} // namespace nj::x86
