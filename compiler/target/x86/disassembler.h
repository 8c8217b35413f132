// Finds the row that some bytes encode, by reading them as each row with their opcode would.
#pragma once

#include "compiler/assembler/syntax.h"

namespace nj::x86 {

/// The instruction at the start of `bytes`, in text that assembles to one that does the same. A
/// branch's target is written as a distance from the instruction's start: `jmp .+7`.
std::optional<assembler::Disassembled> disassemble(std::string_view bytes, std::uint32_t features);

} // namespace nj::x86
