// x86-64's object format and relocations, as the System V psABI gives them.
#include "compiler/mc/emitter.h"

#include "compiler/support/error.h"
#include "compiler/target/x86/assembly.h"
#include "compiler/target/x86/encoder.h"
#include "compiler/target/x86/fixups.h"
#include "compiler/target/x86/object_code.h"

#include <cstring>

namespace nj::x86 {
namespace {

using enum FixupRow::Flag;
constexpr std::uint8_t byLinker = Plain | NeedsLinker | KeepsSymbol;

/// In the order of FixupKind.
constexpr FixupRow fixupRows[] = {
    {"", 0},
    {"", Relative},
    {"@PLT", Relative | byLinker},
    {"", byLinker},
    {"", byLinker},
    {"@GOT", byLinker},
    {"@GOTOFF", Plain | NeedsLinker},
    {"@PLTOFF", byLinker},
    {"", byLinker},
    {"@SIZE", byLinker},
    {"@TLSGD", Plain | ThreadLocal},
    {"@TLSLD", Plain | ThreadLocal},
    {"@DTPOFF", Plain | ThreadLocal},
    {"@TLSDESC", Plain | ThreadLocal},
    {"@TLSCALL", Plain | ThreadLocal},
};
static_assert(std::size(fixupRows) == DescriptorCallFixup + 1 - Fixup::FirstOfTarget);

struct RelocationRow {
  std::uint8_t kind;
  std::uint8_t bytes;
  std::uint32_t type;
  std::string_view name;
};

// clang-format off
#define RELOCATION(KIND, BYTES, NAME) {KIND, BYTES, R_X86_64_##NAME, "R_X86_64_" #NAME}
constexpr RelocationRow relocations[] = {
    RELOCATION(BranchFixup,              4, PLT32),           // L + A - P
    RELOCATION(PltFixup,                 4, PLT32),
    RELOCATION(Fixup::Relative,          4, PC32),            // S + A - P
    RELOCATION(Fixup::Relative,          8, PC64),
    RELOCATION(Fixup::Relative,          2, PC16),
    RELOCATION(Fixup::Relative,          1, PC8),
    RELOCATION(Fixup::Absolute,          8, 64),              // S + A
    RELOCATION(Fixup::Absolute,          4, 32),
    RELOCATION(Fixup::Absolute,          2, 16),
    RELOCATION(Fixup::Absolute,          1, 8),
    RELOCATION(SignedFixup,              4, 32S),
    RELOCATION(Fixup::AddressEntry,      4, GOTPCREL),        // G + GOT + A - P
    RELOCATION(Fixup::AddressEntry,      8, GOTPCREL64),
    RELOCATION(GotLoadFixup,             4, GOTPCRELX),
    RELOCATION(RexGotLoadFixup,          4, REX_GOTPCRELX),
    RELOCATION(GotFixup,                 4, GOT32),           // G + A
    RELOCATION(GotFixup,                 8, GOT64),
    RELOCATION(GotOffsetFixup,           8, GOTOFF64),        // S + A - GOT
    RELOCATION(PltOffsetFixup,           8, PLTOFF64),        // L + A - GOT
    RELOCATION(GotBaseFixup,             4, GOTPC32),         // GOT + A - P
    RELOCATION(GotBaseFixup,             8, GOTPC64),
    RELOCATION(SizeFixup,                4, SIZE32),          // Z + A
    RELOCATION(SizeFixup,                8, SIZE64),
    RELOCATION(Fixup::ThreadOffset,      4, TPOFF32),
    RELOCATION(Fixup::ThreadOffset,      8, TPOFF64),
    RELOCATION(Fixup::ThreadOffsetEntry, 4, GOTTPOFF),
    RELOCATION(GeneralDynamicFixup,      4, TLSGD),
    RELOCATION(LocalDynamicFixup,        4, TLSLD),
    RELOCATION(ModuleOffsetFixup,        4, DTPOFF32),
    RELOCATION(ModuleOffsetFixup,        8, DTPOFF64),
    RELOCATION(DescriptorFixup,          4, GOTPC32_TLSDESC),
    RELOCATION(DescriptorCallFixup,      0, TLSDESC_CALL),
    RELOCATION(Fixup::Explicit,          0, NONE),
};
#undef RELOCATION
// clang-format on

/// A call has just pushed the return address.
constexpr FrameStep entrySteps[] = {{FrameStep::Kind::DefineCfa, registers[RSP].dwarf, 8},
                                    {FrameStep::Kind::Saved, registers[RIP].dwarf, -8}};

constexpr ObjectFormat elfFormat = {
    .machine = EM_X86_64,
    .flags = 0,
    .functionAlignment = 16,
    .dataLayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
    .fixupSuffixes = {"", "-.", "@TPOFF", "@GOTPCREL", "@GOTTPOFF"},
    .fixups = fixupRows,
    .addressBytes = 8,
    .relocations = ObjectFormat::Relocations::Rela,
    .frames = {entrySteps, registers[RIP].dwarf, SHT_X86_64_UNWIND},
};

class X86Emitter final : public Emitter {
public:
  const ObjectFormat& format() const override { return elfFormat; }

  void emitFunction(const Function& function, unsigned number, Object& object,
                    SectionId section) const override {
    emitCode(function, number, object, section);
  }

  std::uint32_t relocationType(const Fixup& fixup) const override {
    for (const RelocationRow& row : relocations)
      if (row.kind == fixup.kind && row.bytes == fixup.bytes)
        return row.type;
    const std::string_view suffix = elfFormat.suffixOf(fixup.kind);
    throw Unsupported((suffix.starts_with('@') ? std::string(suffix) : "an address") +
                      " in a field of " + std::to_string(8 * fixup.bytes) + " bits");
  }

  /// Only the two kinds that must fit with a sign come here.
  void storeAddend(const Fixup& fixup, char* place) const override {
    if (!fitsSigned(fixup.addend, 4))
      throw Unsupported("the value " + std::to_string(fixup.addend) +
                        " in a signed field of 32 bits");
    std::memcpy(place, &fixup.addend, 4);
  }

  void refine(Fixup& fixup, const Symbol& symbol, bool subtractsPlace) const override {
    const bool isPlain = fixup.kind <= Fixup::Relative || fixup.kind == SignedFixup;
    if (isPlain && symbol.name == globalOffsetTable)
      fixup.kind = GotBaseFixup;
    else if (fixup.kind == SignedFixup && subtractsPlace)
      fixup.kind = Fixup::Relative;
    else if (fixup.kind == PltFixup && subtractsPlace)
      fixup.kind = BranchFixup;
  }

  void appendNops(std::string& bytes, std::uint64_t count) const override {
    x86::appendNops(bytes, count);
  }
  void addAttributes(Object& /*object*/) const override {}
  std::string assemblyHeader() const override { return {}; }
  const assembler::Syntax* syntax() const override { return &assemblySyntax(); }
};

} // namespace

std::optional<std::uint32_t> relocationNamed(std::string_view name) {
  for (const RelocationRow& row : relocations)
    if (row.name == name)
      return row.type;
  return std::nullopt;
}

const Emitter& emitter() {
  static const X86Emitter instance;
  return instance;
}

} // namespace nj::x86
