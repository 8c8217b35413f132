#include "compiler/ir/lsr_plan.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Constants.h>

namespace nj {
namespace {

using namespace llvm;

class Planner {
public:
  Planner(const Induction& induction, const InductionVariable& variable)
      : induction_(induction), variable_(variable), loop_(induction.loop()),
        layout_(loop_.header->getDataLayout()) {}

  ReductionPlan run(int& spareRegisters) {
    findStreams();
    findExitTest();
    findNeededValues();

    bool removable = !needed_.contains(variable_.phi);
    float gainOfRemoval = 0;
    SmallVector<Choice, 4> choices;
    for (const Stream& stream : plan_.streams) {
      choices.push_back(choose(stream, spareRegisters));
      removable &= choices.back().addressing != Addressing::Own;
      gainOfRemoval += choices.back().gainWithout - std::max(choices.back().gain, 0.0F);
    }
    // Without the variable there is no comparison, or else no increment.
    const bool hasFlags = induction_.traits().hasFlags;
    const bool testsZero = plan_.exit && isa<Constant>(plan_.exit->bound) &&
                           cast<Constant>(plan_.exit->bound)->isNullValue();
    for (std::size_t i = 0; i < choices.size() && plan_.exit && !hasFlags; ++i)
      if (choices[i].addressingWithout == Addressing::Pointer && canEndLoop(plan_.streams[i]))
        plan_.endingStream = i;
    if (!plan_.exit || plan_.endingStream)
      gainOfRemoval += 1;
    else if (!testsZero)
      gainOfRemoval += hasFlags ? 1 : 0.25F;
    plan_.removesVariable = removable && gainOfRemoval > 0;
    for (auto&& [stream, choice] : zip(plan_.streams, choices)) {
      if (plan_.removesVariable)
        stream.addressing = choice.addressingWithout;
      else if (choice.gain > 0 || choice.addressing == Addressing::Own)
        stream.addressing = choice.addressing;
      if (stream.addressing != Addressing::Unchanged && stream.addressing != Addressing::Own)
        spareRegisters -= choice.takesRegister;
    }
    return std::move(plan_);
  }

private:
  /// Gains are in instructions a round, with the variable kept and without it.
  struct Choice {
    Addressing addressing;
    float gain = 0;
    Addressing addressingWithout = Addressing::Pointer;
    float gainWithout = 0;
    bool takesRegister = false;
  };

  const Affine* formOf(const Value* value) const {
    const Affine* form = induction_.formOf(value);
    return form && form->variable == variable_.phi ? form : nullptr;
  }
  bool hasConstantStep() const { return variable_.step.terms.empty(); }

  void findStreams() {
    for (BasicBlock* block : loop_.blocks)
      for (Instruction& instruction : *block)
        if (const Use* address = addressOperand(instruction))
          if (const Affine* form = formOf(*address); form && (!form->factor || hasConstantStep()))
            addAccess(*address, *form,
                      {&instruction, form->offset,
                       addressModesOf(instruction, layout_, induction_.traits())});
  }

  void addAccess(const Use& address, const Affine& form, const StreamAccess& access) {
    constexpr std::size_t mostStreams = 12;
    // Twice the distance, since the pointer may come to lie at any of the stream's accesses.
    Stream* stream = find_if(plan_.streams, [&](const Stream& other) {
      return form.differsByConstantFrom(other.form) &&
             access.modes.reaches(2 * (form.offset - other.form.offset));
    });
    if (stream == plan_.streams.end()) {
      if (plan_.streams.size() == mostStreams)
        return;
      stream = &plan_.streams.emplace_back(Stream{.form = form, .anchorOffset = form.offset});
    }
    stream->accesses.push_back(access);
    if (induction_.runsEveryRound(access.instruction)) {
      stream->anchor = access.instruction;
      stream->anchorOffset = access.offset;
    }
    replaceable_.insert(&address);
  }

  /// The first value that fails `< bound`, where all the numbers are small constants.
  Value* firstValueNotBelow(std::int64_t offset, Value* bound) const {
    constexpr std::int64_t small = 1 << 29;
    const auto* start = dyn_cast<ConstantInt>(variable_.start);
    const auto* limit = dyn_cast<ConstantInt>(bound);
    const std::int64_t step = variable_.step.offset;
    if (!start || !limit || !hasConstantStep() || step <= 0 || step > small ||
        start->getValue().ugt(small) || limit->getValue().ugt(small))
      return nullptr;
    const std::int64_t first = start->getSExtValue() + offset;
    if (first < 0 || first > limit->getSExtValue())
      return nullptr;
    return ConstantInt::get(bound->getType(),
                            first + (limit->getSExtValue() - first + step - 1) / step * step);
  }

