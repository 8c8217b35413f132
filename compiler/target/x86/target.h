#pragma once

#include "compiler/target/target.h"

namespace nj::x86 {

const IrTraits& irTraits();
const Lowering& lowering();
const MachineHooks& machineHooks();
const SpillHooks& spillHooks();
const Emitter& emitter();

/// Null if the triple is not that of x86-64 with the System V ABI.
const Target* targetFor(std::string_view triple);

} // namespace nj::x86
