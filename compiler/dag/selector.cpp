#include "compiler/dag/selector.h"

#include "compiler/support/error.h"

#include <numeric>
#include <ranges>

namespace nj::dag {

void Selector::run(Dag& dag, Block& block) {
  dag.countUses();
  firstSlot_.resize(std::max(firstSlot_.size(), dag.nodes().size()));
  std::uint32_t slots = 0;
  for (const Node* node : dag.nodes()) {
    firstSlot_[node->id] = slots;
    slots += node->results->count;
  }
  registers_.assign(slots, noRegister);
  flags_ = {};
  assignWrittenRegisters(dag);
  for (const Node* node : std::views::reverse(dag.nodes())) {
    if (isNeeded(*node)) {
      select(*node);
      flush(block);
    }
  }
}

/// A value that other blocks read is computed right into the register in which they expect it.
void Selector::assignWrittenRegisters(const Dag& dag) {
  for (const Node* node : dag.nodes()) {
    if (node->op != Op::WriteRegister)
      continue;
    const Value value = node->operand(0);
    const auto written = static_cast<Register>(node->payload);
    if (isWanted(value) || (value.is(Op::ReadRegister) && isVirtual(value->payload)))
      aliases_.emplace_back(written, reg(value));
    else
      slotOf(value) = written;
  }
}

void Selector::finishFunction() {
  if (aliases_.empty())
    return;
  std::vector<Register> real(function_.registerLimit());
  std::iota(real.begin(), real.end(), 0);
  for (const auto& [alias, original] : aliases_)
    real[alias] = real[original];
  aliases_.clear();
  for (const Block* block : function_.layout)
    for (Instruction* at = block->first; at != nullptr; at = at->next)
      for (Operand& operand : at->operands())
        if (operand.isUse())
          operand.id = real[operand.id];
}

bool Selector::isNeeded(const Node& node) const {
  if (node.isRoot)
    return true;
  for (unsigned i = 0; node.uses != 0 && i < node.results->count; ++i)
    if (isWanted(Value(&node, i)))
      return true;
  return false;
}

Register Selector::reg(Value value) {
  if (value.is(Op::ReadRegister) && isVirtual(value->payload))
    return static_cast<Register>(value->payload);
  Register& slot = slotOf(value);
  if (slot == noRegister)
    slot = value.type() == Type::glue() ? firstVirtual : temporary(lowering_.classOf(value.type()));
  return slot;
}

Instruction& Selector::emit(Opcode opcode, std::initializer_list<Operand> operands) {
  return *emitted_.emplace_back(function_.make(opcode, operands));
}

Instruction& Selector::retract() {
  Instruction& last = *emitted_.back();
  emitted_.pop_back();
  return last;
}

void Selector::emitConditional(const Instruction& instruction, Condition condition,
                               Register fallback) {
  operands_.assign(instruction.operands().begin(), instruction.operands().end());
  operands_.push_back(tiedUse(fallback, 0));
  emitted_.emplace_back(function_.make(instruction.opcode, operands_))->condition = condition;
}

Condition Selector::joinFlags(Value test) {
  flags_.joined = flags_.test == test && emitted_.empty();
  return flags_.joined ? flags_.condition : always;
}

void Selector::noteFlags(Value test, Condition condition) {
  flags_ = {test, condition, emitted_.back(), false, true};
}

void Selector::flush(Block& block) {
  Instruction* position = flags_.joined ? flags_.end->next : block.first;
  for (Instruction* instruction : emitted_) {
    block.insert(position, instruction);
    // What stands before the flags are set could use the result of a node that joins them later.
    const bool harmless = instruction->has(property::Constant) && instruction->condition == always;
    if (!flags_.joined && !flags_.noted && !harmless)
      flags_.test = {};
  }
  // Nor may what the node itself put before them.
  if (flags_.noted && !emitted_.front()->writesFlags())
    flags_.test = {};
  flags_.joined = flags_.noted = false;
  emitted_.clear();
}

void Selector::passInRegisters(Operands values, std::span<const Register> places,
                               std::vector<Operand>& uses) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    emit(generic::Copy, {def(places[i]), useOf(values[i])});
    uses.push_back(use(places[i]));
  }
}

void Selector::selectCall(const Node& node, Operand callee, Operands arguments,
                          const Linkage& linkage) {
  const Lowering::Tables& tables = lowering_.tables;
  const bool isTail = node.op == Op::TailCall;
  const bool isDirect = !callee.isRegister();
  if (isTail && !isDirect) {
    emit(generic::Copy, {def(tables.tailCallRegister), callee});
    callee = use(tables.tailCallRegister);
  }
  operands_ = {callee};
  if (!isTail)
    operands_.push_back(clobbers(function_.target.callClobbered));
  passInRegisters(arguments, linkage.arguments, operands_);
  for (unsigned i = 0; i < linkage.results.size(); ++i)
    if (isWanted(Value(&node, i)))
      operands_.push_back(def(linkage.results[i]));
  const Opcode opcode = isTail ? (isDirect ? tables.directTailCall : tables.indirectTailCall)
                               : (isDirect ? tables.directCall : tables.indirectCall);
  emitted_.push_back(function_.make(opcode, operands_));
  for (unsigned i = 0; i < linkage.results.size(); ++i)
    if (isWanted(Value(&node, i)))
      emit(generic::Copy, {def(reg(Value(&node, i))), use(linkage.results[i])});
}

void Selector::select(const Node& node) {
  const Value self(&node);
  switch (node.op) {
  case Op::WriteRegister:
    return;
  case Op::ReadRegister:
    emit(generic::Copy, {def(reg(self)), use(static_cast<Register>(node.payload))});
    return;
  case Op::StackPointer:
    emit(generic::Copy, {def(reg(self)), use(function_.target.stackPointer)});
    return;
  case Op::Undefined:
    emit(generic::Undefined, {def(reg(self))});
    return;
  case Op::Opaque:
    emit(generic::EmptyAsm, {});
    return;
  case Op::Unreachable:
    emit(generic::Unreachable, {});
    return;
  case Op::Jump:
    emit(function_.target.branch, {blockOperand(node.payload)});
    return;
  case Op::Return:
    operands_.clear();
    passInRegisters(node.operands().subspan(1), node.linkage().arguments, operands_);
    emitted_.push_back(function_.make(lowering_.tables.returnOpcode, operands_));
    return;
  case Op::Call:
  case Op::TailCall: {
    const Value callee = node.operand(1);
    selectCall(node, callee.is(Op::Symbol) ? symbolOperand(callee->payload) : useOf(callee),
               node.operands().subspan(2), node.linkage());
    return;
  }
  case Op::RuntimeCall: {
    const CallingConvention& convention = lowering_.tables.standard;
    selectCall(node, symbolOperand(node.payload), node.operands(),
               {convention.integerArguments, convention.integerResults});
    return;
  }
  case Op::AddNext:
  case Op::SubNext:
    require(node.operand(2)->id + 1 == node.id, "a node has come between glued nodes");
    reg(node.operand(2));
    [[fallthrough]];
  default:
    lowering_.select(*this, node);
  }
}

} // namespace nj::dag
