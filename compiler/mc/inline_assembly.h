// Turns inline assembly into text for the listing.
//
// A module that has any is printed and then assembled, as GCC does it. So labels, macros and
// section switches work from one statement to the next, and the assembler relaxes the branches
// round them.
#pragma once

#include "compiler/mc/object.h"
#include "compiler/target/inline_assembly_hooks.h"

#include <functional>

namespace llvm {
class Module;
} // namespace llvm

namespace nj {

/// Whether the module has assembly with text in it, in a function or outside.
bool hasAssemblyText(const llvm::Module& module);

/// The lines of an InlineAsm or InlineAsmGoto instruction, between line markers that lead the
/// assembler's errors to the source. `functionNumber` makes `%=` unique.
std::string expandAssembly(const Function& function, const Instruction& instruction,
                           unsigned functionNumber, const Object& object,
                           const InlineAssemblyHooks& hooks,
                           const std::function<std::string(std::uint32_t block)>& blockLabel);

} // namespace nj
