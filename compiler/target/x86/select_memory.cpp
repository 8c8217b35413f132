// Loads, stores, updates in place and atomic operations.

#include "compiler/support/error.h"
#include "compiler/target/x86/selection.h"

namespace nj::x86 {
namespace {

using dag::Op;
using dag::Value;

Opcode integerLoad(dag::Access access, unsigned resultBits) {
  if (access.bits == 64)
    return MOV64rm;
  if (access.bits == 32)
    return access.signExtends && resultBits == 64 ? MOVSX64rm32 : MOV32rm;
  if (access.signExtends)
    return ofWidth(access.bits == 8 ? MOVSX32rm8 : MOVSX32rm16, resultBits);
  return access.bits == 8 ? MOVZX32rm8 : MOVZX32rm16;
}

/// For floats and vectors alike.
Opcode sseAccess(dag::Access access, bool loads) {
  if (access.bits == 32)
    return loads ? MOVSSrm : MOVSSmr;
  if (access.bits == 64)
    return loads ? MOVSDrm : MOVSDmr;
  if (access.alignmentLog >= 4)
    return loads ? MOVAPSrm : MOVAPSmr;
  return loads ? MOVUPSrm : MOVUPSmr;
}

Opcode lockedForm(Op op) {
  switch (op) {
  case Op::AtomicAdd:
    return LOCK_ADD32mr;
  case Op::AtomicSub:
    return LOCK_SUB32mr;
  case Op::AtomicAnd:
    return LOCK_AND32mr;
  case Op::AtomicOr:
    return LOCK_OR32mr;
  case Op::AtomicXor:
    return LOCK_XOR32mr;
  default:
    throw InternalError("no locked instruction does this atomic operation");
  }
}

} // namespace

Instruction& Selection::accessing(Instruction& instruction, const dag::Node& node) {
  const dag::Access access = node.access();
  instruction.isVolatile = access.isVolatile;
  instruction.isInvariant = access.isInvariant;
  instruction.alignmentLog = access.alignmentLog;
  return instruction;
}

Instruction& Selection::withSource(Opcode opcode, Value source, unsigned bits, OperandList first) {
  if (folds(source, bits))
    return accessing(emit(memoryForm(opcode), first.add(address(source[1]))), *source.node());
  if (source.is(Op::FloatConstant) && source->payload != 0 && source.bits() == bits &&
      !selector_.isWanted(source))
    return invariant(emit(memoryForm(opcode), first.add(pooled(source->payload, 0, bits / 8))));
  return emit(opcode, first.add(in(source)));
}

Address Selection::pooled(std::uint64_t low, std::uint64_t high, unsigned bytes) {
  return ripRelative(constantOperand(
      selector_.function().addConstant({{low, high}, static_cast<std::uint8_t>(bytes)})));
}

void Selection::load(const dag::Node& node) {
  const dag::Type type = node.type();
  const Opcode opcode = type.isInteger()   ? integerLoad(node.access(), type.bits())
                        : isExtended(type) ? Opcode{FP_LOAD80}
                                           : sseAccess(node.access(), true);
  accessing(emit(opcode, {out(node), address(node.operand(1))}), node);
}

/// A store of what an operation makes of the old contents.
bool Selection::update(const dag::Node& store) {
  const unsigned bits = store.access().bits;
  Value value = store.operand(1);
  if (value.is(Op::Truncate) && isPrivate(value))
    value = value[0];
  const auto forms = binaryForms(value->op);
  if (!forms || value->results->count != 1 || !isPrivate(value) || store.access().isVolatile)
    return false;
  const auto isOld = [&](Value side) { return folds(side, bits) && side[1] == store.operand(2); };
  const bool isFirst = isOld(value[0]);
  const bool maySwap = !value.is(Op::Sub) || value[0].isConstant(0);
  if (!isFirst && (!maySwap || !isOld(value[1])))
    return false;
  const Value other = value[isFirst ? 1 : 0];
  const Address place = address(store.operand(2));
  if (value.is(Op::Sub) && !isFirst)
    emit(ofWidth(NEG32m, bits), {place});
  else if (const auto constant = asImmediate(other, bits))
    emit(ofWidth(forms->mi, bits), {place, *constant});
  else
    emit(ofWidth(forms->mr, bits), {place, in(low(other, bits))});
  return true;
}

void Selection::store(const dag::Node& node) {
  const unsigned bits = node.access().bits;
  Value value = node.operand(1);
  if (value.type().isInteger()) {
    if (update(node))
      return;
    value = low(value, bits);
  }
  const Address place = address(node.operand(2));
  if (const auto constant = asImmediate(value, bits)) {
    accessing(emit(ofWidth(MOV32mi, bits), {place, *constant}), node);
  } else if (bits == 8 && value.is(Op::Compare) && isPrivate(value)) {
    const Condition holds = setFlags(value);
    accessing(emit(MOV8mr, {place, conditionByte(holds)}), node);
  } else {
    const Opcode opcode = value.type().isInteger()   ? ofWidth(MOV32mr, bits)
                          : isExtended(value.type()) ? Opcode{FP_STORE80}
                                                     : sseAccess(node.access(), false);
    accessing(emit(opcode, {place, in(value)}), node);
  }
}

void Selection::atomic(const dag::Node& node) {
  const unsigned bits = node.access().bits;
  const Address place = address(node.operand(1));
  const Operand value = in(low(node.operand(2), bits));
  if (node.op == Op::AtomicCompareSwap) {
    emit(generic::Copy, {def(RAX), value});
    emit(ofWidth(LOCK_CMPXCHG32mr, bits), {place, in(node.operand(3)), use(RAX), def(RAX)});
    emit(generic::Copy, {out(node), use(RAX)});
  } else if (node.op == Op::AtomicSwap) {
    emit(ofWidth(XCHG32rm, bits), {out(node), value, place});
  } else if (!selector_.isWanted(Value(&node))) {
    emit(ofWidth(lockedForm(node.op), bits), {place, value});
  } else {
    require(node.op == Op::AtomicAdd || node.op == Op::AtomicSub,
            "only an atomic sum gives the old value");
    emit(ofWidth(LOCK_XADD32rm, bits),
         {out(node), node.op == Op::AtomicAdd ? value : compute(NEG64r, {value}), place});
  }
}

bool Selection::callThroughMemory(const dag::CallSite& call) {
  // The epilogue before a tail call could restore a register of the address.
  if (!call.address || call.isTail || !folds(call.address, 64))
    return false;
  const Address place = address(call.address[1]);
  selector_.emitCall(call, CALLm, {place[0], place[1], place[2], place[3]});
  return true;
}

} // namespace nj::x86
