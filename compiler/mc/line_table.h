// .debug_line: one table for the object, with one sequence of rows for each section of code.
#pragma once

#include "compiler/mc/object.h"

namespace nj {

/// The `.loc` directive, after the one for `before`.
std::string directiveFor(const LineRow& row, const LineRow& before);

/// Does nothing if the object names no source file by number. It must be laid out.
void addLineTable(Object& object);

} // namespace nj
