#pragma once

#include "compiler/target/target.h"

namespace nj {
class InlineAssemblyHooks;
namespace assembler {
class Syntax;
} // namespace assembler
} // namespace nj

namespace nj::mips {

const IrTraits& irTraits();
const Lowering& lowering();
const MachineHooks& machineHooks();
const SpillHooks& spillHooks();
const Emitter& emitter();
const InlineAssemblyHooks& inlineAssembly();
const assembler::Syntax& syntax();

/// Null if the triple is not that of little-endian MIPS64 with the N64 ABI.
const Target* targetFor(std::string_view triple);

} // namespace nj::mips
