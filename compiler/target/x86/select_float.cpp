// Singles and doubles, in the lowest lane of SSE registers. The other lanes may hold anything.

#include "compiler/support/error.h"
#include "compiler/target/x86/selection.h"

namespace nj::x86 {
namespace {

using dag::Op;
using dag::Value;
namespace outcome = dag::outcome;

Opcode byType(dag::Type type, Opcode forSingle, Opcode forDouble) {
  return type.bits() == 32 ? forSingle : forDouble;
}

Opcode arithmetic(Op op, dag::Type type) {
  switch (op) {
  case Op::FAdd:
    return byType(type, ADDSSrr, ADDSDrr);
  case Op::FSub:
    return byType(type, SUBSSrr, SUBSDrr);
  case Op::FMul:
    return byType(type, MULSSrr, MULSDrr);
  default:
    return byType(type, DIVSSrr, DIVSDrr);
  }
}

/// The immediate of cmpss and cmpsd for a set of outcomes.
std::optional<int> predicateFor(unsigned outcomes) {
  switch (outcomes) {
  case outcome::Equal:
    return 0;
  case outcome::Less:
    return 1;
  case outcome::Less | outcome::Equal:
    return 2;
  case outcome::Any ^ outcome::Unordered:
    return 7;
  default:
    return std::nullopt;
  }
}

} // namespace

void Selection::chooseFloat(const dag::Node& node) {
  const dag::Type type = node.type();
  const Value test = node.operand(0);
  Value ifTrue = node.operand(1);
  Value ifFalse = node.operand(2);
  if (test.is(Op::FloatCompare) && test[0].type() == type) {
    Value left = test[0];
    Value right = test[1];
    unsigned outcomes = test->payload;
    if ((outcomes & outcome::Unordered) != 0) {
      outcomes ^= outcome::Any;
      std::swap(ifTrue, ifFalse);
    }
    if ((outcomes & (outcome::Less | outcome::Greater)) == outcome::Greater) {
      outcomes ^= outcome::Less | outcome::Greater;
      std::swap(left, right);
    }
    // These give their second operand unless the first is strictly less, or greater.
    const bool isLeast = ifTrue == left && ifFalse == right;
    if (outcomes == outcome::Less && (isLeast || (ifTrue == right && ifFalse == left))) {
      emit(isLeast ? byType(type, MINSSrr, MINSDrr) : byType(type, MAXSSrr, MAXSDrr),
           {out(node), in(ifTrue), in(ifFalse)});
      return;
    }
    if (const auto predicate = predicateFor(outcomes)) {
      const Operand mask =
          compute(byType(type, CMPSSrri, CMPSDrri), {in(left), in(right), immediate(*predicate)});
      const auto isZero = [](Value arm) { return arm.is(Op::FloatConstant) && arm->payload == 0; };
      if (isZero(ifFalse)) {
        emit(ANDPSrr, {out(node), mask, in(ifTrue)});
      } else if (isZero(ifTrue)) {
        emit(ANDNPSrr, {out(node), mask, in(ifFalse)});
      } else {
        const Operand kept = compute(ANDPSrr, {in(ifTrue), mask});
        emit(ORPSrr, {out(node), kept, compute(ANDNPSrr, {mask, in(ifFalse)})});
      }
      return;
    }
  }
  const Condition holds = condition(test);
  const auto bitsOf = [&](Value arm) {
    if (!arm.is(Op::FloatConstant))
      return compute(MOVQrx, {in(arm)});
    const Register bits = selector_.temporary(Gpr);
    constant(arm->payload, bits);
    return use(bits);
  };
  const Operand first = bitsOf(node.operand(2));
  const Operand second = bitsOf(node.operand(1));
  const Register chosen = selector_.temporary(Gpr);
  emit(CMOV64rr, {def(chosen), first, second}).condition = holds;
  emit(MOVQxr, {out(node), use(chosen)});
}

/// The x87's two bits count nearest, down, up and towards zero, which C calls 1, 3, 2 and 0.
void Selection::roundingMode(const dag::Node& node) {
  const Address slot = offsetFrom(scratchSlot());
  emit(FNSTCW, {slot});
  const Operand field = compute(SHR32ri, {compute(MOVZX32rm16, {slot}), immediate(9)});
  const Operand distance = compute(AND32ri, {field, immediate(6)});
  const Operand numbers = compute(MOV32ri, {immediate(0b00'10'11'01)});
  emit(generic::Copy, {def(RCX), distance});
  emit(AND32ri, {out(node), compute(SHR32rc, {numbers, use(RCX)}), immediate(3)});
}

void Selection::floating(const dag::Node& node) {
  const dag::Type type = node.type();
  const unsigned bits = type.bits();
  if (node.op == Op::FloatConstant) {
    if (node.payload == 0)
      emit(ZEROPS, {out(node)});
    else
      invariant(
          emit(byType(type, MOVSSrm, MOVSDrm), {out(node), pooled(node.payload, 0, bits / 8)}));
    return;
  }
  Value source = node.operand(0);
  const auto convert = [&](Opcode opcode) {
    withSource(opcode, source, source.bits(), {out(node)});
  };
  switch (node.op) {
  case Op::FAdd:
  case Op::FMul:
  case Op::FSub:
  case Op::FDiv: {
    const Opcode opcode = arithmetic(node.op, type);
    Value right = node.operand(1);
    if (rows[opcode].has(property::Commutes) && !folds(right, bits) &&
        (source.is(Op::FloatConstant) || folds(source, bits)))
      std::swap(source, right);
    withSource(opcode, right, bits, {out(node), in(source)});
    break;
  }
  case Op::FNeg:
  case Op::FAbs: {
    const std::uint64_t sign = std::uint64_t{1} << (bits - 1);
    invariant(emit(node.op == Op::FNeg ? XORPSrm : ANDPSrm,
                   {out(node), in(source), pooled(node.op == Op::FNeg ? sign : sign - 1, 0, 16)}));
    break;
  }
  case Op::FSqrt:
    emit(byType(type, SQRTSSrr, SQRTSDrr), {out(node), in(source)});
    break;
  case Op::FloatResize:
    emit(byType(type, CVTSD2SSrr, CVTSS2SDrr), {out(node), in(source)});
    break;
  case Op::SignedToFloat:
    convert(ofWidth(byType(type, CVTSI2SS32rr, CVTSI2SD32rr), source.bits()));
    break;
  case Op::FloatToSigned:
    convert(ofWidth(byType(source.type(), CVTTSS2SI32rr, CVTTSD2SI32rr), bits));
    break;
  case Op::Bitcast:
    emit(type.isFloat() ? byType(type, MOVDxr, MOVQxr) : byType(type, MOVDrx, MOVQrx),
         {out(node), in(source)});
    break;
  default:
    throw InternalError("x86 has no instruction for a node of a legal DAG");
  }
}

} // namespace nj::x86
