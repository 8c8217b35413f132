#include "compiler/target/x86/frame.h"

#include "compiler/machine/frame_layout.h"
#include "compiler/machine/unit_liveness.h"
#include "compiler/support/error.h"
#include "compiler/target/x86/float_stack.h"
#include "compiler/target/x86/operands.h"

#include <ranges>

namespace nj::x86 {
namespace {

constexpr std::int64_t stackAlignment = 16;
constexpr std::int64_t redZoneBytes = 128;
/// Leaves room for the offsets that selection adds to a slot.
constexpr std::int64_t largestFrame = 0x7E000000;

class FrameLowering {
public:
  explicit FrameLowering(Function& function)
      : function_(function), frame_(function.frame), heat_(frame_.slots.size()),
        ownRegisters_(frameRegisters(function)) {}

  void run(const FrameRegion& region) {
    survey();
    if ((written_ & unitsOf(FP0, FP6)) != 0) {
      useFloatStack(function_);
      pending_.clear();
      survey();
    }
    if ((written_ & ownRegisters_) != 0)
      throw Unsupported("inline assembly that overwrites " +
                        std::string((written_ & unitsOf(RBP)) != 0 ? "rbp" : "r15") +
                        ", which this function's frame needs");
    for (const Register reg : {RBP, R15, R14, R13, R12, RBX})
      if (((written_ | ownRegisters_) & unitsOf(reg)) != 0)
        saved_.push_back(reg);
    placeSlots();
    for (Instruction* instruction : pending_)
      rewrite(*instruction);
    if (function_.needsCallFrames)
      for (std::size_t i = 0; i < saved_.size(); ++i)
        frame_.saves.push_back({saved_[i], -depthOf(i + 1)});
    for (Block* block : region.entries)
      writePrologue(*block);
    for (Block* block : function_.layout)
      if (region.inside[block->id] && block->last->has(property::Return))
        writeEpilogue(*block->last);
  }

private:
  bool hasFramePointer() const { return ownRegisters_ != 0; }
  bool hasBasePointer() const { return (ownRegisters_ & unitsOf(description.basePointer)) != 0; }
  bool realigns() const { return alignment_ > stackAlignment; }
  /// How far the stack pointer is below the canonical frame address after so many pushes.
  static std::int64_t depthOf(std::size_t pushes) {
    return static_cast<std::int64_t>(8 + 8 * pushes);
  }
  std::int64_t outgoingBytes() const {
    return roundUp(frame_.outgoingBytes, frame_.hasDynamicAlloca ? stackAlignment : 8);
  }

  Register baseOf(const Slot& slot) const {
    if (slot.kind == Slot::Kind::Argument)
      return hasFramePointer() ? RBP : RSP;
    return hasBasePointer() ? description.basePointer : frame_.hasDynamicAlloca ? RBP : RSP;
  }

  void survey() {
    for (const Block* block : function_.layout) {
      for (Instruction* at = block->first; at != nullptr; at = at->next) {
        calls_ |= (at->has(property::Call) && !at->has(property::Return)) || at->isInlineAssembly();
        bool isPending = at->has(property::Pseudo);
        for (const Operand& operand : at->operands()) {
          if (operand.isDef) {
            written_ |= registers[operand.id].units;
          } else if (operand.kind == Operand::Kind::Slot) {
            heat_[operand.id] += block->frequency + 1;
            isPending = true;
          }
        }
        if (isPending)
          pending_.push_back(at);
      }
    }
  }

  /// Leaves each slot's offset relative to its base register. The busiest get the offsets that fit
  /// in a byte.
  void placeSlots() {
    const auto [order, strictest] = orderSlots(function_, heat_, false);
    alignment_ = strictest;
    if (calls_ || frame_.hasDynamicAlloca)
      alignment_ = std::max(alignment_, stackAlignment);

    std::int64_t used = outgoingBytes();
    for (const std::uint32_t id : order) {
      Slot& slot = frame_.slots[id];
      slot.offset = roundUp(used, slot.alignment);
      used = slot.offset + slot.bytes;
    }
    const std::int64_t pushed = depthOf(saved_.size());
    const std::int64_t total = roundUp(used + pushed, std::min(alignment_, stackAlignment));
    if (total + alignment_ > largestFrame)
      throw Unsupported("a stack frame of " + std::to_string(total) + " bytes");
    const bool usesRedZone =
        !calls_ && !frame_.hasDynamicAlloca && !realigns() && !function_.avoidsRedZone;
    const std::int64_t below = usesRedZone ? std::min(total - pushed, redZoneBytes) : 0;
    localBytes_ = total - pushed - below;
    for (Slot& slot : frame_.slots) {
      if (slot.kind == Slot::Kind::Argument)
        slot.offset += hasFramePointer() ? depthOf(1) : total - below;
      else
        slot.offset -= baseOf(slot) == RBP ? total - depthOf(1) : below;
    }
  }

