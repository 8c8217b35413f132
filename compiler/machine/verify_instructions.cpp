#include "compiler/machine/verify_parts.h"

namespace nj {
namespace {

using Kind = Operand::Kind;
using Role = OperandRow::Role;
using Stage = Function::Stage;

class InstructionVerifier {
public:
  InstructionVerifier(const Function& function, const Instruction& instruction, Findings& findings)
      : function_(function), instruction_(instruction), operands_(instruction.operands()),
        findings_(findings) {}

  void run() {
    if (!std::ranges::all_of(operands_, [&](const Operand& operand) { return exists(operand); })) {
      report("it names something that does not exist at this stage");
      return;
    }
    verifyModifiers();
    if (instruction_.opcode < generic::count)
      verifyGeneric();
    else
      verifyAgainstRow();
    verifyTies();
    verifyDefs();
  }

private:
  void report(std::string_view problem) { findings_.add(instruction_, problem); }
  void report(unsigned index, std::string_view problem) {
    report("operand " + std::to_string(index) + ' ' + std::string(problem));
  }

  bool exists(const Operand& operand) const {
    switch (operand.kind) {
    case Kind::Reg:
      return isVirtual(operand.id)
                 ? function_.stage == Stage::Ssa && operand.id < function_.registerLimit()
                 : operand.id != noRegister && operand.id < function_.target.registers.size();
    case Kind::Slot:
      return function_.stage < Stage::Framed && operand.id < function_.frame.slots.size();
    case Kind::Block:
      return operand.id < function_.blocks.size();
    case Kind::JumpTable:
      return operand.id < function_.jumpTables.size();
    case Kind::Constant:
      return operand.id < function_.constants.size();
    default:
      return true;
    }
  }

  void verifyModifiers() {
    if (instruction_.row != &function_.target.instructions[instruction_.opcode])
      report("its row is not its opcode's");
    if (instruction_.condition != always &&
        !instruction_.has(property::Predicable | property::TestsOperands))
      report("it cannot have a condition");
    if (instruction_.setsFlags && !instruction_.has(property::CanSetFlags))
      report("it cannot set the flags");
    if (instruction_.has(property::Pseudo) && function_.stage >= Stage::Framed)
      report("a pseudo instruction is left after frame lowering");
    if (instruction_.opcode == generic::Phi && function_.stage != Stage::Ssa)
      report("a phi is left after allocation");
  }

  bool readsLikeResult(const Operand& operand) const {
    return operand.isUse() && function_.classOf(operand.id) == function_.classOf(operands_[0].id);
  }

  void verifyGeneric() {
    const bool hasResult = !operands_.empty() && operands_[0].isRegister() && operands_[0].isDef;
    if (instruction_.opcode == generic::Copy) {
      if (!hasResult || operands_.size() != 2 || !readsLikeResult(operands_[1]))
        report("a copy needs a def and a use of one class");
    } else if (instruction_.opcode == generic::Undefined) {
      if (!hasResult || operands_.size() != 1)
        report("it needs one def");
    } else if (instruction_.opcode == generic::Phi) {
      bool right = hasResult && isVirtual(operands_[0].id) && operands_.size() % 2 == 1;
      for (unsigned i = 1; right && i < operands_.size(); i += 2)
        right = readsLikeResult(operands_[i]) && isVirtual(operands_[i].id) &&
                operands_[i + 1].kind == Kind::Block;
      if (!right)
        report("a phi needs a def, then pairs of a virtual register of its class and a block");
    }
  }

  static bool fits(const Operand& operand, Role role) {
    switch (role) {
    case Role::Def:
      return operand.isRegister() && operand.isDef;
    case Role::Use:
      return operand.isUse();
    case Role::Base:
      return operand.isUse() || operand.isImmediate() || operand.kind == Kind::Slot;
    case Role::Immediate:
      return operand.isImmediate();
    case Role::Literal:
      return !operand.isRegister() && operand.kind != Kind::Slot && operand.kind != Kind::Clobbers;
    case Role::Symbol:
      return operand.kind == Kind::Symbol;
    case Role::Block:
      return operand.kind == Kind::Block;
    case Role::JumpTable:
      return operand.kind == Kind::JumpTable;
    case Role::None:
      break;
    }
    return false;
  }

