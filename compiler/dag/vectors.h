// Arithmetic on the target's vectors, written with the few operations that ops.def lists.
//
// Each function takes and gives whole registers. A shorter vector lies in the low lanes, and the
// others may be anything; nothing here can trap on them. A mask has all ones or zero in each lane.
#pragma once

#include "compiler/dag/dag.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

#include <optional>

namespace nj::dag {

/// The registers of a long vector, the lowest lanes first.
using Vectors = llvm::SmallVector<Value, 4>;

constexpr Type integerLanes(unsigned bits) {
  return Type::vector(Type::integer(bits));
}
constexpr unsigned laneBits(Type type) {
  return type.lane().bits();
}

class VectorMath {
public:
  VectorMath(Dag& dag, const Repertoire& repertoire) : dag_(dag), repertoire_(repertoire) {}

  // vector_lanes.cpp: constants, and between scalars and lanes.
  Value cast(Value vector, Type type);
  Value asIntegers(Value vector) { return cast(vector, integerLanes(laneBits(vector.type()))); }
  /// The lanes beyond those given are zero.
  Value constant(Type type, llvm::ArrayRef<std::uint64_t> lanes);
  Value splat(Type type, std::uint64_t lane);
  Value splat(Value scalar);
  static std::optional<std::uint64_t> constantLane(Value vector, unsigned index);
  /// The constant that the first `count` lanes all hold; by default all.
  static std::optional<std::uint64_t> constantSplat(Value vector, unsigned count = 0);
  Value lane(Value vector, unsigned index);
  Value insert(Value vector, Value scalar, unsigned index);
  /// A null Value, like the lanes beyond those given, may be anything.
  Value build(Type type, llvm::ArrayRef<Value> lanes);
  /// Between the low bits of a vector and an integer of at most its width.
  Value fromBits(Type type, Value bits);
  Value toBits(Value vector, unsigned count);

  // vector_shuffle.cpp. An index counts through `a` and then `b`; a negative one is for a lane that
  // may be anything. `count` is the number of lanes in use.
  Value shuffle(Value a, Value b, llvm::ArrayRef<int> indices);
  /// Extends or truncates integer lanes.
  Vectors resize(Vectors parts, unsigned count, unsigned bits, bool isSigned);
  Vectors resizeMask(Vectors parts, unsigned count, unsigned bits);
  /// Limits signed lanes of 16 or 32 bits to what a narrower type holds.
  bool canSaturateTo(unsigned bits, bool isSigned) const {
    return isSigned || repertoire_.has(Op::NarrowUnsigned, integerLanes(bits));
  }
  Vectors saturateTo(Vectors parts, unsigned bits, bool isSigned);
  /// Lanes of twice the width, from their halves.
  Vectors join(const Vectors& lows, const Vectors& highs, unsigned count);

  // vector_arithmetic.cpp. Those marked ? give nothing if going lane by lane is as good.
  /// ? Add, Sub, Mul, And, Or, Xor, or one of floats.
  Value binary(Op op, Value a, Value b);
  Value binary(Op op, Value a, std::uint64_t b) { return binary(op, a, splat(a.type(), b)); }
  Value invert(Value vector) { return binary(Op::Xor, vector, ~0ULL); }
  /// Shl, LShr or AShr of all lanes by one amount.
  Value shift(Op op, Value vector, Value amount);
  Value shift(Op op, Value vector, unsigned amount) {
    return shift(op, vector, dag_.constant(Type::integer(32), amount));
  }
  /// By an amount for each lane.
  Value shiftEach(Op op, Value vector, Value amounts);
  /// Of lanes of 32 bits at most.
  Value multiplyHigh(bool isSigned, Value a, Value b);
  /// Of unsigned lanes.
  Value average(Value a, Value b, bool roundsUp);
  /// ? UDiv, SDiv, URem or SRem.
  Value divide(Op op, Value dividend, std::uint64_t divisor);
  Value compare(Relation relation, Value a, Value b);
  Value floatCompare(unsigned outcomes, Value a, Value b);
  Value select(Value mask, Value ifTrue, Value ifFalse);
  /// Whichever of the two stands in this relation to the other.
  Value extreme(Relation relation, Value a, Value b);
  Value absolute(Value vector);
  /// Add or Sub.
  Value saturate(Op op, bool isSigned, Value a, Value b);
  Value popCount(Value vector);
  /// FNeg or FAbs.
  Value changeSign(Op op, Value vector);
  /// An i32 with a bit for each lane.
  Value maskBits(Value mask);

private:
  Value make(Op op, Type type, std::initializer_list<Value> operands, std::uint64_t payload = 0) {
    return dag_.pure(op, {&type, 1}, {operands.begin(), operands.size()}, payload);
  }
  Value make(Op op, Value a, Value b) { return make(op, a.type(), {a, b}); }
  bool has(Op op, Value vector) const { return repertoire_.has(op, vector.type()); }
  Value inFirstLane(Type type, Value scalar);
  Value interleaving(Value a, Value b, llvm::ArrayRef<int> indices);
  Value sliding(Value a, Value b, llvm::ArrayRef<int> indices);
  Value alternating(Value a, Value b, llvm::ArrayRef<int> indices);
  Value byWiderLanes(Value a, Value b, llvm::ArrayRef<int> indices);
  /// One step to half the width.
  Vectors narrow(const Vectors& parts, Op op);
  Value logic(Op op, Value a, Value b);
  Value multiply(Value a, Value b);
  Value shiftByBits(Op op, Value vector, Value amounts);
  Value isGreater(Value a, Value b);
  Value signsOf(Value vector) { return shift(Op::AShr, vector, laneBits(vector.type()) - 1); }

  Dag& dag_;
  const Repertoire& repertoire_;
};

} // namespace nj::dag
