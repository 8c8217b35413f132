#include "compiler/regalloc/spill_hooks.h"
#include "compiler/regalloc/transfers.h"

namespace nj {
namespace {

class Rewriter {
public:
  Rewriter(Function& function, const SpillHooks& hooks, const LiveRanges& ranges,
           const Transfers& transfers)
      : function_(function), hooks_(hooks), ranges_(ranges), transfers_(transfers) {}

  void run() {
    std::span<const Transfer> left = transfers_.list;
    nextUse_.reserve(ranges_.values.size());
    for (const Value& value : ranges_.values)
      nextUse_.push_back(ranges_.segments[value.firstSegment].firstUse);
    for (Block* block : ranges_.order)
      for (Instruction* at = block->first; at != nullptr;) {
        std::size_t count = 0;
        while (count < left.size() && left[count].point == at->mark)
          ++count;
        if (count != 0)
          insertTransfers(left.first(count), at);
        left = left.subspan(count);
        Instruction* next = at->next;
        if (isIdleCopy(*at) || !rename(*at) || isIdleCopy(*at))
          block->remove(at);
        at = next;
      }
  }

private:
  static bool isIdleCopy(const Instruction& instruction) {
    return instruction.opcode == generic::Copy &&
           instruction.operand(0).id == instruction.operand(1).id;
  }
  UnitMask unitsOf(Register reg) const { return function_.target.registers[reg].units; }

  /// False for a def that got no register because it is repeated where it is needed.
  bool rename(const Instruction& instruction) {
    for (Operand& operand : instruction.operands()) {
      if (!operand.isRegister() || !isVirtual(operand.id))
        continue;
      std::uint32_t& next = nextUse_[operand.id - firstVirtual];
      while (ranges_.uses[next].point != instruction.mark)
        ++next;
      operand.id = ranges_.uses[next].assigned;
      if (operand.id == noRegister)
        return false;
    }
    return true;
  }

  void insertTransfers(std::span<const Transfer> transfers, Instruction* position) {
    Block& block = *position->block;
    for (const Transfer& transfer : transfers) {
      if (transfer.kind == Transfer::Kind::Store)
        block.insert(position,
                     hooks_.store(function_, transfer.from, transfers_.slots[transfer.value]));
      else if (transfer.kind == Transfer::Kind::Move)
        moves_.push_back(transfer);
    }
    insertMoves(position);
    for (const Transfer& transfer : transfers)
      if (transfer.kind == Transfer::Kind::Reload)
        block.insert(position, makeReload(transfer));
  }

  Instruction* makeReload(const Transfer& transfer) {
    const Instruction* repeatable = ranges_.values[transfer.value].repeatable;
    if (repeatable == nullptr)
      return hooks_.reload(function_, transfer.to, transfers_.slots[transfer.value]);
    Instruction* repeated = function_.clone(*repeatable);
    repeated->operand(0).id = transfer.to;
    return repeated;
  }

  /// A cycle is broken through a slot, which takes no more instructions than a spare register.
  void insertMoves(Instruction* position) {
    Block& block = *position->block;
    std::vector<Instruction*> reloads;
    while (!moves_.empty()) {
      UnitMask unread = 0;
      for (const Transfer& move : moves_)
        unread |= unitsOf(move.from);
      auto next = std::ranges::find_if(
          moves_, [&](const Transfer& move) { return (unitsOf(move.to) & unread) == 0; });
      if (next != moves_.end()) {
        block.insert(position, function_.make(generic::Copy, {def(next->to), use(next->from)}));
      } else {
        next = moves_.begin();
        const std::uint32_t slot = addSpillSlot(function_, function_.classOf(next->from));
        block.insert(position, hooks_.store(function_, next->from, slot));
        reloads.push_back(hooks_.reload(function_, next->to, slot));
      }
      moves_.erase(next);
    }
    for (Instruction* reload : reloads)
      block.insert(position, reload);
  }

  Function& function_;
  const SpillHooks& hooks_;
  const LiveRanges& ranges_;
  const Transfers& transfers_;
  /// By value.
  std::vector<std::uint32_t> nextUse_;
  std::vector<Transfer> moves_;
};

} // namespace

void rewrite(Function& function, const SpillHooks& hooks, const LiveRanges& ranges,
             const Transfers& transfers) {
  Rewriter(function, hooks, ranges, transfers).run();
}

} // namespace nj
