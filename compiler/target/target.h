// All that shared code knows of a target: its tables, and one set of hooks for each stage.
#pragma once

#include "compiler/target/description.h"

namespace nj {

struct IrTraits;
class Lowering;
class MachineHooks;
class SpillHooks;
class Emitter;
class InlineAssemblyHooks;

struct Target {
  std::string_view name;
  const TargetDescription& description;
  const IrTraits& irTraits;
  const Lowering& lowering;
  const MachineHooks& machineHooks;
  const SpillHooks& spillHooks;
  const Emitter& emitter;
  const InlineAssemblyHooks& inlineAssembly;
  /// Options of Clang's that njcc refuses for this target. A name that ends in * is a prefix.
  std::span<const std::string_view> refusedOptions = {};
  /// What njcc makes when no option says. With it, objects link wherever Clang's do.
  bool defaultsToPositionIndependent = false;
};

std::span<const Target* const> allTargets();
/// Throws Unsupported, naming the triple, if there is no target for it.
const Target& findTarget(std::string_view triple);

} // namespace nj
