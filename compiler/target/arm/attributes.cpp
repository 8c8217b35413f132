#include "compiler/target/arm/attributes.h"

#include "compiler/mc/dwarf.h"

#include <algorithm>

namespace nj::arm {
namespace {

using namespace assembler;

enum Tag : std::uint32_t {
  WholeFile = 1,
  RawProcessorName = 4,
  ProcessorName = 5,
  ArchitectureVersion = 6,
  Profile = 7,
  ArmInstructions = 8,
  ThumbInstructions = 9,
  FloatVersion = 10,
  SimdVersion = 12,
  Compatibility = 32,
  HalfPrecision = 36,
  Conformance = 67,
  VirtualizationUse = 68,
};

// clang-format off
constexpr std::pair<std::string_view, std::uint32_t> tagNames[] = {
    {"CPU_raw_name", 4}, {"CPU_name", 5}, {"CPU_arch", 6}, {"CPU_arch_profile", 7}, {"ARM_ISA_use", 8},
    {"THUMB_ISA_use", 9}, {"FP_arch", 10}, {"VFP_arch", 10}, {"WMMX_arch", 11}, {"Advanced_SIMD_arch", 12},
    {"PCS_config", 13}, {"ABI_PCS_R9_use", 14}, {"ABI_PCS_RW_data", 15}, {"ABI_PCS_RO_data", 16},
    {"ABI_PCS_GOT_use", 17}, {"ABI_PCS_wchar_t", 18}, {"ABI_FP_rounding", 19}, {"ABI_FP_denormal", 20},
    {"ABI_FP_exceptions", 21}, {"ABI_FP_user_exceptions", 22}, {"ABI_FP_number_model", 23},
    {"ABI_align_needed", 24}, {"ABI_align8_needed", 24}, {"ABI_align_preserved", 25},
    {"ABI_align8_preserved", 25}, {"ABI_enum_size", 26}, {"ABI_HardFP_use", 27}, {"ABI_VFP_args", 28},
    {"ABI_WMMX_args", 29}, {"ABI_optimization_goals", 30}, {"ABI_FP_optimization_goals", 31},
    {"compatibility", 32}, {"CPU_unaligned_access", 34}, {"FP_HP_extension", 36}, {"VFP_HP_extension", 36},
    {"ABI_FP_16bit_format", 38}, {"MPextension_use", 42}, {"DIV_use", 44}, {"DSP_extension", 46},
    {"nodefaults", 64}, {"also_compatible_with", 65}, {"T2EE_use", 66}, {"conformance", 67},
    {"Virtualization_use", 68}};
// clang-format on

constexpr bool hasText(std::uint32_t tag) {
  return tag == RawProcessorName || tag == ProcessorName || tag == Compatibility ||
         (tag > Compatibility && tag % 2 == 1);
}
constexpr bool hasNumber(std::uint32_t tag) {
  return tag == Compatibility || !hasText(tag);
}

std::uint32_t readUnsigned(Host& host, Cursor& cursor) {
  const char* at = cursor.position();
  const std::int64_t number = host.constant(cursor);
  if (number < 0 || number > UINT32_MAX)
    throw SyntaxError(at, "expected a number from 0 to 4294967295");
  return static_cast<std::uint32_t>(number);
}

std::uint32_t readTag(Host& host, Cursor& cursor) {
  const std::string_view word = cursor.peekWord();
  if (!word.starts_with("Tag_"))
    return readUnsigned(host, cursor);
  const auto* row =
      std::ranges::find(tagNames, word.substr(4), [](auto& one) { return one.first; });
  if (row == std::end(tagNames))
    cursor.fail("unknown attribute " + std::string(word));
  cursor.word();
  return row->second;
}

} // namespace

void BuildAttributes::setProcessor(std::string_view name) {
  values_[ProcessorName] = {0, std::string(name)};
}

void BuildAttributes::read(Host& host, Cursor& cursor) {
  const std::uint32_t tag = readTag(host, cursor);
  Value value{};
  if (hasNumber(tag)) {
    cursor.expect(',');
    value.number = readUnsigned(host, cursor);
  }
  if (hasText(tag)) {
    cursor.expect(',');
    value.text = cursor.string();
  }
  values_[tag] = std::move(value);
}

void BuildAttributes::addDefaults() {
  const auto assume = [&](Tag tag, std::uint64_t number) {
    if (number != 0)
      values_.try_emplace(tag, Value{number, {}});
  };
  if (architecture_ != nullptr) {
    values_.try_emplace(ProcessorName, Value{0, std::string(architecture_->attributeName)});
    assume(ArchitectureVersion, (claimed_ != nullptr ? claimed_ : architecture_)->version);
    assume(Profile, architecture_->profile);
    assume(ArmInstructions, 1);
    assume(ThumbInstructions, architecture_->thumbVersion);
    assume(VirtualizationUse, architecture_->virtualization);
  }
  if (floatUnit_ != nullptr) {
    assume(FloatVersion, floatUnit_->version);
    assume(SimdVersion, floatUnit_->simdVersion);
    assume(HalfPrecision, floatUnit_->name.ends_with("fp16") ? 1 : 0);
  }
}

void BuildAttributes::write(Object& object) {
  addDefaults();
  if (values_.empty())
    return;
  std::string tags;
  for (const auto& [tag, value] : values_) {
    std::string entry;
    appendUnsignedLeb(entry, tag);
    if (hasNumber(tag))
      appendUnsignedLeb(entry, value.number);
    if (hasText(tag))
      entry.append(value.text).push_back('\0');
    tags.insert(tag == Conformance ? 0 : tags.size(), entry);
  }
  constexpr char formatVersion = 'A';
  constexpr std::string_view vendor{"aeabi", sizeof "aeabi"};
  // Each length counts itself, and the inner one its tag too.
  const std::uint64_t fileBytes = 1 + 4 + tags.size();
  Section& section = object.sections[object.section({".ARM.attributes", SHT_ARM_ATTRIBUTES})];
  section.bytes += formatVersion;
  section.appendInteger(4 + vendor.size() + fileBytes, 4);
  section.bytes.append(vendor).push_back(WholeFile);
  section.appendInteger(fileBytes, 4);
  section.bytes += tags;
}

} // namespace nj::arm
