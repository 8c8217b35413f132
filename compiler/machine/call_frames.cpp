// Turns the frame states that frame lowering has left on its instructions into rules for unwinders.
// Rules follow the order of the code and states follow the flow of control, so a block whose state
// is not that of the code before it starts with the difference. Until now no pass has had to care.
#include "compiler/machine/passes.h"

namespace nj {
namespace {

/// By block id, as in Instruction::frameState. 0 is the state on entry.
std::vector<std::uint8_t> findEnteringStates(const Function& function) {
  std::vector<std::uint8_t> entering(function.blocks.size());
  std::vector<bool> reached(function.blocks.size());
  std::vector<const Block*> work;
  const auto reach = [&](std::uint32_t id, std::uint8_t state) {
    if (!reached[id]) {
      reached[id] = true;
      entering[id] = state;
      work.push_back(function.blocks[id]);
    }
  };
  reach(0, 0);
  while (!work.empty()) {
    const Block& block = *work.back();
    work.pop_back();
    std::uint8_t state = entering[block.id];
    for (const Instruction* at = block.first; at != nullptr; at = at->next) {
      if (at->has(property::Branch))
        reach(at->operand(0).id, state);
      else if (at->frameState != 0 && !at->has(property::Return))
        state = at->frameState;
    }
    for (const Successor& edge : block.successors)
      reach(edge.block->id, state);
  }
  return entering;
}

class RuleWriter {
public:
  explicit RuleWriter(Function& function)
      : function_(function), onEntry_{function.target.stackPointer, function.target.pushedByCall},
        present_(onEntry_) {}

  void change(Block& block, Instruction* position, std::uint8_t number) {
    const FrameState& state = number == 0 ? onEntry_ : function_.frame.states[number - 1];
    const auto add = [&](CallFrameRule rule, Register reg, std::int64_t offset) {
      block.insert(position, function_.make(generic::CallFrame,
                                            {immediate(static_cast<int>(rule)),
                                             immediate(function_.target.registers[reg].dwarf),
                                             immediate(offset)}));
    };
    if (state.base != present_.base)
      add(CallFrameRule::Base, state.base, state.offset);
    else if (state.offset != present_.offset)
      add(CallFrameRule::BaseOffset, state.base, state.offset);
    if (const UnitMask changed = state.saved ^ present_.saved; changed != 0)
      for (const auto [reg, offset] : function_.frame.saves)
        if (const UnitMask units = function_.target.registers[reg].units; (units & changed) != 0)
          add((units & state.saved) != 0 ? CallFrameRule::Saved : CallFrameRule::Restored, reg,
              offset);
    present_ = state;
  }

private:
  Function& function_;
  FrameState onEntry_;
  FrameState present_;
};

} // namespace

void describeCallFrames(Function& function) {
  if (function.frame.states.empty())
    return;
  const std::vector<std::uint8_t> entering = findEnteringStates(function);
  RuleWriter writer(function);
  for (Block* block : function.layout) {
    writer.change(*block, block->first, entering[block->id]);
    for (Instruction* at = block->first; at != nullptr; at = at->next)
      if (at->frameState != 0 && !at->has(property::Return))
        writer.change(*block, at->next, at->frameState);
  }
}

} // namespace nj
