// x86's registers and conditions.
//
// Machine code names a general register by its 64-bit row whatever the width of the value, and the
// instruction's row says how much of it is meant. The narrower registers are rows that share its
// unit; they are for reading and printing assembly.
#pragma once

#include "compiler/target/description.h"

namespace nj::x86 {

// clang-format off
enum : Register {
  RAX = 1, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15,
  XMM0, EAX = XMM0 + 16, AX = EAX + 16, AL = AX + 16, AH = AL + 16, ST0 = AH + 4, MM0 = ST0 + 8,
  ES = MM0 + 8, CS, SS, DS, FS, GS, CR0, DR0 = CR0 + 9, RIP = DR0 + 8, EIP,
  /// What the allocator takes the x87 stack for. They are never encoded.
  FP0, FP1, FP2, FP3, FP4, FP5, FP6, registerCount
};
/// Registers of the class Special are never allocated.
enum : ClassId { Gpr, Xmm, X87, Special };
/// Two more than the encoding.
enum : Condition { O = 2, NO, B, AE, E, NE, BE, A, S, NS, P, NP, L, GE, LE, G };

inline constexpr std::array<std::string_view, 18> conditionNames = {
    "", "", "o", "no", "b", "ae", "e", "ne", "be", "a", "s", "ns", "p", "np", "l", "ge", "le", "g"};

inline constexpr std::array<std::string_view, registerCount> registerNames = {"",
    "rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15",
    "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15",
    "eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi", "r8d", "r9d", "r10d", "r11d", "r12d", "r13d", "r14d", "r15d",
    "ax", "cx", "dx", "bx", "sp", "bp", "si", "di", "r8w", "r9w", "r10w", "r11w", "r12w", "r13w", "r14w", "r15w",
    "al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil", "r8b", "r9b", "r10b", "r11b", "r12b", "r13b", "r14b", "r15b",
    "ah", "ch", "dh", "bh",
    "st(0)", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)",
    "mm0", "mm1", "mm2", "mm3", "mm4", "mm5", "mm6", "mm7",
    "es", "cs", "ss", "ds", "fs", "gs",
    "cr0", "cr1", "cr2", "cr3", "cr4", "cr5", "cr6", "cr7", "cr8",
    "dr0", "dr1", "dr2", "dr3", "dr4", "dr5", "dr6", "dr7",
    "rip", "eip",
    "fp0", "fp1", "fp2", "fp3", "fp4", "fp5", "fp6"};
// clang-format on
static_assert(registerNames[FP6] == "fp6", "a register has no name, or two");

/// A bank is the registers that one kind of operand can name. The first four are widths too.
enum Bank : std::uint8_t {
  Byte,
  Word,
  Long,
  Quad,
  Sse,
  Stack,
  Mmx,
  Segment,
  Control,
  Debug,
  Pointer
};

struct BankRow {
  Register first;
  std::uint8_t count;
  /// The System V ABI's number for the first.
  std::uint8_t dwarf;
};
inline constexpr std::array<BankRow, Pointer + 1> banks = {{
    {AL, 20, 0},
    {AX, 16, 0},
    {EAX, 16, 0},
    {RAX, 16, 0},
    {XMM0, 16, 17},
    {ST0, 8, 33},
    {MM0, 8, 41},
    {ES, 6, 50},
    {CR0, 9, 0},
    {DR0, 8, 0},
    {RIP, 2, 16},
}};

constexpr bool isIn(Register reg, Bank bank) {
  return reg - banks[bank].first < banks[bank].count;
}
constexpr bool isHighByte(Register reg) {
  return reg - AH < 4;
}

/// One unit for each general, SSE and FP register.
inline constexpr auto registers = [] {
  constexpr std::uint8_t generalDwarf[16] = {0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15};
  std::array<RegisterRow, registerCount> rows{};
  for (unsigned bank = 0; bank < banks.size(); ++bank) {
    for (std::uint8_t i = 0; i < banks[bank].count; ++i) {
      RegisterRow& row = rows[banks[bank].first + i];
      row.name = registerNames[banks[bank].first + i];
      row.encoding = i < 16 ? i : i - 12;
      row.dwarf = bank <= Quad ? generalDwarf[i % 16] : banks[bank].dwarf + i;
      row.units = bank <= Quad ? UnitMask{1} << i % 16 : bank == Sse ? UnitMask{1} << (16 + i) : 0;
      row.registerClass = bank == Quad ? Gpr : bank == Sse ? Xmm : Special;
    }
  }
  for (Register reg = FP0; reg <= FP6; ++reg)
    rows[reg] = {registerNames[reg], UnitMask{1} << (32 + reg - FP0), 0, 0, X87};
  return rows;
}();

/// The 64-bit register that holds a general one; any other is its own.
constexpr Register wholeOf(Register reg) {
  return reg >= EAX && reg < ST0 ? RAX + (reg - EAX) % 16 : reg;
}

/// The low part of a general register that is as wide as the bank's.
constexpr Register partOf(Register reg, Bank bank) {
  return banks[bank].first + (wholeOf(reg) - RAX);
}

/// The units of the registers from `first` to `last`.
constexpr UnitMask unitsOf(Register first, Register last = noRegister) {
  UnitMask units = registers[first].units;
  for (Register reg = first; reg <= last; ++reg)
    units |= registers[reg].units;
  return units;
}

/// Those that cost no save come first.
inline constexpr std::array<Register, 15> generalOrder = {RAX, RCX, RDX, RSI, RDI, R8,  R9, R10,
                                                          R11, RBX, R14, R15, R12, R13, RBP};
inline constexpr auto sseOrder = [] {
  std::array<Register, 16> list{};
  for (Register i = 0; i < list.size(); ++i)
    list[i] = XMM0 + i;
  return list;
}();

inline constexpr std::array<Register, 7> x87Order = {FP0, FP1, FP2, FP3, FP4, FP5, FP6};

inline constexpr std::array<RegisterClass, 4> classes = {{
    {"gpr", generalOrder, 8},
    {"xmm", sseOrder, 16},
    {"x87", x87Order, 16},
    {"special", {}, 16},
}};

} // namespace nj::x86
