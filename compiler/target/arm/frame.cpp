#include "compiler/target/arm/frame.h"

#include "compiler/machine/frame_layout.h"
#include "compiler/machine/unit_liveness.h"
#include "compiler/support/error.h"
#include "compiler/target/arm/frame_states.h"

#include <utility>

namespace nj::arm {
namespace {

constexpr Register framePointer = R11;
constexpr UnitMask coreUnits = unitsOf(R0, PC);
constexpr std::int64_t stackAlignment = 8;
constexpr std::int64_t largestFrame = 0x7FFF0000;

Register lowestCore(UnitMask units) {
  return R0 + std::countr_zero(units);
}

/// The index of the Slot operand, which its offset follows, or 0.
unsigned slotIndex(const Instruction& instruction) {
  for (unsigned i = 1; i < std::min(instruction.operandCount, 3U); ++i)
    if (instruction.operand(i).kind == Operand::Kind::Slot)
      return i;
  return 0;
}

/// Inserts instructions before a given one.
struct Writer {
  Function& function;
  Block& block;
  Instruction* position;
  Condition condition = always;

  void emit(Opcode opcode, std::span<const Operand> operands) const {
    block.insert(position, function.make(opcode, operands))->condition = condition;
  }
  void emit(Opcode opcode, std::initializer_list<Operand> operands) const {
    emit(opcode, std::span(operands.begin(), operands.size()));
  }

  void add(Register to, Register from, std::int64_t amount) const {
    if (amount == 0 && to != from)
      emit(MOVr, {def(to), use(from)});
    for (auto left = static_cast<std::uint32_t>(std::abs(amount)); left != 0; from = to) {
      const std::uint32_t chunk = lowestChunk(left);
      emit(amount < 0 ? SUBri : ADDri, {def(to), use(from), immediate(chunk)});
      left -= chunk;
    }
  }
};

std::vector<Operand> coreList(UnitMask units, Operand (*role)(Register)) {
  std::vector<Operand> list;
  list.reserve(16);
  for (; units != 0; units &= units - 1)
    list.push_back(role(lowestCore(units)));
  return list;
}

class FrameLowering {
public:
  explicit FrameLowering(Function& function)
      : function_(function), frame_(function.frame), heat_(frame_.slots.size()),
        ownRegisters_(frameRegisters(function)) {}

  void run(const FrameRegion& region) {
    survey();
    chooseSavedRegisters();
    placeSlots();
    for (Instruction* instruction : pending_)
      rewrite(*instruction);
    reachFarSlots();
    FrameState inBody{SP, 0};
    for (Block* block : region.entries) {
      const Instruction* body = block->first;
      writePrologue(*block);
      inBody = describe(block->first, body, {SP, 0});
    }
    for (Block* block : function_.layout) {
      if (!region.inside[block->id] || !block->last->has(property::Return))
        continue;
      Instruction* bodyEnd = block->last->previous;
      writeEpilogue(*block);
      describe(bodyEnd != nullptr ? bodyEnd->next : block->first, block->last, inBody);
    }
    for (const auto& [push, pop] : borrowings_)
      describe(pop, pop->next, describe(push, push->next, inBody));
  }

private:
  FrameState describe(Instruction* first, const Instruction* end, const FrameState& before) {
    return function_.needsCallFrames ? describeFrame(function_, first, end, before) : before;
  }

  bool hasFramePointer() const { return ownRegisters_ != 0; }
  bool hasBasePointer() const { return (ownRegisters_ & unitsOf(description.basePointer)) != 0; }
  bool realigns() const { return alignment_ > stackAlignment; }
  std::int64_t savedCoreBytes() const { return std::int64_t{4} * std::popcount(savedCore_); }
  std::int64_t savedBytes() const {
    return frame_.savedArgumentBytes + savedCoreBytes() + std::int64_t{8} * savedDoubles_;
  }
  /// How far the frame pointer is below the stack pointer on entry.
  std::int64_t framePointerDepth() const { return std::int64_t{frame_.savedArgumentBytes} + 8; }
  std::int64_t outgoingBytes() const {
    return roundUp(frame_.outgoingBytes, frame_.hasDynamicAlloca ? stackAlignment : 4);
  }

  Register baseOf(const Slot& slot) const {
    if (slot.kind == Slot::Kind::Argument)
      return hasFramePointer() ? framePointer : SP;
    return localBase();
  }
  Register localBase() const {
    if (hasBasePointer())
      return description.basePointer;
    return frame_.hasDynamicAlloca ? framePointer : SP;
  }

  void survey() {
    for (const Block* block : function_.layout) {
      for (Instruction* at = block->first; at != nullptr; at = at->next) {
        if (at->has(property::Call))
          calls_ |= !at->has(property::Return);
        else if (at->opcode != generic::Undefined)
          written_ |= unitEffects(description, *at).writes;
        // Assembly that overwrites lr may call, and then needs an aligned stack.
        if (at->isInlineAssembly() && (unitEffects(description, *at).writes & unitsOf(LR)) != 0)
          calls_ = true;
        const unsigned index = slotIndex(*at);
        if (index != 0) {
          const bool narrow = at->row->operands[index + 1].field != Offset12;
          heat_[at->operand(index).id] += (block->frequency + 0.01F) * (narrow ? 4 : 1);
        }
        if (index != 0 || at->has(property::Pseudo))
          pending_.push_back(at);
      }
    }
  }

