// What the machine passes must ask a target, because its tables cannot say it.
#pragma once

#include "compiler/machine/function.h"

#include <optional>

namespace nj {

/// Where the frame exists. It is built at the start of each block in `entries`, and taken down at
/// each return of a block that is `inside`.
struct FrameRegion {
  std::vector<Block*> entries;
  /// By block id.
  std::vector<bool> inside;
};

/// A load or store of the one register in operand 0, at a constant offset from a register or slot.
struct OffsetAccess {
  Operand* base;
  std::int64_t* offset;
};

class MachineHooks {
public:
  virtual ~MachineHooks() = default;

  /// The registers that the frame will need for itself, such as a frame pointer.
  virtual UnitMask frameRegisters(const Frame& frame) const = 0;
  /// Places the slots, adds prologues and epilogues, and replaces Slot operands and pseudos.
  virtual void lowerFrame(Function& function, const FrameRegion& region) const = 0;

  /// The condition that means, after `producer` has set the flags, what `condition` means after
  /// `compare`. Nothing if there is none, as when the two have nothing to do with each other.
  virtual std::optional<Condition> foldedCondition(const Instruction& producer,
                                                   const Instruction& compare,
                                                   Condition condition) const = 0;

  /// The constant, if the instruction only sets operand 0 to operand 1 plus a constant.
  virtual std::optional<std::int64_t> addedConstant(const Instruction& instruction) const = 0;
  virtual std::optional<OffsetAccess> offsetAccess(const Instruction& instruction) const = 0;
  virtual bool canReach(const Instruction& access, std::int64_t offset) const = 0;
  /// An access at `base` + `offset` that also sets `stepped` to `base` + `step`, or null.
  virtual Instruction* withWriteBack(Function& function, const Instruction& access, Register base,
                                     std::int64_t offset, Register stepped,
                                     std::int64_t step) const = 0;

  /// Joins neighbouring loads, or stores, into single instructions, after frame lowering.
  virtual void mergeAccesses(Function& function) const = 0;
  /// Saves a move or a compare where one of each concerns the same value, after frame lowering.
  virtual void foldComparedMoves(Function& function) const = 0;
};

} // namespace nj
