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

/// A plain load or store of one register, at a constant offset from a register or slot.
struct OffsetAccess {
  Operand* base;
  std::int64_t* offset;
  /// The index of the register's operand.
  unsigned data = 0;
};

/// An optional pass that only one target has.
struct TargetPass {
  enum class When : std::uint8_t {
    /// In SSA form: before CSE, and last of all.
    Selected,
    Optimised,
    /// With physical registers, and slots still to be placed.
    Allocated,
    /// Right after frame lowering, and once the blocks fall into one another.
    Framed,
    LaidOut,
  };
  std::string_view name;
  std::string_view summary;
  When when;
  void (*run)(Function& function);
};

class MachineHooks {
public:
  virtual ~MachineHooks() = default;

  /// Places the slots, adds prologues and epilogues, and replaces Slot operands and pseudos.
  virtual void lowerFrame(Function& function, const FrameRegion& region) const = 0;
  /// Whether an instruction that names no slot, stack pointer or saved register still must come
  /// after the prologue.
  virtual bool needsFrame(const Function& /*function*/, const Instruction& instruction) const {
    return instruction.has(property::Pseudo) && instruction.opcode != generic::Copy;
  }

  virtual std::span<const TargetPass> passes() const { return {}; }

  /// The condition that means, after `producer` has set the flags, what `condition` means after
  /// `compare`. Nothing if there is none, as when the two have nothing to do with each other.
  virtual std::optional<Condition> foldedCondition(const Instruction& /*producer*/,
                                                   const Instruction& /*compare*/,
                                                   Condition /*condition*/) const {
    return std::nullopt;
  }

  virtual std::optional<OffsetAccess> offsetAccess(const Instruction& instruction) const = 0;

  // The rest is for a target whose accesses can step their base register.

  virtual bool writesBack() const { return false; }
  /// The constant, if the instruction only sets operand 0 to operand 1 plus a constant.
  virtual std::optional<std::int64_t> addedConstant(const Instruction& /*instruction*/) const {
    return std::nullopt;
  }
  virtual bool canReach(const Instruction& /*access*/, std::int64_t /*offset*/) const {
    return false;
  }
  /// An access at `base` + `offset` that also sets `stepped` to `base` + `step`, or null.
  virtual Instruction* withWriteBack(Function& /*function*/, const Instruction& /*access*/,
                                     Register /*base*/, std::int64_t /*offset*/,
                                     Register /*stepped*/, std::int64_t /*step*/) const {
    return nullptr;
  }

  /// Whether most instructions can carry a condition.
  virtual bool predicates() const { return false; }
};

} // namespace nj
