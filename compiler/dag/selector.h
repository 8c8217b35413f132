// Turns a legal DAG into the instructions of a block.
//
// It goes through the nodes from last to first, and emits one if it is a root or if something
// emitted has asked for its register. So a node that all its users fold into themselves simply
// never appears, and what does appear stands in the order of the source.
#pragma once

#include "compiler/dag/dag.h"
#include "compiler/dag/lowering.h"
#include "compiler/machine/function.h"

namespace nj::dag {

class Symbols;

class Selector {
public:
  Selector(Function& function, const Lowering& lowering, Symbols& symbols)
      : function_(function), lowering_(lowering), symbols_(symbols) {}

  void beginFunction(SymbolUse self) { self_ = self; }
  void run(Dag& dag, Block& block);
  /// Call it once all blocks and phis are there.
  void finishFunction();

  // For the target's selection.

  Function& function() const { return function_; }
  /// The symbol of the function that is being compiled.
  SymbolUse self() const { return self_; }
  bool isPositionIndependent() const;
  SymbolUse runtimeSymbol(std::string_view name) const;

  /// The register that holds a value. Asking makes sure that the value is computed.
  Register reg(Value value);
  Operand useOf(Value value) { return use(reg(value)); }
  /// Whether something that was emitted so far, and so comes later, reads the value from a
  /// register.
  bool isWanted(Value value) const { return slotOf(value) != noRegister; }
  Register temporary(ClassId registerClass) { return function_.addRegister(registerClass); }
  /// Adds an instruction to those of the node being selected.
  Instruction& emit(Opcode opcode, std::initializer_list<Operand> operands);
  Instruction& emit(Opcode opcode, std::span<const Operand> operands);
  /// Selects `result` as no instruction at all: it is whatever the register of `source` holds.
  void alias(Value result, Value source);
  /// Whether the node being selected may read the load's memory in its place: the load is plain,
  /// has no other user, and nothing has been written since.
  bool canFold(Value load) const {
    return load.is(Op::Load) && !load->isRoot && load->uses == 1 && load[0] == chain_;
  }
  /// The chain just before the node being selected.
  Value chain() const { return chain_; }
  /// Copies the arguments into their registers, emits `opcode`, and copies the wanted results out.
  /// The instruction has `operands`, and after them the clobbers, arguments and results.
  Instruction& emitCall(const CallSite& call, Opcode opcode,
                        std::initializer_list<Operand> operands);
  /// Takes back the last instruction that was emitted.
  Instruction& retract();
  /// Emits `instruction`, which defines its first operand, so that it does so only if `condition`
  /// holds and otherwise gives `fallback`.
  void emitConditional(const Instruction& instruction, Condition condition, Register fallback);

  /// Nodes that follow one another often test the same value. If the flags for `test` are set just
  /// after this point, the node's instructions are put behind that, and this gives their condition.
  /// Otherwise it gives `always`; the caller then sets the flags and calls noteFlags().
  Condition joinFlags(Value test);
  void noteFlags(Value test, Condition condition);

private:
  Register& slotOf(Value value) { return registers_[firstSlot_[value->id] + value.result()]; }
  Register slotOf(Value value) const { return registers_[firstSlot_[value->id] + value.result()]; }
  void assignWrittenRegisters(const Dag& dag);
  void giveRegister(Value value, Register wanted);
  bool isNeeded(const Node& node) const;
  void select(const Node& node);
  void passInRegisters(Operands values, std::span<const Register> places,
                       std::vector<Operand>& uses);
  void flush(Block& block);

  Function& function_;
  const Lowering& lowering_;
  Symbols& symbols_;
  SymbolUse self_;
  Value chain_;
  std::vector<std::uint32_t> firstSlot_;
  std::vector<Register> registers_;
  /// Registers that turned out to be other names for earlier ones.
  std::vector<std::pair<Register, Register>> aliases_;
  std::vector<Instruction*> emitted_;
  std::vector<Operand> operands_;

  struct {
    Value test;
    Condition condition = always;
    /// The last of the instructions that set the flags.
    Instruction* end = nullptr;
    bool joined = false;
    bool noted = false;
  } flags_;
};

} // namespace nj::dag
