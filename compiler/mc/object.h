// An object file in memory: sections of bytes, symbols, and the places that await a symbol's value.
//
// The code generator and the assembler both fill it, so they share relaxation, relocations and
// debug tables. Code and data are encoded into it once, whatever the output. For assembly it also
// keeps a listing, which tells the printer what text stands for which bytes, so the two outputs
// cannot drift apart. Sections and symbols carry ELF's own constants.
//
// What has no size yet, such as a branch with two forms, is a stretch and stands in its section as
// one byte. Every offset counts it so until layOut() puts the real bytes in and moves all that
// follows. In a section without stretches, offsets are final from the start.
#pragma once

#include "compiler/machine/function.h"
#include "compiler/mc/debug_records.h"

#include <deque>
#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include <elf.h>

namespace nj {

class Emitter;

/// A place in the assembler's input, for errors that show only after layout. 0 is none.
using Origin = std::uint32_t;
constexpr std::uint32_t noFormula = ~std::uint32_t{0};

/// How code finds a thread-local variable, from the most general way to the fastest.
enum class ThreadModel : std::uint8_t { GeneralDynamic, LocalDynamic, InitialExec, LocalExec };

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
  ThreadModel threadModel = ThreadModel::GeneralDynamic;
  /// `value` is a plain number.
  bool isAbsolute = false;
  /// Otherwise the assembler makes it local when it defines it.
  bool hasStatedBinding = false;
  /// Written to the file even if it is undefined and unused.
  bool isKept = false;
  /// An index into Object::formulas.
  std::uint32_t formula = noFormula;

  bool isDefined() const {
    return section != noSection || isCommon || isAbsolute || formula != noFormula;
  }
  /// All but its name and its definition.
  void copyAttributes(const Symbol& other);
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
    /// Targets number their kinds from here, and describe them in ObjectFormat::fixups.
    FirstOfTarget,
    /// A relocation of the type `explicitType`, which changes no bytes.
    Explicit = 255,
  };
  std::uint64_t offset;
  SymbolId symbol;
  std::int64_t addend = 0;
  std::uint8_t kind = Absolute;
  std::uint8_t bytes = 4;
  SymbolId minus = noSymbol;
  Origin origin = 0;
  std::uint32_t explicitType = 0;
};

/// `symbol - minus + addend`, where either symbol may be missing.
struct Sum {
  SymbolId symbol = noSymbol;
  SymbolId minus = noSymbol;
  std::int64_t addend = 0;
  /// The fixup kind that a suffix of the symbol names, such as @PLT or (TPOFF).
  std::uint8_t kind = Fixup::Absolute;

  bool isConstant() const { return symbol == noSymbol && minus == noSymbol; }
};

// clang-format off
enum class Operator : std::uint8_t {
  Add, Subtract, Multiply, Divide, Remainder, ShiftLeft, ShiftRight, And, Or, OrNot, Xor,
  Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual, LogicalAnd, LogicalOr,
};
// clang-format on

/// The value of a symbol that must wait for layout. Larger expressions nest through such symbols.
struct Formula {
  Sum left;
  Operator operation = Operator::Add;
  Sum right;
  Origin origin = 0;
};

/// One encoding of an instruction, with a field that is to hold a value.
struct Form {
  std::array<char, 15> bytes = {};
  std::uint8_t size = 0;
  std::uint8_t fieldOffset = 0;
  std::uint8_t fieldBytes = 0;
  std::uint8_t kind = Fixup::Relative;
  /// Added to the value: -4 for a field of four bytes that counts from its own end.
  std::int8_t bias = 0;
};

struct Stretch {
  enum class Kind : std::uint8_t {
    /// `brief` if `value` needs no relocation and fits its field as a signed number, else `wide`.
    Instruction,
    /// Padding up to a multiple of `value`, unless that takes more than `limit` bytes.
    Alignment,
    /// `value` copies of the pattern.
    Fill,
    /// Padding up to the offset `value`.
    Advance,
    UnsignedLeb,
    SignedLeb,
  };
  Kind kind = Kind::Instruction;
  Sum value;
  Form brief, wide;
  /// The low `patternBytes` of `pattern` are repeated. With none, code gets no-operations.
  std::uint8_t patternBytes = 0;
  std::uint64_t pattern = 0;
  std::uint32_t limit = ~std::uint32_t{0};
  Origin origin = 0;
  /// Set by Object::append().
  std::uint64_t offset = 0;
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
  /// The signature of its group. The linker keeps one comdat group of each signature.
  SymbolId group = noSymbol;
  bool isComdat = true;
  /// With SHF_LINK_ORDER: the section that it describes.
  SectionId linkedTo = noSection;
  /// Tells apart sections that agree in name, group and link.
  std::uint64_t unique = 0;
  /// A subsection: layOut() moves it to the end of `parent`, in the order of `unique`.
  SectionId parent = noSection;
};

