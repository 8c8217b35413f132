// The encodings that DWARF's tables share.
#pragma once

#include "compiler/mc/object.h"

namespace nj {

void appendUnsignedLeb(std::string& bytes, std::uint64_t value);
void appendSignedLeb(std::string& bytes, std::int64_t value);
/// With a zero after it.
void appendString(std::string& bytes, std::string_view text);
void appendFixup(Section& section, const Sum& value, unsigned bytes);

/// Leaves four bytes for the length of what follows, which endLength() fills in.
std::uint64_t beginLength(Section& section);
void endLength(Section& section, std::uint64_t start);

/// Such as .debug_line. One that the assembler's input has made is taken as it is.
SectionId debugSection(Object& object, std::string name);

} // namespace nj
