// The assembler: GNU syntax in, an ELF object or tidied assembly out.
//
// It reads its input once, into the same Object that the code generator fills. What it cannot know
// yet is left to layout, as a stretch, a fixup or a formula.
#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace nj {
class Emitter;
}

namespace nj::assembler {

struct Options {
  /// Empty for the target's default.
  std::string cpu;
  /// Gives assembly: macros and conditionals are expanded, and instructions are spelled as the
  /// target prints them, if asked with their encodings.
  bool printsText = false;
  bool showsEncoding = false;
  /// Adds debug information that leads to the lines of the input, unless that brings its own.
  bool describesSource = false;
  /// Adds the section by which the linker knows that the stack need not be executable.
  bool marksStack = false;
  /// A target may expand its macro instructions differently then.
  bool isPositionIndependent = false;
  bool hidesWarnings = false;
  bool failsOnWarnings = false;
  /// Searched by `.include` and `.incbin`, after the working folder and that of the input.
  std::vector<std::string> includeFolders;
  bool readsFiles = true;
  /// Symbols that are set before the first line.
  std::vector<std::pair<std::string, std::int64_t>> definitions;
  /// Bounds memory and time, in bytes of the former. Each byte of input adds to it, so only what
  /// a few lines can blow up, such as `.rept` or `.space`, ever reaches it.
  std::uint64_t budget = std::uint64_t{1} << 30;
  /// Gets warnings if there is no error; by default they go to standard error.
  std::function<void(const std::string&)> onWarnings;
};

/// The input has errors. The message has them all, each with its file, line and a caret.
class Rejected : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// `name` is for messages. Throws Rejected, or Unsupported for an unknown CPU.
std::string assemble(std::string text, const std::string& name, const Emitter& emitter,
                     const Options& options);

/// Reads bytes written as numbers (`0x48 0x89 0xc3`, with commas, `#` comments, and brackets round
/// bytes that must be whole instructions), or the code of an ELF file. Gives assembly.
std::string disassemble(std::string text, const std::string& name, const Emitter& emitter,
                        const Options& options);

} // namespace nj::assembler
