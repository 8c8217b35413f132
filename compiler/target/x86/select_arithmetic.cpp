// Integer arithmetic. A constant goes in the operand that is not tied, so that a register that
// holds it can serve again.

#include "compiler/target/x86/selection.h"

namespace nj::x86 {
namespace {

using dag::lowBits;
using dag::Op;
using dag::Value;

/// For a value of the form 1 << n: n.
Value singleBit(Value value) {
  return value.is(Op::Shl) && value[0].isConstant(1) ? value[1] : Value();
}

Opcode extension(bool isSigned, unsigned from, unsigned to) {
  if (from == 32)
    return isSigned ? MOVSX64rr32 : MOV32rr;
  if (isSigned)
    return ofWidth(from == 8 ? MOVSX32rr8 : MOVSX32rr16, to);
  return from == 8 ? MOVZX32rr8 : MOVZX32rr16;
}

bool isPartWidth(std::uint64_t bits) {
  return bits == 8 || bits == 16 || bits == 32;
}

/// How many bits of a shift's amount count.
unsigned amountBits(unsigned bits) {
  return std::countr_zero(bits);
}

} // namespace

std::optional<BinaryForms> binaryForms(Op op) {
  switch (op) {
  case Op::Add:
  case Op::AddFirst:
    return BinaryForms{ADD32rr, ADD32ri, ADD32mr, ADD32mi};
  case Op::Sub:
  case Op::SubFirst:
    return BinaryForms{SUB32rr, SUB32ri, SUB32mr, SUB32mi};
  case Op::AddNext:
    return BinaryForms{ADC32rr, ADC32ri, ADC32mr, ADC32mi};
  case Op::SubNext:
    return BinaryForms{SBB32rr, SBB32ri, SBB32mr, SBB32mi};
  case Op::And:
    return BinaryForms{AND32rr, AND32ri, AND32mr, AND32mi};
  case Op::Or:
    return BinaryForms{OR32rr, OR32ri, OR32mr, OR32mi};
  case Op::Xor:
    return BinaryForms{XOR32rr, XOR32ri, XOR32mr, XOR32mi};
  default:
    return std::nullopt;
  }
}

Value Selection::low(Value value, unsigned bits) const {
  for (;;) {
    const bool keepsThem =
        value.is(Op::Truncate) ||
        ((value.is(Op::ZeroExtend) || value.is(Op::SignExtend)) && bits <= 32) ||
        (value.is(Op::SignExtendLow) && value->payload >= bits) ||
        (value.isWithConstant(Op::And) && (~value[1].constant() & lowBits(bits)) == 0);
    if (!keepsThem || selector_.isWanted(value))
      return value;
    // Others may use this node too, and then a load behind it is not ours alone.
    if (value->uses != 1 && value[0].is(Op::Load))
      return value;
    value = value[0];
  }
}

std::optional<Operand> Selection::asImmediate(Value value, unsigned bits) {
  if (!value.isConstant() && !value.is(Op::FloatConstant))
    return std::nullopt;
  const std::int64_t number = dag::signExtend(value->payload, bits);
  return fitsImmediate(number) ? std::optional(immediate(number)) : std::nullopt;
}

void Selection::constant(std::uint64_t value, Register result) {
  const auto number = static_cast<std::int64_t>(value);
  emit(value <= UINT32_MAX     ? MOV32ri
       : fitsImmediate(number) ? MOV64ri
                               : MOVABS,
       {def(result), immediate(number)});
}

Instruction& Selection::binary(Op op, unsigned bits, Register result, Value left, Value right) {
  const BinaryForms forms = binaryForms(op).value_or(BinaryForms{IMUL32rr, IMUL32rri, 0, 0});
  if (rows[forms.rr].has(property::Commutes) && !right.isConstant() &&
      (left.isConstant() || (folds(left, bits) && !folds(right, bits))))
    std::swap(left, right);
  if (const auto number = asImmediate(right, bits))
    return emit(ofWidth(forms.ri, bits), {def(result), in(left), *number});
  return withSource(ofWidth(forms.rr, bits), right, bits, {def(result), in(left)});
}

void Selection::add(const dag::Node& node) {
  const unsigned bits = node.type().bits();
  if (addCarry(node) || (node.op == Op::Add && loadAddress(node)))
    return;
  if (node.op == Op::Sub && node.operand(0).isConstant(0))
    emit(ofWidth(NEG32r, bits), {out(node), in(node.operand(1))});
  else
    binary(node.op, bits, out(node).id, node.operand(0), node.operand(1));
}

/// Sets, clears or flips one bit whose mask is no immediate.
bool Selection::changeBit(const dag::Node& node) {
  const unsigned bits = node.type().bits();
  const bool clears = node.op == Op::And;
  for (const unsigned side : {1U, 0U}) {
    Value mask = node.operand(side);
    const Operand result = out(node);
    if (mask.isConstant()) {
      const std::uint64_t bit = clears ? ~mask.constant() : mask.constant();
      if (asImmediate(mask, bits) || !std::has_single_bit(bit))
        return false;
      emit(clears              ? BTR64ri
           : node.op == Op::Or ? BTS64ri
                               : BTC64ri,
           {result, in(node.operand(1 - side)), immediate(std::countr_zero(bit))});
      return true;
    }
    if (selector_.isWanted(mask) || (clears && !mask.isInversion()))
      continue;
    if (const Value number = singleBit(clears ? mask[0] : mask)) {
      const Opcode opcode = clears ? BTR32rr : node.op == Op::Or ? BTS32rr : BTC32rr;
      emit(ofWidth(opcode, bits),
           {result, in(node.operand(1 - side)), in(low(number, amountBits(bits)))});
      return true;
    }
  }
  return false;
}

void Selection::logic(const dag::Node& node) {
  const Value self(&node);
  unsigned bits = self.bits();
  Value left = self[0];
  if (self.isInversion()) {
    emit(ofWidth(NOT32r, bits), {out(node), in(left)});
    return;
  }
  if (self.is(Op::Xor) && self[1].isConstant(bits - 1) && left.is(Op::LeadingZeros) &&
      left->payload == 1 && isPrivate(left)) {
    emit(ofWidth(BSR32rr, bits), {out(node), in(left[0])});
    return;
  }
  if (self.isWithConstant(Op::And)) {
    const std::uint64_t mask = self[1].constant();
    const unsigned width = std::bit_width(mask);
    left = low(left, width);
    if (isPartWidth(width) && ((mask | self[0].known().zero) & lowBits(width)) == lowBits(width)) {
      const Opcode opcode = extension(false, width, bits);
      // Of a little-endian value, the low part lies at the same address.
      if (selector_.canFold(left) && left->access().bits >= width)
        accessing(emit(memoryForm(opcode), {out(node), address(left[1])}), *left.node());
      else
        emit(opcode, {out(node), in(left)});
      return;
    }
    bits = width <= 32 ? 32 : bits;
  }
  if ((node.op == Op::Or && loadAddress(node)) || (bits == self.bits() && changeBit(node)))
    return;
  binary(node.op, bits, out(node).id, left, self[1]);
}

void Selection::extend(const dag::Node& node) {
  const unsigned bits = node.type().bits();
  Value source = node.operand(0);
  unsigned from = node.op == Op::SignExtendLow ? node.payload : 32;
  const bool isSigned =
      node.op == Op::SignExtendLow || (node.op == Op::SignExtend && (source.possible() >> 31) != 0);
  if (isSigned && source.is(Op::SignExtendLow) && source->payload < from &&
      isPartWidth(source->payload) && !selector_.isWanted(source)) {
    from = source->payload;
  }
  if (from == bits) {
    selector_.alias(Value(&node), source);
  } else if (isPartWidth(from)) {
    withSource(extension(isSigned, from, bits), low(source, from), from, {out(node)});
  } else {
    const Operand distance = immediate(bits - from);
    emit(ofWidth(SAR32ri, bits),
         {out(node), compute(ofWidth(SHL32ri, bits), {in(low(source, from)), distance}), distance});
  }
}

void Selection::multiply(const dag::Node& node) {
  const unsigned bits = node.type().bits();
  const Value left = node.operand(0);
  const auto factor = asImmediate(node.operand(1), bits);
  if (factor && loadAddress(node))
    return;
  if (factor && folds(left, bits))
    accessing(emit(ofWidth(IMUL32rmi, bits), {out(node), address(left[1]), *factor}), *left.node());
  else
    binary(Op::Mul, bits, out(node).id, left, node.operand(1));
}

/// Divisions and wide products, whose two results are in rax and rdx.
void Selection::throughAccumulator(const dag::Node& node) {
  const unsigned bits = node.type().bits();
  const bool multiplies = node.op == Op::MulWideUnsigned || node.op == Op::MulWideSigned;
  if (multiplies && !selector_.isWanted(Value(&node, 1))) {
    binary(Op::Mul, bits, out(node).id, node.operand(0), node.operand(1));
    return;
  }
  // A constant can be made right in rax.
  const bool swapped = multiplies && node.operand(1).isConstant();
  const Operand other = in(node.operand(swapped ? 0 : 1));
  emit(generic::Copy, {def(RAX), in(node.operand(swapped ? 1 : 0))});
  if (multiplies) {
    emit(ofWidth(node.op == Op::MulWideSigned ? IMUL32r : MUL32r, bits),
         {other, use(RAX), def(RAX), def(RDX)});
  } else {
    if (node.op == Op::SDivRem)
      emit(bits == 64 ? CQO : CDQ, {def(RDX), use(RAX)});
    else
      constant(0, RDX);
    emit(ofWidth(node.op == Op::SDivRem ? IDIV32r : DIV32r, bits),
         {other, use(RAX), use(RDX), def(RAX), def(RDX)});
  }
  for (const unsigned result : {0U, 1U})
    if (selector_.isWanted(Value(&node, result)))
      emit(generic::Copy, {out(node, result), use(result == 0 ? RAX : RDX)});
}

void Selection::shift(const dag::Node& node) {
  const unsigned bits = node.type().bits();
  Value amount = low(node.operands().back(), amountBits(bits));
  const Operand number = immediate(amount.isConstant() ? amount.constant() & (bits - 1) : 0);
  if (node.op == Op::FunnelLeft || node.op == Op::FunnelRight) {
    const bool left = node.op == Op::FunnelLeft;
    const Operand kept = in(node.operand(left ? 0 : 1));
    const Operand filler = in(node.operand(left ? 1 : 0));
    if (amount.isConstant()) {
      emit(ofWidth(left ? SHLD32rri : SHRD32rri, bits), {out(node), kept, filler, number});
      return;
    }
    emit(generic::Copy, {def(RCX), in(amount)});
    emit(ofWidth(left ? SHLD32rrc : SHRD32rrc, bits), {out(node), kept, filler, use(RCX)});
    return;
  }
  Opcode opcode = node.op == Op::Shl    ? SHL32ri
                  : node.op == Op::LShr ? SHR32ri
                  : node.op == Op::AShr ? SAR32ri
                                        : ROR32ri;
  if (amount.isConstant()) {
    emit(ofWidth(opcode, bits), {out(node), in(node.operand(0)), number});
    return;
  }
  if (opcode == ROR32ri && amount.is(Op::Sub) && amount[0].isConstant() &&
      amount[0].constant() % bits == 0) {
    opcode = ROL32ri;
    amount = low(amount[1], amountBits(bits));
  }
  emit(generic::Copy, {def(RCX), in(amount)});
  emit(ofWidth(opcode + (SHL32rc - SHL32ri), bits), {out(node), in(node.operand(0)), use(RCX)});
}

/// Both scans leave their result undefined for zero, and say so in the flags.
void Selection::countZeros(const dag::Node& node) {
  const unsigned bits = node.type().bits();
  const bool leading = node.op == Op::LeadingZeros;
  const Value source = node.operand(0);
  const bool mayBeZero = node.payload == 0 && source.known().one == 0;
  if (!leading && !mayBeZero) {
    withSource(ofWidth(REP_BSF32rr, bits), source, bits, {out(node)});
    return;
  }
  Register position = selector_.temporary(Gpr);
  const Operand forZero =
      mayBeZero ? compute(MOV32ri, {immediate(leading ? 2 * bits - 1 : bits)}) : absent();
  emit(ofWidth(leading ? BSR32rr : BSF32rr, bits), {def(position), in(source)}).setsFlags =
      mayBeZero;
  if (mayBeZero) {
    const Register found =
        std::exchange(position, leading ? selector_.temporary(Gpr) : out(node).id);
    emit(CMOV32rr, {def(position), use(found), forZero}).condition = E;
  }
  if (leading)
    emit(XOR32ri, {out(node), use(position), immediate(bits - 1)});
}

void Selection::carrying(const dag::Node& node) {
  binary(node.op, node.type().bits(), out(node).id, node.operand(0), node.operand(1)).setsFlags =
      selector_.isWanted(Value(&node, 1));
}

} // namespace nj::x86
