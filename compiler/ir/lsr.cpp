// Loop strength reduction, for innermost loops: carries out the plans of lsr_plan.h. Every variable
// is stepped after the last use of its old value, so that both values can share a register, and
// right after an access where possible, so that the access can do the stepping.
#include "compiler/ir/lsr_plan.h"
#include "compiler/ir/passes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/ValueHandle.h>

namespace nj {
namespace {

using namespace llvm;
using Id = FlowGraph::Id;

class LoopReducer {
public:
  /// Code that runs once goes into `setUp`.
  LoopReducer(const Induction& induction, BasicBlock* setUp)
      : induction_(induction), loop_(induction.loop()), flow_(induction.flow()),
        traits_(induction.traits()), setUp_(setUp), word_(setUp_.getIntNTy(traits_.wordBits)) {}

  void run() {
    int spareRegisters = countSpareRegisters(induction_);
    SmallVector<ReductionPlan, 2> plans;
    for (const InductionVariable& variable : induction_.variables())
      plans.push_back(planReduction(induction_, variable, spareRegisters));
    for (auto&& [variable, plan] : zip(induction_.variables(), plans))
      reduce(variable, plan);
  }

private:
  Constant* word(std::int64_t value) const {
    return ConstantInt::getSigned(word_, induction_.wrap(value));
  }
  static bool isZero(const Value* value) {
    return isa<Constant>(value) && cast<Constant>(value)->isNullValue();
  }

  /// Computes the terms and the offset before the loop. At most one term is a pointer.
  Value* compute(const Affine& form) {
    Value* pointer = nullptr;
    Value* sum = nullptr;
    std::uint64_t offset = form.offset;
    for (const Term& term : form.terms) {
      if (term.value->getType()->isPointerTy()) {
        pointer = term.value;
      } else if (const auto* constant = dyn_cast<ConstantInt>(term.value)) {
        offset += constant->getZExtValue() * term.scale;
      } else {
        const bool subtracts = sum && term.scale < 0;
        const std::int64_t scale = subtracts ? -term.scale : term.scale;
        Value* part = scale == 1 ? term.value : setUp_.CreateMul(term.value, word(scale));
        sum = !sum ? part : subtracts ? setUp_.CreateSub(sum, part) : setUp_.CreateAdd(sum, part);
      }
    }
    Value* result = pointer && sum ? setUp_.CreatePtrAdd(pointer, sum) : pointer ? pointer : sum;
    if (!result || isZero(word(offset)))
      return result ? result : word(offset);
    return pointer ? setUp_.CreatePtrAdd(result, word(offset))
                   : setUp_.CreateAdd(result, word(offset));
  }

  /// The form with `value` in place of its variable.
  Value* computeAt(Affine form, Value* value) {
    if (form.factor && !isZero(value))
      value = setUp_.CreateMul(value, form.factor);
    form.terms.push_back({value, form.scale});
    return compute(form);
  }

  void setAddress(const StreamAccess& access, Value* address) {
    Use& operand = *addressOperand(*access.instruction);
    replaced_.emplace_back(operand.get());
    operand.set(address);
  }

  /// A new variable, stepped before `place`. Returns its phi and its next value.
  std::pair<PHINode*, Instruction*> addVariable(Value* start, Value* step, Instruction* place) {
    PHINode* phi = PHINode::Create(start->getType(), 2, "", loop_.header->begin());
    IRBuilder<> builder(place);
    Value* next = start->getType()->isPointerTy() ? builder.CreatePtrAdd(phi, step)
                                                  : builder.CreateAdd(phi, step);
    phi->addIncoming(start, loop_.entry);
    phi->addIncoming(next, loop_.latch);
    return {phi, cast<Instruction>(next)};
  }

  /// The end of the block, but before the comparison that its branch tests.
  static Instruction* endOf(BasicBlock* block) {
    Instruction* last = block->getTerminator()->getPrevNode();
    return last && isa<CmpInst>(last) ? last : block->getTerminator();
  }

  void endAt(const ExitTest& exit, Value* next, Value* end) {
    replaced_.emplace_back(exit.branch->getCondition());
    exit.branch->setCondition(new ICmpInst(exit.branch->getIterator(),
                                           exit.exitsIfTrue ? CmpInst::ICMP_EQ : CmpInst::ICMP_NE,
                                           next, end));
  }

