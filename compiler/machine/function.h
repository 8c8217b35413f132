// Machine IR: the target's instructions in a control-flow graph.
//
// Until register allocation it is in SSA form. Physical registers then appear only round calls,
// returns and the entry, each live from a Copy or a call to a use in the same block, and as the
// stack pointer.
//
// The flags are no operand. An instruction reads them if it has a condition or its row says so, and
// writes them if setsFlags, if its row says so, or if it is a call. They are never live into a
// block.
//
// Until block layout, every block ends in terminators that cover all its successors: nothing falls
// through.
#pragma once

#include "compiler/support/arena.h"
#include "compiler/target/description.h"

#include <initializer_list>
#include <string>

namespace nj {

/// An index into the module's symbols.
using SymbolId = std::uint32_t;
constexpr SymbolId noSymbol = ~SymbolId{0};

struct Operand {
  enum class Kind : std::uint8_t {
    Reg,
    Immediate,
    Symbol,
    Slot,
    Block,
    JumpTable,
    /// The register units in `value` are overwritten, before the instruction's defs are written.
    Clobbers,
  };
  /// What a symbol operand stands for.
  enum class Reference : std::uint8_t { Address, ThreadOffset };

  Kind kind = Kind::Immediate;
  bool isDef : 1 = false;
  /// A def that must differ from every use that is not tied to it.
  bool isEarly : 1 = false;
  /// The last use of a value, and a def without uses. Exact while Function::hasKillFlags.
  bool isKill : 1 = false;
  bool isDead : 1 = false;
  /// For a use that must get the same register as a def: that def's index.
  std::int8_t tiedTo = -1;
  Reference reference = Reference::Address;
  /// The register, symbol, slot, block or jump table.
  std::uint32_t id = 0;
  /// The immediate, or the symbol's addend.
  std::int64_t value = 0;

  bool isRegister() const { return kind == Kind::Reg; }
  bool isUse() const { return isRegister() && !isDef; }
  bool isImmediate() const { return kind == Kind::Immediate; }
  /// Apart from kill and dead flags.
  bool sameAs(const Operand& other) const {
    return kind == other.kind && id == other.id && value == other.value && isDef == other.isDef &&
           reference == other.reference;
  }
};

inline Operand def(Register reg) {
  return {.kind = Operand::Kind::Reg, .isDef = true, .id = reg};
}
inline Operand use(Register reg) {
  return {.kind = Operand::Kind::Reg, .id = reg};
}
inline Operand tiedUse(Register reg, int defIndex) {
  return {.kind = Operand::Kind::Reg, .tiedTo = static_cast<std::int8_t>(defIndex), .id = reg};
}
inline Operand immediate(std::int64_t value) {
  return {.value = value};
}
inline Operand symbolOperand(SymbolId symbol, std::int64_t addend = 0) {
  return {.kind = Operand::Kind::Symbol, .id = symbol, .value = addend};
}
inline Operand slotOperand(std::uint32_t slot) {
  return {.kind = Operand::Kind::Slot, .id = slot};
}
inline Operand blockOperand(std::uint32_t block) {
  return {.kind = Operand::Kind::Block, .id = block};
}
inline Operand clobbers(UnitMask units) {
  return {.kind = Operand::Kind::Clobbers, .value = static_cast<std::int64_t>(units)};
}

struct Block;

/// Its operands are those of its row, and then any that are not encoded: a call's Clobbers and
/// argument and result registers, a return's registers, and for a conditional instruction with a
/// def, a use tied to that def, which is the value if the condition fails. After allocation that
/// use may be left out, and a conditional def then ends no live range.
struct Instruction {
  Instruction* previous = nullptr;
  Instruction* next = nullptr;
  Block* block = nullptr;
  Operand* first = nullptr;
  const InstructionRow* row = nullptr;
  std::uint32_t operandCount = 0;
  /// Scratch for the pass that is running.
  std::uint32_t mark = 0;
  Opcode opcode = 0;
  Condition condition = always;
  bool setsFlags : 1 = false;
  /// Of a memory access: it must stay as it is, or it reads memory that never changes.
  bool isVolatile : 1 = false;
  bool isInvariant : 1 = false;
  /// Of a memory access: the log2 of the alignment that its address is known to have.
  std::uint8_t alignmentLog = 0;

  std::span<Operand> operands() const { return {first, operandCount}; }
  Operand& operand(unsigned index) const { return first[index]; }
  bool has(std::uint32_t anyProperty) const { return row->has(anyProperty); }
  bool readsFlags() const { return condition != always || has(property::ReadsFlags); }
  bool writesFlags() const { return setsFlags || has(property::WritesFlags | property::Call); }
};

struct Successor {
  Block* block;
  float probability;
};

struct Block {
  /// Its index in Function::blocks, for good.
  std::uint32_t id = 0;
  Instruction* first = nullptr;
  Instruction* last = nullptr;
  /// Neither list holds a block twice.
  std::vector<Successor> successors;
  std::vector<Block*> predecessors;
  /// Expected executions for one call of the function; see estimateFrequencies().
  float frequency = 1;
  /// Set if the program takes the block's address. It must then keep a label, even if unreachable.
  SymbolId addressSymbol = noSymbol;

