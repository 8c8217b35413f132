#include "compiler/target/arm/frame_states.h"

#include "compiler/target/arm/encoder.h"

#include <algorithm>

namespace nj::arm {

FrameState describeFrame(Function& function, Instruction* first, const Instruction* end,
                         FrameState state) {
  Frame& frame = function.frame;
  // How far the stack pointer is below the frame's address, as long as that matters.
  std::int64_t depth = state.offset;
  for (Instruction* at = first; at != end; at = at->next) {
    const Opcode opcode = at->opcode;
    const std::int64_t slotBytes = opcode == VPUSH || opcode == VPOP ? 8 : 4;
    if (opcode == PUSH || opcode == VPUSH) {
      depth += slotBytes * std::ssize(registerList(*at));
      for (std::int64_t offset = -depth; const Operand& pushed : registerList(*at)) {
        const UnitMask units = unitsOf(pushed.id) & description.calleeSaved;
        if (units != 0 && std::ranges::count(frame.saves, pushed.id, &Frame::Save::reg) == 0)
          frame.saves.push_back({pushed.id, offset});
        state.saved |= units;
        offset += slotBytes;
      }
    } else if (opcode == POP || opcode == VPOP) {
      depth -= slotBytes * std::ssize(registerList(*at));
      for (const Operand& popped : registerList(*at)) {
        state.saved &= ~unitsOf(popped.id);
        if (popped.id == state.base) {
          state.base = SP;
          depth = frame.savedArgumentBytes;
        }
      }
    } else if (opcode == ADDri || opcode == SUBri || opcode == MOVr) {
      const std::int64_t amount = opcode == MOVr ? 0 : at->operand(2).value;
      if (at->operand(0).id == SP)
        depth += opcode == SUBri ? amount : -amount;
      else if (at->operand(0).id == description.framePointer)
        state = {description.framePointer, depth - amount, state.saved};
    } else {
      continue;
    }
    if (state.base == SP)
      state.offset = depth;
    at->frameState = frame.addState(state);
  }
  return state;
}

} // namespace nj::arm
