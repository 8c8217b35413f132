// Lays an Object out as a relocatable, little-endian ELF file.
//
// All that depends on the word size and on where addends are kept is in one traits class. The
// file's size is known before its first byte is written, so each section is copied once.
#pragma once

#include "compiler/mc/emitter.h"

namespace nj {

/// Resolves the object's fixups on the way.
std::string writeElf(Object& object, const Emitter& emitter);

} // namespace nj
