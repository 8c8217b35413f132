// VFPv2.

#include "compiler/support/error.h"
#include "compiler/target/arm/selection.h"

namespace nj::arm {

using dag::Op;

/// VFPv2 rounds the product before it adds, so these give exactly what the two instructions would.
bool Selection::multiplyAccumulate(const dag::Node& node) {
  for (const unsigned side : {1U, 0U}) {
    const Value product = node.operand(side);
    if (!product.is(Op::FMul) || product->uses != 1)
      continue;
    const Opcode opcode = node.op == Op::FAdd ? VMLAS : side == 1 ? VMLSS : VNMLSS;
    emit(sized(opcode, node.type()),
         {out(node), in(product[0]), in(product[1]), in(node.operand(1 - side))});
    return true;
  }
  return false;
}

void Selection::floating(const dag::Node& node) {
  const dag::Type type = node.type();
  const auto arithmetic = [&](Opcode single, Value left, Value right) {
    emit(sized(single, type), {out(node), in(left), in(right)});
  };
  const Value first = node.operandCount > 0 ? node.operand(0) : Value();
  switch (node.op) {
  case Op::FloatConstant:
    emit(type.bits() == 32 ? VLDRSlit : VLDRDlit,
         {out(node), immediate(static_cast<std::int64_t>(node.payload))});
    break;
  case Op::FAdd:
  case Op::FSub:
    if (!multiplyAccumulate(node))
      arithmetic(node.op == Op::FAdd ? VADDS : VSUBS, first, node.operand(1));
    break;
  case Op::FMul:
  case Op::FDiv:
    arithmetic(node.op == Op::FMul ? VMULS : VDIVS, first, node.operand(1));
    break;
  case Op::FNeg:
    if (first.is(Op::FMul) && first->uses == 1)
      arithmetic(VNMULS, first[0], first[1]);
    else
      emit(sized(VNEGS, type), {out(node), in(first)});
    break;
  case Op::FAbs:
  case Op::FSqrt:
    emit(sized(node.op == Op::FAbs ? VABSS : VSQRTS, type), {out(node), in(first)});
    break;
  case Op::FloatResize:
    emit(type.bits() == 64 ? VCVTDS : VCVTSD, {out(node), in(first)});
    break;
  case Op::SignedToFloat:
  case Op::UnsignedToFloat: {
    const Register integer = selector_.temporary(Single);
    emit(VMOVSR, {def(integer), in(first)});
    emit(sized(node.op == Op::SignedToFloat ? VSITOS : VUITOS, type), {out(node), use(integer)});
    break;
  }
  case Op::FloatToSigned:
  case Op::FloatToUnsigned: {
    const Register integer = selector_.temporary(Single);
    emit(sized(node.op == Op::FloatToSigned ? VTOSIS : VTOUIS, first.type()),
         {def(integer), in(first)});
    emit(VMOVRS, {out(node), use(integer)});
    break;
  }
  case Op::Bitcast:
    emit(type.isFloat() ? VMOVSR : VMOVRS, {out(node), in(first)});
    break;
  case Op::RoundingMode: {
    // Bits 22 and 23 number the modes one lower than C does, modulo 4.
    const Register status = selector_.temporary(Core);
    const Register raised = selector_.temporary(Core);
    const Register lowered = selector_.temporary(Core);
    emit(VMRSr, {def(status)});
    emit(ADDri, {def(raised), use(status), immediate(1 << 22)});
    emit(MOVsi, {def(lowered), use(raised), immediate(packShift(Lsr, 22))});
    emit(ANDri, {out(node), use(lowered), immediate(3)});
    break;
  }
  case Op::JoinFloat:
    emit(VMOVDRR, {out(node), in(first), in(node.operand(1))});
    break;
  case Op::SplitFloat:
    emit(VMOVRRD, {out(node), out(node, 1), in(first)});
    break;
  default:
    throw InternalError("a node that is not legal reached selection");
  }
}

} // namespace nj::arm
