// The shapes of the tables in which a target describes its registers, instructions and calling
// conventions. Shared code learns about a target from these and from hooks, never from its name.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace nj {

/// 0 is no register, small numbers are rows of the register table, and the rest are virtual.
using Register = std::uint32_t;
constexpr Register noRegister = 0;
constexpr Register firstVirtual = 256;
constexpr bool isVirtual(Register reg) {
  return reg >= firstVirtual;
}

/// A register unit is a smallest piece of a register. Two registers alias if they share one. A
/// register without units, such as one that always reads as zero, is a constant to shared code.
using UnitMask = std::uint64_t;
using ClassId = std::uint8_t;

struct RegisterRow {
  std::string_view name;
  UnitMask units = 0;
  std::uint8_t encoding = 0;
  std::uint16_t dwarf = 0;
  ClassId registerClass = 0;
  std::uint8_t super = noRegister;
  /// The low half, then the high half.
  std::array<std::uint8_t, 2> subs = {};
};

/// The registers from `First` on, for a list in a table.
template <Register First, std::size_t Count>
inline constexpr auto consecutive = [] {
  std::array<Register, Count> list{};
  for (Register i = 0; i < Count; ++i)
    list[i] = First + i;
  return list;
}();

struct RegisterClass {
  std::string_view name;
  /// The allocatable registers, in the order in which to try them.
  std::span<const Register> order;
  /// The size and alignment of a spill slot.
  std::uint8_t bytes;
};

/// Every target's instruction table starts with these.
using Opcode = std::uint16_t;
namespace generic {
enum : Opcode {
  /// def, then (value, block) for each predecessor. Only at the start of a block.
  Phi,
  /// def, use; within one class.
  Copy,
  /// def: a value that nobody cares about.
  Undefined,
  /// Inline assembly without text: any defs and uses, a side effect, and no code.
  EmptyAsm,
  /// A terminator without code.
  Unreachable,
  /// An immediate that is an index into Function::assemblies, then any operands.
  InlineAsm,
  /// The same with Block operands and without defs: a terminator that may go on to the next one.
  InlineAsmGoto,
  /// A rule for unwinders, which holds from here on: see CallFrameRule. Only in laid-out code.
  CallFrame,
  count
};
} // namespace generic

namespace property {
enum : std::uint32_t {
  Loads = 1U << 0,
  Stores = 1U << 1,
  /// Must be neither removed nor reordered with memory accesses.
  SideEffects = 1U << 2,
  ReadsFlags = 1U << 3,
  WritesFlags = 1U << 4,
  /// Has a form that also sets the flags from its result; see Instruction::setsFlags.
  CanSetFlags = 1U << 5,
  /// Only writes the flags.
  Compare = 1U << 6,
  Predicable = 1U << 7,
  /// Operands 1 and 2 can be swapped, if any condition is turned into its opposite.
  Commutes = 1U << 8,
  /// Gives a constant from no register, so it can be repeated anywhere.
  Constant = 1U << 9,
  Call = 1U << 10,
  Terminator = 1U << 11,
  /// Goes to the block in operand 0, if its condition holds.
  Branch = 1U << 12,
  /// Goes to a successor chosen at run time.
  IndirectBranch = 1U << 13,
  /// Leaves the function; with Call, a tail call.
  Return = 1U << 14,
  /// Any operands may follow those of the row. Physical registers and clobbers always may.
  Variadic = 1U << 15,
  /// Replaced by frame lowering at the latest.
  Pseudo = 1U << 16,
  /// Overwrites the flags in passing. Nothing reads them, unless Instruction::setsFlags.
  ClobbersFlags = 1U << 17,
  /// Its condition is about its operands, and not about the flags.
  TestsOperands = 1U << 18,
  /// Targets number their own from here.
  FirstOfTarget = 1U << 24,
};
} // namespace property

struct OperandRow {
  enum class Role : std::uint8_t {
    None,
    Def,
    Use,
    /// A use, an immediate that stands for no register, or before frame lowering a stack slot.
    Base,
    Immediate,
    /// An immediate, or the address of a symbol, block, jump table or pooled constant.
    Literal,
    Symbol,
    Block,
    JumpTable,
  };
  Role role = Role::None;
  ClassId registerClass = 0;
  /// How the target encodes, prints and parses it.
  std::uint8_t field = 0;
  /// For a use that must get the same register as a def: that def's index.
  std::int8_t tiedTo = -1;
  /// For a def that must differ from every use that is not tied to it.
  bool early = false;
};

struct InstructionRow {
  std::string_view name;
  /// Assembly, with $0… for operands, and braces for what the target's printer fills in.
  std::string_view syntax;
  /// The encoding with all fields zero.
  std::uint64_t bits = 0;
  std::uint32_t properties = 0;
  std::array<OperandRow, 8> operands = {};
  /// The target's feature bits that a CPU needs for it.
  std::uint32_t features = 0;

  constexpr bool has(std::uint32_t any) const { return (properties & any) != 0; }
  constexpr unsigned operandCount() const {
    unsigned count = 0;
    while (count < operands.size() && operands[count].role != OperandRow::Role::None)
      ++count;
    return count;
  }
};

/// When an instruction executes. 0 is always; the others are the target's, numbered so that the
/// lowest bit turns each into its opposite.
using Condition = std::uint8_t;
constexpr Condition always = 0;
constexpr Condition opposite(Condition condition) {
  return condition ^ 1;
}

struct TargetDescription {
  std::span<const RegisterRow> registers;
  std::span<const RegisterClass> classes;
  std::span<const InstructionRow> instructions;
  std::span<const std::string_view> conditionNames;
  /// What a function must give back unchanged, and what a call may overwrite.
  UnitMask calleeSaved;
  UnitMask callClobbered;
  /// Never allocated, and always live.
  UnitMask reserved;
  Register stackPointer;
  /// Reserved in a function whose frame has one.
  Register framePointer;
  /// Reserved too if the frame is both realigned and dynamic, to reach the slots.
  Register basePointer;
  /// Holds the return address on entry, or noRegister.
  Register linkRegister;
  /// The unconditional branch: one Block operand. A conditional one may have another opcode.
  Opcode branch;
  std::uint8_t wordBytes;
  std::uint8_t stackAlignment;
  /// The DWARF column of the return address, and how many bytes of it a call pushes.
  std::uint16_t returnAddressColumn = 0;
  std::uint8_t pushedByCall = 0;

  bool isConstant(Register reg) const { return !isVirtual(reg) && registers[reg].units == 0; }
};

} // namespace nj
