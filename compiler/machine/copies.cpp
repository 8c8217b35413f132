// Tidies up after the allocator, in two sweeps.
//
// Forwards, along paths without joins, it remembers which registers hold a copy, a constant or a
// spill slot's value. It drops what would load such a value again, and reads a copy's source in
// place of the copy. Backwards, it drops what is then dead, computes a value right into the
// register that it was copied to, and moves copies and constants into the one successor that needs
// them, which also frees early exits from callee-saved registers.
#include "compiler/machine/passes.h"
#include "compiler/machine/ssa.h"
#include "compiler/machine/unit_liveness.h"

namespace nj {
namespace {

/// `reg` holds the value of `source`: a register, a spill slot, or the result of `constant`.
struct Fact {
  Register reg;
  /// Writing any of these ends the fact.
  UnitMask units;
  Operand::Kind kind;
  std::uint32_t source;
  const Instruction* constant = nullptr;
};

class Facts {
public:
  std::span<const Fact> all() const { return {facts_.data(), count_}; }

  void add(const Fact& fact) {
    if (count_ == facts_.size())
      std::shift_left(facts_.begin(), facts_.begin() + count_--, 1);
    facts_[count_++] = fact;
  }
  template <typename Predicate>
  void forget(Predicate ends) {
    count_ = std::remove_if(facts_.begin(), facts_.begin() + count_, ends) - facts_.begin();
  }
  Register sourceOf(Register reg) const {
    for (const Fact& fact : all())
      if (fact.kind == Operand::Kind::Reg && fact.reg == reg)
        return fact.source;
    return reg;
  }

private:
  std::array<Fact, 12> facts_;
  std::size_t count_ = 0;
};

class Propagator {
public:
  Propagator(Function& function, const MachineHooks& hooks)
      : function_(function), target_(function.target), hooks_(hooks) {}

  void run() {
    std::vector<std::pair<Block*, Facts>> work;
    for (Block* root : function_.layout) {
      if (root->predecessors.size() != 1)
        work.emplace_back(root, Facts());
      while (!work.empty()) {
        Block& block = *work.back().first;
        facts_ = work.back().second;
        work.pop_back();
        for (Instruction* at = block.first; at != nullptr;)
          at = visit(*at) ? at->next : block.remove(at);
        for (const Successor& edge : block.successors)
          if (edge.block->predecessors.size() == 1)
            work.emplace_back(edge.block, facts_);
      }
    }
  }

private:
  UnitMask unitsOf(Register reg) const { return target_.registers[reg].units; }

  void readSources(Instruction& instruction) const {
    if (facts_.all().empty() || instruction.has(property::Return) ||
        std::ranges::any_of(instruction.operands(),
                            [](const Operand& operand) { return operand.isEarly; }))
      return;
    const unsigned free = instruction.opcode == generic::Copy ? 2 : instruction.row->operandCount();
    for (Operand& operand : instruction.operands().first(free))
      if (operand.isUse() && operand.tiedTo < 0)
        operand.id = facts_.sourceOf(operand.id);
  }

  /// What will hold after the instruction for the register that it sets or stores.
  std::optional<Fact> factFrom(const Instruction& instruction) const {
    if (instruction.operandCount < 2 || instruction.condition != always)
      return std::nullopt;
    const Register reg = instruction.operand(0).id;
    if (instruction.opcode == generic::Copy) {
      const Register source = instruction.operand(1).id;
      const UnitMask units = unitsOf(reg) | unitsOf(source);
      if ((units & function_.reserved) == 0 && !target_.isConstant(source))
        return Fact{reg, units, Operand::Kind::Reg, source};
    } else if (instruction.has(property::Constant)) {
      return Fact{reg, unitsOf(reg), Operand::Kind::Immediate, 0, &instruction};
    } else if (const auto slot = spillSlotOf(instruction)) {
      const Register data = instruction.operand(hooks_.offsetAccess(instruction)->data).id;
      return Fact{data, unitsOf(data), Operand::Kind::Slot, *slot};
    }
    return std::nullopt;
  }