  void chooseSavedRegisters() {
    const UnitMask changed = (written_ | ownRegisters_) & description.calleeSaved;
    savedCore_ = changed & coreUnits;
    // With lr in the list, the pop returns as well.
    if (calls_ || savedCore_ != 0)
      savedCore_ |= unitsOf(LR);
    for (unsigned i = 0; i < 8; ++i)
      if ((changed & unitsOf(D0 + 8 + i)) != 0)
        savedDoubles_ = i + 1;
    // One more register in the list aligns the stack at no cost in instructions.
    const UnitMask spare = unitsOf(R4, R11) & ~savedCore_;
    if (savedCore_ != 0 && spare != 0 && savedBytes() % stackAlignment != 0)
      savedCore_ |= unitsOf(lowestCore(spare));
  }

  /// Leaves each slot's offset relative to its base register.
  void placeSlots() {
    const bool downwards = localBase() == framePointer;
    const auto [order, strictest] = orderSlots(function_, heat_, downwards);
    alignment_ = strictest;
    if (calls_ || frame_.hasDynamicAlloca)
      alignment_ = std::max(alignment_, stackAlignment);

    std::int64_t used = downwards ? savedBytes() : outgoingBytes();
    for (const std::uint32_t id : order) {
      Slot& slot = frame_.slots[id];
      const std::int64_t alignment = std::max(slot.alignment, 4U);
      if (downwards) {
        used = roundUp(used + slot.bytes, alignment);
        slot.offset = framePointerDepth() - used;
      } else {
        slot.offset = roundUp(used, alignment);
        used = slot.offset + slot.bytes;
      }
    }
    used += downwards ? outgoingBytes() : savedBytes();
    const std::int64_t total = roundUp(used, std::min(alignment_, stackAlignment));
    if (total > largestFrame)
      throw Unsupported("a stack frame of " + std::to_string(total) + " bytes");
    localBytes_ = total - savedBytes();
    for (Slot& slot : frame_.slots)
      if (slot.kind == Slot::Kind::Argument)
        slot.offset += hasFramePointer() ? framePointerDepth() : total;
  }

  void rewrite(Instruction& instruction) {
    const Writer writer{function_, *instruction.block, &instruction, instruction.condition};
    const Register reg = instruction.operand(0).id;
    switch (instruction.opcode) {
    case generic::Copy:
      writer.emit(std::array{MOVr, VMOVS, VMOVD}[registers[reg].registerClass],
                  {def(reg), use(instruction.operand(1).id)});
      break;
    case GETSTACK:
      writer.add(reg, SP, outgoingBytes());
      break;
    case SETSTACK:
      writer.add(SP, reg, -outgoingBytes());
      break;
    case GETFRAME:
      require(hasFramePointer(), "GETFRAME needs Frame::addressTaken");
      writer.add(reg, framePointer, 0);
      break;
    case ADDri: {
      const Slot& slot = frame_.slots[instruction.operand(1).id];
      writer.add(reg, baseOf(slot),
                 static_cast<std::int32_t>(slot.offset + instruction.operand(2).value));
      break;
    }
    default:
      rewriteAccess(instruction);
      return;
    }
    instruction.block->remove(&instruction);
  }

  void rewriteAccess(Instruction& access) {
    const unsigned index = slotIndex(access);
    require(index != 0, "frame lowering knows every pseudo instruction");
    const Slot& slot = frame_.slots[access.operand(index).id];
    std::int64_t& offset = access.operand(index + 1).value;
    const int known = std::countr_zero(static_cast<std::uint32_t>(offset) | slot.alignment | 8);
    access.alignmentLog = std::max(access.alignmentLog, static_cast<std::uint8_t>(known));
    offset = static_cast<std::int32_t>(offset + slot.offset);
    access.operand(index) = use(baseOf(slot));
    if (!offsetFits(access.row->operands[index + 1].field, offset))
      far_.push_back({&access, index});
  }

  /// Adds the high part of each offset that is out of reach to the base, in a free register.
  void reachFarSlots() {
    if (far_.empty())
      return;
    for (const Block* block : function_.layout)
      for (Instruction* at = block->first; at != nullptr; at = at->next)
        at->mark = 0;
    for (const auto [access, index] : far_)
      access->mark = index;
    const UnitLiveness liveness(function_);
    const UnitMask usable = (coreUnits & ~description.calleeSaved) | savedCore_;
    for (const Block* block : function_.layout) {
      UnitMask live = liveness.liveOut(*block);
      for (Instruction* at = block->last; at != nullptr;) {
        Instruction& instruction = *std::exchange(at, at->previous);
        live = liveness.before(instruction, live);
        if (instruction.mark != 0)
          reach(instruction, instruction.mark, usable & ~live);
      }
    }
  }

