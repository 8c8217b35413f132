// What the object and assembly writers need to know of ARM.
#include "compiler/mc/emitter.h"

#include "compiler/target/arm/attributes.h"
#include "compiler/target/arm/object_code.h"
#include "compiler/target/arm/parser.h"
#include "compiler/target/arm/target.h"

namespace nj::arm {
namespace {

constexpr FrameStep entryFrame[] = {{FrameStep::Kind::DefineCfa, 13, 0}};

const ObjectFormat elfFormat = {
    .machine = EM_ARM,
    .flags = EF_ARM_EABI_VER5,
    .functionAlignment = 4,
    .dataLayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64",
    .fixupSuffixes = {"", "-.", "(TPOFF)", "(GOT_PREL)", "(GOTTPOFF)"},
    .fixups = fixupRows(),
    .frames = {.entry = entryFrame, .returnColumn = 14, .ehFrameType = SHT_NULL},
    .codeMarker = codeMarker,
    .dataMarker = dataMarker,
};

struct Attribute {
  std::uint8_t tag;
  std::uint8_t value;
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
    return arm::relocationType(fixup);
  }
  void storeAddend(const Fixup& fixup, char* place) const override {
    arm::storeAddend(fixup, place);
  }
  void refine(Fixup& fixup, const Symbol& symbol, bool subtractsPlace) const override {
    arm::refine(fixup, symbol, subtractsPlace);
  }

  void appendNops(std::string& bytes, std::uint64_t count) const override {
    constexpr std::string_view moveR0ToR0{"\x00\x00\xA0\xE1", 4};
    for (; count >= 4; count -= 4)
      bytes += moveR0ToR0;
    bytes.append(count, '\0');
  }

  void addAttributes(Object& object) const override {
    BuildAttributes all;
    all.setProcessor(defaultProcessor);
    for (const Attribute& attribute : attributes)
      all.set(attribute.tag, attribute.value);
    all.write(object);
  }

  std::string assemblyHeader() const override {
    std::string text =
        "\t.syntax\tunified\n\t.cpu\t" + std::string(defaultProcessor) + "\n\t.fpu\tvfpv2\n";
    for (const Attribute& attribute : attributes)
      text += "\t.eabi_attribute\t" + std::to_string(attribute.tag) + ", " +
              std::to_string(attribute.value) + "\t@ " + std::string(attribute.meaning) + "\n";
    return text + "\t.arm\n";
  }

  const assembler::Syntax* syntax() const override { return &arm::syntax(); }
};

} // namespace

const Emitter& emitter() {
  static const ArmEmitter instance;
  return instance;
}

} // namespace nj::arm
