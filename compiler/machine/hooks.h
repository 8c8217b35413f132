// What the machine passes must ask a target, because its tables cannot say it.
#pragma once

#include "compiler/machine/function.h"

namespace nj {

/// Where the frame exists. It is built at the start of each block in `entries`, and taken down at
/// each return of a block that is `inside`.
struct FrameRegion {
  std::vector<Block*> entries;
  /// By block id.
  std::vector<bool> inside;
};

class MachineHooks {
public:
  virtual ~MachineHooks() = default;

  /// The registers that the frame will need for itself, such as a frame pointer.
  virtual UnitMask frameRegisters(const Frame& frame) const = 0;
  /// Places the slots, adds prologues and epilogues, and replaces Slot operands and pseudos.
  virtual void lowerFrame(Function& function, const FrameRegion& region) const = 0;
};

} // namespace nj
