#include "compiler/dag/selector.h"

#include "compiler/dag/inline_assembly.h"
#include "compiler/dag/symbols.h"
#include "compiler/support/error.h"

#include <numeric>
#include <ranges>
#include <utility>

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
  chain_ = dag.chain();
  assignWrittenRegisters(dag);
  for (const Node* node : std::views::reverse(dag.nodes())) {
    if (node->isRoot && node->op != Op::WriteRegister)
      chain_ = node->operand(0);
    if (isNeeded(*node)) {
      function_.location = node->location;
      select(*node);
      flush(block);
    }
  }
  function_.location = 0;
}

/// A value that other blocks read is computed right into the register in which they expect it.
void Selector::assignWrittenRegisters(const Dag& dag) {
  for (const Node* node : dag.nodes()) {
    if (node->op == Op::WriteRegister)
      giveRegister(node->operand(0), static_cast<Register>(node->payload));
  }
}

void Selector::giveRegister(Value value, Register wanted) {
  if (isWanted(value) || (value.is(Op::ReadRegister) && isVirtual(value->payload)))
    aliases_.emplace_back(wanted, reg(value));
  else
    slotOf(value) = wanted;
}

void Selector::finishFunction() {
  if (aliases_.empty())
    return;
  std::vector<Register> real(function_.registerLimit());
  std::iota(real.begin(), real.end(), 0);
  for (const auto& [alias, original] : aliases_)
    real[alias] = original;
  for (const auto& [alias, original] : aliases_) {
    Register last = original;
    while (real[last] != last)
      last = real[last];
    for (Register at = alias; at != last;)
      at = std::exchange(real[at], last);
  }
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

Instruction& Selector::emit(Opcode opcode, std::span<const Operand> operands) {
  return *emitted_.emplace_back(function_.make(opcode, operands));
}

void Selector::alias(Value result, Value source) {
  giveRegister(source, reg(result));
}

bool Selector::isPositionIndependent() const {
  return symbols_.isPositionIndependent();
}

SymbolUse Selector::runtimeSymbol(std::string_view name) const {
  return symbols_.external(name);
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

Instruction& Selector::emitCall(const CallSite& call, Opcode opcode,
                                std::initializer_list<Operand> operands) {
  const std::span<const Register> results = call.linkage.results;
  operands_ = operands;
  if (!call.isTail)
    operands_.push_back(clobbers(function_.target.callClobbered));
  passInRegisters(call.arguments, call.linkage.arguments, operands_);
  // Registers for extended floats may be a stack, from which even an unwanted result must go.
  for (unsigned i = 0; i < results.size(); ++i)
    if (const Value result(&call.node, i); isWanted(result) || result.bits() == 80)
      operands_.push_back(def(results[i]));
  Instruction& instruction = emit(opcode, operands_);
  for (unsigned i = 0; i < results.size(); ++i)
    if (const Value result(&call.node, i); isWanted(result))
      emit(generic::Copy, {def(reg(result)), use(results[i])});
  return instruction;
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
  case Op::InlineAssembly:
  case Op::AssemblyResult:
    selectInlineAssembly(*this, node);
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
    const bool isDirect = callee.is(Op::Symbol);
    lowering_.selectCall(*this, {.node = node,
                                 .address = isDirect ? Value() : callee,
                                 .symbol = isDirect ? callee->symbol() : SymbolUse{},
                                 .arguments = node.operands().subspan(2),
                                 .linkage = node.linkage(),
                                 .isTail = node.op == Op::TailCall});
    return;
  }
  case Op::RuntimeCall: {
    const CallingConvention& convention = lowering_.tables.standard;
    lowering_.selectCall(*this,
                         {.node = node,
                          .symbol = node.symbol(),
                          .arguments = node.operands(),
                          .linkage = {convention.arguments.integers, convention.results.integers},
                          .isTail = false});
    return;
  }
  case Op::Bitcast:
    if (node.type().isVector())
      alias(self, node.operand(0));
    else
      lowering_.select(*this, node);
    return;
  case Op::Instruction:
    operands_.clear();
    if (!node.isRoot) {
      operands_.push_back(def(reg(self)));
      for (const Value operand : node.operands())
        operands_.push_back(useOf(operand));
    }
    emit(static_cast<Opcode>(node.payload), operands_);
    return;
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