  /// If there is an `exit`, the pointer takes over its test.
  void addPointer(const InductionVariable& variable, const Stream& stream, const ExitTest* exit) {
    Affine form = stream.form;
    form.offset = stream.anchorOffset;
    Affine stride = induction_.scaled(variable.step, form.scale);
    if (form.factor)
      stride = {.terms = {{form.factor, stride.offset}}};
    const bool early = stream.anchor && stride.terms.empty();
    Value* start = computeAt(form, variable.start);
    const auto [phi, next] = addVariable(start, compute(stride),
                                         early ? stream.anchor->getNextNode() : endOf(loop_.latch));
    bool pastAnchor = false;
    for (const StreamAccess& access : stream.accesses) {
      const bool stepped = pastAnchor && flow_.precedes(stream.anchor, access.instruction);
      const std::int64_t offset = access.offset - form.offset - (stepped ? stride.offset : 0);
      setAddress(access, addOffset(stepped ? next : phi, offset, access.instruction, traits_));
      pastAnchor |= early && access.instruction == stream.anchor;
    }
    if (exit) {
      form.offset += stride.offset - static_cast<std::uint64_t>(exit->offset) * form.scale;
      endAt(*exit, next, computeAt(form, exit->bound));
    }
  }

  /// The variable equals index + difference.
  void addIndexed(const Stream& stream, Value* index, Value* difference) {
    Affine form = stream.form;
    // Constants are left to the accesses if they can add them.
    if (const AddressModes& modes = stream.accesses.front().modes; modes.indexesWithOffset) {
      const auto* constant = dyn_cast<ConstantInt>(difference);
      const std::int64_t cancelling = -(constant ? constant->getZExtValue() * form.scale : 0);
      if (modes.reaches(induction_.wrap(static_cast<std::uint64_t>(form.offset) - cancelling)))
        form.offset = cancelling;
    }
    Value* base = computeAt(form, difference);
    for (const StreamAccess& access : stream.accesses) {
      Value* element = addIndex(base, {index, stream.form.scale}, access.instruction);
      setAddress(access,
                 addOffset(element, access.offset - form.offset, access.instruction, traits_));
    }
  }

  /// The new counter is the distance that the variable has yet to go, or its negative if the
  /// counter has to serve as an index.
  void countToZero(const InductionVariable& variable, const ReductionPlan& plan) {
    const ExitTest& exit = *plan.exit;
    const auto isIndexed = [](const Stream& stream) {
      return stream.addressing == Addressing::Indexed;
    };
    const bool indexes = any_of(plan.streams, isIndexed);
    const std::int64_t sign = indexes || variable.step.offset < 0 ? 1 : -1;

    // The variable's value in the round after the last.
    Affine end = variable.step;
    end.offset -= exit.offset;
    end.terms.push_back({setUp_.CreateBitOrPointerCast(exit.bound, word_), 1});
    Value* limit = compute(end);
    Term from{setUp_.CreateBitOrPointerCast(variable.start, word_), sign};
    Term to{limit, -sign};
    Value* start = compute({.terms = {sign > 0 ? from : to, sign > 0 ? to : from}});
    const auto [phi, next] =
        addVariable(start, compute(induction_.scaled(variable.step, sign)), exit.branch);

    endAt(exit, next, word(0));
    for (const Stream& stream : make_filter_range(plan.streams, isIndexed))
      addIndexed(stream, phi, limit);
  }

  /// The block in which the value has to be ready for the use.
  static BasicBlock* blockOf(const Use& use) {
    if (const auto* phi = dyn_cast<PHINode>(use.getUser()))
      return phi->getIncomingBlock(use);
    return cast<Instruction>(use.getUser())->getParent();
  }

  /// Moves the increment down past the uses of the old value, as far as its own uses allow.
  void delayIncrement(const InductionVariable& variable) const {
    const auto isAfter = [&](const Use& use, const BasicBlock* block) {
      return flow_.loopContains(loop_.id, blockOf(use)) && blockOf(use) != block &&
             flow_.graph().position(flow_.id(blockOf(use))) >
                 flow_.graph().position(flow_.id(block));
    };
    Instruction* next = variable.next;
    BasicBlock* block = next->getParent();
    if (any_of(variable.phi->uses(), [&](const Use& use) { return isAfter(use, block); }) &&
        all_of(next->uses(), [&](const Use& use) { return blockOf(use) == loop_.latch; }))
      block = loop_.latch;
    Instruction* place = endOf(block);
    for (User* user : next->users())
      if (auto* reader = cast<Instruction>(user);
          reader->getParent() == block && !isa<PHINode>(reader) && reader->comesBefore(place))
        place = reader;
    next->moveBefore(place);
  }

  /// Which of the stream's accesses come after the increment, and so should use its result.
  SmallVector<StreamAccess, 4> steppedAccesses(const InductionVariable& variable,
                                               const Stream& stream) const {
    SmallVector<StreamAccess, 4> stepped;
    if (variable.step.terms.empty())
      for (const StreamAccess& access : stream.accesses)
        if (flow_.precedes(variable.next, access.instruction))
          stepped.push_back(access);
    return stepped;
  }

