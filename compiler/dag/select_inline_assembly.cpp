#include "compiler/dag/inline_assembly.h"
#include "compiler/dag/selector.h"

namespace nj::dag {

void selectInlineAssembly(Selector& selector, const Node& node) {
  if (node.op == Op::AssemblyResult) {
    if (const Value self(&node); selector.isWanted(self))
      std::bit_cast<AssemblyPlan::Result*>(node.payload)->wanted = selector.reg(self);
    return;
  }
  const AssemblyPlan& plan = *std::bit_cast<const AssemblyPlan*>(node.payload);
  std::vector<Operand> operands = plan.operands;
  for (std::size_t i = 0; i < plan.inputs.size(); ++i) {
    Operand& operand = operands[plan.inputs[i]];
    const Register value = selector.reg(node.operand(i + 1));
    if (operand.id == noRegister)
      operand.id = value;
    else
      selector.emit(generic::Copy, {def(operand.id), use(value)});
  }
  std::vector<Instruction*> flagReads;
  std::vector<std::pair<Register, Register>> copies;
  for (const AssemblyPlan::Result& result : plan.results) {
    const bool isWanted = result.wanted != noRegister;
    if (result.condition != always) {
      if (isWanted)
        plan.hooks.readFlags(selector.function(), result.condition, result.wanted, flagReads);
    } else if (Register& reg = operands[result.operand].id; reg == noRegister) {
      reg = isWanted ? result.wanted : selector.temporary(result.registerClass);
    } else if (isWanted) {
      copies.emplace_back(result.wanted, reg);
    }
  }
  selector.emit(plan.opcode, operands);
  for (const auto& [to, from] : copies)
    selector.emit(generic::Copy, {def(to), use(from)});
  for (const Instruction* read : flagReads)
    selector.emit(read->opcode, read->operands()).condition = read->condition;
}

} // namespace nj::dag
