// ARM's registers with VFPv2, and its conditions.
#pragma once

#include "compiler/target/description.h"

namespace nj::arm {

// clang-format off
enum : Register {
  R0 = 1, R1, R2, R3, R4, R5, R6, R7, R8, R9, R10, R11, R12, SP, LR, PC,
  S0, D0 = S0 + 32, registerCount = D0 + 16
};
enum : ClassId { Core, Single, Double };
/// Two more than the encoding.
enum : Condition { EQ = 2, NE, HS, LO, MI, PL, VS, VC, HI, LS, GE, LT, GT, LE };

inline constexpr std::array<std::string_view, 16> conditionNames = {
    "", "", "eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"};

inline constexpr std::array<std::string_view, registerCount> registerNames = {"",
    "r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "sp", "lr", "pc",
    "s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "s12", "s13", "s14", "s15",
    "s16", "s17", "s18", "s19", "s20", "s21", "s22", "s23", "s24", "s25", "s26", "s27", "s28", "s29",
    "s30", "s31",
    "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "d8", "d9", "d10", "d11", "d12", "d13", "d14", "d15"};
// clang-format on

/// One unit for each core and each single register; a double is two singles.
inline constexpr auto registers = [] {
  std::array<RegisterRow, registerCount> rows{};
  const auto small = [](unsigned number) { return static_cast<std::uint8_t>(number); };
  for (std::uint8_t i = 0; i < 16; ++i) {
    rows[R0 + i] = {registerNames[R0 + i], UnitMask{1} << i, i, i, Core};
    rows[D0 + i] = {registerNames[D0 + i],
                    UnitMask{3} << (16 + 2 * i),
                    i,
                    static_cast<std::uint16_t>(256 + i),
                    Double,
                    noRegister,
                    {small(S0 + 2 * i), small(S0 + 2 * i + 1)}};
  }
  for (std::uint8_t i = 0; i < 32; ++i)
    rows[S0 + i] = {registerNames[S0 + i], UnitMask{1} << (16 + i), i, small(64 + i), Single,
                    small(D0 + i / 2)};
  return rows;
}();

/// The units of the registers from `first` to `last`.
constexpr UnitMask unitsOf(Register first, Register last = noRegister) {
  UnitMask units = registers[first].units;
  for (Register reg = first; reg <= last; ++reg)
    units |= registers[reg].units;
  return units;
}

/// Those that cost no save come first.
inline constexpr std::array<Register, 14> coreOrder = {R0, R1, R2, R3, R12, LR,  R4,
                                                       R5, R6, R7, R8, R9,  R10, R11};

inline constexpr std::array<RegisterClass, 3> classes = {{
    {"core", coreOrder, 4},
    {"single", consecutive<S0, 32>, 4},
    {"double", consecutive<D0, 16>, 8},
}};

} // namespace nj::arm
