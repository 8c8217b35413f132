// What the object and assembly writers ask of a target.
#pragma once

#include "compiler/mc/object.h"

namespace nj {

namespace assembler {
class Syntax;
}

/// One of a target's own fixup kinds.
struct FixupRow {
  enum Flag : std::uint8_t {
    /// Less the address of the place. No relocation is left if the symbol is local and lies in the
    /// same section.
    Relative = 1 << 0,
    /// With Relative: nor if it is global, because the field has no relocation.
    IgnoresBinding = 1 << 1,
    /// Always a relocation.
    NeedsLinker = 1 << 2,
    /// The relocation names a local symbol itself, and not its section.
    KeepsSymbol = 1 << 3,
    /// The symbol is a thread-local variable. Implies the two above.
    ThreadLocal = 1 << 4,
    /// The field is a plain number of Fixup::bytes bytes, so storeAddend() is not asked.
    Plain = 1 << 5,
  };
  /// What follows a symbol in assembly to ask for it, such as "@PLT" or "(prel31)"; or nothing.
  /// The assembler takes it in any letter case.
  std::string_view suffix;
  std::uint8_t flags = 0;
};

struct FrameFormat {
  /// The rules at a function's first instruction.
  std::span<const FrameStep> entry;
  std::uint32_t returnColumn = 0;
  /// The section type of .eh_frame. With SHT_NULL the target unwinds by other tables, and the code
  /// generator describes frames only for debuggers.
  std::uint32_t ehFrameType = SHT_PROGBITS;
};

struct ObjectFormat {
  enum class Relocations : std::uint8_t {
    /// The addend lies in the place.
    Rel,
    Rela,
    /// N64's: relocationType() gives up to three types, as first | second << 8 | third << 16.
    PackedRela,
  };

  std::uint16_t machine;
  std::uint32_t flags;
  std::uint32_t functionAlignment;
  /// LLVM's data layout string, for a module that has none.
  std::string_view dataLayout;
  /// By Fixup::Kind: what follows the symbol in assembly.
  std::array<std::string_view, Fixup::FirstOfTarget> fixupSuffixes;
  /// From Fixup::FirstOfTarget on.
  std::span<const FixupRow> fixups;
  /// 4 or 8; chooses ELF32 or ELF64.
  std::uint8_t addressBytes = 4;
  Relocations relocations = Relocations::Rel;
  FrameFormat frames;
  /// The section type of .debug_*.
  std::uint32_t debugSectionType = SHT_PROGBITS;
  /// Mapping symbols, if the ABI has them.
  std::string_view codeMarker, dataMarker;

  /// FixupRow's flags for any kind, shared ones too.
  std::uint8_t flagsOf(std::uint8_t kind) const;
  std::string_view suffixOf(std::uint8_t kind) const;
  /// Throws Unsupported if a datum of that size cannot hold a field of the kind.
  void checkDatum(std::uint8_t kind, unsigned bytes) const;
};

class Emitter {
public:
  virtual ~Emitter() = default;

  virtual const ObjectFormat& format() const = 0;
  /// Appends a laid-out function to the section, with its constants and jump tables, and lists it
  /// if the object keeps a listing. `number` makes its labels unique.
  virtual void emitFunction(const Function& function, unsigned number, Object& object,
                            SectionId section) const = 0;

  /// Throws Unsupported if there is none.
  virtual std::uint32_t relocationType(const Fixup& fixup) const = 0;
  /// Writes `fixup.addend` into a field of one of the target's own kinds, or throws Unsupported if
  /// it does not fit. Without a symbol that is the final value, less the address of the place if
  /// the kind is Relative. With one, it is asked only for Relocations::Rel.
  virtual void storeAddend(const Fixup& fixup, char* place) const = 0;
  /// Lets the target change the kind of a fixup once its symbol is known, as for the symbol
  /// _GLOBAL_OFFSET_TABLE_. `subtractsPlace` tells that it was written as a difference from a label
  /// of its own section; Absolute has then become Relative. Any other such kind that is left
  /// unchanged is refused.
  virtual void refine(Fixup& /*fixup*/, const Symbol& /*symbol*/, bool /*subtractsPlace*/) const {}
  /// Padding for code.
  virtual void appendNops(std::string& bytes, std::uint64_t count) const {
    bytes.append(count, '\0');
  }

  /// Tell the linker which processor and ABI the code is for: as sections, and as directives.
  virtual void addAttributes(Object& object) const = 0;
  virtual std::string assemblyHeader() const = 0;

  /// How the target's assembly is read; null if it cannot be.
  virtual const assembler::Syntax* syntax() const { return nullptr; }
};

} // namespace nj
