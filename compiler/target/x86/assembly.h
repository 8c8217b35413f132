// What x86 gives the object writers, the assembler and inline assembly.
#pragma once

namespace nj {
class Emitter;
class InlineAssemblyHooks;
namespace assembler {
class Syntax;
}
} // namespace nj

namespace nj::x86 {

const Emitter& emitter();
const assembler::Syntax& assemblySyntax();
const InlineAssemblyHooks& inlineAssembly();

} // namespace nj::x86