  static Instruction& setToSum(const Writer& writer, Register to, Register from,
                               std::int64_t offset) {
    return offset == 0 ? writer.emit(MOV64rr, {def(to), use(from)})
                       : writer.emit(LEA64, {def(to), offsetFrom(use(from), offset)});
  }

  static void alignStack(const Writer& writer, std::int64_t alignment) {
    writer.emit(AND64ri, {def(RSP), use(RSP), immediate(-alignment)});
  }

  void rewrite(Instruction& instruction) {
    const Writer writer = before(function_, instruction);
    const Register reg = instruction.operand(0).id;
    switch (instruction.opcode) {
    case generic::Copy:
      writer.emit(function_.classOf(reg) == Gpr ? MOV64rr : MOVAPSrr,
                  {def(reg), use(instruction.operand(1).id)});
      break;
    case GETSTACK:
      setToSum(writer, reg, RSP, outgoingBytes());
      break;
    case SETSTACK:
      setToSum(writer, RSP, reg, -outgoingBytes());
      if (frame_.outgoingAlignment > stackAlignment)
        alignStack(writer, frame_.outgoingAlignment);
      break;
    default: {
      const auto base =
          std::ranges::find(instruction.operands(), Operand::Kind::Slot, &Operand::kind);
      require(base != instruction.operands().end(),
              "frame lowering knows every pseudo instruction");
      const Slot& slot = frame_.slots[base->id];
      base[displacementOperand].value += slot.offset;
      if (!fitsImmediate(base[displacementOperand].value))
        throw Unsupported("an access more than 2 GiB from the stack pointer");
      *base = use(baseOf(slot));
      return;
    }
    }
    instruction.block->remove(&instruction);
  }

  /// Notes the frame as it is after the instruction, with the first `pushes` registers saved.
  void describe(Instruction& instruction, Register base, std::int64_t depth, std::size_t pushes) {
    if (!function_.needsCallFrames)
      return;
    UnitMask units = 0;
    for (const Register reg : std::span(saved_).first(pushes))
      units |= unitsOf(reg);
    instruction.frameState = frame_.addState({base, base == RBP ? depthOf(1) : depth, units});
  }

  void writePrologue(Block& block) {
    const Writer writer = before(function_, *block.first);
    Register base = RSP;
    for (std::size_t i = 1; i <= saved_.size(); ++i) {
      describe(writer.emit(PUSH64r, {use(saved_[i - 1]), use(RSP), def(RSP)}), base, depthOf(i), i);
      if (i == 1 && hasFramePointer()) {
        base = RBP;
        describe(setToSum(writer, RBP, RSP, 0), base, 0, i);
      }
    }
    if (localBytes_ != 0)
      describe(writer.emit(SUB64ri, {def(RSP), use(RSP), immediate(localBytes_)}), base,
               depthOf(saved_.size()) + localBytes_, saved_.size());
    if (realigns())
      alignStack(writer, alignment_);
    if (hasBasePointer())
      setToSum(writer, description.basePointer, RSP, 0);
    // A debugger takes the second line of a function for the end of its prologue.
    const std::uint32_t opening = block.id == 0 && function_.locations.size() > 1 ? 1 : 0;
    for (Instruction* at = block.first; at != writer.position; at = at->next)
      at->location = opening;
  }

  /// A register that has been popped is still in its place, which the red zone keeps safe.
  void writeEpilogue(Instruction& exit) {
    const Writer writer = before(function_, exit);
    const Register base = hasFramePointer() ? RBP : RSP;
    if (frame_.hasDynamicAlloca || realigns())
      setToSum(writer, RSP, RBP, depthOf(1) - depthOf(saved_.size()));
    else if (localBytes_ != 0)
      describe(writer.emit(ADD64ri, {def(RSP), use(RSP), immediate(localBytes_)}), base,
               depthOf(saved_.size()), saved_.size());
    for (std::size_t i = saved_.size(); i-- != 0;)
      describe(writer.emit(POP64r, {def(saved_[i]), use(RSP), def(RSP)}), i == 0 ? RSP : base,
               depthOf(i), saved_.size());
  }

  Function& function_;
  Frame& frame_;
  /// By slot; 0 for one that is never used.
  std::vector<float> heat_;
  UnitMask ownRegisters_;
  /// Pseudos and instructions with a Slot operand.
  std::vector<Instruction*> pending_;
  UnitMask written_ = 0;
  /// Inline assembly may call too.
  bool calls_ = false;
  /// In the order of their pushes.
  std::vector<Register> saved_;
  std::int64_t alignment_ = 8;
  /// From the saved registers down to the stack pointer, before any realignment.
  std::int64_t localBytes_ = 0;
};

} // namespace

void lowerFrame(Function& function, const FrameRegion& region) {
  FrameLowering(function).run(region);
}

} // namespace nj::x86
