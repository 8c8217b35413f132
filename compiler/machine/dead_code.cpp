// Keeps what has an effect, and all that it depends on through registers and flags. Cycles of phis
// that nothing else reads go with the rest.
#include "compiler/machine/passes.h"
#include "compiler/machine/ssa.h"

namespace nj {

void removeDeadCode(Function& function) {
  std::vector<Instruction*> definitions(function.registerLimit());
  std::vector<Instruction*> work;
  const auto keep = [&](Instruction* instruction) {
    if (instruction != nullptr && instruction->mark == 0) {
      instruction->mark = 1;
      work.push_back(instruction);
    }
  };

  for (const Block* block : function.layout) {
    for (Instruction* at = block->first; at != nullptr; at = at->next) {
      using namespace property;
      bool hasEffect = at->has(Stores | SideEffects | Call | Terminator) || at->isVolatile;
      for (const Operand& operand : at->operands()) {
        if (operand.isDef) {
          definitions[operand.id] = at;
          hasEffect |= !isVirtual(operand.id);
        }
      }
      at->mark = 0;
      if (hasEffect)
        keep(at);
    }
  }

  while (!work.empty()) {
    const Instruction* instruction = work.back();
    work.pop_back();
    for (const Operand& operand : instruction->operands())
      if (isVirtualUse(operand))
        keep(definitions[operand.id]);
    if (instruction->readsFlags()) {
      Instruction* writer = instruction->previous;
      while (writer != nullptr && !writer->writesFlags())
        writer = writer->previous;
      keep(writer);
    }
  }

  for (Block* block : function.layout)
    for (Instruction* at = block->first; at != nullptr;)
      at = at->mark != 0 ? at->next : block->remove(at);
}

} // namespace nj
