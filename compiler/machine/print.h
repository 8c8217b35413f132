// Machine IR as text, in a form that machine/parse.h reads back:
//
//   function f: ssa, arguments r0
//   slot0: local, 8 bytes, aligned 4
//   bb0: frequency 1, to bb1 0.5, bb2 0.5
//     %1:core = COPY r0
//     %2:core = SUBri flags %1, 1
//     B if eq bb1
//
// The defs that lead an instruction's operands stand before the `=`.
#pragma once

#include "compiler/machine/function.h"

#include <functional>

namespace nj {

using SymbolNamer = std::function<std::string_view(SymbolId)>;

/// By Function::Stage and by Slot::Kind.
inline constexpr std::array<std::string_view, 4> stageNames = {"ssa", "allocated", "framed",
                                                               "laid-out"};
inline constexpr std::array<std::string_view, 3> slotKindNames = {"local", "spill", "argument"};

/// Without a namer, symbols are printed by number.
std::string printFunction(const Function& function, const SymbolNamer& nameOf);
std::string printInstruction(const Function& function, const Instruction& instruction,
                             const SymbolNamer& nameOf = {});
std::string printRegister(const Function& function, Register reg);

} // namespace nj
