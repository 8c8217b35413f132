// Prints an Object as GNU assembly that assembles to the same bytes.
//
// Instructions come from the object's listing. Whatever that does not cover is printed as data.
#pragma once

#include "compiler/mc/emitter.h"

namespace nj {

/// The object must keep a listing. `preamble` is assembly that goes before its sections.
std::string writeAssembly(const Object& object, std::string_view preamble = {});

/// Such as `table+8`, with the name in quotes if it needs them.
std::string symbolExpression(std::string_view name, std::int64_t addend = 0);

} // namespace nj