  std::optional<std::uint32_t> spillSlotOf(const Instruction& instruction) const {
    // After a second return from setjmp, registers and slots no longer agree.
    if (!instruction.has(property::Loads | property::Stores) || instruction.isInlineAssembly() ||
        function_.frame.callsReturnsTwice)
      return std::nullopt;
    const auto access = hooks_.offsetAccess(instruction);
    if (!access || access->base->kind != Operand::Kind::Slot ||
        function_.frame.slots[access->base->id].kind != Slot::Kind::Spill)
      return std::nullopt;
    return access->base->id;
  }

  bool isKnown(const Fact& fact) const {
    if (fact.kind == Operand::Kind::Reg)
      return facts_.sourceOf(fact.reg) == fact.source || fact.reg == fact.source;
    return std::ranges::any_of(facts_.all(), [&](const Fact& known) {
      return known.reg == fact.reg && known.kind == fact.kind && known.source == fact.source &&
             (fact.constant == nullptr || computeAlike(*known.constant, *fact.constant));
    });
  }

  /// Another register that holds the slot's value, or none.
  Register holderOf(const Fact& reload) const {
    for (const Fact& known : facts_.all())
      if (known.kind == Operand::Kind::Slot && known.source == reload.source &&
          function_.classOf(known.reg) == function_.classOf(reload.reg))
        return known.reg;
    return noRegister;
  }

  /// Returns whether the instruction is needed.
  bool visit(Instruction& instruction) {
    readSources(instruction);
    const std::optional<Fact> fact = factFrom(instruction);
    if (fact && isKnown(*fact))
      return false;
    if (fact && fact->kind == Operand::Kind::Slot && instruction.has(property::Loads)) {
      if (const Register holder = holderOf(*fact); holder != noRegister) {
        instruction.block->insert(instruction.next,
                                  function_.make(generic::Copy, {def(fact->reg), use(holder)}));
        return false;
      }
    }
    if (!facts_.all().empty()) {
      const UnitMask written = unitEffects(target_, instruction).writes;
      const auto stored =
          instruction.has(property::Stores) ? spillSlotOf(instruction) : std::nullopt;
      facts_.forget([&](const Fact& known) {
        return (known.units & written) != 0 ||
               (known.kind == Operand::Kind::Slot && known.source == stored);
      });
    }
    if (fact)
      facts_.add(*fact);
    return true;
  }