  /// Before `position`, or at the end if that is null.
  Instruction* insert(Instruction* position, Instruction* instruction);
  Instruction* append(Instruction* instruction) { return insert(nullptr, instruction); }
  /// Unlinks it, and returns the one after it.
  Instruction* remove(Instruction* instruction);
  /// Null if there is none.
  Instruction* firstTerminator() const;
  Instruction* firstAfterPhis() const;

  /// Adds to the probability if the edge is there already.
  void addSuccessor(Block* successor, float probability);
  /// Only the edge; branches and phis are the caller's to mend.
  void removeSuccessor(Block* successor);
};

struct Slot {
  enum class Kind : std::uint8_t {
    Local,
    Spill,
    /// Lies at `offset` from the stack pointer as it was on entry.
    Argument,
  };
  /// With a stack protector, addresses rise in this order, so an overflow meets the guard and no
  /// plain slot.
  enum class Layer : std::uint8_t { Plain, Buffer, Guard };

  Kind kind;
  std::uint32_t bytes;
  std::uint32_t alignment;
  /// For the other kinds, frame lowering's to choose.
  std::int64_t offset = 0;
  Layer layer = Layer::Plain;
};

struct Frame {
  std::vector<Slot> slots;
  /// Room at the stack pointer for the stack arguments of any call.
  std::uint32_t outgoingBytes = 0;
  /// Room just below the incoming arguments, where the body stores argument registers (for varargs
  /// and split aggregates) through Argument slots at negative offsets. A multiple of the word size.
  std::uint32_t savedArgumentBytes = 0;
  /// The stack pointer moves in the body.
  bool hasDynamicAlloca = false;
  /// The program asks for the frame's address, or for a frame pointer.
  bool addressTaken = false;
  /// It calls setjmp or its like, so no two values may share a spill slot.
  bool callsReturnsTwice = false;

  std::uint32_t addSlot(Slot slot) {
    slots.push_back(slot);
    return static_cast<std::uint32_t>(slots.size() - 1);
  }
};

/// One object serves all functions of a module in turn, to keep its memory.
class Function {
public:
  enum class Stage : std::uint8_t { Ssa, Allocated, Framed, LaidOut };

  explicit Function(const TargetDescription& description) : target(description) {}
  void reset(std::string newName);

  /// Not yet in `layout`.
  Block* addBlock();
  Register addRegister(ClassId registerClass) {
    registerClasses.push_back(registerClass);
    return firstVirtual + static_cast<Register>(registerClasses.size() - 1);
  }
  ClassId classOf(Register reg) const {
    return isVirtual(reg) ? registerClasses[reg - firstVirtual]
                          : target.registers[reg].registerClass;
  }
  /// One more than the highest register number.
  Register registerLimit() const {
    return firstVirtual + static_cast<Register>(registerClasses.size());
  }

  /// In no block yet. Ties and early defs of the row are applied to the operands.
  Instruction* make(Opcode opcode, std::span<const Operand> operands);
  Instruction* make(Opcode opcode, std::initializer_list<Operand> operands) {
    return make(opcode, std::span(operands.begin(), operands.size()));
  }
  Instruction* clone(const Instruction& original);

  /// Whether the edge can be given a block of its own. Those of a computed goto cannot.
  bool canSplitEdge(const Block* from) const;
  /// Makes the branches and jump tables of `from` go to `to` instead of `old`, and moves the edge.
  /// Phis are the caller's to mend.
  void redirect(Block* from, Block* old, Block* to);
  /// Puts a new block on the edge, at the end of `layout`, and mends the phis of `to`.
  Block* splitEdge(Block* from, Block* to);

  const TargetDescription& target;
  std::string name;
  Stage stage = Stage::Ssa;
  bool hasKillFlags = false;
  bool optimiseForSize = false;
  /// By id. A block that has been deleted stays here, empty and without edges.
  std::vector<Block*> blocks;
  /// The blocks that exist, in the order of their code. The first is block 0, the entry, which has
  /// no predecessors. Selection leaves them in reverse postorder.
  std::vector<Block*> layout;
  std::vector<ClassId> registerClasses;
  /// Block ids. Each table belongs to one instruction.
  std::vector<std::vector<std::uint32_t>> jumpTables;
  Frame frame;
  /// The registers that hold arguments on entry.
  UnitMask arguments = 0;
  /// The target's, and those that the frame needs. Fixed before allocation.
  UnitMask reserved = 0;

private:
  Arena arena_;
  std::vector<std::unique_ptr<Block>> blockPool_;
};

} // namespace nj
