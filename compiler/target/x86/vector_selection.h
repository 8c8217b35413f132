// Chooses SSE2 instructions for the nodes that have a vector as result or operand. The builder has
// already written everything else in terms of what SSE2 has, so most nodes are one instruction.
#pragma once

#include "compiler/target/x86/selection.h"

namespace nj::x86 {

class VectorSelection {
public:
  VectorSelection(Selection& scalar, const dag::Node& node)
      : scalar_(scalar), node_(node), self_(&node) {}
  void select();

private:
  using Value = dag::Value;

  Operand in(Value value) { return scalar_.in(value); }
  Operand result() { return scalar_.out(node_); }
  Operand temporary() { return def(scalar_.selector_.temporary(Xmm)); }
  void emit(Opcode opcode, const OperandList& operands) { scalar_.emit(opcode, operands); }
  void sameAs(Value source) { scalar_.selector_.alias(self_, source); }

  // select_vector.cpp
  /// Looks through changes of the vector's type, if nothing else needs them.
  Value plain(Value value) const;
  static bool isZero(Value value);
  /// Whether an instruction that reads `bits` of it is best given its address.
  bool isInMemory(Value value, unsigned bits = dag::vectorBits) const;
  /// Emits `first`, then `source` from a register or from memory, then any `last` immediate.
  void withSource(Opcode opcode, OperandList first, Value source, std::optional<unsigned> last = {},
                  unsigned bits = dag::vectorBits);
  void binary(Opcode opcode, Value left, Value right, std::optional<unsigned> last = {});
  void constant();
  void conjunction();
  void convert();
  void shift();
  void compareFloats();

  // select_shuffle.cpp
  /// For each lane of 32 bits, where it comes from: 0 to 3 are the first vector's.
  using Mask = std::array<unsigned, 4>;
  void fromScalar();
  void extract();
  void shuffle();
  void permute(Value source, const Mask& mask);
  /// The value, or the scalar that it was made from for this node alone.
  Value lowHalf(Value value) const;
  bool shuffleInOne(Value first, Value second, const Mask& mask);
  void shuffleInTwo(Value first, Value second, const Mask& mask);

  Selection& scalar_;
  const dag::Node& node_;
  Value self_;
};

/// For Lowering::Tables: those of Clang's <*mmintrin.h> that are one instruction on registers.
std::span<const Lowering::Intrinsic> vectorIntrinsics();

} // namespace nj::x86