  Function& function_;
  const TargetDescription& target_;
  const MachineHooks& hooks_;
  Facts facts_;
};

bool onlyWritesRegisters(const Instruction& instruction) {
  using namespace property;
  return !instruction.has(Stores | SideEffects | Terminator) && !instruction.isVolatile &&
         !instruction.definesFlags() && !instruction.has(Call);
}

/// The only successor that needs any of `units`, if code can be put there for this block alone.
Block* soleReader(const Block& block, UnitLiveness& liveness, UnitMask units) {
  Block* reader = nullptr;
  for (const Successor& edge : block.successors) {
    if ((liveness.liveIn(*edge.block) & units) == 0)
      continue;
    if (reader != nullptr || edge.block->predecessors.size() != 1)
      return nullptr;
    reader = edge.block;
  }
  return reader;
}

/// Whether the instruction could read another register in the place of `reg`.
bool readsFreely(const TargetDescription& target, const Instruction& instruction, Register reg) {
  const unsigned free = instruction.opcode == generic::Copy ? 2 : instruction.row->operandCount();
  for (unsigned i = 0; i < instruction.operandCount; ++i) {
    const Operand& operand = instruction.operand(i);
    if (operand.isEarly ||
        (operand.isUse() &&
         (target.registers[operand.id].units & target.registers[reg].units) != 0 &&
         (operand.id != reg || operand.tiedTo >= 0 || i >= free)))
      return false;
  }
  return true;
}

bool definesFreely(const Instruction& instruction, Register reg) {
  const auto isPlain = [](const Operand& operand) { return !operand.isDef && operand.tiedTo < 0; };
  return instruction.operandCount == instruction.row->operandCount() &&
         instruction.condition == always && instruction.operand(0).sameAs(def(reg)) &&
         !instruction.operand(0).isEarly &&
         std::ranges::all_of(instruction.operands().subspan(1), isPlain);
}

/// Makes a copy needless whose source dies there, by giving the source's def the other register. If
/// that is still in use, as the old value of a stepped pointer may be, the def waits until it is
/// not.
bool computeInPlace(const Function& function, Instruction& copy) {
  constexpr unsigned window = 12;
  const TargetDescription& target = function.target;
  const Register to = copy.operand(0).id;
  const Register from = copy.operand(1).id;
  const UnitMask toUnits = target.registers[to].units;
  const UnitMask fromUnits = target.registers[from].units;
  if (((toUnits | fromUnits) & function.reserved) != 0 || target.isConstant(from))
    return false;

  // The last instruction to need the other register, and what is written from the def to there.
  Instruction* holder = nullptr;
  UnitMask written = 0;
  bool memoryChanges = false;
  Instruction* definition = copy.previous;
  for (unsigned steps = 0;; ++steps, definition = definition->previous) {
    if (definition == nullptr || steps == window || definition->has(property::Call))
      return false;
    const UnitEffects effects = unitEffects(target, *definition);
    if ((effects.writes & fromUnits) != 0)
      break;
    if (holder == nullptr && (effects.all() & toUnits) != 0)
      holder = definition;
    if ((effects.reads & fromUnits) != 0 &&
        (holder != nullptr || !readsFreely(target, *definition, from)))
      return false;
    if (holder != nullptr) {
      written |= effects.writes;
      memoryChanges |= !onlyWritesRegisters(*definition);
    }
  }
  if (definition->opcode < generic::count || !definesFreely(*definition, from))
    return false;
  if (holder != nullptr) {
    if (!onlyWritesRegisters(*definition) || definition->readsFlags() ||
        definition->writesFlags() || (unitEffects(target, *definition).reads & written) != 0 ||
        (memoryChanges && definition->has(property::Loads)))
      return false;
    copy.block->remove(definition);
    copy.block->insert(holder->next, definition);
  }
  definition->operand(0).id = to;
  for (Instruction* at = definition->next; at != &copy; at = at->next)
    for (Operand& operand : at->operands())
      if (operand.isUse() && operand.id == from)
        operand.id = to;
  return true;
}

void dropAndSink(Function& function) {
  UnitLiveness liveness(function);
  for (Block* block : function.layout) {
    UnitMask live = liveness.liveOut(*block);
    // Of the instructions that stay, from here to the block's end.
    UnitEffects below = {.writes = function.reserved};
    for (Instruction *at = block->last, *previous = nullptr; at != nullptr; at = previous) {
      previous = at->previous;
      const UnitEffects effects = unitEffects(function.target, *at);
      if (effects.writes != 0 && (effects.writes & live) == 0 && onlyWritesRegisters(*at)) {
        block->remove(at);
        continue;
      }
      if (at->opcode == generic::Copy && (effects.reads & live) == 0 &&
          computeInPlace(function, *at)) {
        previous = at->previous;
        block->remove(at);
        continue;
      }
      live = liveness.before(*at, effects, live);
      if (block->successors.size() == 2 && onlyWritesRegisters(*at) && !at->has(property::Loads) &&
          !at->readsFlags() && (effects.writes & below.all()) == 0 &&
          (effects.reads & below.writes) == 0) {
        if (Block* reader = soleReader(*block, liveness, effects.writes)) {
          block->remove(at);
          reader->insert(reader->first, at);
          liveness.liveIn(*reader) = liveness.before(*at, liveness.liveIn(*reader));
          continue;
        }
      }
      below.reads |= effects.reads;
      below.writes |= effects.writes;
    }
  }
}

} // namespace

void cleanUpCopies(Function& function, const MachineHooks& hooks) {
  Propagator(function, hooks).run();
  dropAndSink(function);
}

} // namespace nj
