// What an inline assembly instruction keeps beside its operands: its text, and which operands each
// `$N` of the text stands for.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace nj {

struct AssemblyOperand {
  enum class Kind : std::uint8_t {
    /// `count` registers, the lowest bits first.
    Registers,
    /// An immediate or a symbol.
    Constant,
    /// A register that holds the address.
    Memory,
    /// A block, for `asm goto`.
    Label,
    /// An output that the text leaves in the flags, and cannot name.
    Flags,
  };
  Kind kind = Kind::Registers;
  /// Its place among the operands of the instruction.
  std::uint16_t first = 0;
  std::uint16_t count = 1;
  /// The width of the value in the program, which may be less than that of its register.
  std::uint32_t bits = 0;
};

struct InlineAssembly {
  /// As the IR has it: `$0`, `${0:modifier}`, `$$`, `${:uid}`, `$(one$|other$)`.
  std::string text;
  std::vector<AssemblyOperand> operands;
  /// The function's "target-features", which tell what the text may use.
  std::string features;
  /// Where the statement is in the source. The line is 0 if the module does not tell.
  std::string file;
  std::uint32_t line = 0;

  /// For messages.
  std::string description() const {
    return line != 0 ? "the inline assembly at " + file + ":" + std::to_string(line)
                     : "inline assembly";
  }
};

} // namespace nj
