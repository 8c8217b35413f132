// Chooses x86 instructions for one node of a legal DAG, folding into them what their operands can
// hold: immediates, addresses, loads and conditions.
//
// An i32 leaves the upper half of its register undefined, so truncation is free. Extension with
// zeros is a move, which extensions.cpp drops where the upper half is clear anyway.
#pragma once

#include "compiler/dag/selector.h"
#include "compiler/target/x86/operands.h"

#include <optional>

namespace nj::x86 {

class Selection {
public:
  explicit Selection(dag::Selector& selector) : selector_(selector) {}
  void select(const dag::Node& node);
  /// False if the call's target is not best read from memory.
  bool callThroughMemory(const dag::CallSite& call);

private:
  friend class VectorSelection;
  using Value = dag::Value;

  Operand in(Value value) { return selector_.useOf(value); }
  Operand out(const dag::Node& node, unsigned result = 0) {
    return def(selector_.reg(Value(&node, result)));
  }
  Instruction& emit(Opcode opcode, const OperandList& operands = {}) {
    return selector_.emit(opcode, operands.all());
  }
  /// Emits an instruction whose result is a new register, and gives a use of that.
  Operand compute(Opcode opcode, std::initializer_list<OperandList::Part> sources = {});
  /// Whether only the node being selected needs it.
  bool isPrivate(Value value) const { return value->uses == 1 && !selector_.isWanted(value); }

  // select_address.cpp
  /// The terms of an address.
  struct Sum {
    Value base;
    Value index;
    unsigned scale = 1;
    std::int64_t offset = 0;
    Value symbol;
    bool isInThread = false;
    /// What it may take in.
    bool isAccess = false;
    bool takesSymbols = true;

    bool addRegister(Value value);
    bool addOffset(std::int64_t amount, unsigned bits);
  };
  Sum sumOf(Value value, bool isAccess);
  bool gather(Value value, Sum& sum, unsigned depth);
  bool dissolve(Value value, Sum& sum, unsigned depth);
  Address operandsOf(const Sum& sum);
  /// For a load or store at `pointer`.
  Address address(Value pointer) { return operandsOf(sumOf(pointer, true)); }
  /// Emits a sum as one instruction, if that is more than an addition could do.
  bool loadAddress(const dag::Node& node);
  void symbol(const dag::Node& node);
  void threadLocal(const dag::Node& node);

  // select_memory.cpp
  /// Whether the value is a load of exactly `bits` that the node being selected can do itself.
  bool folds(Value value, unsigned bits) const {
    return selector_.canFold(value) && value->access().bits == bits;
  }
  /// Tells an instruction what is known of the access that it makes for `node`.
  static Instruction& accessing(Instruction& instruction, const dag::Node& node);
  /// Emits `opcode` with `source` as its last operand, or its memory form if `source` folds.
  Instruction& withSource(Opcode opcode, Value source, unsigned bits, OperandList first);
  static Instruction& invariant(Instruction& instruction) {
    instruction.isInvariant = true;
    return instruction;
  }
  /// Of a constant of 4, 8 or 16 bytes.
  Address pooled(std::uint64_t low, std::uint64_t high, unsigned bytes);
  void load(const dag::Node& node);
  void store(const dag::Node& node);
  bool update(const dag::Node& store);
  void atomic(const dag::Node& node);

  // select_arithmetic.cpp
  /// A value with the same lowest `bits` that takes no more instructions, and perhaps fewer.
  Value low(Value value, unsigned bits) const;
  /// The constant as an instruction of `bits` holds it, if it can.
  static std::optional<Operand> asImmediate(Value value, unsigned bits);
  void constant(std::uint64_t value, Register result);
  Instruction& binary(dag::Op op, unsigned bits, Register result, Value left, Value right);
  void add(const dag::Node& node);
  void logic(const dag::Node& node);
  bool changeBit(const dag::Node& node);
  void extend(const dag::Node& node);
  void multiply(const dag::Node& node);
  void throughAccumulator(const dag::Node& node);
  void shift(const dag::Node& node);
  void countZeros(const dag::Node& node);
  void carrying(const dag::Node& node);

  // select_condition.cpp. These set the flags, and give the condition under which the test holds.
  Condition condition(Value test);
  Condition setFlags(Value test);
  Condition compare(Value test);
  Condition testBits(Value masked, bool mayLoad);
  Condition compareOverflow(Value test);
  Condition compareWords(const dag::Node& node);
  Condition compareFloats(const dag::Node& node);
  /// The width at which two values compare as they do whole, and whether they are sign-extended.
  std::pair<unsigned, bool> narrowest(Value left, Value right, bool mayLoad) const;
  /// A register whose low byte says whether the condition holds.
  Operand conditionByte(Condition holds);
  void boolean(const dag::Node& node);
  bool addCarry(const dag::Node& node);
  void choose(const dag::Node& node);
  void branch(const dag::Node& node);
  void jumpTable(const dag::Node& node);

  // select_float.cpp
  void floating(const dag::Node& node);
  void chooseFloat(const dag::Node& node);
  void roundingMode(const dag::Node& node);

  // select_extended.cpp: every node with a result or an operand of 80 bits, but for comparisons.
  void extended(const dag::Node& node);
  void joinExtended(const dag::Node& node);
  void truncateExtended(const dag::Node& node);
  Operand scratchSlot();

  // select_vector.cpp: every node with a vector as result or operand, but for loads and stores.
  void selectVector(const dag::Node& node);

  dag::Selector& selector_;
};

/// The row for values of `bits`, given that for 32.
constexpr Opcode ofWidth(Opcode row32, unsigned bits) {
  return sized(row32, bits / 8);
}

/// The rows of an operation on 32 bits: on registers, and on memory.
struct BinaryForms {
  Opcode rr;
  Opcode ri;
  Opcode mr;
  Opcode mi;
};
/// For Add, Sub, And, Or, Xor and those with a carry.
std::optional<BinaryForms> binaryForms(dag::Op op);

inline bool isExtended(dag::Type type) {
  return type == dag::Type::floating(80);
}

} // namespace nj::x86
