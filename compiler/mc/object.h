// An object file in memory: sections of bytes, symbols, and the places that await a symbol's value.
//
// Code and data are encoded into it once, whatever the output. For assembly it also keeps a
// listing, which tells the printer what text stands for which bytes, so the two outputs cannot
// drift apart. Sections and symbols carry ELF's own constants.
#pragma once

#include "compiler/machine/function.h"

#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include <elf.h>

namespace nj {

using SectionId = std::uint32_t;
constexpr SectionId noSection = ~SectionId{0};

struct Symbol {
  std::string name;
  SectionId section = noSection;
  /// The offset in its section; for a common symbol, the alignment.
  std::uint64_t value = 0;
  std::uint64_t size = 0;
  std::uint8_t binding = STB_GLOBAL;
  std::uint8_t type = STT_NOTYPE;
  std::uint8_t visibility = STV_DEFAULT;
  bool isCommon = false;
  /// A label that is left out of the file unless a relocation cannot do without it.
  bool isTemporary = false;
  /// Code finds its address, or its distance from the thread pointer, in the global offset table.
  bool isIndirect = false;

  bool isDefined() const { return section != noSection || isCommon; }
};

/// A place that is to hold `symbol + addend`, less `minus` if there is one.
struct Fixup {
  enum Kind : std::uint8_t {
    Absolute,
    /// Less the address of the place.
    Relative,
    /// The distance of a thread-local variable from the thread pointer.
    ThreadOffset,
    /// The symbol's entry in the global offset table, less the address of the place. The first
    /// holds an address, and the second a distance from the thread pointer.
    AddressEntry,
    ThreadOffsetEntry,
    /// Targets number the fields of their instructions from here.
    FirstOfTarget,
  };
  std::uint64_t offset;
  SymbolId symbol;
  std::int64_t addend = 0;
  std::uint8_t kind = Absolute;
  std::uint8_t bytes = 4;
  SymbolId minus = noSymbol;
};

/// Text that stands for `bytes` bytes of a section, or else the definition of `symbol`.
struct ListingLine {
  std::uint64_t offset;
  std::uint64_t bytes;
  std::string text;
  SymbolId symbol = noSymbol;
};

struct SectionHeader {
  std::string name;
  std::uint32_t type = SHT_PROGBITS;
  std::uint64_t flags = 0;
  std::uint32_t entryBytes = 0;
  /// The signature of its group. The linker keeps one group of each signature.
  SymbolId group = noSymbol;
};

struct Section : SectionHeader {
  std::uint64_t alignment = 1;
  /// Empty if the type is SHT_NOBITS, and `emptyBytes` is then its size.
  std::string bytes;
  std::uint64_t emptyBytes = 0;
  /// Both in the order of their offsets.
  std::vector<Fixup> fixups;
  std::vector<ListingLine> listing;
  std::string_view lastMarker;

  std::uint64_t size() const { return bytes.size() + emptyBytes; }
  void appendZeros(std::uint64_t count);
};

struct Alias {
  SymbolId symbol;
  SymbolId target;
  std::int64_t offset;
};

/// References to its sections and symbols stay valid as it grows.
class Object {
public:
  explicit Object(bool listed) : keepsListing(listed) {}

  /// Finds the section of that name and group, and adds the flags to it, or makes one.
  SectionId section(SectionHeader header);
  void align(SectionId section, std::uint64_t alignment);

  SymbolId addSymbol(Symbol symbol);
  SymbolId addTemporary(std::string name);
  /// At the present end of the section.
  void define(SymbolId symbol, SectionId section);
  /// `target` must be defined already.
  void defineAlias(Alias alias);
  /// Says what the section holds from here on, with a local symbol that an assembler would add by
  /// itself. `name` must outlive the object.
  void mark(SectionId section, std::string_view name);

  const bool keepsListing;
  /// Its code and read-only data may hold no absolute address.
  bool isPositionIndependent = false;
  std::deque<Section> sections;
  std::deque<Symbol> symbols;
  std::vector<Alias> aliases;
  std::string sourceName;

private:
  std::unordered_map<std::string, SectionId> sectionsByKey_;
};

} // namespace nj
