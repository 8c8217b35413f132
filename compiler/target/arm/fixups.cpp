#include "compiler/target/arm/fixups.h"

#include "compiler/support/error.h"
#include "compiler/target/arm/aliases.h"
#include "compiler/target/arm/encoder.h"
#include "compiler/target/arm/fields.h"

#include <algorithm>
#include <cstring>

namespace nj::arm {
namespace {

using namespace fixup;

struct Relocation {
  std::string_view name;
  std::uint32_t type;
};

struct Kind {
  std::uint8_t kind;
  FixupRow row;
  /// Without a name if the linker cannot fill the field.
  Relocation relocation = {};
};

constexpr std::uint8_t relative = FixupRow::Relative | FixupRow::KeepsSymbol;
constexpr std::uint8_t linked = FixupRow::NeedsLinker | FixupRow::KeepsSymbol;
constexpr std::uint8_t nearby = FixupRow::Relative | FixupRow::IgnoresBinding;
constexpr std::uint8_t word = linked | FixupRow::Plain;
constexpr std::uint8_t threadWord = FixupRow::ThreadLocal | word;

// clang-format off
constexpr Kind kinds[] = {
    {Call,             {"", relative | linked},   {"R_ARM_CALL", 28}},            // S + A - P
    {ExchangingCall,   {"", relative | linked},   {"R_ARM_CALL", 28}},
    {ConditionalCall,  {"", relative | linked},   {"R_ARM_JUMP24", 29}},
    {Jump,             {"", relative},            {"R_ARM_JUMP24", 29}},
    {Plt,              {"(PLT)", linked}},
    {Label12,          {"", relative},            {"R_ARM_LDR_PC_G0", 4}},
    {Label8,           {"", relative},            {"R_ARM_LDRS_PC_G0", 64}},
    {LabelVfp,         {"", nearby}},
    {LabelAddress,     {"", relative},            {"R_ARM_ALU_PC_G0", 58}},
    {FarLabelAddress,  {"", nearby}},
    {LateImmediate,    {}},
    {LateOffset12,     {}},
    {LateOffset8,      {}},
    {LateOffsetVfp,    {}},
    {LateNumber24,     {}},
    {LateShift,        {}},
    {Lower16,          {"", FixupRow::KeepsSymbol}, {"R_ARM_MOVW_ABS_NC", 43}},   // S + A
    {Upper16,          {"", FixupRow::KeepsSymbol}, {"R_ARM_MOVT_ABS", 44}},
    {RelativeLower16,  {"", relative},            {"R_ARM_MOVW_PREL_NC", 45}},    // S + A - P
    {RelativeUpper16,  {"", relative},            {"R_ARM_MOVT_PREL", 46}},
    {Distance,         {"", relative | nearby | FixupRow::Plain}, {"R_ARM_REL32", 3}},
    {WeakDistance,     {"", relative | FixupRow::Plain},          {"R_ARM_REL32", 3}},
    {GotBase,          {"", relative | word},     {"R_ARM_BASE_PREL", 25}},       // GOT + A - P
    {GotEntry,         {"(GOT)", word},           {"R_ARM_GOT_BREL", 26}},        // GOT(S) + A - GOT
    {FromGotBase,      {"(GOTOFF)", word},        {"R_ARM_GOTOFF32", 24}},        // S + A - GOT
    {Target1,          {"(target1)", word},       {"R_ARM_TARGET1", 38}},         // the platform's choice
    {Target2,          {"(target2)", word},       {"R_ARM_TARGET2", 41}},
    {Relative31,       {"(prel31)", FixupRow::NeedsLinker | FixupRow::Plain}, {"R_ARM_PREL31", 42}}, // S + A - P
    {FromStaticBase,   {"(sbrel)", word},         {"R_ARM_SBREL32", 9}},          // S + A - B(S)
    {ThreadDescriptor, {"(TLSGD)", threadWord},   {"R_ARM_TLS_GD32", 104}},       // GOT(S) + A - P
    {ModuleDescriptor, {"(TLSLDM)", threadWord},  {"R_ARM_TLS_LDM32", 105}},      // GOT(S) + A - P
    {InThreadBlock,    {"(TLSLDO)", threadWord},  {"R_ARM_TLS_LDO32", 106}},      // S + A - TLS
    {Dependency,       {"(NONE)", word},          {"R_ARM_NONE", 0}},
};

/// By Fixup::Kind, for four bytes; then narrower ones, and what only `.reloc` asks for.
constexpr Relocation sharedRelocations[] = {
    {"R_ARM_ABS32", 2},      // S + A
    {"R_ARM_REL32", 3},      // S + A - P
    {"R_ARM_TLS_LE32", 108}, // S + A - tp
    {"R_ARM_GOT_PREL", 96},  // GOT(S) + A - P
    {"R_ARM_TLS_IE32", 107}, // GOT(S) + A - P
    {"R_ARM_ABS16", 5}, {"R_ARM_ABS8", 8}, {"R_ARM_V4BX", 40},
};
// clang-format on

constexpr auto rowsOfKinds = [] {
  std::array<FixupRow, std::size(kinds)> rows;
  for (const Kind& kind : kinds)
    rows[kind.kind - Fixup::FirstOfTarget] = kind.row;
  return rows;
}();
static_assert(std::size(kinds) == Dependency + 1 - Fixup::FirstOfTarget &&
                  std::ranges::is_sorted(kinds, {}, &Kind::kind),
              "the kinds of fixup and their rows differ");

std::uint32_t wordAt(const char* place) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, place, sizeof bits);
  return bits;
}

