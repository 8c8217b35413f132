// Conditional execution of short blocks. An instruction whose condition fails still takes its turn,
// so a branch goes only if the expected number of instructions does not rise, or if the code is
// cold.
#include "compiler/machine/passes.h"

namespace nj {
namespace {

constexpr unsigned longestArm = 5;
constexpr float coldFrequency = 1.0F / 64;
/// What a branch is worth beyond its own instruction.
constexpr float branchPenalty = 0.05F;
constexpr float rareReturn = 0.2F;

/// One way out of a two-way branch.
struct Arm {
  Block* block;
  Condition condition;
  float probability;
  /// The instructions before its terminators, if all can take the condition.
  std::optional<float> size;
  /// The last of them writes the flags.
  bool endsInCompare = false;
};

class Converter {
public:
  explicit Converter(Function& function) : function_(function) {}

  bool convert(Block& head) {
    const auto ending = twoWayBranch(function_, head);
    if (!ending)
      return false;
    head_ = &head;
    ending_ = *ending;
    const Condition condition = ending->branch->condition;
    const Arm taken = measure(ending->taken, condition);
    const Arm other = measure(ending->other, opposite(condition));
    return diamond(taken, other) || triangle(taken, other) || triangle(other, taken) ||
           secondTest(taken, other) || secondTest(other, taken) || sideExit(taken, other) ||
           sideExit(other, taken);
  }

private:
  Arm measure(Block* block, Condition condition) const {
    Arm arm = {block, condition, edgeProbability(*head_, block)};
    if (block == head_ || block->addressSymbol != noSymbol || isCrowded(*block) ||
        leadsToCrowded(*block))
      return arm;
    unsigned size = 0;
    for (const Instruction* at = block->first; !at->has(property::Terminator); at = at->next) {
      if (at->opcode == generic::Undefined)
        continue;
      if (!at->has(property::Predicable) || at->has(property::Call) || at->readsFlags() ||
          arm.endsInCompare || ++size > longestArm)
        return arm;
      arm.endsInCompare = at->writesFlags();
    }
    arm.size = static_cast<float>(size);
    return arm;
  }

  static bool isOwned(const Arm& arm) { return arm.size && arm.block->predecessors.size() == 1; }

  /// Where the arm jumps, if it can move into the head and leaves the flags alone.
  Block* joinOf(const Arm& arm) const {
    return isOwned(arm) && !arm.endsInCompare ? jumpTarget(function_, *arm.block) : nullptr;
  }

  bool pays(float conditional, float branching) const {
    return conditional <= branching + branchPenalty || function_.optimiseForSize ||
           head_->frequency < coldFrequency;
  }

  bool diamond(const Arm& one, const Arm& other) {
    Block* join = joinOf(one);
    if (join == nullptr || join != joinOf(other) ||
        !pays(*one.size + *other.size, 1 + one.probability * *one.size +
                                           other.probability * *other.size +
                                           std::min(one.probability, other.probability)))
      return false;
    absorb(one);
    absorb(other);
    endInJump(join);
    return true;
  }

  bool triangle(const Arm& arm, const Arm& other) {
    if (joinOf(arm) != other.block || !pays(*arm.size, 1 + arm.probability * *arm.size))
      return false;
    absorb(arm);
    endInJump(other.block);
    return true;
  }

  /// The arm tests again, and leaves for the other arm on the same condition as the head does.
  bool secondTest(const Arm& arm, const Arm& other) {
    const auto second =
        isOwned(arm) && arm.endsInCompare ? twoWayBranch(function_, *arm.block) : std::nullopt;
    if (!second)
      return false;
    const Condition condition = second->branch->condition;
    const bool sharesTaken = second->taken == other.block && condition == other.condition;
    const bool sharesOther = second->other == other.block && condition == arm.condition;
    if (!(sharesTaken || sharesOther) ||
        !pays(*arm.size + 1, 1 + arm.probability * (*arm.size + 1)))
      return false;
    Block* onwards = sharesTaken ? second->other : second->taken;
    const float probability = arm.probability * edgeProbability(*arm.block, onwards);
    absorb(arm);
    head_->successors.front().probability = 1 - probability;
    branchTo(onwards, arm.condition, probability, other.block);
    return true;
  }

  /// The arm returns, or jumps to a third place.
  bool sideExit(const Arm& arm, const Arm& other) {
    if (!arm.size || arm.endsInCompare)
      return false;
    if (endsInReturn(*arm.block) && arm.block->last->has(property::Predicable)) {
      // A rare return is left to the layout, which may want the branch to close a loop.
      if (arm.probability < rareReturn || (*arm.size != 0 && !isOwned(arm)) ||
          !pays(*arm.size + 1, 1 + arm.probability * (*arm.size + 1)))
        return false;
      Instruction* exit = function_.clone(*arm.block->last);
      exit->condition = arm.condition;
      absorb(arm);
      head_->remove(ending_.branch);
      head_->insert(ending_.jump, exit);
      ending_.jump->operand(0).id = other.block->id;
      return true;
    }
    // Half the time, the layout would have let the arm fall through to its target.
    Block* target = joinOf(arm);
    if (target == nullptr || target == other.block || *arm.size > 2 ||
        !pays(*arm.size + 1, 1 + arm.probability * (*arm.size + 0.5F)))
      return false;
    absorb(arm);
    branchTo(target, arm.condition, arm.probability, other.block);
    return true;
  }

  /// Takes the edge to the arm away, and if it was the only one, the arm's code into the head.
  void absorb(const Arm& arm) {
    Block& block = *arm.block;
    head_->removeSuccessor(&block);
    if (!block.predecessors.empty()) {
      block.frequency =
          std::max(block.frequency - head_->frequency * arm.probability, block.frequency / 64);
      return;
    }
    while (Instruction* at = block.first) {
      block.remove(at);
      if (at->has(property::Terminator))
        continue;
      if (at->opcode != generic::Undefined)
        at->condition = arm.condition;
      head_->insert(ending_.branch, at);
    }
    while (!block.successors.empty())
      block.removeSuccessor(block.successors.back().block);
  }

  void branchTo(Block* target, Condition condition, float probability, const Block* otherwise) {
    ending_.branch->condition = condition;
    ending_.branch->operand(0).id = target->id;
    ending_.jump->operand(0).id = otherwise->id;
    head_->addSuccessor(target, probability);
  }

  void endInJump(Block* target) {
    head_->remove(ending_.branch);
    ending_.jump->operand(0).id = target->id;
    head_->addSuccessor(target, 0);
    head_->successors.front().probability = 1;
  }

  Function& function_;
  Block* head_ = nullptr;
  TwoWayBranch ending_{};
};

} // namespace

void convertToConditional(Function& function) {
  Converter converter(function);
  for (Block* block : function.layout)
    while (converter.convert(*block) || joinSuccessor(function, *block))
      ;
  std::erase_if(function.layout, isDeleted);
}

} // namespace nj
