// Lets instructions work on spill slots directly, where the allocator has put a reload before them
// or a store after them and the register is not needed afterwards.
//
// A slot is only ever written whole. A wider read of a narrower write would stall.
#include "compiler/machine/unit_liveness.h"
#include "compiler/target/x86/operands.h"
#include "compiler/target/x86/passes.h"

namespace nj::x86 {
namespace {

constexpr unsigned window = 8;

/// Rows on a register, and the same on an address in the place of their first operand.
struct InMemory {
  Opcode onRegister;
  Opcode onMemory;
};
constexpr InMemory comparisons[] = {
    {CMP32rr, CMP32mr}, {CMP32ri, CMP32mi}, {TEST32rr, TEST32mr}, {TEST32ri, TEST32mi}};
constexpr InMemory updates[] = {{ADD64rr, ADD64mr}, {ADD64ri, ADD64mi}, {SUB64rr, SUB64mr},
                                {SUB64ri, SUB64mi}, {AND64rr, AND64mr}, {AND64ri, AND64mi},
                                {OR64rr, OR64mr},   {OR64ri, OR64mi},   {XOR64rr, XOR64mr},
                                {XOR64ri, XOR64mi}, {SHL64ri, SHL64mi}, {SHR64ri, SHR64mi}};

bool isReadOf(const Operand& operand, Register reg) {
  return operand.isUse() && operand.id == reg;
}

class Folder {
public:
  explicit Folder(Function& function) : function_(function), liveness_(function) {}

  void run(Block& block) {
    Instruction* first = block.first;
    while (first != nullptr && !isReload(*first) && !isConstantToSpill(*first))
      first = first->next;
    if (first == nullptr)
      return;
    // What is live after each instruction, by its mark.
    liveAfter_.clear();
    UnitMask live = liveness_.liveOut(block);
    for (Instruction* at = block.last; at != first->previous; at = at->previous) {
      at->mark = liveAfter_.size();
      liveAfter_.push_back(live);
      live = liveness_.before(*at, live);
    }
    for (Instruction* at = first; at != nullptr;) {
      const bool folded = isReload(*at) ? foldReload(*at) : foldConstant(*at);
      at = folded ? block.remove(at) : at->next;
    }
  }

private:
  bool isSpillSlot(const Operand& operand) const {
    return operand.kind == Operand::Kind::Slot &&
           function_.frame.slots[operand.id].kind == Slot::Kind::Spill;
  }
  bool isReload(const Instruction& instruction) const {
    return (instruction.opcode == MOV64rm || instruction.opcode == MOVAPSrm) &&
           isSpillSlot(instruction.operand(1));
  }
  bool isSpillOf(const Instruction& instruction, Register reg) const {
    return instruction.opcode == MOV64mr && isSpillSlot(instruction.operand(0)) &&
           instruction.operand(addressOperands).id == reg && endsValue(instruction, reg);
  }
  bool isConstantToSpill(const Instruction& instruction) const {
    return (instruction.opcode == MOV32ri || instruction.opcode == MOV64ri) &&
           instruction.next->opcode == MOV64mr && isSpillSlot(instruction.next->operand(0));
  }
  bool endsValue(const Instruction& instruction, Register reg) const {
    const UnitMask passing =
        liveAfter_[instruction.mark] & ~unitEffects(description, instruction).writes;
    return (passing & unitsOf(reg)) == 0;
  }

  /// Keeps the operands that follow the row's.
  void replace(Instruction& old, Opcode opcode, const OperandList& list) {
    std::vector<Operand> operands(list.all().begin(), list.all().end());
    const auto rest = old.operands().subspan(old.row->operandCount());
    operands.insert(operands.end(), rest.begin(), rest.end());
    Instruction& made = *old.block->insert(&old, function_.make(opcode, operands));
    made.mark = old.mark;
    made.location = old.location;
    made.condition = old.condition;
    made.setsFlags = old.setsFlags;
    old.block->remove(&old);
  }

  bool foldConstant(const Instruction& constant) {
    if (!isConstantToSpill(constant) || !fitsImmediate(constant.operand(1).value) ||
        !isSpillOf(*constant.next, constant.operand(0).id))
      return false;
    replace(*constant.next, MOV64mi, {addressAt(*constant.next, 0), constant.operand(1)});
    return true;
  }

  bool foldReload(const Instruction& reload) {
    const Register reg = reload.operand(0).id;
    Instruction* user = reload.next;
    for (unsigned steps = 0; (unitEffects(description, *user).all() & unitsOf(reg)) == 0; ++steps) {
      if (steps == window || user->has(property::Terminator | property::Call) ||
          (user->has(property::Stores) && user->operandCount != 0 &&
           user->operand(0).sameAs(reload.operand(1))))
        return false;
      user = user->next;
    }
    if (user->opcode < generic::count || !endsValue(*user, reg))
      return false;
    const Address slot = addressAt(reload, 1);
    const auto reads = std::ranges::count_if(
        user->operands(), [&](const Operand& operand) { return isReadOf(operand, reg); });
    if (reads == 1)
      return foldSource(*user, reg, slot) || foldCompared(*user, reg, slot) ||
             foldUpdate(*user, reg, slot);
    if (reads != 2 || user->opcode < TEST8rr || user->opcode > TEST64rr)
      return false;
    replace(*user, CMP8mi + (user->opcode - TEST8rr), {slot, immediate(0)});
    return true;
  }

  bool foldSource(Instruction& user, Register reg, const Address& slot) {
    const Opcode opcode = memoryForm(user.opcode);
    if (opcode == 0)
      return false;
    OperandList operands;
    bool found = false;
    for (unsigned i = 0; i < user.row->operandCount(); ++i) {
      if (found || placeOf(rows[opcode].operands[i]) != Place::Memory) {
        operands.add(user.operand(i));
        continue;
      }
      if (!isReadOf(user.operand(i), reg))
        return false;
      found = true;
      operands.add(slot);
    }
    replace(user, opcode, operands);
    return true;
  }

  bool foldCompared(Instruction& user, Register reg, const Address& slot) {
    if (!user.has(property::Compare) || !isReadOf(user.operand(0), reg))
      return false;
    for (const auto [onRegister, onMemory] : comparisons) {
      for (const unsigned bytes : {1U, 2U, 4U, 8U}) {
        if (user.opcode == sized(onRegister, bytes)) {
          replace(user, sized(onMemory, bytes), {slot, user.operand(1)});
          return true;
        }
      }
    }
    return false;
  }

  bool foldUpdate(Instruction& user, Register reg, const Address& slot) {
    const InMemory* form = std::ranges::find(updates, user.opcode, &InMemory::onRegister);
    if (form == std::end(updates) || user.operand(0).id != reg || !isSpillOf(*user.next, reg) ||
        !user.next->operand(0).sameAs(slot[baseOperand]))
      return false;
    user.block->remove(user.next);
    replace(user, form->onMemory, {slot, user.operand(2)});
    return true;
  }

  Function& function_;
  UnitLiveness liveness_;
  std::vector<UnitMask> liveAfter_;
};

} // namespace

void foldSpills(Function& function) {
  if (std::ranges::count(function.frame.slots, Slot::Kind::Spill, &Slot::kind) == 0)
    return;
  Folder folder(function);
  for (Block* block : function.layout)
    folder.run(*block);
}

} // namespace nj::x86
