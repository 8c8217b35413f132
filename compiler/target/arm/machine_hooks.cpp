#include "compiler/target/arm/compared_moves.h"
#include "compiler/target/arm/frame.h"
#include "compiler/target/arm/merge_accesses.h"
#include "compiler/target/arm/target.h"

namespace nj::arm {
namespace {

/// Whether `producer`, made to set the flags, would set all four as `compare` does.
bool subtractsAlike(const Instruction& producer, const Instruction& compare) {
  constexpr std::array<std::pair<Opcode, Opcode>, 6> pairs = {{{SUBri, CMPri},
                                                               {SUBrr, CMPrr},
                                                               {SUBrsi, CMPrsi},
                                                               {ADDri, CMNri},
                                                               {ADDrr, CMNrr},
                                                               {ADDrsi, CMNrsi}}};
  return std::ranges::count(pairs, std::pair(producer.opcode, compare.opcode)) != 0 &&
         std::ranges::equal(producer.operands().subspan(1), compare.operands(), &Operand::sameAs);
}

bool readCrosswise(const Instruction& producer, const Instruction& compare) {
  return producer.operand(1).sameAs(compare.operand(1)) &&
         producer.operand(2).sameAs(compare.operand(0));
}

/// The condition that holds for b and a when `condition` holds for a and b.
std::optional<Condition> swapped(Condition condition) {
  constexpr std::array<std::pair<Condition, Condition>, 6> pairs = {
      {{EQ, EQ}, {NE, NE}, {HS, LS}, {LO, HI}, {GE, LE}, {LT, GT}}};
  for (const auto& [one, other] : pairs)
    if (condition == one || condition == other)
      return condition == one ? other : one;
  return std::nullopt;
}

/// A result tells its sign and whether it is zero, but leaves carry and overflow unlike a compare.
std::optional<Condition> againstZero(Condition condition) {
  switch (condition) {
  case EQ:
  case NE:
  case MI:
  case PL:
    return condition;
  case LT:
    return MI;
  case GE:
    return PL;
  default:
    return std::nullopt;
  }
}

struct IndexedForms {
  Opcode plain;
  Opcode pre;
  Opcode post;
};
constexpr std::array<IndexedForms, 8> indexedForms = {{
    {LDRi, LDRpre, LDRpost},
    {LDRBi, LDRBpre, LDRBpost},
    {LDRHi, LDRHpre, LDRHpost},
    {LDRSBi, LDRSBpre, LDRSBpost},
    {LDRSHi, LDRSHpre, LDRSHpost},
    {STRi, STRpre, STRpost},
    {STRBi, STRBpre, STRBpost},
    {STRHi, STRHpre, STRHpost},
}};

/// A float access can step its base only afterwards, and only by its own size.
struct FloatForm {
  Opcode plain;
  Opcode post;
  std::int64_t step;
};
constexpr std::array<FloatForm, 4> floatForms = {
    {{VLDRS, VLDRSpost, 4}, {VLDRD, VLDRDpost, 8}, {VSTRS, VSTRSpost, 4}, {VSTRD, VSTRDpost, 8}}};

constexpr TargetPass ownPasses[] = {
    {"merge-accesses", "load and store multiple", TargetPass::When::Framed, mergeAccesses},
    {"compared-moves", "a move and a compare of the same value as one instruction",
     TargetPass::When::Framed, foldComparedMoves},
};

class Hooks final : public MachineHooks {
public:
  void lowerFrame(Function& function, const FrameRegion& region) const override {
    arm::lowerFrame(function, region);
  }

  std::optional<Condition> foldedCondition(const Instruction& producer, const Instruction& compare,
                                           Condition condition) const override {
    // A slot's address may become several instructions.
    if (producer.operand(1).kind == Operand::Kind::Slot)
      return std::nullopt;
    if (subtractsAlike(producer, compare))
      return condition;
    if (producer.opcode == SUBrr && compare.opcode == CMPrr && readCrosswise(producer, compare))
      return swapped(condition);
    if (producer.opcode == ADDrr && compare.opcode == CMNrr && readCrosswise(producer, compare))
      return condition;
    if (producer.operand(0).id != compare.operand(0).id)
      return std::nullopt;
    if (compare.opcode == CMPri && compare.operand(1).value == 0)
      return againstZero(condition);
    // Greater than -1 is not negative.
    if (compare.opcode == CMNri && compare.operand(1).value == 1 &&
        (condition == GT || condition == LE))
      return condition == GT ? PL : MI;
    return std::nullopt;
  }

  std::optional<std::int64_t> addedConstant(const Instruction& instruction) const override {
    if (instruction.opcode != ADDri && instruction.opcode != SUBri)
      return std::nullopt;
    const std::int64_t value = instruction.operand(2).value;
    return instruction.opcode == ADDri ? value : -value;
  }

  std::optional<OffsetAccess> offsetAccess(const Instruction& instruction) const override {
    if (!instruction.has(property::Loads | property::Stores) ||
        instruction.row->operands[1].role != OperandRow::Role::Base)
      return std::nullopt;
    return OffsetAccess{&instruction.operand(1), &instruction.operand(2).value};
  }

  bool canReach(const Instruction& access, std::int64_t offset) const override {
    return offsetFits(access.row->operands[2].field, offset);
  }

  Instruction* withWriteBack(Function& function, const Instruction& access, Register base,
                             std::int64_t offset, Register stepped,
                             std::int64_t step) const override {
    const Register data = access.operand(0).id;
    if (const auto* form = std::ranges::find(floatForms, access.opcode, &FloatForm::plain);
        form != floatForms.end()) {
      if (offset != 0 || step != form->step)
        return nullptr;
      if (access.has(property::Loads))
        return function.make(form->post, {def(data), def(stepped), use(base)});
      return function.make(form->post, {def(stepped), use(data), use(base)});
    }
    const auto* forms = std::ranges::find(indexedForms, access.opcode, &IndexedForms::plain);
    if (forms == indexedForms.end() || (offset != 0 && offset != step) || !canReach(access, step))
      return nullptr;
    const Opcode opcode = offset == 0 ? forms->post : forms->pre;
    if (access.has(property::Loads))
      return function.make(opcode, {def(data), def(stepped), use(base), immediate(step)});
    return function.make(opcode, {def(stepped), use(data), use(base), immediate(step)});
  }

  bool writesBack() const override { return true; }
  bool predicates() const override { return true; }
  std::span<const TargetPass> passes() const override { return ownPasses; }
};

} // namespace

const MachineHooks& machineHooks() {
  static const Hooks hooks;
  return hooks;
}

} // namespace nj::arm
