// Comparisons and conditional execution. The flags are set afresh for each node that tests them.

#include "compiler/dag/overflow.h"
#include "compiler/target/arm/selection.h"

namespace nj::arm {
namespace {

using dag::Op;
using dag::Relation;
using dag::Value;

Condition conditionOf(Relation relation) {
  constexpr std::array<Condition, 10> conditions = {EQ, NE, LO, HS, LS, HI, LT, GE, LE, GT};
  return conditions.at(static_cast<unsigned>(relation));
}

bool isComparable(std::uint32_t constant) {
  return isModified(constant) || isModified(-constant);
}

/// x < c as x <= c - 1 and the like, if that makes the constant an immediate. The constants at
/// which this would wrap round are immediates themselves, but for the largest signed one.
void adjustToImmediate(Relation& relation, std::uint32_t& constant) {
  if (isComparable(constant) || isEquality(relation) || constant == INT32_MAX)
    return;
  const unsigned index = static_cast<unsigned>(relation) - static_cast<unsigned>(Relation::Ult);
  const std::uint32_t neighbour = (index & 2) == 0 ? constant - 1 : constant + 1;
  if (isComparable(neighbour)) {
    relation = static_cast<Relation>((index ^ 2) + static_cast<unsigned>(Relation::Ult));
    constant = neighbour;
  }
}

bool isTest(Value value) {
  return value.is(Op::Compare) || value.is(Op::CompareWords) || value.is(Op::FloatCompare);
}

} // namespace

Condition Selection::compare(Relation relation, Value left, Value right, Instruction** emitted) {
  Condition holds = conditionOf(relation);
  Instruction* instruction = nullptr;
  auto constant = static_cast<std::uint32_t>(right.isConstant() ? right.constant() : 0);
  if (right.isConstant())
    adjustToImmediate(relation, constant);

  if (right.isConstant(0) && isEquality(relation) && left.is(Op::And) &&
      !selector_.isWanted(left) && !left[1].isConstant(0xFFFF)) {
    const bool swapped = asShifted(left[0]).amount && !isImmediate(left[1]);
    instruction = &withOperand(TSTri, {in(left[swapped ? 1 : 0])}, left[swapped ? 0 : 1]);
  } else if (right.isConstant() && isComparable(constant)) {
    instruction = isModified(constant) ? &emit(CMPri, {in(left), immediate(constant)})
                                       : &emit(CMNri, {in(left), immediate(-constant)});
    holds = conditionOf(relation);
    // By the sign alone, which any instruction that sets the flags gets right.
    if (constant == 0 && emitted == nullptr && (holds == LT || holds == GE))
      holds = holds == LT ? MI : PL;
  } else if (asShifted(left).amount && !asShifted(right).amount) {
    instruction = &withOperand(CMPri, {in(right)}, left);
    holds = conditionOf(mirrored(relation));
  } else {
    instruction = &withOperand(CMPri, {in(left)}, right);
  }
  if (emitted != nullptr)
    *emitted = instruction;
  return holds;
}

/// A test whether a sum or difference overflowed repeats that as a compare, which the flags
/// peephole can then drop. Gives `always` for any other test.
Condition Selection::compareOverflow(Value test) {
  Relation relation = test->relation();
  if ((relation == Relation::Slt || relation == Relation::Sge) && test[1].isConstant(0)) {
    const Value result = signedOverflowOf(test[0]);
    if (!result)
      return always;
    withOperand(result.is(Op::Add) ? CMNri : CMPri, {in(result[0])}, result[1]);
    return relation == Relation::Slt ? VS : VC;
  }
  // An unsigned sum is less than either of its operands if it has carried.
  const bool sumIsRight = relation == Relation::Ugt || relation == Relation::Ule;
  if (sumIsRight)
    relation = mirrored(relation);
  const Value sum = test[sumIsRight ? 1 : 0];
  const Value other = test[sumIsRight ? 0 : 1];
  if ((relation != Relation::Ult && relation != Relation::Uge) || !sum.is(Op::Add) ||
      (sum[0] != other && sum[1] != other))
    return always;
  withOperand(CMNri, {in(sum[0])}, sum[1]);
  return relation == Relation::Ult ? HS : LO;
}

/// Two equalities that must both hold: the second is compared only if the first does. Gives
/// `always` for any other test.
Condition Selection::compareBoth(Value test) {
  const Relation relation = test.is(Op::And) ? Relation::Eq : Relation::Ne;
  for (const Value side : test->operands())
    if (!side.is(Op::Compare) || side->relation() != relation)
      return always;
  Instruction* second = nullptr;
  compare(relation, test[0][0], test[0][1]);
  const Condition holds = compare(relation, test[1][0], test[1][1], &second);
  second->condition = EQ;
  return holds;
}

Condition Selection::compareWords(const dag::Node& node) {
  const unsigned count = node.operandCount / 2;
  withOperand(CMPri, {in(node.operand(0))}, node.operand(count));
  for (unsigned i = 1; i < count; ++i)
    commutative(SBCri, RSCri, selector_.temporary(Core), node.operand(i), node.operand(count + i))
        .setsFlags = true;
  return conditionOf(node.relation());
}

Condition Selection::compareFloats(const dag::Node& node) {
  // By the set of outcomes. The two sets that need two conditions have been split.
  constexpr std::array<Condition, 16> conditions = {always, EQ,     GT, GE, MI, LS, always, VC,
                                                    VS,     always, HI, PL, LT, LE, NE,     always};
  const Value left = node.operand(0);
  const Value right = node.operand(1);
  if (right.is(Op::FloatConstant) && right->payload == 0)
    emit(sized(VCMPZS, left.type()), {in(left)});
  else
    emit(sized(VCMPS, left.type()), {in(left), in(right)});
  emit(VMRS, {});
  return conditions.at(node.payload);
}

Condition Selection::setFlags(Value test) {
  if (test.is(Op::Compare)) {
    const Condition overflows = compareOverflow(test);
    return overflows != always ? overflows : compare(test->relation(), test[0], test[1]);
  }
  if (test.is(Op::CompareWords))
    return compareWords(*test.node());
  if (test.is(Op::FloatCompare))
    return compareFloats(*test.node());
  if (test.is(Op::And) || test.is(Op::Or))
    if (const Condition holds = compareBoth(test); holds != always)
      return holds;
  if (test.is(Op::And) && !selector_.isWanted(test))
    withOperand(TSTri, {in(test[0])}, test[1]);
  else
    emit(CMPri, {in(test), immediate(0)});
  return NE;
}

Condition Selection::condition(Value test) {
  const bool inverted = test.is(Op::Xor) && test[1].isConstant(1);
  if (inverted)
    test = test[0];
  Condition holds = selector_.joinFlags(test);
  if (holds == always) {
    holds = setFlags(test);
    selector_.noteFlags(test, holds);
  }
  return inverted ? nj::opposite(holds) : holds;
}

void Selection::boolean(Value test, Register result) {
  const Register scratch = selector_.temporary(Core);
  if (test.is(Op::Compare) && test[1].isConstant(0) && !test[0].is(Op::And)) {
    if (test->relation() == Relation::Slt) {
      emit(MOVsi, {def(result), in(test[0]), immediate(packShift(Lsr, 31))});
      return;
    }
    if (test->relation() == Relation::Eq) {
      emit(CLZ, {def(scratch), in(test[0])});
      emit(MOVsi, {def(result), use(scratch), immediate(packShift(Lsr, 5))});
      return;
    }
  }
  const Condition holds = condition(test);
  // What is not different from zero is the zero that we need.
  const bool isOwnZero = test.is(Op::Compare) && test->relation() == Relation::Ne &&
                         test[1].isConstant(0) && selector_.isWanted(test[0]);
  if (!isOwnZero)
    constant(0, scratch);
  constant(1, result);
  selector_.emitConditional(selector_.retract(), holds,
                            isOwnZero ? selector_.reg(test[0]) : scratch);
}

void Selection::choose(const dag::Node& node) {
  const Register result = selector_.reg(Value(&node));
  // The arm that is computed under the condition: best one that nothing else needs.
  const auto gain = [&](Value arm) {
    if (!isSimple(arm) || (arm.is(Op::Add) && arm[0].is(Op::SlotAddress)))
      return 0;
    if (arm.isConstant() || arm.is(Op::Symbol))
      return 1;
    return arm->uses == 1 ? 2 : 0;
  };
  const bool swapped = gain(node.operand(2)) > gain(node.operand(1));
  const Value arm = node.operand(swapped ? 2 : 1);
  if (node.type().isFloat())
    emit(sized(VMOVS, node.type()), {def(result), in(arm)});
  else if (gain(arm) > 0)
    simple(arm, result);
  else
    emit(MOVr, {def(result), in(arm)});
  const Instruction& last = selector_.retract();
  const Condition holds = condition(node.operand(0));
  selector_.emitConditional(last, swapped ? nj::opposite(holds) : holds,
                            selector_.reg(node.operand(swapped ? 1 : 2)));
}

/// x + test as a conditional x + 1, and likewise for - and |.
bool Selection::addBoolean(const dag::Node& node) {
  if (node.op != Op::Add && node.op != Op::Sub && node.op != Op::Or)
    return false;
  for (const unsigned side : {1U, 0U}) {
    const Value test = node.operand(side);
    if (!isTest(test) || selector_.isWanted(test) || (side == 0 && node.op == Op::Sub))
      continue;
    const Condition holds = condition(test);
    const Operand other = in(node.operand(1 - side));
    emit(node.op == Op::Add   ? ADDri
         : node.op == Op::Sub ? SUBri
                              : ORRri,
         {out(node), other, immediate(1)});
    selector_.emitConditional(selector_.retract(), holds, other.id);
    return true;
  }
  return false;
}

} // namespace nj::arm
