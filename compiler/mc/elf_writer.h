// Writes an Object as a relocatable, little-endian ELF file.
//
// Records are made in their 64-bit form, and narrowed as they are written. The file's size is known
// before its first byte is written, so each section is copied once.
#pragma once

#include "compiler/mc/emitter.h"

namespace nj {

/// On the way it lays the object out, adds its debug tables and resolves its fixups.
std::string writeElf(Object& object);

} // namespace nj
