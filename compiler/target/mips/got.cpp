#include "compiler/target/mips/got.h"

#include "compiler/machine/unit_liveness.h"
#include "compiler/target/mips/expand.h"

namespace nj::mips {
namespace {

/// A constant from the pool takes two instructions.
bool isBetterPooled(const Instruction& load) {
  const std::int64_t value = load.operand(1).value;
  if (fitsSigned16(value))
    return false;
  return loadConstant(AT, value).size() > (load.opcode == LI ? 3 : 1);
}

/// Has the instruction that computes a call's address do so right into $t9, if nothing else wants
/// it. Otherwise it is moved there.
void passAddress(Function& function, Instruction& call) {
  constexpr int farthest = 12;
  Operand& address = call.operand(0);
  const UnitMask units = unitsOf(address.id);
  const Register from = address.id;
  address.id = T9;
  const bool dies = (units & description.callClobbered) != 0 &&
                    (unitEffects(description, call).reads & units) == 0;
  Instruction* at = call.previous;
  for (int steps = 0; dies && at != nullptr && steps < farthest; at = at->previous, ++steps) {
    const UnitEffects effects = unitEffects(description, *at);
    if ((effects.writes & units) != 0 && (at->opcode == LD || at->opcode == generic::Copy)) {
      at->operand(0).id = T9;
      return;
    }
    if ((effects.all() & (units | unitsOf(T9))) != 0 || at->has(property::Call) ||
        at->isInlineAssembly())
      break;
  }
  call.block->insert(&call, function.make(generic::Copy, {def(T9), use(from)}));
}

/// `table` is noRegister where nothing has found it.
void bind(Function& function, Instruction& instruction, Register table) {
  Block& block = *instruction.block;
  const auto before = [&](Opcode opcode, std::initializer_list<Operand> operands) {
    block.insert(&instruction, function.make(opcode, operands))->location = instruction.location;
  };
  switch (instruction.opcode) {
  case GOTENTRY:
  case GOTPLACE:
    before(instruction.opcode == GOTENTRY ? LD : DADDIU,
           {instruction.operand(0), use(table), instruction.operand(1)});
    block.remove(&instruction);
    break;
  case LI:
  case LI_S:
  case LI_D:
    if (table != noRegister && isBetterPooled(instruction)) {
      before(instruction.opcode == LI     ? POOLED
             : instruction.opcode == LI_S ? POOLED_S
                                          : POOLED_D,
             {instruction.operand(0), use(table), instruction.operand(1)});
      block.remove(&instruction);
    }
    break;
  case JUMPTABLE:
    instruction.operand(2).id = table;
    break;
  case TAIL:
    if (relocationOf(instruction.operand(0)) != Jump26) {
      if (table == noRegister)
        before(FINDGOT, {def(T9)});
      before(LD, {def(T9), use(table == noRegister ? T9 : table), instruction.operand(0)});
    }
    break;
  case CALLr:
  case TAILr:
    passAddress(function, instruction);
    break;
  default:
    break;
  }
}

/// A naked function is nothing but assembly, which must see the stack as the caller left it.
bool isNaked(const Function& function) {
  const Instruction* at = function.layout.front()->first;
  while (at->opcode == generic::InlineAsm)
    at = at->next;
  return at->opcode == generic::Unreachable;
}

} // namespace

bool needsGot(const Instruction& instruction) {
  switch (instruction.opcode) {
  case GOTENTRY:
  case GOTPLACE:
  case JUMPTABLE:
  case CALL:
    return true;
  case LI_D:
    return loadConstant(AT, instruction.operand(1).value).size() > 2;
  default:
    // Its macros may use $gp, and it may overwrite $t9.
    return instruction.isInlineAssembly();
  }
}

Register bindGot(Function& function, const FrameRegion& region) {
  if (isNaked(function))
    return noRegister;
  bool isNeeded = false;
  bool losesT9 = false;
  bool callsTail = false;
  for (const Block* block : function.layout) {
    for (const Instruction* at = block->first; at != nullptr; at = at->next) {
      isNeeded = isNeeded || needsGot(*at);
      losesT9 |= at->opcode == CALL || at->opcode == CALLr || at->isInlineAssembly();
      callsTail |= at->opcode == TAIL && region.inside[block->id];
    }
  }
  Register found = noRegister;
  if (!function.isOnlyCalledHere && (isNeeded || (losesT9 && callsTail)))
    found = losesT9 ? GP : T9;
  for (Block* block : function.layout) {
    const Register table = function.isOnlyCalledHere  ? GP
                           : region.inside[block->id] ? found
                                                      : noRegister;
    for (Instruction *at = block->first, *next = nullptr; at != nullptr; at = next) {
      next = at->next;
      bind(function, *at, table);
    }
  }
  return found;
}

} // namespace nj::mips