struct Section : SectionHeader {
  std::uint64_t alignment = 1;
  /// Empty if the type is SHT_NOBITS, and `emptyBytes` is then its size.
  std::string bytes;
  std::uint64_t emptyBytes = 0;
  /// All in the order of their offsets.
  std::vector<Fixup> fixups;
  std::vector<ListingLine> listing;
  std::deque<Stretch> stretches;
  std::vector<LineRow> lines;
  std::string_view lastMarker;
  SymbolId ownSymbol = noSymbol;

  std::uint64_t size() const { return bytes.size() + emptyBytes; }
  void appendZeros(std::uint64_t count);
  /// Little-endian; `count` is at most 8.
  void appendInteger(std::uint64_t value, unsigned count);
};

struct Alias {
  SymbolId symbol;
  SymbolId target;
  std::int64_t offset;
};

/// Of a generic::CallFrame instruction.
FrameStep frameStepOf(const Instruction& callFrame);

/// References to its sections and symbols stay valid as it grows.
class Object {
public:
  Object(const Emitter& target, bool listed);
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;

  /// Finds the section of that name and group, and adds the flags to it, or makes one.
  SectionId section(SectionHeader header);
  /// noSection if there is none yet.
  SectionId findSection(const SectionHeader& header) const;
  /// The symbol of type STT_SECTION at its start.
  SymbolId sectionSymbol(SectionId section);
  /// Pads code with no-operations and data with zeros.
  void align(SectionId section, std::uint64_t alignment);
  void appendNops(std::string& bytes, std::uint64_t count) const;
  /// Takes one byte of the section, which the caller lists.
  void append(SectionId section, Stretch stretch);
  /// If there is a listing: `text` stands for all from `start` to the section's present end.
  void list(SectionId section, std::uint64_t start, std::string text);

  SymbolId addSymbol(Symbol symbol);
  SymbolId addTemporary(std::string name);
  /// Finds the symbol, or makes an undefined one. Those from the two above are never found.
  SymbolId named(std::string_view name);
  /// noSymbol if named() has made none.
  SymbolId find(std::string_view name) const;
  /// From now on the symbol's name means a new symbol.
  void forgetName(SymbolId symbol);
  /// A label of these read-only bytes. Equal constants share one, here and in the linker.
  SymbolId constant(std::string_view bytes, std::uint64_t alignment);
  /// At the present end of the section.
  void define(SymbolId symbol, SectionId section);
  /// `target` must be defined already.
  void defineAlias(Alias alias);
  /// Says what the section holds from here on, with a local symbol that an assembler would add by
  /// itself. `name` must outlive the object.
  void mark(SectionId section, std::string_view name);

  /// Call before each instruction, with its source location; 0 is none.
  void noteLocation(SectionId section, std::uint32_t location) {
    if (location != 0 && onLocation)
      onLocation(section, location);
  }
  /// The step holds from the present end of the section. Ignored unless a frame is open; the module
  /// writer opens one round each function that needs it.
  void addFrameStep(SectionId section, FrameStep step);

  const Emitter& emitter;
  const bool keepsListing;
  /// Its code and read-only data may hold no absolute address.
  bool isPositionIndependent = false;
  /// For the ELF header; at first those of the ObjectFormat.
  std::uint32_t flags;
  /// For a processor that is slow with the target's longest no-operations.
  std::uint64_t longestNop = ~std::uint64_t{0};
  std::deque<Section> sections;
  std::deque<Symbol> symbols;
  std::vector<Alias> aliases;
  std::vector<Formula> formulas;
  std::string sourceName;
  DebugRecords debug;

  /// Set while a function with debug information is emitted.
  std::function<void(SectionId section, std::uint32_t location)> onLocation;

private:
  std::unordered_map<std::string, SectionId> sectionsByKey_;
  std::unordered_map<std::string_view, SymbolId> symbolsByName_;
  std::unordered_map<std::string, SymbolId> constants_;
};

} // namespace nj
