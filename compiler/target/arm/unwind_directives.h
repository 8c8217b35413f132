// The directives from `.fnstart` to `.fnend`, which give a function its entry in .ARM.exidx and, if
// that has no room, in .ARM.extab.
#pragma once

#include "compiler/assembler/syntax.h"
#include "compiler/target/arm/register_names.h"
#include "compiler/target/arm/unwind_opcodes.h"

namespace nj::arm {

class UnwindDirectives {
public:
  UnwindDirectives(assembler::Host& host, const RegisterNames& names)
      : host_(host), names_(names) {}

  /// False if the directive is none of these.
  bool read(std::string_view name, assembler::Cursor& cursor);
  bool isInFunction() const { return entry_.has_value(); }

private:
  using Cursor = assembler::Cursor;

  struct Entry {
    SymbolId start;
    SectionId section;
    UnwindOpcodes opcodes = {};
    bool cannotUnwind = false;
    /// A routine of the program's own, or the number of one of the ABI's.
    SymbolId personality = noSymbol;
    std::optional<std::int64_t> personalityIndex = {};
    /// Its label in .ARM.extab, once that is written.
    SymbolId table = noSymbol;
  };

  void readPersonality(Entry& entry, std::string_view name, Cursor& cursor);
  void readStep(Entry& entry, std::string_view name, Cursor& cursor);
  Register readCoreRegister(Cursor& cursor);
  std::int64_t readOffset(Cursor& cursor);

  /// Chooses the personality routine, and gives the words of the opcodes with their header.
  static std::vector<std::uint32_t> pack(Entry& entry);
  SectionId tableSection(const Entry& entry, bool isIndex);
  void writeTable(Entry& entry, std::span<const std::uint32_t> words);
  void writeIndex(Entry& entry);
  void appendReference(SectionId section, SymbolId symbol);

  assembler::Host& host_;
  const RegisterNames& names_;
  std::optional<Entry> entry_;
};

} // namespace nj::arm
