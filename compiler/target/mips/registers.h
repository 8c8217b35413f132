// The registers of MIPS64 under their N64 names, and the conditions of its branches.
//
// Three are kept from the allocator for the code that is made after it: $at for far offsets, far
// branches and expansions, $t9 for the address of the function that is called, and $gp for the
// global offset table. HI and LO are no operands, since a result leaves them at once. The first
// floating-point condition code plays the part of the flags.
#pragma once

#include "compiler/target/description.h"

namespace nj::mips {

// clang-format off
enum : Register {
  ZERO = 1, AT, V0, V1, A0, A1, A2, A3, A4, A5, A6, A7, T0, T1, T2, T3,
  S0, S1, S2, S3, S4, S5, S6, S7, T8, T9, K0, K1, GP, SP, FP, RA,
  F0, D0 = F0 + 32, registerCount = D0 + 32
};
enum : ClassId { General, Single, Double };
/// Of two registers, of one register and zero, and of the floating-point condition code.
enum : Condition { EQ = 2, NE, LTZ, GEZ, LEZ, GTZ, FloatFalse, FloatTrue };

inline constexpr std::array<std::string_view, 10> conditionNames = {
    "", "", "eq", "ne", "ltz", "gez", "lez", "gtz", "false", "true"};

/// In assembly, a single and the double that holds it are both $fN.
inline constexpr std::array<std::string_view, registerCount> registerNames = {"",
    "zero", "at", "v0", "v1", "a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "t0", "t1", "t2", "t3",
    "s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7", "t8", "t9", "k0", "k1", "gp", "sp", "fp", "ra",
    "f0", "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12", "f13", "f14", "f15",
    "f16", "f17", "f18", "f19", "f20", "f21", "f22", "f23", "f24", "f25", "f26", "f27", "f28", "f29",
    "f30", "f31",
    "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "d8", "d9", "d10", "d11", "d12", "d13", "d14", "d15",
    "d16", "d17", "d18", "d19", "d20", "d21", "d22", "d23", "d24", "d25", "d26", "d27", "d28", "d29",
    "d30", "d31"};
// clang-format on

/// By class: the register whose encoding is 0.
inline constexpr std::array<Register, 3> firstOfClass = {ZERO, F0, D0};

inline constexpr auto registers = [] {
  std::array<RegisterRow, registerCount> rows{};
  for (const ClassId registerClass : {General, Single, Double}) {
    for (std::uint8_t i = 0; i < 32; ++i) {
      const Register reg = firstOfClass[registerClass] + i;
      const std::uint16_t unit = registerClass == General ? i : 32 + i;
      rows[reg] = {registerNames[reg], reg == ZERO ? 0 : UnitMask{1} << unit, i, unit,
                   registerClass};
    }
  }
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
inline constexpr std::array<Register, 25> generalOrder = {V0, V1, T0, T1, T2, T3, T8, A7, A6,
                                                          A5, A4, A3, A2, A1, A0, S0, S1, S2,
                                                          S3, S4, S5, S6, S7, FP, RA};

inline constexpr std::array<RegisterClass, 3> classes = {{
    {"general", generalOrder, 8},
    {"single", consecutive<F0, 32>, 4},
    {"double", consecutive<D0, 32>, 8},
}};

} // namespace nj::mips
