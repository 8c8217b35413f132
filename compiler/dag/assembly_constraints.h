// Decides from its constraints where each operand of inline assembly goes.
//
// The first alternative that suits all operands is taken. Within it a constant is best, then a
// register, then memory. A constraint that only some registers meet gets one of them here, so the
// allocator sees nothing but whole classes and single registers.
#pragma once

#include "compiler/target/inline_assembly_hooks.h"

namespace llvm {
class CallBase;
class Constant;
class Type;
class Value;
} // namespace llvm

namespace nj::dag {

struct PlacedOperand {
  AssemblyOperand::Kind kind = AssemblyOperand::Kind::Registers;
  bool isOutput = false;
  bool isEarly = false;
  /// The call has its address, and not its value.
  bool isIndirect = false;
  /// Null for a label, and `argument` also for an output that the call returns.
  llvm::Type* type = nullptr;
  const llvm::Value* argument = nullptr;
  std::uint32_t bits = 0;
  /// For an input that shares the place of an output: that one's number.
  int tiedTo = -1;

  ClassId registerClass = 0;
  /// One for each that it takes; noRegister where the allocator chooses.
  std::vector<Register> registers;
  Condition condition = always;
  /// Of a constant: a global or a block's address, or null, and what is added to it.
  const llvm::Constant* symbol = nullptr;
  std::int64_t number = 0;
};

struct PlacedOperands {
  /// By the numbers that the text knows them by.
  std::vector<PlacedOperand> operands;
  std::vector<Register> clobbers;
};

/// Throws Unsupported if the constraints cannot be met.
PlacedOperands placeOperands(const llvm::CallBase& call, const TargetDescription& target,
                             ClassId wordClass, const InlineAssemblyHooks& hooks);

} // namespace nj::dag
