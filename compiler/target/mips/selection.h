// Chooses MIPS instructions for one node of a legal DAG.
//
// An integer of 32 bits is always sign-extended in its register, as the instructions for that width
// demand. So sign extension costs nothing, truncation costs an instruction, and comparisons and
// logic need only one form for both widths.
#pragma once

#include "compiler/dag/selector.h"
#include "compiler/target/mips/instructions.h"
#include "compiler/target/mips/relocations.h"

#include <optional>

namespace nj::mips {

/// A run of set bits.
struct BitField {
  unsigned position;
  unsigned size;

  static std::optional<BitField> of(std::uint64_t mask) {
    const unsigned position = std::countr_zero(mask);
    const unsigned size = std::popcount(mask);
    if (mask == 0 || mask >> position != dag::lowBits(size))
      return std::nullopt;
    return BitField{position, size};
  }
};

class Selection {
public:
  explicit Selection(dag::Selector& selector) : selector_(selector) {}
  void select(const dag::Node& node);
  void call(const dag::CallSite& site);

private:
  using Value = dag::Value;

  /// A constant as its register holds it.
  static std::int64_t number(Value constant) {
    return dag::signExtend(constant.constant(), constant.bits());
  }
  static bool isWide(Value value) { return value.bits() == 64; }
  /// Whether it is a change of width that leaves the register as it is.
  static bool isFree(Value value);
  /// The value that has the same register, without such changes.
  static Value bare(Value value);
  /// Whether its user may compute it in passing, without the work being done twice.
  bool isFoldable(Value value) const { return value->uses == 1 && !selector_.isWanted(value); }

  Operand in(Value value);
  /// For an operand of which only the low 32 bits matter.
  Operand lowOf(Value value) { return in(value.is(dag::Op::Truncate) ? value[0] : value); }
  /// For a tied operand, which cannot be the zero register.
  Operand tied(Value value) { return selector_.useOf(bare(value)); }
  Register out(Value value) { return selector_.reg(value); }
  Instruction& emit(Opcode opcode, std::initializer_list<Operand> operands) {
    return selector_.emit(opcode, operands);
  }
  /// Emits into a new register, and gives a use of that.
  Operand compute(Opcode opcode, std::initializer_list<Operand> sources);
  Operand constant(std::int64_t value) {
    return value == 0 ? use(ZERO) : compute(LI, {immediate(value)});
  }

  // select_arithmetic.cpp
  void add(Value value);
  void multiply(Value value);
  void withHiAndLo(const dag::Node& node, Opcode forFirst, Opcode forSecond);
  void resize(Value value);
  void signExtendLow(Value value);
  void byteSwap(Value value);

  // select_bits.cpp
  void shift(Value value);
  /// `form` is the opcode for 32 bits.
  void shiftBy(Opcode form, bool wide, Register result, Operand source, unsigned amount);
  Operand shiftAmount(Value amount, unsigned bits);
  void extract(Register result, Operand source, BitField field);
  void insert(Register result, Operand source, Value into, BitField field);
  void mask(Value value);
  bool insertField(Value value, Value kept, Value field);
  void logic(Value value);

  // select_condition.cpp
  /// A condition that holds if `reg` is not zero, or with `holdsIfZero` if it is.
  struct Test {
    Operand reg;
    bool holdsIfZero = false;
  };
  Test test(Value condition);
  Test order(dag::Relation relation, Value left, Value right, Register result = noRegister);
  Operand difference(Value left, Value right);
  Operand nonZero(Value value);
  /// If the value is `x & 1 << n`: emits that bit of x as 0 or 1.
  std::optional<Operand> variableBit(Value value, Register result = noRegister);
  Condition compareFloats(Value compare);
  void boolean(Value compare);
  bool chooseConstants(Value value);
  void choose(Value value);
  void branch(const dag::Node& node);

  // select_memory.cpp
  struct Address {
    Operand base;
    std::int64_t offset;
  };
  /// `reach` is how much further an offset must be able to go.
  Address addressOf(Value address, unsigned reach = 0);
  void access(const dag::Node& node);
  void unalignedAccess(const dag::Node& node);
  void atomic(const dag::Node& node);

  // select_float.cpp
  void floating(Value value);
  bool multiplyAdd(Value value);
  void fromInteger(Value value);
  void toInteger(Value value);
  void roundingMode(Value value);

  // select_calls.cpp
  void threadLocal(Value value);
  void callAndReturn(const dag::CallSite& site);

  dag::Selector& selector_;
};

/// The instruction for doubles, given that for singles.
constexpr Opcode sized(Opcode single, dag::Type type) {
  return type.bits() == 32 ? single : single + (ADD_D - ADD_S);
}

} // namespace nj::mips
