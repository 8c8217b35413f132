// Shifts, logic and bit fields.
#include "compiler/target/mips/selection.h"

namespace nj::mips {

using dag::lowBits;
using dag::Op;

void Selection::shiftBy(Opcode form, bool wide, Register result, Operand source, unsigned amount) {
  const int step = !wide ? 0 : (amount & 32) == 0 ? DSLL - SLL : DSLL32 - SLL;
  emit(form + step, {def(result), source, immediate(amount & 31)});
}

/// The instructions take the amount modulo the width.
Operand Selection::shiftAmount(Value amount, unsigned bits) {
  const std::uint64_t seen = bits - 1;
  while (amount.is(Op::ZeroExtend) || amount.is(Op::SignExtend) || amount.is(Op::Truncate) ||
         (amount.isWithConstant(Op::And) && (amount[1].constant() & seen) == seen))
    amount = amount[0];
  if (amount.is(Op::Sub) && amount[0].isConstant() && !selector_.isWanted(amount) &&
      (amount[0].constant() & seen) == 0)
    return compute(DSUBU, {use(ZERO), in(amount[1])});
  return in(amount);
}

void Selection::shift(Value value) {
  const Opcode form = value.is(Op::Shl)    ? SLL
                      : value.is(Op::LShr) ? SRL
                      : value.is(Op::AShr) ? SRA
                                           : ROTR;
  const bool wide = isWide(value);
  const Value source = value[0];
  if (!value[1].isConstant()) {
    emit(form + ((wide ? DSLLV : SLLV) - SLL),
         {def(out(value)), form == SLL && !wide ? lowOf(source) : in(source),
          shiftAmount(value[1], value.bits())});
    return;
  }
  const auto amount = static_cast<unsigned>(value[1].constant() & (value.bits() - 1));
  if (form == SRL && amount != 0) {
    // The bits that are shifted may be the low ones of something wider.
    const bool masked = source.isWithConstant(Op::And);
    const std::uint64_t kept = masked ? source[1].constant() : lowBits(32);
    if (const auto field = BitField::of(kept & ~lowBits(amount));
        field && field->position == amount &&
        (masked || source.is(Op::ZeroExtend) || source.is(Op::Truncate))) {
      extract(out(value), lowOf(source[0]), *field);
      return;
    }
    if (source.is(Op::ByteSwap) && !wide && amount == 16 && isFoldable(source)) {
      emit(ANDI, {def(out(value)), compute(WSBH, {in(source[0])}), immediate(0xFFFF)});
      return;
    }
  }
  if (form == SLL && amount >= 32 && source.is(Op::ZeroExtend))
    shiftBy(form, wide, out(value), lowOf(source[0]), amount);
  else if (form == SRA && amount == 32 && source.is(Op::Shl) && source[1].isConstant(32))
    shiftBy(SLL, false, out(value), in(source[0]), 0);
  else
    shiftBy(form, wide, out(value), form == SLL && !wide ? lowOf(source) : in(source), amount);
}

/// The forms for 64 bits serve both widths, since a field of under 32 bits is its own extension.
void Selection::extract(Register result, Operand source, BitField field) {
  const Opcode opcode = field.position >= 32 ? DEXTU : field.size > 32 ? DEXTM : DEXT;
  emit(opcode, {def(result), source, immediate(field.position), immediate(field.size)});
}

void Selection::insert(Register result, Operand source, Value into, BitField field) {
  const Opcode opcode = !isWide(into)                      ? INS
                        : field.position >= 32             ? DINSU
                        : field.position + field.size > 32 ? DINSM
                                                           : DINS;
  emit(opcode, {def(result), source, immediate(field.position), immediate(field.size), tied(into)});
}

void Selection::mask(Value value) {
  Value source = value[0];
  const std::uint64_t bits = value[1].constant();
  const unsigned width = value.bits();
  // The combiner drops from a mask the bits that are zero anyway.
  const std::uint64_t low = lowBits(std::bit_width(bits));
  const bool isLow = bits != 0 && (low & ~bits & source.possible()) == 0 && low != lowBits(width);
  if (bits >> (isWide(value) ? 32 : 31) == 0)
    while (source.is(Op::Truncate) || source.is(Op::ZeroExtend) || source.is(Op::SignExtend))
      source = source[0];
  const unsigned size = std::bit_width(bits);
  if (isLow && (source.isWithConstant(Op::LShr) || source.isWithConstant(Op::AShr)) &&
      size <= source.bits() && source[1].constant() <= source.bits() - size) {
    extract(out(value), lowOf(source[0]), {static_cast<unsigned>(source[1].constant()), size});
  } else if (bits <= 0xFFFF) {
    emit(ANDI, {def(out(value)), in(source), immediate(static_cast<std::int64_t>(bits))});
  } else if (isLow) {
    extract(out(value), in(source), {0, size});
  } else if (const auto hole = BitField::of(~bits & lowBits(width));
             hole && source == value[0] &&
             (!fitsSigned16(number(value[1])) ||
              (isFoldable(source) && !source.is(Op::ReadRegister)))) {
    insert(out(value), use(ZERO), source, *hole);
  } else {
    emit(AND, {def(out(value)), in(source), in(value[1])});
  }
}

/// `value` is `kept | field`, which is one instruction if `kept` has a hole just for `field`.
bool Selection::insertField(Value value, Value kept, Value field) {
  if (!kept.isWithConstant(Op::And) || !isFoldable(kept) || field.isConstant())
    return false;
  const std::uint64_t holeBits = ~kept[1].constant() & lowBits(value.bits());
  const auto hole = BitField::of(holeBits);
  if (!hole || (field.possible() & ~holeBits) != 0)
    return false;
  const auto unmasked = [](Value masked, std::uint64_t seen) {
    return masked.isWithConstant(Op::And) && (seen & ~masked[1].constant()) == 0 ? masked[0]
                                                                                 : masked;
  };
  field = unmasked(field, holeBits);
  if (hole->position != 0) {
    if (!field.is(Op::Shl) || !field[1].isConstant(hole->position))
      return false;
    field = unmasked(field[0], lowBits(hole->size));
  }
  insert(out(value), in(field), kept[0], *hole);
  return true;
}

void Selection::logic(Value value) {
  const Value left = value[0];
  const Value right = value[1];
  if (value.isWithConstant(Op::And)) {
    mask(value);
  } else if (value.isInversion()) {
    const bool joins = left.is(Op::Or) && isFoldable(left) && !left[1].isConstant();
    emit(NOR, {def(out(value)), in(joins ? left[0] : left), joins ? in(left[1]) : use(ZERO)});
  } else if (right.isConstant() && right.constant() <= 0xFFFF) {
    emit(value.is(Op::Or) ? ORI : XORI, {def(out(value)), in(left), immediate(number(right))});
  } else if (value.is(Op::And) && left.isInversion() && right.isInversion()) {
    emit(NOR, {def(out(value)), in(left[0]), in(right[0])});
  } else if (!value.is(Op::Or) ||
             (!insertField(value, left, right) && !insertField(value, right, left))) {
    emit(value.is(Op::And)  ? AND
         : value.is(Op::Or) ? OR
                            : XOR,
         {def(out(value)), in(left), in(right)});
  }
}

} // namespace nj::mips
