// The assembler's options, which nj-mc takes directly and njcc after -Wa.
#pragma once

#include "compiler/assembler/assemble.h"

#include <span>

namespace nj {

/// Whether the argument is `-name` or `--name`.
bool isOption(std::string_view argument, std::string_view name);
/// Reads `-name=VALUE` or `-name VALUE` at `index`, which is moved to the option's last word.
bool takeOptionValue(std::span<const std::string> arguments, std::size_t& index,
                     std::string_view name, std::string& value);

/// Returns false if the option at `index` is none of the assembler's. Throws if its value is wrong.
bool parseAssemblerOption(std::span<const std::string> arguments, std::size_t& index,
                          assembler::Options& options);

} // namespace nj