  void reuseVariable(const InductionVariable& variable, const Stream& stream) {
    const SmallVector<StreamAccess, 4> stepped = steppedAccesses(variable, stream);
    if (stream.addressing == Addressing::Own) {
      for (const StreamAccess& access : stepped)
        if (const std::int64_t offset = access.offset - variable.step.offset;
            access.modes.reaches(offset))
          setAddress(access, addOffset(variable.next, offset, access.instruction, traits_));
    } else if (stepped.size() == stream.accesses.size()) {
      addIndexed(stream, variable.next, word(-variable.step.offset));
    } else {
      addIndexed(stream, variable.phi, word(0));
    }
  }

  void eraseReplaced() {
    for (const WeakVH& old : replaced_)
      if (old)
        eraseIfUnused(old);
    replaced_.clear();
  }

  void reduce(const InductionVariable& variable, const ReductionPlan& plan) {
    for (const auto& [index, stream] : enumerate(plan.streams))
      if (stream.addressing == Addressing::Pointer)
        addPointer(variable, stream,
                   plan.removesVariable && plan.endingStream == index ? &*plan.exit : nullptr);
    if (plan.removesVariable) {
      if (plan.exit && !plan.endingStream)
        countToZero(variable, plan);
      replaced_.emplace_back(variable.next);
      variable.phi->replaceAllUsesWith(PoisonValue::get(variable.phi->getType()));
      variable.phi->eraseFromParent();
    } else {
      eraseReplaced();
      delayIncrement(variable);
      for (const Stream& stream : plan.streams)
        if (stream.addressing == Addressing::Own || stream.addressing == Addressing::Indexed)
          reuseVariable(variable, stream);
    }
    eraseReplaced();
  }

  const Induction& induction_;
  const SimpleLoop& loop_;
  const ControlFlow& flow_;
  const IrTraits& traits_;
  IRBuilder<> setUp_;
  IntegerType* word_;
  SmallVector<WeakVH, 8> replaced_;
};

std::optional<SimpleLoop> asSimpleLoop(const ControlFlow& flow, Id id,
                                       ArrayRef<BasicBlock*> blocks) {
  if (blocks.empty() || !blocks.front()->hasNPredecessors(2))
    return std::nullopt;
  SimpleLoop loop{
      .id = id, .entry = nullptr, .header = blocks.front(), .latch = nullptr, .blocks = blocks};
  for (BasicBlock* predecessor : predecessors(loop.header))
    (flow.loopContains(id, predecessor) ? loop.latch : loop.entry) = predecessor;
  if (!isa<BranchInst, SwitchInst>(loop.entry->getTerminator()))
    return std::nullopt;
  return loop;
}

/// Puts the code on the edge into the loop. Returns whether it stays a block of its own.
bool placeSetUp(const SimpleLoop& loop, BasicBlock* setUp) {
  Instruction* terminator = loop.entry->getTerminator();
  if (setUp->empty() || terminator->getNumSuccessors() == 1) {
    loop.entry->splice(terminator->getIterator(), setUp);
    setUp->eraseFromParent();
    return false;
  }
  loop.header->replaceUsesWithIf(setUp,
                                 [&](const Use& use) { return use.getUser() == terminator; });
  loop.header->replacePhiUsesWith(loop.entry, setUp);
  BranchInst::Create(loop.header, setUp);
  return true;
}

} // namespace

bool reduceLoopStrength(const ControlFlow& flow, const IrTraits& traits) {
  // With more, registers run out anyway, and each variable costs a walk over the loop.
  constexpr std::size_t mostVariables = 12;
  const FlowGraph& graph = flow.graph();
  std::vector<SmallVector<BasicBlock*, 4>> blocks(graph.loops().size());
  for (const Id block : graph.order())
    if (const Id loop = graph.loopOf(block);
        loop != FlowGraph::none && graph.loops()[loop].innermost)
      blocks[loop].push_back(flow.block(block));

  bool addedBlocks = false;
  for (Id id = 0; id < blocks.size(); ++id) {
    const std::optional<SimpleLoop> loop = asSimpleLoop(flow, id, blocks[id]);
    if (!loop)
      continue;
    const Induction induction(*loop, flow, traits);
    if (induction.variables().empty() || induction.variables().size() > mostVariables)
      continue;
    BasicBlock* setUp =
        BasicBlock::Create(loop->header->getContext(), "", loop->header->getParent(), loop->header);
    LoopReducer(induction, setUp).run();
    addedBlocks |= placeSetUp(*loop, setUp);
  }
  return addedBlocks;
}

} // namespace nj