  void findExitTest() {
    for (BasicBlock* block : reverse(loop_.blocks)) {
      auto* branch = dyn_cast<BranchInst>(block->getTerminator());
      if (!branch || branch->isUnconditional())
        continue;
      auto* compare = dyn_cast<ICmpInst>(branch->getCondition());
      if (!compare || !compare->hasOneUse() || !induction_.runsEveryRound(branch))
        continue;
      const unsigned side = formOf(compare->getOperand(0)) ? 0 : 1;
      const Affine* form = formOf(compare->getOperand(side));
      Value* bound = compare->getOperand(1 - side);
      if (!form || form->scale != 1 || form->factor || !form->terms.empty() ||
          !induction_.isInvariant(bound))
        continue;
      if (!compare->isEquality()) {
        const bool exitsWhenNotBelow =
            side == 0 && compare->getUnsignedPredicate() == CmpInst::ICMP_ULT &&
            !induction_.flow().loopContains(loop_.id, branch->getSuccessor(1));
        bound = exitsWhenNotBelow ? firstValueNotBelow(form->offset, bound) : nullptr;
      }
      if (!bound)
        continue;
      plan_.exit = {branch, form->offset, bound, compare->getPredicate() == CmpInst::ICMP_EQ};
      replaceable_.insert(&compare->getOperandUse(side));
      return;
    }
  }

  /// Those that would stay even if every stream and the exit test were rewritten.
  void findNeededValues() {
    const auto visit = [&](const Instruction* value) {
      if (any_of(value->uses(), [&](const Use& use) {
            const User* user = use.getUser();
            return !replaceable_.contains(&use) && user != variable_.phi &&
                   (!formOf(user) || needed_.contains(user));
          }))
        needed_.insert(value);
    };
    for (const Instruction* instruction : reverse(induction_.derived()))
      if (formOf(instruction))
        visit(instruction);
    visit(variable_.phi);
  }

  /// A pointer with an even stride comes round to its end sooner than the variable does, if the
  /// bound is so great that the loop means to stop in another way.
  bool canEndLoop(const Stream& stream) const {
    if (!hasConstantStep() || stream.form.factor || variable_.phi->getType()->isPointerTy() ||
        (stream.anchor && !induction_.flow().precedes(stream.anchor, plan_.exit->branch)) ||
        (!stream.anchor && plan_.exit->branch->getParent() != loop_.latch))
      return false;
    const auto isSmall = [&](const Value* value) {
      const unsigned half = induction_.traits().wordBits / 2;
      if (const auto* constant = dyn_cast<ConstantInt>(value))
        return constant->getValue().isSignedIntN(half);
      return isa<ZExtInst, SExtInst>(value) &&
             cast<CastInst>(value)->getSrcTy()->getIntegerBitWidth() <= half;
    };
    const auto goesOn = [&](const BasicBlock* block) {
      const auto stays = [&](const BasicBlock* next) {
        return induction_.flow().loopContains(loop_.id, next);
      };
      return (block == plan_.exit->branch->getParent() || all_of(successors(block), stays)) &&
             all_of(*block, [](const Instruction& each) { return each.willReturn(); });
    };
    constexpr std::int64_t smallScale = 1 << 12;
    return stream.form.scale % 2 != 0 ||
           (std::abs(stream.form.scale) <= smallScale &&
            ((isSmall(variable_.start) && isSmall(plan_.exit->bound)) ||
             (stream.anchor && all_of(loop_.blocks, goesOn))));
  }

  /// Whether an addition can also multiply by this.
  bool addsScaled(std::int64_t scale) const {
    const IrTraits& traits = induction_.traits();
    return scale == 1 || traits.addressModes({traits.wordBits / 8, false, false}).scales(scale);
  }

  /// Instructions executed for one step of an access's address.
  int priceOf(Instruction* step, const StreamAccess& access) {
    const std::optional<Address> address = splitAddress(step, layout_, induction_.traits());
    if (!address) {
      const auto* constant = dyn_cast<ConstantInt>(step->getOperand(1));
      if (step->getOpcode() == Instruction::Shl)
        return addsScaled(std::int64_t{1} << constant->getZExtValue()) ? 0 : 1;
      const bool isOffset =
          constant && access.modes.indexesWithOffset &&
          (step->getOpcode() == Instruction::Add || step->getOpcode() == Instruction::Or);
      return isOffset ? 0 : 1;
    }
    if (address->indices.empty())
      return 0;
    const Term& index = address->indices.front();
    const bool isBare = step == getLoadStorePointerOperand(access.instruction) &&
                        (address->offset == 0 || isa<Constant>(address->base));
    if (address->indices.size() == 1 && access.modes.scales(index.scale) &&
        (isBare || (access.modes.indexesWithOffset && !formOf(address->base))))
      return 0;
    if (!pricedElements_.insert({address->base, index.value}).second)
      return 0;
    int price = 0;
    for (const Term& term : address->indices)
      price += addsScaled(term.scale) ? 1 : isPowerOf2_64(term.scale) || addsScaled(2) ? 2 : 3;
    return price;
  }

