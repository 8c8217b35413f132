#pragma once

#include "compiler/target/target.h"

namespace nj::arm {

const IrTraits& irTraits();
const Lowering& lowering();
const MachineHooks& machineHooks();
const SpillHooks& spillHooks();
const Emitter& emitter();
const InlineAssemblyHooks& inlineAssembly();

/// Null if the triple is not ARM's.
const Target* targetFor(std::string_view triple);

} // namespace nj::arm