[[noreturn]] void refuseDistance(std::int64_t distance, std::string_view why) {
  throw Unsupported("a label " + std::to_string(distance) + " bytes away, " + std::string(why));
}

std::uint32_t labelBits(Field field, std::int64_t distance) {
  if (!offsetFits(field, distance - pcAhead))
    refuseDistance(distance, "where the instruction has room for " +
                                 std::string(fields[field].expected) +
                                 (field == Offset8 ? "" : " (a far literal needs a .ltorg)"));
  return offsetBits(field, distance - pcAhead);
}

std::uint32_t lateBits(Field field, std::int64_t value) {
  if (field == Number24 ? value < 0 || value > fields[field].most() : !offsetFits(field, value))
    throw Unsupported("the value " + std::to_string(value) + " where the instruction needs " +
                      std::string(fields[field].expected));
  return field == Number24 ? static_cast<std::uint32_t>(value) : offsetBits(field, value);
}

/// Turns the instruction into its opposite if only that can hold the value.
void storeImmediate(char* place, std::int64_t value) {
  constexpr std::uint32_t operationMask = 0x0FF00000 & ~setsFlagsBit;
  std::uint32_t bits = wordAt(place);
  auto field = encodeModified(static_cast<std::uint32_t>(value));
  for (const OppositeRow& row : oppositeRows()) {
    if (field || ((description.instructions[row.opcode].bits ^ bits) & operationMask) != 0)
      continue;
    field = encodeModified(row.change(static_cast<std::uint32_t>(value)));
    bits = (bits & ~operationMask) | (description.instructions[row.opposite].bits & operationMask);
    break;
  }
  if (!field)
    throw Unsupported("the value " + std::to_string(value) + " where the instruction needs " +
                      std::string(fields[Modified].expected));
  bits |= *field;
  std::memcpy(place, &bits, sizeof bits);
}

/// The place holds the kind of shift, and some amount.
void storeShift(char* place, std::int64_t amount) {
  const std::uint32_t kind = wordAt(place) >> 5 & 3;
  if (amount < 0 || amount > (kind == Lsr || kind == Asr ? 32 : 31))
    throw Unsupported("a shift by " + std::to_string(amount) + " bits");
  const auto shift = static_cast<std::uint32_t>(amount == 0 ? 0 : (amount & 31) << 7 | kind << 5);
  const std::uint32_t bits = (wordAt(place) & ~fields[ShiftBy].mask) | shift;
  std::memcpy(place, &bits, sizeof bits);
}

/// Spreads the distance over `count` additions or subtractions.
void storeAddress(char* place, std::int64_t distance, std::size_t count) {
  const auto operation =
      static_cast<std::uint32_t>(description.instructions[distance < pcAhead ? SUBri : ADDri].bits);
  const auto whole = static_cast<std::uint32_t>(std::abs(distance - pcAhead));
  const std::uint32_t first = count == 1 || isModified(whole) ? whole : lowestChunk(whole);
  const std::array parts = {encodeModified(first), encodeModified(whole - first)};
  if (!parts[0] || !parts[1])
    refuseDistance(distance, count == 1 ? "which adr cannot reach; try adrl or ldr with ="
                                        : "which adrl cannot reach; try ldr with =");
  for (std::size_t i = 0; i < count; ++i)
    setBits(place + 4 * i, operation | *parts[i]);
}

std::uint32_t halfBits(const Fixup& fixup) {
  std::int64_t value = fixup.addend;
  if (fixup.symbol != noSymbol && value != static_cast<std::int16_t>(value))
    throw Unsupported("an addend of more than 16 bits in :lower16: or :upper16:");
  if (fixup.symbol == noSymbol && (fixup.kind == Upper16 || fixup.kind == RelativeUpper16))
    value >>= 16;
  return deposit(static_cast<std::uint32_t>(value), fields[HalfWord].mask);
}

} // namespace