  /// What is executed in a round only for the stream's addresses.
  float priceOf(const Stream& stream) {
    float price = 0;
    for (const StreamAccess& access : stream.accesses) {
      SmallVector<Value*, 4> work{getLoadStorePointerOperand(access.instruction)};
      while (!work.empty()) {
        auto* step = dyn_cast<Instruction>(work.pop_back_val());
        if (!step || !formOf(step) || step == variable_.phi || step == variable_.next ||
            needed_.contains(step) || !priced_.insert(step).second)
          continue;
        price += priceOf(step, access) * (induction_.runsEveryRound(step) ? 1 : 0.5F);
        work.append(step->op_begin(), step->op_end());
      }
    }
    return price;
  }

  bool stepsForFree(const Stream& stream) const {
    const std::int64_t stride = induction_.scaled(variable_.step, stream.form.scale).offset;
    return hasConstantStep() && !stream.form.factor &&
           any_of(stream.accesses, [&](const StreamAccess& access) {
             return access.instruction == stream.anchor && access.modes.postIndexed &&
                    access.modes.reaches(stride);
           });
  }

  bool isIndexable(const Stream& stream) const {
    return !variable_.phi->getType()->isPointerTy() && !stream.form.factor &&
           all_of(stream.accesses, [&](const StreamAccess& access) {
             return (access.offset == stream.form.offset || access.modes.indexesWithOffset) &&
                    access.modes.scales(stream.form.scale);
           });
  }

  Choice choose(const Stream& stream, int spareRegisters) {
    if (variable_.phi->getType()->isPointerTy() && stream.form.terms.empty())
      return {Addressing::Own};
    const float price = priceOf(stream);
    // A stream's register replaces that of a term, unless an earlier stream has done so.
    bool takesRegister = true;
    for (const Term& term : stream.form.terms)
      takesRegister &= !claimedTerms_.insert(term.value).second;
    // An unchanging base is reloaded when registers are short. A pointer is stored as well.
    const float reload = takesRegister && spareRegisters <= 0 ? 1 : 0;
    const float pointerGain =
        price - (stepsForFree(stream) ? 0 : 1) - reload - (spareRegisters < 0 ? 1 : 0);
    Choice choice{Addressing::Pointer, pointerGain, Addressing::Pointer, pointerGain,
                  takesRegister};
    if (isIndexable(stream) && price - reload > pointerGain) {
      choice.addressing = Addressing::Indexed;
      choice.gain = price - reload;
      if (plan_.exit && plan_.exit->branch->getParent() == loop_.latch) {
        choice.addressingWithout = choice.addressing;
        choice.gainWithout = choice.gain;
      }
    }
    return choice;
  }

  const Induction& induction_;
  const InductionVariable& variable_;
  const SimpleLoop& loop_;
  const DataLayout& layout_;
  ReductionPlan plan_;
  SmallPtrSet<const Use*, 16> replaceable_;
  SmallPtrSet<const Value*, 16> needed_;
  SmallPtrSet<const Value*, 16> priced_;
  SmallDenseSet<std::pair<Value*, Value*>, 8> pricedElements_;
  SmallPtrSet<const Value*, 8> claimedTerms_;
};

} // namespace

int countSpareRegisters(const Induction& induction) {
  constexpr int temporaries = 2;
  const IrTraits& traits = induction.traits();
  SmallPtrSet<const Value*, 32> held;
  int needed = 0;
  const auto hold = [&](const Value* value) {
    if (value->getType()->isIntOrPtrTy() && held.insert(value).second)
      needed += value->getType()->getScalarSizeInBits() > traits.wordBits ? 2 : 1;
  };
  bool calls = false;
  for (const PHINode& phi : induction.loop().header->phis())
    hold(&phi);
  for (const BasicBlock* block : induction.loop().blocks)
    for (const Instruction& instruction : *block) {
      if (const auto* call = dyn_cast<CallInst>(&instruction))
        calls |=
            call->getIntrinsicID() == Intrinsic::not_intrinsic && induction.runsEveryRound(call);
      if (!isa<PHINode>(instruction))
        for (const Value* operand : instruction.operands())
          if (isa<Instruction, Argument, GlobalVariable>(operand) && induction.isInvariant(operand))
            hold(operand);
    }
  return static_cast<int>(calls ? traits.preservedRegisters : traits.registers - temporaries) -
         needed;
}

ReductionPlan planReduction(const Induction& induction, const InductionVariable& variable,
                            int& spareRegisters) {
  return Planner(induction, variable).run(spareRegisters);
}

} // namespace nj
