// Turns an encoding back into an instruction, by the same rows and fields as the encoder.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace nj::arm {

/// Text that assembles to `word` again, with a blank after the mnemonic. Nothing if a CPU with these
/// features has no such instruction.
std::optional<std::string> disassemble(std::uint32_t word, std::uint32_t features);

} // namespace nj::arm
