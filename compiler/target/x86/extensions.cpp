// An instruction that writes 32 bits of a register clears the other 32, so most zero extensions
// have nothing to do. Copies, phis and spills move whole registers, and keep that so.
#include "compiler/target/x86/operands.h"
#include "compiler/target/x86/passes.h"

namespace nj::x86 {
namespace {

/// Whether the upper half of its result is as that of the registers that it reads.
bool passesOn(const Instruction& instruction) {
  return instruction.opcode == generic::Phi || instruction.opcode == generic::Copy ||
         instruction.opcode == SETr;
}

} // namespace

void dropExtensions(Function& function) {
  std::vector<Instruction*> extensions;
  std::vector<bool> isClear(function.registerLimit());
  // A register that is read, and the one that it is passed on to.
  std::vector<std::pair<Register, Register>> flows;
  for (const Block* block : function.layout) {
    for (Instruction* at = block->first; at != nullptr; at = at->next) {
      if (at->operandCount == 0 || !at->operand(0).isDef || !isVirtual(at->operand(0).id))
        continue;
      const Register result = at->operand(0).id;
      isClear[result] = passesOn(*at) || (at->opcode >= generic::count && widthOf(*at) == Long);
      if (at->opcode == MOV32rr)
        extensions.push_back(at);
      if (passesOn(*at))
        for (const Operand& operand : at->operands())
          if (operand.isUse())
            flows.emplace_back(operand.id, result);
    }
  }
  if (extensions.empty())
    return;

  std::ranges::sort(flows);
  std::vector<Register> work;
  const auto spoil = [&](Register reg) {
    if (isClear[reg])
      work.push_back(reg);
    isClear[reg] = false;
  };
  for (const auto& [from, to] : flows)
    if (!isClear[from])
      spoil(to);
  while (!work.empty()) {
    const Register spoilt = work.back();
    work.pop_back();
    for (const auto& [from, to] :
         std::ranges::equal_range(flows, spoilt, {}, &std::pair<Register, Register>::first))
      spoil(to);
  }

  for (Instruction* extension : extensions) {
    if (isClear[extension->operand(1).id]) {
      before(function, *extension)
          .emit(generic::Copy, {extension->operand(0), extension->operand(1)});
      extension->block->remove(extension);
    }
  }
}

} // namespace nj::x86
