#include "compiler/regalloc/leave_ssa.h"

#include "compiler/regalloc/loose_ties.h"

#include <algorithm>

namespace nj {
namespace {

class SsaRemover {
public:
  SsaRemover(Function& function, bool rematerialise)
      : function_(function), rematerialise_(rematerialise), firstAdded_(function.registerLimit()),
        sources_(function.registerClasses.size()) {}

  void run() {
    findSources();
    for (Block* block : function_.layout)
      for (Instruction* at = block->firstAfterPhis(); at != nullptr; at = at->next)
        at = at->opcode == generic::Copy ? simplifyCopy(at) : untie(at);
    for (Block* block : function_.layout)
      if (block->first->opcode == generic::Phi)
        removePhis(*block);
    for (const Source& source : sources_)
      if (source.repeatable && source.uses == 0 && source.definition->block != nullptr)
        source.definition->block->remove(source.definition);
  }

private:
  struct Source {
    Instruction* definition = nullptr;
    std::uint32_t uses = 0;
    bool repeatable = false;
  };
  /// A value that one predecessor hands to one phi.
  struct Handover {
    std::uint32_t predecessor;
    std::uint32_t phi;
    Register from;
  };
  static constexpr std::uint32_t none = ~0U;

  Source* sourceOf(Register reg) {
    return isVirtual(reg) && reg < firstAdded_ ? &sources_[reg - firstVirtual] : nullptr;
  }
  bool repeats(Register reg) {
    const Source* source = sourceOf(reg);
    return source != nullptr && source->repeatable;
  }

  void findSources() {
    for (const Block* block : function_.layout)
      for (Instruction* at = block->first; at != nullptr; at = at->next)
        for (const Operand& operand : at->operands()) {
          if (!operand.isRegister() || !isVirtual(operand.id))
            continue;
          Source& source = *sourceOf(operand.id);
          if (!operand.isDef) {
            ++source.uses;
            continue;
          }
          source.definition = at;
          source.repeatable = rematerialise_ && isRepeatable(function_, *at);
        }
  }

  Instruction* makeCopy(Register to, Register from) {
    if (!repeats(from))
      return function_.make(generic::Copy, {def(to), use(from)});
    Source& source = *sourceOf(from);
    --source.uses;
    Instruction* repeated = function_.clone(*source.definition);
    repeated->operand(0).id = to;
    return repeated;
  }

  Instruction* simplifyCopy(Instruction* copy) {
    if (!repeats(copy->operand(1).id))
      return copy;
    Block& block = *copy->block;
    Instruction* repeated = block.insert(copy, makeCopy(copy->operand(0).id, copy->operand(1).id));
    block.remove(copy);
    return repeated;
  }

  Instruction* untie(Instruction* instruction) {
    // A constant that is not overwritten can serve again.
    if (instruction->has(property::Commutes) && isTwoAddress(*instruction) &&
        repeats(instruction->operand(1).id) && !repeats(instruction->operand(2).id))
      commute(*instruction);
    for (Operand& operand : instruction->operands()) {
      if (operand.tiedTo < 0 || (&operand == looseTie(*instruction) && !repeats(operand.id)))
        continue;
      const Register result = instruction->operand(operand.tiedTo).id;
      if (result != operand.id)
        instruction->block->insert(instruction, makeCopy(result, operand.id));
      operand.id = result;
    }
    return instruction;
  }

  void removePhis(Block& block) {
    handovers_.clear();
    own_.clear();
    for (Instruction* phi = block.first; phi->opcode == generic::Phi; phi = phi->next) {
      phi->mark = own_.size();
      own_.push_back(function_.addRegister(function_.classOf(phi->operand(0).id)));
      for (unsigned i = 1; i < phi->operandCount; i += 2)
        handovers_.push_back({phi->operand(i + 1).id, phi->mark, phi->operand(i).id});
    }
    std::ranges::sort(handovers_, {}, [](const Handover& handover) {
      return std::uint64_t{handover.predecessor} << 32 | handover.phi;
    });
    for (std::size_t i = 0; i < handovers_.size(); i += own_.size())
      handOver(block, std::span(handovers_).subspan(i, own_.size()));
    Instruction* body = block.firstAfterPhis();
    while (block.first->opcode == generic::Phi) {
      const Instruction* phi = block.first;
      block.insert(body, makeCopy(phi->operand(0).id, own_[phi->mark]));
      block.remove(block.first);
    }
  }

  /// Any order is right. In this one a phi's old value is read before its new one is written, so
  /// that both can have the same register.
  void handOver(const Block& block, std::span<const Handover> handovers) {
    Block& predecessor = *function_.blocks[handovers[0].predecessor];
    Instruction* position = predecessor.firstTerminator();
    const auto phiRead = [&](std::uint32_t phi) {
      const Source* source = sourceOf(handovers[phi].from);
      const Instruction* definition = source != nullptr ? source->definition : nullptr;
      const bool here = definition != nullptr && definition->opcode == generic::Phi &&
                        definition->block == &block && definition->mark != phi;
      return here ? definition->mark : none;
    };
    const auto emit = [&](std::uint32_t phi) {
      predecessor.insert(position, makeCopy(own_[phi], handovers[phi].from));
      readers_[phi] = none;
    };
    readers_.assign(handovers.size(), 0);
    for (std::uint32_t phi = 0; phi < handovers.size(); ++phi)
      if (const std::uint32_t read = phiRead(phi); read != none)
        ++readers_[read];
    for (const bool breakCycles : {false, true})
      for (std::uint32_t start = 0; start < handovers.size(); ++start) {
        if (readers_[start] == none || (readers_[start] != 0 && !breakCycles))
          continue;
        for (std::uint32_t phi = start; phi != none;) {
          emit(phi);
          phi = phiRead(phi);
          if (phi == none || readers_[phi] == none)
            break;
          if (--readers_[phi] != 0)
            break;
        }
      }
  }

  Function& function_;
  bool rematerialise_;
  Register firstAdded_;
  std::vector<Source> sources_;
  std::vector<Handover> handovers_;
  std::vector<Register> own_;
  /// For each phi, how many copies have yet to read it; none once its own copy is made.
  std::vector<std::uint32_t> readers_;
};

} // namespace

bool isRepeatable(const Function& function, const Instruction& instruction) {
  using namespace property;
  if (instruction.operandCount == 0 || !instruction.operand(0).isDef)
    return false;
  bool isFixed = instruction.has(Constant) || instruction.isInvariant;
  for (const Operand& operand : instruction.operands().subspan(1)) {
    if (operand.isRegister() && !function.target.isConstant(operand.id))
      return false;
    if (operand.kind == Operand::Kind::Constant || operand.kind == Operand::Kind::JumpTable ||
        (operand.kind == Operand::Kind::Symbol && !instruction.has(Loads)))
      isFixed = true;
    if (operand.kind == Operand::Kind::Slot)
      isFixed = !instruction.has(Loads) ||
                (instruction.isInvariant &&
                 function.frame.slots[operand.id].kind == Slot::Kind::Argument);
  }
  return isFixed && !instruction.has(Stores | SideEffects) && !instruction.isVolatile &&
         !instruction.readsFlags() && !instruction.writesFlags();
}

void leaveSsa(Function& function, bool rematerialise) {
  SsaRemover(function, rematerialise).run();
}

} // namespace nj
