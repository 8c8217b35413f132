// Chooses ARM instructions for one node of a legal DAG, folding into them what their operands can
// hold: immediates, shifts, extensions, addresses and conditions.
#pragma once

#include "compiler/dag/selector.h"
#include "compiler/target/arm/instructions.h"

namespace nj::arm {

class Selection {
public:
  explicit Selection(dag::Selector& selector) : selector_(selector) {}
  void select(const dag::Node& node);

private:
  using Value = dag::Value;

  /// A value as a register and the shift to apply to it.
  struct Shifted {
    Value value;
    Shift kind = Lsl;
    /// Constant, or null for no shift.
    Value amount;

    bool byRegister() const { return amount && !amount.isConstant(); }
    std::int64_t packed() const { return amount ? packShift(kind, amount.constant()) : 0; }
  };
  static Shifted asShifted(Value value);
  static bool isImmediate(Value value) {
    return value.isConstant() && isModified(value.constant());
  }

  Operand in(Value value) { return selector_.useOf(value); }
  Operand out(const dag::Node& node, unsigned result = 0) {
    return def(selector_.reg(Value(&node, result)));
  }
  Instruction& emit(Opcode opcode, std::initializer_list<Operand> operands) {
    return selector_.emit(opcode, operands);
  }

  // select_arithmetic.cpp. The four forms of a data instruction are consecutive opcodes, of which
  // `form` is the one with an immediate; the operands before the last are given in `first`.
  Instruction& withOperand(Opcode form, std::initializer_list<Operand> first, Value last);
  Instruction& withShifted(Opcode form, std::initializer_list<Operand> first, const Shifted& last);
  Instruction& commutative(Opcode form, Opcode swappedForm, Register result, Value left,
                           Value right);
  /// One of the nodes for which isSimple() holds, into any register. Its last instruction can be
  /// made conditional.
  void simple(Value value, Register result);
  static bool isSimple(Value value);
  void constant(std::uint32_t value, Register result);
  void add(Value value, Register result);
  bool addFolded(Value left, Value right, Register result);
  void logic(Value value, Register result);
  bool maskWithoutConstant(Value value, std::uint32_t mask, Register result);
  void signExtendLow(Value value, Register result);
  void multiply(Value left, Value right, Register result);
  void carrying(const dag::Node& node);
  void wideMultiply(const dag::Node& node);

  // select_condition.cpp. These set the flags, and give the condition under which the test holds.
  Condition condition(Value test);
  Condition setFlags(Value test);
  Condition compare(dag::Relation relation, Value left, Value right,
                    Instruction** emitted = nullptr);
  Condition compareOverflow(Value test);
  Condition compareBoth(Value test);
  Condition compareWords(const dag::Node& node);
  Condition compareFloats(const dag::Node& node);
  void boolean(Value test, Register result);
  void choose(const dag::Node& node);
  bool addBoolean(const dag::Node& node);

  // select_memory.cpp
  void access(const dag::Node& node);
  // select_float.cpp
  void floating(const dag::Node& node);
  bool multiplyAccumulate(const dag::Node& node);

  dag::Selector& selector_;
};

/// The instruction for doubles, given that for singles.
constexpr Opcode sized(Opcode single, dag::Type type) {
  return type.bits() == 32 ? single : single + (VADDD - VADDS);
}

} // namespace nj::arm
