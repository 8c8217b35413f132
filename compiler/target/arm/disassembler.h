// Turns an encoding back into an instruction, by the same rows and fields as the encoder.
#pragma once

#include "compiler/machine/function.h"

#include <optional>

namespace nj::arm {

/// Not a row that loads from a label: that is an offset from pc to another row.
bool isDecoded(const InstructionRow& row);
/// The bits that the row leaves to its condition and operands.
std::uint32_t freeBits(const InstructionRow& row);
/// `word` must agree with the row in all other bits. Gives nothing if no operands encode to it.
std::optional<Instruction> decodeAs(Opcode opcode, std::uint32_t word,
                                    std::vector<Operand>& operands);

/// Text that assembles to `word` again, with a blank after the mnemonic. Nothing if a CPU with
/// these features has no such instruction.
std::optional<std::string> disassemble(std::uint32_t word, std::uint32_t features);

} // namespace nj::arm
