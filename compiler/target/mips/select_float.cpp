// Floating-point arithmetic and conversions.
#include "compiler/support/error.h"
#include "compiler/target/mips/selection.h"

namespace nj::mips {

using dag::Op;

/// Release 2 rounds the product, so these give just what two instructions would.
bool Selection::multiplyAdd(Value value) {
  for (const unsigned side : {0U, 1U}) {
    const Value product = value[side];
    if (!product.is(Op::FMul) || !isFoldable(product) || (side == 1 && value.is(Op::FSub)))
      continue;
    emit(sized(value.is(Op::FAdd) ? MADD_S : MSUB_S, value.type()),
         {def(out(value)), in(value[1 - side]), in(product[0]), in(product[1])});
    return true;
  }
  return false;
}

void Selection::fromInteger(Value value) {
  const Value source = value[0];
  const Operand result = def(out(value));
  const Opcode fromLong = sized(CVT_S_L, value.type());
  const bool isSigned =
      value.is(Op::SignedToFloat) || source.possible() >> (source.bits() - 1) == 0;
  if (isSigned && !isWide(source)) {
    emit(sized(CVT_S_W, value.type()), {result, compute(MTC1, {lowOf(source)})});
  } else if (isSigned) {
    emit(fromLong, {result, compute(DMTC1, {in(source)})});
  } else if (!isWide(source)) {
    const Operand extended = compute(DEXT, {lowOf(source), immediate(0), immediate(32)});
    emit(fromLong, {result, compute(DMTC1, {extended})});
  } else {
    // With the top bit set, it converts half and doubles that. The lost bit still sways rounding.
    const Operand large = compute(DSRL32, {in(source), immediate(31)});
    const Operand half =
        compute(OR, {compute(DSRLV, {in(source), large}), compute(AND, {in(source), large})});
    const Operand converted = compute(fromLong, {compute(DMTC1, {half})});
    const Operand doubled = compute(sized(ADD_S, value.type()), {converted, converted});
    emit(sized(MOVN_S, value.type()), {result, doubled, large, converted});
  }
}

void Selection::toInteger(Value value) {
  const Value source = value[0];
  const dag::Type type = source.type();
  const Operand result = def(out(value));
  const auto toLong = [&](Operand from) { return compute(sized(TRUNC_L_S, type), {from}); };
  if (value.is(Op::FloatToSigned) && !isWide(value)) {
    emit(MFC1, {result, compute(sized(TRUNC_W_S, type), {in(source)})});
  } else if (value.is(Op::FloatToSigned)) {
    emit(DMFC1, {result, toLong(in(source))});
  } else if (!isWide(value)) {
    emit(SLL, {result, compute(DMFC1, {toLong(in(source))}), immediate(0)});
  } else {
    // From 2^63 upwards, that much is taken off before and put back after.
    const bool wide = isWide(source);
    const Operand limit =
        compute(wide ? LI_D : LI_S, {immediate(wide ? 0x43E0000000000000 : 0x5F000000)});
    const Operand topBit = constant(INT64_MIN);
    const Operand nothing = compute(wide ? LI_D : LI_S, {immediate(0)});
    emit(sized(C_OLE_S, type), {limit, in(source), immediate(0)});
    const Operand excess = compute(sized(MOVT_S, type), {limit, immediate(0), nothing});
    const Operand restored = compute(MOVF, {use(ZERO), immediate(0), topBit});
    const Operand rest = compute(sized(SUB_S, type), {in(source), excess});
    emit(XOR, {result, compute(DMFC1, {toLong(rest)}), restored});
  }
}

/// The control register and C number "to nearest" and "towards zero" the other way round.
void Selection::roundingMode(Value value) {
  const Operand mode = compute(ANDI, {compute(CFC1, {immediate(31)}), immediate(3)});
  emit(XOR, {def(out(value)), mode, compute(SLTIU, {mode, immediate(2)})});
}

void Selection::floating(Value value) {
  const dag::Type type = value.type();
  const bool wide = isWide(value);
  const Operand result = def(out(value));
  switch (value->op) {
  case Op::FloatConstant:
    emit(wide ? LI_D : LI_S, {result, immediate(number(value))});
    break;
  case Op::FAdd:
  case Op::FSub:
    if (!multiplyAdd(value))
      emit(sized(value.is(Op::FAdd) ? ADD_S : SUB_S, type), {result, in(value[0]), in(value[1])});
    break;
  case Op::FMul:
  case Op::FDiv:
    emit(sized(value.is(Op::FMul) ? MUL_S : DIV_S, type), {result, in(value[0]), in(value[1])});
    break;
  case Op::FNeg:
  case Op::FSqrt:
    emit(sized(value.is(Op::FNeg) ? NEG_S : SQRT_S, type), {result, in(value[0])});
    break;
  case Op::FAbs: {
    // abs.fmt need not clear the sign of a NaN.
    const Register magnitude = selector_.temporary(General);
    extract(magnitude, compute(wide ? DMFC1 : MFC1, {in(value[0])}), {0, value.bits() - 1});
    emit(wide ? DMTC1 : MTC1, {result, use(magnitude)});
    break;
  }
  case Op::FloatResize:
    emit(wide ? CVT_D_S : CVT_S_D, {result, in(value[0])});
    break;
  case Op::SignedToFloat:
  case Op::UnsignedToFloat:
    fromInteger(value);
    break;
  case Op::FloatToSigned:
  case Op::FloatToUnsigned:
    toInteger(value);
    break;
  case Op::Bitcast:
    emit(type.isFloat() ? (wide ? DMTC1 : MTC1) : (wide ? DMFC1 : MFC1), {result, lowOf(value[0])});
    break;
  default:
    throw InternalError("no instruction is known for a legal node");
  }
}

} // namespace nj::mips