  void verifyAgainstRow() {
    const unsigned count = instruction_.row->operandCount();
    if (operands_.size() < count) {
      report("it has too few operands");
      return;
    }
    for (unsigned i = 0; i < count; ++i) {
      const OperandRow& row = instruction_.row->operands[i];
      if (!fits(operands_[i], row.role))
        report(i, "is of the wrong kind");
      else if (operands_[i].isRegister() && !function_.target.isConstant(operands_[i].id) &&
               function_.classOf(operands_[i].id) != row.registerClass)
        report(i,
               "must be of class " + std::string(function_.target.classes[row.registerClass].name));
      else if ((row.tiedTo >= 0 && operands_[i].tiedTo != row.tiedTo) ||
               (row.early && !operands_[i].isEarly))
        report(i, "has lost its row's constraint");
    }
    if (instruction_.has(property::Variadic))
      return;
    for (unsigned i = count; i < operands_.size(); ++i)
      if (operands_[i].tiedTo < 0 && operands_[i].kind != Kind::Clobbers &&
          (!operands_[i].isRegister() || isVirtual(operands_[i].id)))
        report(i, "is one too many");
  }

  void verifyTies() {
    for (unsigned i = 0; i < operands_.size(); ++i) {
      const Operand& operand = operands_[i];
      if (operand.tiedTo < 0)
        continue;
      const auto index = static_cast<std::uint8_t>(operand.tiedTo);
      if (!operand.isUse() || index >= operands_.size() || !operands_[index].isDef ||
          function_.classOf(operand.id) != function_.classOf(operands_[index].id))
        report(i, "must be a use tied to a def of its class");
      else if (function_.stage != Stage::Ssa && operand.id != operands_[index].id)
        report(i, "must have the register of the def that it is tied to");
    }
  }

  bool overlap(const Operand& one, const Operand& other) const {
    const auto& rows = function_.target.registers;
    return other.isRegister() && !isVirtual(one.id) && !isVirtual(other.id) &&
           (rows[one.id].units & rows[other.id].units) != 0;
  }

  void verifyDefs() {
    for (int i = 0; i < std::ssize(operands_); ++i) {
      const Operand& result = operands_[i];
      if (!result.isDef)
        continue;
      if (instruction_.condition != always && isVirtual(result.id) &&
          std::ranges::count(operands_, i, &Operand::tiedTo) == 0)
        report(i, "is a conditional def, and needs a tied use");
      for (int j = 0; j < std::ssize(operands_); ++j) {
        const Operand& other = operands_[j];
        if (!overlap(result, other))
          continue;
        if (other.isDef && j < i)
          report(i, "overlaps another def");
        else if (!other.isDef && result.isEarly && other.tiedTo != i)
          report(i, "is an early def, and overlaps a use");
      }
    }
  }

  const Function& function_;
  const Instruction& instruction_;
  std::span<const Operand> operands_;
  Findings& findings_;
};

} // namespace

void verifyInstructions(const Function& function, Findings& findings) {
  for (const Block* block : function.layout) {
    bool flagsSet = false;
    for (const Instruction* at = block->first; at != nullptr; at = at->next) {
      InstructionVerifier(function, *at, findings).run();
      if (at->readsFlags() && !flagsSet)
        findings.add(*at, "it reads flags that are not set in this block, or not since a call");
      // Whoever gets past a conditional tail call has not made it.
      if (at->writesFlags() && !at->has(property::Return))
        flagsSet =
            at->definesFlags() && !at->has(property::Call) && at->opcode != generic::EmptyAsm;
    }
  }
}

} // namespace nj
