// Machine IR: the target's instructions in a control-flow graph.
//
// Until register allocation it is in SSA form. Physical registers then appear only round calls,
// returns and the entry, each live from a Copy or a call to a use in the same block, and as the
// stack pointer.
//
// The flags are no operand. An instruction reads them if it has a condition or its row says so, and
// writes them if setsFlags, if its row says so, or if it is a call. They are never live into a
// block. An instruction that merely clobbers them is free to move, but not to where they are live.
//
// Until block layout, every block ends in terminators that cover all its successors: nothing falls
// through.
#pragma once

#include "compiler/machine/inline_assembly.h"
#include "compiler/support/arena.h"
#include "compiler/target/description.h"

#include <initializer_list>
#include <string>

namespace llvm {
class DILocation;
}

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
    /// The address of an entry of Function::constants.
    Constant,
    /// The register units in `value` are overwritten, before the instruction's defs are written.
    Clobbers,
  };
  /// What a symbol operand stands for. Targets number their own from FirstOfTarget.
  enum class Reference : std::uint8_t { Address, ThreadOffset, FirstOfTarget };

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
  /// The register, symbol, slot, block, jump table or constant.
  std::uint32_t id = 0;
  /// The immediate, or the addend of a symbol or constant.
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
inline Operand jumpTableOperand(std::uint32_t table) {
  return {.kind = Operand::Kind::JumpTable, .id = table};
}
inline Operand constantOperand(std::uint32_t constant) {
  return {.kind = Operand::Kind::Constant, .id = constant};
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
  /// An index into Function::locations; 0 if it belongs to no line.
  std::uint32_t location = 0;
  Opcode opcode = 0;
  Condition condition = always;
  bool setsFlags : 1 = false;
  /// Of a memory access: it must stay as it is, or it reads memory that never changes.
  bool isVolatile : 1 = false;
  bool isInvariant : 1 = false;
  /// Of a memory access: the log2 of the alignment that its address is known to have.
  std::uint8_t alignmentLog = 0;
  /// In a prologue or epilogue: the frame once it has run, from Frame::addState(). Otherwise 0.
  std::uint8_t frameState = 0;

  std::span<Operand> operands() const { return {first, operandCount}; }
  Operand& operand(unsigned index) const { return first[index]; }
  bool has(std::uint32_t anyProperty) const { return row->has(anyProperty); }
  bool isInlineAssembly() const {
    return opcode == generic::InlineAsm || opcode == generic::InlineAsmGoto;
  }
  /// Whether control never reaches what follows it.
  bool endsFlow() const {
    return has(property::Terminator) && condition == always && opcode != generic::InlineAsmGoto;
  }
  /// Whether the flags decide if it has any effect.
  bool isPredicated() const { return condition != always && !has(property::TestsOperands); }
  bool readsFlags() const { return isPredicated() || has(property::ReadsFlags); }
  /// Whether the flags change, and whether that may be its purpose.
  bool writesFlags() const {
    return setsFlags || has(property::WritesFlags | property::ClobbersFlags | property::Call);
  }
  bool definesFlags() const { return setsFlags || has(property::WritesFlags); }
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
  /// The log2 of the alignment that its code should have.
  std::uint8_t alignmentLog = 0;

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

/// How an unwinder finds the caller's frame. The canonical frame address, which is the stack
/// pointer as it was before the call, is `base` + `offset`.
struct FrameState {
  Register base;
  std::int64_t offset;
  /// Those of Frame::saves that are in their places.
  UnitMask saved = 0;

  bool operator==(const FrameState&) const = default;
};

/// The operands of generic::CallFrame are three immediates: one of these, a DWARF register number
/// and an offset. They mean what .cfi_def_cfa, .cfi_def_cfa_offset, .cfi_offset and .cfi_restore
/// do.
enum class CallFrameRule : std::uint8_t { Base, BaseOffset, Saved, Restored };

struct Frame {
  /// A register that the prologue stores, at an offset from the canonical frame address.
  struct Save {
    Register reg;
    std::int64_t offset;
  };

  std::vector<Slot> slots;
  /// Room at the stack pointer for the stack arguments of any call.
  std::uint32_t outgoingBytes = 0;
  /// What the stack pointer must be a multiple of at those calls.
  std::uint32_t outgoingAlignment = 1;
  /// Room just below the incoming arguments, where the body stores argument registers (for varargs
  /// and split aggregates) through Argument slots at negative offsets. A multiple of the word size.
  std::uint32_t savedArgumentBytes = 0;
  /// The stack pointer moves in the body.
  bool hasDynamicAlloca = false;
  /// The program asks for the frame's address, or for a frame pointer.
  bool addressTaken = false;
  /// It calls setjmp or its like, so no two values may share a spill slot.
  bool callsReturnsTwice = false;
  /// Frame lowering fills these, if the function needsCallFrames.
  std::vector<Save> saves;
  std::vector<FrameState> states;

  /// For Instruction::frameState.
  std::uint8_t addState(const FrameState& state);

  std::uint32_t addSlot(Slot slot) {
    slots.push_back(slot);
    return static_cast<std::uint32_t>(slots.size() - 1);
  }
};

/// The strings belong to the module.
struct SourceLocation {
  std::string_view directory;
  std::string_view file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  /// Tells which calls were inlined to get here.
  const llvm::DILocation* node = nullptr;
};

/// Read-only data that code refers to, aligned to its size: 4, 8 or 16 bytes.
struct PooledConstant {
  std::array<std::uint64_t, 2> words;
  std::uint8_t bytes;

  bool operator==(const PooledConstant&) const = default;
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

  /// Finds an equal one if it was added lately.
  std::uint32_t addConstant(const PooledConstant& constant);

  /// In no block yet, and at `location`. Ties and early defs of the row are applied to the
  /// operands.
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
  /// It has internal linkage and its address is not taken, so all its callers are in the module.
  bool isOnlyCalledHere = false;
  /// Nothing may be kept below the stack pointer.
  bool avoidsRedZone = false;
  /// An unwinder or a debugger will want to know its frame.
  bool needsCallFrames = false;
  /// By id. A block that has been deleted stays here, empty and without edges.
  std::vector<Block*> blocks;
  /// The blocks that exist, in the order of their code. The first is block 0, the entry, which has
  /// no predecessors. Selection leaves them in reverse postorder.
  std::vector<Block*> layout;
  std::vector<ClassId> registerClasses;
  /// Block ids. Each table belongs to one instruction.
  std::vector<std::vector<std::uint32_t>> jumpTables;
  std::vector<PooledConstant> constants;
  std::vector<InlineAssembly> assemblies;
  /// Entry 0 is no place. With debug information, entry 1 is where the function begins.
  std::vector<SourceLocation> locations = {{}};
  /// Of the instructions that are made from now on. Selection sets it, and leaves it 0.
  std::uint32_t location = 0;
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
