#include "compiler/target/arm/unwind_opcodes.h"

#include "compiler/mc/dwarf.h"
#include "compiler/support/error.h"

#include <bit>
#include <utility>

namespace nj::arm {
namespace {

enum : std::uint8_t {
  RaiseStack = 0x00,
  LowerStack = 0x40,
  PopHighMask = 0x80,
  StackFromRegister = 0x90,
  PopRange = 0xA0,
  PopRangeAndLink = 0xA8,
  PopLowMask = 0xB1,
  RaiseStackFar = 0xB2,
  PopDoubles = 0xC9,
};

/// The most that one RaiseStack or LowerStack moves.
constexpr std::int64_t stride = 0x100;

} // namespace

void UnwindOpcodes::add(std::initializer_list<std::int64_t> bytes) {
  if (opcodes_.size() > mostBytes)
    throw Unsupported("a prologue with more steps than an unwind table can hold");
  opcodes_.insert(opcodes_.begin(), bytes.begin(), bytes.end());
}

void UnwindOpcodes::raiseStack(std::int64_t bytes) {
  if (bytes > 2 * stride) {
    std::string opcode(1, static_cast<char>(RaiseStackFar));
    appendUnsignedLeb(opcode, (bytes - 2 * stride - 4) / 4);
    opcodes_.insert(0, opcode);
    return;
  }
  for (std::int64_t left = std::abs(bytes); left > 0; left -= stride)
    add({(bytes > 0 ? RaiseStack : LowerStack) | (std::min(left, stride) - 4) / 4});
}

void UnwindOpcodes::settleStack() {
  raiseStack(std::exchange(unsettled_, 0));
}

void UnwindOpcodes::lowerStack(std::int64_t bytes) {
  depth_ += bytes;
  unsettled_ += bytes;
}

void UnwindOpcodes::popCore(std::uint32_t mask) {
  constexpr std::uint32_t link = 1U << (LR - R0 - 4);
  const std::uint32_t high = mask >> 4;
  const int range = std::countr_one(high & 0xFF);
  if (const std::uint32_t rest = high >> range << range; range > 0 && (rest & ~link) == 0)
    add({(rest != 0 ? PopRangeAndLink : PopRange) | (range - 1)});
  else if (high != 0)
    add({PopHighMask | high >> 8, high & 0xFF});
  if ((mask & 15) != 0)
    add({PopLowMask, mask & 15});
}

void UnwindOpcodes::push(std::span<const Register> list) {
  settleStack();
  const bool areDoubles = list[0] >= D0;
  const auto count = static_cast<std::int64_t>(list.size());
  depth_ += count * (areDoubles ? 8 : 4);
  if (areDoubles) {
    add({PopDoubles, (list[0] - D0) << 4 | (count - 1)});
    return;
  }
  std::uint32_t mask = 0;
  for (const Register reg : list)
    mask |= 1U << (reg - R0);
  popCore(mask);
}

void UnwindOpcodes::setFramePointer(Register reg, Register from, std::int64_t offset) {
  frameDepth_ = (from == SP ? depth_ : frameDepth_) - offset;
  frameRegister_ = reg;
  hasFramePointer_ = true;
}

void UnwindOpcodes::moveStackPointer(Register reg, std::int64_t offset) {
  settleStack();
  frameDepth_ = depth_ - offset;
  frameRegister_ = reg;
  add({StackFromRegister | (reg - R0)});
}

void UnwindOpcodes::addRaw(std::int64_t bytes, std::string_view opcodes) {
  settleStack();
  depth_ += bytes;
  opcodes_.insert(0, opcodes);
}

std::string UnwindOpcodes::finish() {
  if (hasFramePointer_) {
    raiseStack(frameDepth_ - (depth_ - unsettled_));
    add({StackFromRegister | (frameRegister_ - R0)});
  } else {
    settleStack();
  }
  return opcodes_;
}

} // namespace nj::arm