void setBits(char* place, std::uint32_t bits) {
  bits |= wordAt(place);
  std::memcpy(place, &bits, sizeof bits);
}

std::span<const FixupRow> fixupRows() {
  return rowsOfKinds;
}

std::uint8_t fixupKindOf(const Instruction& instruction, std::uint8_t field) {
  switch (field) {
    // clang-format off
  case Branch24:   return instruction.opcode != BL ? Jump : instruction.condition == always ? Call : ConditionalCall;
  case Branch25:   return ExchangingCall;
  case Literal12:  return Label12;
  case Literal8:   return Label8;
  case LiteralVfp: return LabelVfp;
  case Address:    return LabelAddress;
  case FarAddress: return FarLabelAddress;
  case Modified:   return LateImmediate;
  case Offset12:   return LateOffset12;
  case Offset8:    return LateOffset8;
  case OffsetVfp:  return LateOffsetVfp;
  case Number24:   return LateNumber24;
  case HalfWord:   return Lower16;
  default:         return Fixup::Absolute;
    // clang-format on
  }
}

std::uint32_t relocationType(const Fixup& fixup) {
  if (fixup.kind == Fixup::Absolute && fixup.bytes < 4)
    return fixup.bytes == 2 ? R_ARM_ABS16 : R_ARM_ABS8;
  if (fixup.bytes != 4 && fixup.kind != Dependency && fixup.kind != FarLabelAddress)
    throw Unsupported("an address or a difference of addresses in " + std::to_string(fixup.bytes) +
                      " bytes");
  if (fixup.kind < Fixup::FirstOfTarget)
    return sharedRelocations[fixup.kind].type;
  const Relocation& relocation = kinds[fixup.kind - Fixup::FirstOfTarget].relocation;
  if (relocation.name.empty())
    throw Unsupported(fixup.kind == Plt ? "(PLT) on anything but the target of a branch"
                                        : "a symbol that only the linker knows in this operand");
  return relocation.type;
}

void storeAddend(const Fixup& fixup, char* place) {
  const std::int64_t value = fixup.addend;
  if (!fitsWord(value))
    throw Unsupported("the value " + std::to_string(value) + ", which no instruction can hold");
  switch (fixup.kind) {
  case Call:
  case ExchangingCall:
  case ConditionalCall:
  case Jump:
    if (!branchReaches(fixup.kind == ExchangingCall ? value & ~2 : value))
      refuseDistance(value, "where a branch needs a multiple of 4 within 32 MB");
    return setBits(place, branchBits(value - pcAhead));
  case Label12:
    return setBits(place, labelBits(Offset12, value));
  case Label8:
    return setBits(place, labelBits(Offset8, value));
  case LabelVfp:
    return setBits(place, labelBits(OffsetVfp, value));
  case LabelAddress:
  case FarLabelAddress:
    return storeAddress(place, value, fixup.kind == LabelAddress ? 1 : 2);
  case LateImmediate:
    return storeImmediate(place, value);
  case LateOffset12:
    return setBits(place, lateBits(Offset12, value));
  case LateOffset8:
    return setBits(place, lateBits(Offset8, value));
  case LateOffsetVfp:
    return setBits(place, lateBits(OffsetVfp, value));
  case LateNumber24:
    return setBits(place, lateBits(Number24, value));
  case LateShift:
    return storeShift(place, value);
  case Lower16:
  case Upper16:
  case RelativeLower16:
  case RelativeUpper16:
    return setBits(place, halfBits(fixup));
  default:
    throw Unsupported("(PLT) on anything but the target of a branch");
  }
}

void refine(Fixup& fixup, const Symbol& symbol, bool subtractsPlace) {
  const bool isWeak = symbol.binding == STB_WEAK || symbol.type == STT_GNU_IFUNC;
  if (fixup.kind == Fixup::Relative && fixup.bytes == 4)
    fixup.kind = symbol.name == "_GLOBAL_OFFSET_TABLE_" ? GotBase
                 : isWeak                               ? WeakDistance
                                                        : Distance;
  else if (subtractsPlace && (fixup.kind == Lower16 || fixup.kind == Upper16))
    fixup.kind = fixup.kind == Lower16 ? RelativeLower16 : RelativeUpper16;
}

std::optional<std::uint32_t> relocationNamed(std::string_view name) {
  for (const Relocation& relocation : sharedRelocations)
    if (relocation.name == name)
      return relocation.type;
  for (const Kind& kind : kinds)
    if (!name.empty() && kind.relocation.name == name)
      return kind.relocation.type;
  return std::nullopt;
}

} // namespace nj::arm
