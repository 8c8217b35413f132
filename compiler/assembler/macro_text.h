// Reads a macro's arguments, and puts them into its body.
//
// After `.altmacro` a parameter needs no backslash, `&` joins it to its neighbours, `LOCAL name`
// makes a label for each expansion, and an argument may be `<text>` or `%expression`.
#pragma once

#include "compiler/assembler/assembler.h"

namespace nj::assembler {

/// Each is looked for one by one.
constexpr std::size_t mostParameters = 256;

struct Binding {
  std::string_view name;
  std::string text;
};

std::string readArgument(Assembler& assembler, Cursor& cursor);

/// Appends the body and a newline. `\name` is an argument, `\@` counts the uses of all macros, `\+`
/// those of this one, and `\()` is nothing, to end a name.
void substitute(Assembler& assembler, const Macro& macro, std::vector<Binding> bindings,
                std::string& out);

} // namespace nj::assembler