  void reach(Instruction& access, unsigned index, UnitMask free) {
    Writer writer{function_, *access.block, &access};
    const Register base = access.operand(index).id;
    std::int64_t offset = access.operand(index + 1).value;
    const UnitMask borrowable = unitsOf(R0, R3) & ~unitEffects(description, access).all();
    const Register scratch = lowestCore(free != 0 ? free : borrowable);
    if (free == 0) {
      writer.emit(PUSH, {use(scratch)});
      borrowings_.emplace_back(access.previous, nullptr);
      offset += base == SP ? 4 : 0;
    }
    const std::uint8_t field = access.row->operands[index + 1].field;
    const std::int64_t low = offset % (field == Offset12 ? 4096 : field == Offset8 ? 256 : 1024);
    const std::int64_t kept = offsetFits(field, low) ? low : 0;
    writer.add(scratch, base, offset - kept);
    access.operand(index) = use(scratch);
    access.operand(index + 1).value = kept;
    if (free == 0) {
      writer.position = access.next;
      writer.emit(POP, {def(scratch)});
      borrowings_.back().second = access.next;
    }
  }

  /// Argument registers whose push or pop can stand in for moving the stack pointer over the slots.
  UnitMask filler() const {
    if (savedCore_ == 0 || savedDoubles_ != 0 || hasFramePointer() || localBytes_ == 0 ||
        localBytes_ > 16)
      return 0;
    return unitsOf(R4 - static_cast<Register>(localBytes_ / 4), R3);
  }

  std::vector<Operand> doubleList(Operand (*role)(Register)) const {
    std::vector<Operand> list(savedDoubles_);
    for (unsigned i = 0; i < savedDoubles_; ++i)
      list[i] = role(D0 + 8 + i);
    return list;
  }

  void writePrologue(Block& block) {
    const Writer writer{function_, block, block.first};
    writer.add(SP, SP, -std::int64_t{frame_.savedArgumentBytes});
    for (const Operand& undefined : coreList(filler() & ~function_.arguments, def))
      writer.emit(generic::Undefined, {undefined});
    if (savedCore_ != 0)
      writer.emit(PUSH, coreList(savedCore_ | filler(), use));
    if (hasFramePointer())
      writer.add(framePointer, SP, savedCoreBytes() - 8);
    if (savedDoubles_ != 0)
      writer.emit(VPUSH, doubleList(use));
    if (filler() == 0)
      writer.add(SP, SP, -localBytes_);
    for (auto low = static_cast<std::uint32_t>(realigns() ? alignment_ - 1 : 0); low != 0;
         low -= lowestChunk(low))
      writer.emit(BICri, {def(SP), use(SP), immediate(lowestChunk(low))});
    if (hasBasePointer())
      writer.add(description.basePointer, SP, 0);
  }

  void writeEpilogue(Block& block) {
    Instruction* exit = block.last;
    const Writer writer{function_, block, exit};
    UnitMask popped = savedCore_;
    if (frame_.hasDynamicAlloca || realigns())
      writer.add(SP, framePointer, framePointerDepth() - savedBytes());
    else if (filler() != 0 && (filler() & unitEffects(description, *exit).reads) == 0)
      popped |= filler();
    else
      writer.add(SP, SP, localBytes_);
    if (savedDoubles_ != 0)
      writer.emit(VPOP, doubleList(def));

    if (popped != 0 && exit->opcode == RET && frame_.savedArgumentBytes == 0) {
      std::vector<Operand> operands = coreList(popped ^ unitsOf(LR, PC), def);
      operands.push_back(immediate(0));
      operands.insert(operands.end(), exit->operands().begin(), exit->operands().end());
      writer.emit(POPRET, operands);
      block.remove(exit);
      return;
    }
    if (popped != 0)
      writer.emit(POP, coreList(popped, def));
    writer.add(SP, SP, frame_.savedArgumentBytes);
  }

  struct FarAccess {
    Instruction* access;
    unsigned baseIndex;
  };

  Function& function_;
  Frame& frame_;
  /// By slot; 0 for one that is never used.
  std::vector<float> heat_;
  UnitMask ownRegisters_;
  /// Pseudos and instructions with a Slot operand.
  std::vector<Instruction*> pending_;
  std::vector<FarAccess> far_;
  /// Each push and pop of a register that a far access needs for its address.
  std::vector<std::pair<Instruction*, Instruction*>> borrowings_;
  UnitMask written_ = 0;
  bool calls_ = false;
  UnitMask savedCore_ = 0;
  unsigned savedDoubles_ = 0;
  std::int64_t alignment_ = 4;
  /// From the saved registers down to the stack pointer, before any realignment.
  std::int64_t localBytes_ = 0;
};

} // namespace

void lowerFrame(Function& function, const FrameRegion& region) {
  FrameLowering(function).run(region);
}

} // namespace nj::arm
