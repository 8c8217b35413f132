// Does in lanes of 8 or 16 bits what the IR does in wider ones.
//
// C promotes to int, so a vectorised loop over bytes extends them, computes in four times the
// registers, and truncates. Where the ranges of the lanes allow it, this computes the low bits
// directly, and finds the averages, high products and saturations that are one instruction. What
// was built for the wide instructions is then never asked for.
#pragma once

#include "compiler/dag/vectors.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace llvm {
class BasicBlock;
class Constant;
class Instruction;
class Value;
} // namespace llvm

namespace nj::dag {

class Narrowing {
public:
  using PartsOf = llvm::function_ref<Vectors(const llvm::Value*)>;

  /// Only the instructions of `block` are looked into.
  Narrowing(Dag& dag, VectorMath& math, const llvm::BasicBlock* block, PartsOf partsOf)
      : dag_(dag), math_(math), block_(block), partsOf_(partsOf) {}

  /// The registers of a truncation, product, minimum, maximum or magnitude; or nothing, if this
  /// knows no better way to them.
  Vectors build(const llvm::Instruction& instruction);

private:
  using Source = const llvm::Value*;

  Vectors product(const llvm::Instruction& instruction);
  /// These give the low `bits` of each lane: by the best way, and from the wide registers.
  Vectors low(Source value, unsigned bits, unsigned depth);
  Vectors truncate(Source value, Vectors parts, unsigned bits);
  /// The same, or nothing if that would take the wide registers of what is computed here.
  Vectors narrowly(Source value, unsigned bits, unsigned depth);
  Vectors compute(const llvm::Instruction& instruction, unsigned bits, unsigned depth);
  Vectors constant(const llvm::Constant& value, unsigned bits);
  Vectors shiftDown(const llvm::Instruction& shift, unsigned bits, unsigned depth);
  Vectors halfOfSum(Source sum, unsigned bits, unsigned depth);
  Vectors clamp(const llvm::Instruction& outer, unsigned bits, unsigned depth);
  Vectors intrinsic(const llvm::Instruction& call, unsigned bits, unsigned depth);
  /// Applies `make` to the low bits of two values, of which one at least is to be had narrowly.
  Vectors combine(Source left, Source right, unsigned bits, unsigned depth,
                  llvm::function_ref<Value(Value, Value)> make);
  /// The instruction, if it lies in this block and serves only one other.
  const llvm::Instruction* inside(Source value) const;

  Dag& dag_;
  VectorMath& math_;
  const llvm::BasicBlock* block_;
  PartsOf partsOf_;
};

} // namespace nj::dag
