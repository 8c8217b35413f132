#include "compiler/machine/loop_alignment.h"
#include "compiler/target/x86/frame.h"
#include "compiler/target/x86/operands.h"
#include "compiler/target/x86/passes.h"
#include "compiler/target/x86/target.h"

namespace nj::x86 {
namespace {

/// The condition that holds for b and a when `condition` holds for a and b.
std::optional<Condition> swapped(Condition condition) {
  constexpr std::array<std::pair<Condition, Condition>, 6> pairs = {
      {{E, E}, {NE, NE}, {AE, BE}, {B, A}, {GE, LE}, {L, G}}};
  for (const auto& [one, other] : pairs)
    if (condition == one || condition == other)
      return condition == one ? other : one;
  return std::nullopt;
}

bool isAnyOf(const Instruction& instruction, std::initializer_list<Opcode> rows32) {
  return std::ranges::any_of(rows32, [&](Opcode row) { return isLong(instruction.opcode, row); });
}

/// For a test of the producer's result against zero.
std::optional<Condition> againstZero(const Instruction& producer, Condition condition) {
  // Logic clears carry and overflow, as the test does.
  if (isAnyOf(producer,
              {AND32rr, AND32ri, AND32rm, OR32rr, OR32ri, OR32rm, XOR32rr, XOR32ri, XOR32rm}))
    return condition;
  const bool describesResult =
      isAnyOf(producer, {ADD32rr, ADD32ri, ADD32rm, SUB32rr, SUB32ri, SUB32rm, NEG32r}) ||
      (isAnyOf(producer, {SHL32ri, SHR32ri, SAR32ri}) && producer.operand(2).value != 0);
  if (describesResult && (condition == E || condition == NE || condition == S || condition == NS))
    return condition;
  return std::nullopt;
}

/// For a comparison of a sum with one of its terms: it is the lesser exactly if there was a carry.
std::optional<Condition> againstTerm(const Instruction& sum, const Instruction& compare,
                                     Condition condition) {
  const unsigned side = compare.operand(0).id == sum.operand(0).id ? 0 : 1;
  const Operand& term = compare.operand(1 - side);
  if (compare.operand(side).id != sum.operand(0).id ||
      !(term.sameAs(sum.operand(1)) || term.sameAs(sum.operand(2))))
    return std::nullopt;
  const std::optional<Condition> meant = side == 0 ? condition : swapped(condition);
  return meant == B || meant == AE ? meant : std::nullopt;
}

/// The front end fetches 16 bytes at a time.
void alignToFetches(Function& function) {
  alignLoops(function, 4);
}

using When = TargetPass::When;
constexpr TargetPass ownPasses[] = {
    {"extensions", "zero extensions of values whose upper half is clear", When::Selected,
     dropExtensions},
    {"late-steps", "a loop's steps after the last use of the old value", When::Optimised,
     delaySteps},
    {"fold-spills", "spill slots as operands", When::Allocated, foldSpills},
    {"idioms", "shorter or faster ways to say the same", When::LaidOut, useIdioms},
    {"align-loops", "padding before hot loops", When::LaidOut, alignToFetches},
};

class Hooks final : public MachineHooks {
public:
  void lowerFrame(Function& function, const FrameRegion& region) const override {
    x86::lowerFrame(function, region);
  }
  std::span<const TargetPass> passes() const override { return ownPasses; }

  std::optional<Condition> foldedCondition(const Instruction& producer, const Instruction& compare,
                                           Condition condition) const override {
    if (!producer.operand(0).isDef || widthOf(producer) != widthOf(compare))
      return std::nullopt;
    const auto reads = [&](unsigned first, unsigned second) {
      return producer.operand(first).sameAs(compare.operand(0)) &&
             producer.operand(second).sameAs(compare.operand(1));
    };
    if (isLong(compare.opcode, TEST32rr) && compare.operand(0).id == producer.operand(0).id &&
        compare.operand(1).id == producer.operand(0).id)
      return againstZero(producer, condition);
    if (!isAnyOf(compare, {CMP32rr, CMP32ri}))
      return std::nullopt;
    if (isAnyOf(producer, {SUB32rr, SUB32ri}))
      return reads(1, 2) ? condition : reads(2, 1) ? swapped(condition) : std::nullopt;
    if (isAnyOf(producer, {ADD32rr, ADD32ri}) && compare.operand(1).isRegister())
      return againstTerm(producer, compare, condition);
    return std::nullopt;
  }

  std::optional<OffsetAccess> offsetAccess(const Instruction& instruction) const override {
    const Opcode opcode = instruction.opcode;
    const bool loads = opcode == MOV64rm || opcode == MOVAPSrm || opcode == FP_LOAD80;
    if (!loads && opcode != MOV64mr && opcode != MOVAPSmr && opcode != FP_STORE80)
      return std::nullopt;
    Operand* address = &instruction.operand(loads ? 1 : 0);
    if (address[indexOperand].isRegister() || !address[displacementOperand].isImmediate())
      return std::nullopt;
    return OffsetAccess{address, &address[displacementOperand].value, loads ? 0U : addressOperands};
  }
};

} // namespace

const MachineHooks& machineHooks() {
  static const Hooks hooks;
  return hooks;
}

} // namespace nj::x86
