#include "compiler/target/mips/frame.h"

#include "compiler/machine/frame_layout.h"
#include "compiler/machine/unit_liveness.h"
#include "compiler/support/error.h"
#include "compiler/target/mips/got.h"
#include "compiler/target/mips/instructions.h"
#include "compiler/target/mips/relocations.h"

#include <algorithm>
#include <bit>

namespace nj::mips {
namespace {

constexpr std::int64_t stackAlignment = 16;
constexpr std::int64_t largestFrame = std::int64_t{1} << 40;

/// A slot is always operand 1, and its offset follows.
bool namesSlot(const Instruction& instruction) {
  return instruction.operandCount > 2 && instruction.operand(1).kind == Operand::Kind::Slot;
}

/// Inserts instructions before a given one.
struct Writer {
  Function& function;
  Block& block;
  Instruction* position;
  std::uint32_t location;

  Instruction& emit(Opcode opcode, std::initializer_list<Operand> operands) const {
    Instruction& made = *block.insert(position, function.make(opcode, operands));
    made.location = location;
    return made;
  }

  Instruction& add(Register to, Register from, std::int64_t amount) const {
    if (amount == 0)
      return emit(OR, {def(to), use(from), use(ZERO)});
    if (fitsSigned16(amount))
      return emit(DADDIU, {def(to), use(from), immediate(amount)});
    emit(LI, {def(AT), immediate(amount)});
    return emit(DADDU, {def(to), use(from), use(AT)});
  }
};

class FrameLowering {
public:
  explicit FrameLowering(Function& function)
      : function_(function), frame_(function.frame), heat_(frame_.slots.size()),
        ownRegisters_(frameRegisters(function)) {}

  void run(const FrameRegion& region) {
    got_ = bindGot(function_, region);
    survey();
    chooseSavedRegisters();
    placeSlots();
    for (Instruction* instruction : pending_)
      rewrite(*instruction);
    for (Block* block : region.entries)
      writePrologue(*block);
    for (Block* block : function_.layout)
      if (region.inside[block->id] && block->last->has(property::Return))
        writeEpilogue(*block);
  }

private:
  bool hasFramePointer() const { return ownRegisters_ != 0; }
  bool hasBasePointer() const { return (ownRegisters_ & unitsOf(description.basePointer)) != 0; }
  bool realigns() const { return alignment_ > stackAlignment; }
  std::int64_t outgoingBytes() const { return roundUp(frame_.outgoingBytes, stackAlignment); }

  Register localBase() const {
    if (hasBasePointer())
      return description.basePointer;
    return frame_.hasDynamicAlloca ? FP : SP;
  }
  Register baseOf(const Slot& slot) const {
    if (slot.kind == Slot::Kind::Argument)
      return hasFramePointer() ? FP : SP;
    return localBase();
  }

  void survey() {
    for (const Block* block : function_.layout) {
      for (Instruction* at = block->first; at != nullptr; at = at->next) {
        if (at->opcode != generic::Undefined)
          written_ |= unitEffects(description, *at).writes;
        if (namesSlot(*at))
          heat_[at->operand(1).id] += block->frequency + 0.01F;
        if (namesSlot(*at) || at->has(property::Pseudo))
          pending_.push_back(at);
      }
    }
  }

  void chooseSavedRegisters() {
    UnitMask left = (written_ | ownRegisters_) & description.calleeSaved;
    if (got_ == GP)
      left |= unitsOf(GP);
    savedUnits_ = left;
    savedBytes_ = frame_.savedArgumentBytes;
    for (; left != 0; left ^= std::bit_floor(left)) {
      const unsigned unit = std::bit_width(left) - 1;
      savedBytes_ += 8;
      frame_.saves.push_back({unit < 32 ? ZERO + unit : D0 + unit - 32, -savedBytes_});
    }
  }

  /// Leaves each slot's offset relative to its base register.
  void placeSlots() {
    const bool downwards = localBase() == FP;
    const auto [order, strictest] = orderSlots(function_, heat_, downwards);
    alignment_ = std::max(strictest, stackAlignment);

    std::int64_t used = downwards ? savedBytes_ : outgoingBytes();
    for (const std::uint32_t id : order) {
      Slot& slot = frame_.slots[id];
      const std::int64_t alignment = std::max(slot.alignment, 4U);
      if (downwards) {
        used = roundUp(used + slot.bytes, alignment);
        slot.offset = -used;
      } else {
        slot.offset = roundUp(used, alignment);
        used = slot.offset + slot.bytes;
      }
    }
    totalBytes_ = roundUp(used + (downwards ? outgoingBytes() : savedBytes_), stackAlignment);
    if (totalBytes_ > largestFrame)
      throw Unsupported("a stack frame of " + std::to_string(totalBytes_) + " bytes");
    firstStep_ = fitsSigned16(totalBytes_) ? totalBytes_ : roundUp(savedBytes_, stackAlignment);
    for (Slot& slot : frame_.slots)
      if (slot.kind == Slot::Kind::Argument && !hasFramePointer())
        slot.offset += totalBytes_;
  }

