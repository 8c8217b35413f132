// MIPS64's relocations and the sections that name its ABI, as the 64-bit ELF supplement gives them.
#include "compiler/mc/emitter.h"

#include "compiler/support/error.h"
#include "compiler/target/mips/encoder.h"
#include "compiler/target/mips/object_code.h"
#include "compiler/target/mips/target.h"

#include <algorithm>
#include <cstring>

namespace nj::mips {
namespace {

using enum FixupRow::Flag;
constexpr std::uint8_t Named = NeedsLinker | KeepsSymbol;
// Missing from glibc's <elf.h>.
constexpr std::uint32_t R_MIPS_PC32 = 248;
constexpr std::uint32_t abiFlagsSection = 0x7000002A;

constexpr std::uint32_t negated(std::uint32_t half) {
  return R_MIPS_GPREL16 | R_MIPS_SUB << 8 | half << 16;
}

constexpr FixupRow fixupRows[] = {
#define RELOCATION(NAME, OPENING, TYPES, FLAGS) {"", FLAGS},
#include "compiler/target/mips/relocations.def"
#undef RELOCATION
};

constexpr std::uint32_t relocationTypes[] = {
#define RELOCATION(NAME, OPENING, TYPES, FLAGS) TYPES,
#include "compiler/target/mips/relocations.def"
#undef RELOCATION
};

constexpr FrameStep entryRules[] = {{FrameStep::Kind::DefineCfa, registers[SP].dwarf, 0}};

constexpr ObjectFormat elfFormat = {
    .machine = EM_MIPS,
    .flags = EF_MIPS_ARCH_64R2 | EF_MIPS_NOREORDER | EF_MIPS_PIC | EF_MIPS_CPIC,
    .functionAlignment = 8,
    .dataLayout = "e-m:e-i8:8:32-i16:16:32-i64:64-n32:64-S128",
    .fixupSuffixes = {"", "-."},
    .fixups = fixupRows,
    .addressBytes = 8,
    .relocations = ObjectFormat::Relocations::PackedRela,
    .frames = {entryRules, registers[RA].dwarf},
    .debugSectionType = SHT_MIPS_DWARF,
};

class MipsEmitter final : public Emitter {
public:
  const ObjectFormat& format() const override { return elfFormat; }

  void emitFunction(const Function& function, unsigned number, Object& object,
                    SectionId section) const override {
    emitCode(function, number, object, section);
  }

  std::uint32_t relocationType(const Fixup& fixup) const override {
    if (fixup.kind == Signed16Value || fixup.kind == Unsigned16Value)
      throw Unsupported("an address in 16 bits; take a part of it, as with %lo()");
    if (fixup.kind >= Fixup::FirstOfTarget && fixup.kind < relocationLimit)
      return relocationTypes[fixup.kind - Fixup::FirstOfTarget];
    if (fixup.kind == Fixup::Absolute && fixup.bytes >= 2) // S + A
      return fixup.bytes == 8 ? R_MIPS_64 : fixup.bytes == 4 ? R_MIPS_32 : R_MIPS_16;
    if (fixup.kind == Fixup::Relative && fixup.bytes >= 4) // S + A - P
      return R_MIPS_PC32 | (fixup.bytes == 8 ? R_MIPS_64 << 8 : 0);
    throw Unsupported("an address or a difference of addresses in " + std::to_string(fixup.bytes) +
                      " bytes");
  }

  void storeAddend(const Fixup& fixup, char* place) const override {
    std::int64_t value = partOf(static_cast<Relocation>(fixup.kind), fixup.addend);
    Field field = Signed16;
    if (fixup.kind == Branch16 || fixup.kind == Jump26) {
      field = fixup.kind == Branch16 ? NearTarget : FarTarget;
      if (value % 4 != 0)
        throw Unsupported("a jump to an address that is no multiple of 4");
    } else if (fixup.kind == Unsigned16Value) {
      field = Unsigned16;
    }
    if (value < fields[field].least || value > fields[field].most)
      throw Unsupported(field == NearTarget
                            ? "a branch over more than 128 kB"
                            : "the value " + std::to_string(value) + " in place of " +
                                  std::string(fields[field].expected));
    if (field == NearTarget || field == FarTarget)
      value /= 4;
    std::uint32_t word = 0;
    std::memcpy(&word, place, sizeof word);
    word |= static_cast<std::uint32_t>(value) & maskOf(field);
    std::memcpy(place, &word, sizeof word);
  }

  void addAttributes(Object& object) const override { finishObject(object, 64, 2); }

  std::string assemblyHeader() const override { return "\t.set\tmips64r2\n\t.abicalls\n"; }

  const assembler::Syntax* syntax() const override { return &mips::syntax(); }
};

} // namespace

void finishObject(Object& object, std::uint8_t level, std::uint8_t release) {
  // Assembly for MIPS counts on these without saying so.
  for (Section& section : object.sections) {
    const bool isStandard =
        section.name == ".text" || section.name == ".data" || section.name == ".bss";
    if (isStandard || (section.flags & SHF_EXECINSTR) != 0)
      section.alignment = std::max<std::uint64_t>(section.alignment, isStandard ? 16 : 4);
  }
  constexpr char bits64 = 2, doubleFloats = 1, oddSingles = 1;
  const SectionId id = object.section({".MIPS.abiflags", abiFlagsSection, SHF_ALLOC, 24});
  Section& section = object.sections[id];
  if (section.size() != 0)
    return;
  section.alignment = 8;
  section.appendInteger(0, 2);
  section.appendInteger(level | release << 8, 2);
  // The widths of three kinds of register, the float ABI, and no extensions.
  section.bytes += {bits64, bits64, 0, doubleFloats};
  section.appendZeros(8);
  section.appendInteger(oddSingles, 8);
}

const Emitter& emitter() {
  static const MipsEmitter instance;
  return instance;
}

} // namespace nj::mips
