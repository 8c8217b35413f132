// The byte code by which the "Exception Handling ABI for the Arm Architecture" undoes a prologue.
//
// It is told the prologue's steps in their order, and gives the opcodes in the reverse. Steps of
// the stack pointer are held back, so that they merge, and vanish if a frame pointer makes them
// needless.
#pragma once

#include "compiler/target/arm/registers.h"

#include <string>
#include <vector>

namespace nj::arm {

class UnwindOpcodes {
public:
  /// What one entry of a table has room for.
  static constexpr std::size_t mostBytes = 1022;

  void lowerStack(std::int64_t bytes);
  /// Core registers or doubles, in ascending order.
  void push(std::span<const Register> list);
  /// `reg` = `from` + `offset`, where `from` is sp or frameRegister().
  void setFramePointer(Register reg, Register from, std::int64_t offset);
  /// `reg` = sp + `offset`, and stands for sp from here on.
  void moveStackPointer(Register reg, std::int64_t offset);
  /// Opcodes that undo a step down by `bytes`.
  void addRaw(std::int64_t bytes, std::string_view opcodes);

  Register frameRegister() const { return frameRegister_; }
  std::string finish();

private:
  void add(std::initializer_list<std::int64_t> bytes);
  void raiseStack(std::int64_t bytes);
  void settleStack();
  void popCore(std::uint32_t mask);

  /// In the order of unwinding.
  std::string opcodes_;
  /// Below the stack pointer on entry: the stack pointer, and what the frame register points at.
  std::int64_t depth_ = 0;
  std::int64_t frameDepth_ = 0;
  /// The part of the depth that has no opcode yet.
  std::int64_t unsettled_ = 0;
  Register frameRegister_ = SP;
  bool hasFramePointer_ = false;
};

} // namespace nj::arm