  void rewrite(Instruction& instruction) {
    const Writer writer{function_, *instruction.block, &instruction, instruction.location};
    const Register reg = instruction.operand(0).id;
    switch (instruction.opcode) {
    case generic::Copy:
      if (reg < F0)
        writer.add(reg, instruction.operand(1).id, 0);
      else
        writer.emit(reg < D0 ? MOV_S : MOV_D, {def(reg), use(instruction.operand(1).id)});
      break;
    case GETSTACK:
      writer.add(reg, SP, outgoingBytes());
      break;
    case SETSTACK:
      writer.add(SP, reg, -outgoingBytes());
      break;
    case GETFRAME:
      require(hasFramePointer(), "GETFRAME needs Frame::addressTaken");
      writer.add(reg, FP, 0);
      break;
    default:
      rewriteSlot(instruction, writer);
      return;
    }
    instruction.block->remove(&instruction);
  }

  void rewriteSlot(Instruction& instruction, const Writer& writer) {
    require(namesSlot(instruction), "frame lowering knows every pseudo instruction");
    const Slot& slot = frame_.slots[instruction.operand(1).id];
    std::int64_t& offset = instruction.operand(2).value;
    offset += slot.offset;
    instruction.operand(1) = use(baseOf(slot));
    if (!fitsSigned16(offset)) {
      const std::int64_t low = partOf(Low, offset);
      writer.add(AT, baseOf(slot), offset - low);
      instruction.operand(1) = use(AT);
      offset = low;
    }
  }

  void note(Instruction& instruction, Register base, std::int64_t offset, UnitMask saved) {
    instruction.frameState = frame_.addState({base, offset, saved});
  }

  /// The saved registers must be in reach, so a large frame is made in two steps.
  void writePrologue(Block& block) {
    const Writer writer{function_, block, block.first, 0};
    if (firstStep_ != 0)
      note(writer.add(SP, SP, -firstStep_), SP, firstStep_, 0);
    for (const auto& [reg, offset] : frame_.saves)
      note(writer.emit(reg < F0 ? SD : SDC1, {use(reg), use(SP), immediate(firstStep_ + offset)}),
           SP, firstStep_, reg == frame_.saves.back().reg ? savedUnits_ : 0);
    if (hasFramePointer())
      note(writer.add(FP, SP, firstStep_), FP, 0, savedUnits_);
    if (totalBytes_ != firstStep_) {
      Instruction& step = writer.add(SP, SP, firstStep_ - totalBytes_);
      if (!hasFramePointer())
        note(step, SP, totalBytes_, savedUnits_);
    }
    if (realigns())
      writer.emit(DINS,
                  {def(SP), use(ZERO), immediate(0),
                   immediate(std::countr_zero(static_cast<std::uint64_t>(alignment_))), use(SP)});
    if (hasBasePointer())
      writer.add(description.basePointer, SP, 0);
    if (got_ != noRegister)
      writer.emit(FINDGOT, {def(got_)});
  }

  void writeEpilogue(Block& block) {
    const Writer writer{function_, block, block.last, block.last->location};
    if (hasFramePointer())
      note(writer.add(SP, FP, -firstStep_), SP, firstStep_, savedUnits_);
    else if (totalBytes_ != firstStep_)
      note(writer.add(SP, SP, totalBytes_ - firstStep_), SP, firstStep_, savedUnits_);
    for (const auto& [reg, offset] : frame_.saves)
      writer.emit(reg < F0 ? LD : LDC1, {def(reg), use(SP), immediate(firstStep_ + offset)});
    if (firstStep_ != 0)
      note(writer.add(SP, SP, firstStep_), SP, 0, 0);
  }

  Function& function_;
  Frame& frame_;
  /// By slot; 0 for one that is never used.
  std::vector<float> heat_;
  UnitMask ownRegisters_;
  Register got_ = noRegister;
  /// Pseudos and instructions with a Slot operand.
  std::vector<Instruction*> pending_;
  UnitMask written_ = 0;
  UnitMask savedUnits_ = 0;
  std::int64_t savedBytes_ = 0;
  std::int64_t alignment_ = stackAlignment;
  /// Both before any realignment.
  std::int64_t totalBytes_ = 0;
  std::int64_t firstStep_ = 0;
};

} // namespace

void lowerFrame(Function& function, const FrameRegion& region) {
  FrameLowering(function).run(region);
}

} // namespace nj::mips
