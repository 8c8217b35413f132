// Source lines and call frames, as the code generator or `.loc` and `.cfi_*` record them. They
// become DWARF after layout.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace nj {

using SectionId = std::uint32_t;
constexpr SectionId noSection = ~SectionId{0};

/// A change in how to find the caller's registers. The canonical frame address (CFA) is the stack
/// pointer before the call. Registers have their DWARF numbers.
struct FrameStep {
  enum class Kind : std::uint8_t {
    /// The CFA is `reg + value`. The next two change one half of that.
    DefineCfa,
    CfaRegister,
    CfaOffset,
    /// `reg` is saved at CFA + `value`.
    Saved,
    /// `reg` is saved in the register `value`.
    InRegister,
    /// `reg` is as it was on entry.
    Restore,
    SameValue,
    Undefined,
    /// Push and pop all the rules.
    Remember,
    Recall,
    /// `value` is one byte of DWARF.
    Escape,
  };
  Kind kind;
  std::uint32_t reg = 0;
  std::int64_t value = 0;
  /// In the section; set by Object::addFrameStep().
  std::uint64_t offset = 0;
};

/// A pointer in one of .eh_frame's encodings.
struct EncodedPointer {
  static constexpr std::uint8_t omitted = 0xFF;
  std::uint8_t encoding = omitted;
  std::uint32_t symbol = 0;
};

struct CallFrame {
  SectionId section;
  std::uint64_t start;
  std::uint64_t end = 0;
  std::uint32_t returnColumn = 0;
  /// It does not start from the target's rules for a function's entry.
  bool isSimple = false;
  bool isSignal = false;
  EncodedPointer personality, languageData;
  std::vector<FrameStep> steps;
};

struct LineRow {
  enum Flag : std::uint8_t { Statement = 1, BasicBlock = 2, PrologueEnd = 4, EpilogueBegin = 8 };
  std::uint64_t offset = 0;
  std::uint32_t file = 1;
  std::uint32_t line = 1;
  std::uint32_t column = 0;
  std::uint32_t discriminator = 0;
  std::uint8_t flags = Statement;
  std::uint8_t instructionSet = 0;
};

struct SourceFile {
  std::string folder;
  std::string name;
  /// The 16 bytes of its MD5 sum, or nothing.
  std::string checksum;
};

struct DebugRecords {
  /// By number. A file 0 asks for version 5 of the line table, in place of 4.
  std::map<std::uint32_t, SourceFile> files;
  std::vector<CallFrame> frames;
  /// The last of `frames` has not ended.
  bool isInFrame = false;
  bool wantsEhFrame = true;
  bool wantsDebugFrame = false;
};

} // namespace nj
