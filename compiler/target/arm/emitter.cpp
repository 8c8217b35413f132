// ARM's relocations and build attributes, as "ELF for the Arm Architecture" and its addenda give
// them.
#include "compiler/mc/emitter.h"

#include "compiler/support/error.h"
#include "compiler/target/arm/object_code.h"
#include "compiler/target/arm/target.h"

namespace nj::arm {
namespace {

constexpr FixupRow fixupRows[] = {
    {"", FixupRow::Relative | FixupRow::NeedsLinker | FixupRow::KeepsSymbol}, // CallFixup
    {"", FixupRow::Relative | FixupRow::KeepsSymbol},                         // JumpFixup
};

constexpr FrameStep entryFrame[] = {{FrameStep::Kind::DefineCfa, 13, 0}};

constexpr ObjectFormat elfFormat = {
    .machine = EM_ARM,
    .flags = EF_ARM_EABI_VER5,
    .functionAlignment = 4,
    .dataLayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64",
    .fixupSuffixes = {"", "-.", "(TPOFF)", "(GOT_PREL)", "(GOTTPOFF)"},
    .fixups = fixupRows,
    .frames = {.entry = entryFrame, .returnColumn = 14, .ehFrameType = SHT_NULL},
    .codeMarker = codeMarker,
    .dataMarker = dataMarker,
};

constexpr std::string_view processor = "arm1176jzf-s";

struct Attribute {
  char tag;
  char value;
  std::string_view meaning;
};

/// Without a tag for VFP arguments, floats travel in core registers.
constexpr Attribute attributes[] = {
    {6, 7, "architecture v6KZ"},       {8, 1, "ARM instructions"},
    {9, 1, "Thumb-1 instructions"},    {10, 2, "VFPv2"},
    {20, 1, "needs IEEE denormals"},   {23, 3, "IEEE numbers"},
    {24, 1, "needs 8-byte alignment"}, {25, 1, "keeps 8-byte alignment"},
    {34, 1, "unaligned accesses"},     {68, 1, "TrustZone"},
};

class ArmEmitter final : public Emitter {
public:
  const ObjectFormat& format() const override { return elfFormat; }

  void emitFunction(const Function& function, unsigned number, Object& object,
                    SectionId section) const override {
    emitCode(function, number, object, section);
  }

  std::uint32_t relocationType(const Fixup& fixup) const override {
    switch (fixup.kind) {
    case Fixup::Absolute: // S + A
      if (fixup.bytes <= 4)
        return fixup.bytes == 4 ? R_ARM_ABS32 : fixup.bytes == 2 ? R_ARM_ABS16 : R_ARM_ABS8;
      break;
    case Fixup::Relative: // S + A - P
      if (fixup.bytes == 4)
        return R_ARM_REL32;
      break;
    case Fixup::ThreadOffset: // S + A - tp
      return R_ARM_TLS_LE32;
    case Fixup::AddressEntry: // GOT(S) + A - P
      return R_ARM_GOT_PREL;
    case Fixup::ThreadOffsetEntry: // GOT(S) + A - P
      return R_ARM_TLS_IE32;
    case CallFixup: // S + A - P
      return R_ARM_CALL;
    case JumpFixup: // S + A - P
      return R_ARM_JUMP24;
    default:
      break;
    }
    throw Unsupported("an address or a difference of addresses in " + std::to_string(fixup.bytes) +
                      " bytes");
  }

  void storeAddend(const Fixup& fixup, char* place) const override {
    if (!branchReaches(fixup.addend))
      throw Unsupported("a call to " + std::to_string(fixup.addend) + " bytes past a symbol");
    setBits(place, branchBits(fixup.addend));
  }

  void appendNops(std::string& bytes, std::uint64_t count) const override {
    constexpr std::string_view moveR0ToR0{"\x00\x00\xA0\xE1", 4};
    for (; count >= 4; count -= 4)
      bytes += moveR0ToR0;
    bytes.append(count, '\0');
  }

  void addAttributes(Object& object) const override {
    constexpr char formatVersion = 'A';
    constexpr char wholeFileTag = 1;
    constexpr char processorTag = 5;
    constexpr std::string_view vendor{"aeabi", sizeof "aeabi"};
    std::string tags = processorTag + std::string(processor) + '\0';
    for (const Attribute& attribute : attributes)
      tags += {attribute.tag, attribute.value};
    // Each length counts itself, and the inner one its tag too.
    const auto fileBytes = static_cast<std::uint32_t>(1 + 4 + tags.size());
    Section& section = object.sections[object.section({".ARM.attributes", SHT_ARM_ATTRIBUTES})];
    section.bytes += formatVersion;
    appendWord(section, 4 + vendor.size() + fileBytes);
    section.bytes.append(vendor).push_back(wholeFileTag);
    appendWord(section, fileBytes);
    section.bytes += tags;
  }

  std::string assemblyHeader() const override {
    std::string text =
        "\t.syntax\tunified\n\t.cpu\t" + std::string(processor) + "\n\t.fpu\tvfpv2\n";
    for (const Attribute& attribute : attributes)
      text += "\t.eabi_attribute\t" + std::to_string(attribute.tag) + ", " +
              std::to_string(attribute.value) + "\t@ " + std::string(attribute.meaning) + "\n";
    return text + "\t.arm\n";
  }
};

} // namespace

const Emitter& emitter() {
  static const ArmEmitter instance;
  return instance;
}

} // namespace nj::arm
