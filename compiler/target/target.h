// All that shared code knows of a target: its tables, and one set of hooks for each stage.
#pragma once

#include "compiler/target/description.h"

namespace nj {

struct IrTraits;
class Lowering;
class MachineHooks;
class SpillHooks;
class Emitter;

struct Target {
  std::string_view name;
  const TargetDescription& description;
  const IrTraits& irTraits;
  const Lowering& lowering;
  const MachineHooks& machineHooks;
  const SpillHooks& spillHooks;
  const Emitter& emitter;
};

/// Throws Unsupported, naming the triple, if there is no target for it.
const Target& findTarget(std::string_view triple);

} // namespace nj
