#include "compiler/mc/dwarf.h"

#include "compiler/mc/emitter.h"
#include "compiler/support/error.h"

#include <cstring>

namespace nj {

void appendUnsignedLeb(std::string& bytes, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7)
    bytes += static_cast<char>(value | 0x80);
  bytes += static_cast<char>(value);
}

void appendSignedLeb(std::string& bytes, std::int64_t value) {
  for (; value < -0x40 || value >= 0x40; value >>= 7)
    bytes += static_cast<char>(value | 0x80);
  bytes += static_cast<char>(value & 0x7F);
}

void appendString(std::string& bytes, std::string_view text) {
  bytes.append(text).push_back('\0');
}

void appendFixup(Section& section, const Sum& value, unsigned bytes) {
  section.fixups.push_back({section.size(), value.symbol, value.addend, value.kind,
                            static_cast<std::uint8_t>(bytes), value.minus});
  section.appendZeros(bytes);
}

std::uint64_t beginLength(Section& section) {
  section.appendZeros(4);
  return section.size();
}

void endLength(Section& section, std::uint64_t start) {
  const auto length = static_cast<std::uint32_t>(section.size() - start);
  std::memcpy(&section.bytes[start - sizeof length], &length, sizeof length);
}

SectionId debugSection(Object& object, std::string name) {
  SectionHeader header{std::move(name), object.emitter.format().debugSectionType};
  const SectionId found = object.findSection(header);
  if (found != noSection && object.sections[found].type == SHT_NOBITS)
    throw Unsupported("the section " + header.name + " cannot be of the type nobits");
  return found != noSection ? found : object.section(std::move(header));
}

} // namespace nj
