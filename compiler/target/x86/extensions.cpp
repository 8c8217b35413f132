// An instruction that writes 32 bits of a register clears the other 32, so most zero extensions
// have nothing to do. Copies, phis and spills move whole registers, and keep that so. The pass
// finds for each register how many of its low bits may be set, which also tells of bytes that are
// extended again on their way round a loop.
#include "compiler/target/x86/operands.h"
#include "compiler/target/x86/passes.h"

namespace nj::x86 {
namespace {

/// Whether its result is as wide as the widest register that it reads.
bool passesOn(const Instruction& instruction) {
  return instruction.opcode == generic::Phi || instruction.opcode == generic::Copy ||
         instruction.opcode == SETr || instruction.opcode == CMOV64rr;
}

/// The width that an extension keeps, or Quad for any other instruction.
Bank keptBy(Opcode opcode) {
  if (opcode == MOVZX32rr8 || opcode == MOVZX32rm8)
    return Byte;
  if (opcode == MOVZX32rr16 || opcode == MOVZX32rm16)
    return Word;
  return opcode == MOV32rr ? Long : Quad;
}

Bank resultWidth(const Instruction& instruction) {
  if (instruction.opcode < generic::count || widthOf(instruction) != Long)
    return Quad;
  const Operand& last = instruction.operands().back();
  if ((instruction.opcode == MOV32ri || instruction.opcode == AND32ri) && last.isImmediate()) {
    const auto bits = static_cast<std::uint32_t>(last.value);
    return bits <= UINT8_MAX ? Byte : bits <= UINT16_MAX ? Word : Long;
  }
  return std::min(keptBy(instruction.opcode), Long);
}

} // namespace

void dropExtensions(Function& function) {
  std::vector<Instruction*> extensions;
  std::vector<Bank> widths(function.registerLimit(), Quad);
  // A register that is read, and the one that it is passed on to.
  using Flow = std::pair<Register, Register>;
  std::vector<Flow> flows;
  for (const Block* block : function.layout) {
    for (Instruction* at = block->first; at != nullptr; at = at->next) {
      if (at->operandCount == 0 || !at->operand(0).isDef || !isVirtual(at->operand(0).id))
        continue;
      const Register result = at->operand(0).id;
      widths[result] = passesOn(*at) ? Byte : resultWidth(*at);
      if (keptBy(at->opcode) != Quad && !at->has(property::Loads))
        extensions.push_back(at);
      if (passesOn(*at))
        for (const Operand& operand : at->operands())
          if (operand.isUse())
            flows.emplace_back(operand.id, result);
    }
  }
  if (extensions.empty())
    return;

  std::vector<Register> widened;
  const auto follow = [&](const Flow& flow) {
    if (widths[flow.second] < widths[flow.first]) {
      widths[flow.second] = widths[flow.first];
      widened.push_back(flow.second);
    }
  };
  std::ranges::sort(flows, {}, &Flow::first);
  std::ranges::for_each(flows, follow);
  while (!widened.empty()) {
    const Register source = widened.back();
    widened.pop_back();
    std::ranges::for_each(std::ranges::equal_range(flows, source, {}, &Flow::first), follow);
  }

  for (Instruction* extension : extensions) {
    if (widths[extension->operand(1).id] <= keptBy(extension->opcode)) {
      before(function, *extension)
          .emit(generic::Copy, {extension->operand(0), extension->operand(1)});
      extension->block->remove(extension);
    }
  }
}

} // namespace nj::x86
