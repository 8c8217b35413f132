#include "compiler/target/x86/float_stack.h"

#include "compiler/machine/unit_liveness.h"
#include "compiler/regalloc/disjoint_sets.h"
#include "compiler/support/error.h"
#include "compiler/target/x86/operands.h"

#include <iterator>
#include <ranges>

namespace nj::x86 {
namespace {

constexpr UnitMask floatUnits = unitsOf(FP0, FP6);

bool isFloat(const Operand& operand) {
  return operand.isRegister() && (registers[operand.id].units & floatUnits) != 0;
}

struct Form {
  Opcode pseudo;
  Opcode real;
  /// Of arithmetic: with the operands the other way round, and both again with a pop.
  Opcode reversed = 0;
  Opcode popping = 0;
  Opcode reversedPopping = 0;
};
constexpr Form forms[] = {
    {FP_LOAD32, FLD32m},
    {FP_LOAD64, FLD64m},
    {FP_LOAD80, FLD80m},
    {FP_ILOAD32, FILD32m},
    {FP_ILOAD64, FILD64m},
    {FP_LOAD0, FLDZ},
    {FP_LOAD1, FLD1},
    {generic::Undefined, FLDZ},
    {FP_STORE32, FSTP32m},
    {FP_STORE64, FSTP64m},
    {FP_STORE80, FSTP80m},
    {FP_ISTORE32, FISTP32m},
    {FP_ISTORE64, FISTP64m},
    {FP_NEG, FCHS},
    {FP_ABS, FABS},
    {FP_SQRT, FSQRT},
    {FP_ADD, FADDr, FADDr, FADDP, FADDP},
    {FP_MUL, FMULr, FMULr, FMULP, FMULP},
    {FP_SUB, FSUBr, FSUBRr, FSUBP, FSUBRP},
    {FP_DIV, FDIVr, FDIVRr, FDIVP, FDIVRP},
};

/// The registers in the order that blocks agree on, with the lowest number on top.
std::vector<Register> inOrder(UnitMask units) {
  std::vector<Register> order;
  for (Register reg = FP6; reg >= FP0; --reg)
    if ((unitsOf(reg) & units) != 0)
      order.push_back(reg);
  return order;
}

class BlockRewriter {
public:
  BlockRewriter(Function& function, Block& block, UnitMask entering)
      : writer_{function, block, block.first}, stack_(inOrder(entering)) {}

  void run(UnitLiveness& liveness, UnitMask leaving) {
    Block& block = writer_.block;
    std::vector<std::pair<Instruction*, UnitMask>> liveAfter;
    UnitMask live = liveness.liveOut(block);
    for (Instruction* at = block.last; at != nullptr; at = at->previous) {
      if (std::ranges::any_of(at->operands(), isFloat))
        liveAfter.emplace_back(at, live);
      live = liveness.before(*at, live);
    }
    keepOnly(live);
    for (const auto& [instruction, after] : std::views::reverse(liveAfter)) {
      writer_.position = instruction;
      live_ = after;
      if (instruction->has(property::Call | property::Return) || instruction->isInlineAssembly() ||
          instruction->opcode == generic::EmptyAsm)
        passFixed(*instruction);
      else
        replace(*instruction);
    }
    if (!block.successors.empty()) {
      writer_.position = block.firstTerminator();
      arrange(inOrder(leaving));
    }
  }

private:
  Operand placeOf(Register reg) const {
    const auto found = std::ranges::find(stack_, reg);
    require(found != stack_.end(), "an x87 register that is read is on the stack");
    return use(ST0 + static_cast<Register>(stack_.end() - found - 1));
  }
  void exchange(Register reg) {
    if (stack_.back() != reg) {
      writer_.emit(FXCH, {placeOf(reg)});
      std::swap(*std::ranges::find(stack_, reg), stack_.back());
    }
  }
  /// Whether the value in the register is needed after the instruction, which may define it anew.
  bool survives(Register reg, Register result) const {
    return reg != result && (unitsOf(reg) & live_) != 0;
  }
  /// Brings the value to the top, where it may be destroyed.
  void take(Register reg, Register result) {
    if (survives(reg, result)) {
      writer_.emit(FLDr, {placeOf(reg)});
      stack_.push_back(noRegister);
    } else {
      exchange(reg);
    }
  }
  void keepOnly(UnitMask units) {
    for (std::size_t i = stack_.size(); i-- != 0;) {
      if ((unitsOf(stack_[i]) & units) != 0)
        continue;
      writer_.emit(FSTPr, {use(ST0 + static_cast<Register>(stack_.size() - 1 - i))});
      stack_[i] = stack_.back();
      stack_.pop_back();
    }
  }
  /// Nothing here writes the flags. A register that is missing holds nothing of use.
  void arrange(const std::vector<Register>& order) {
    UnitMask units = 0;
    for (const Register reg : order)
      units |= unitsOf(reg);
    keepOnly(units);
    for (const Register reg : order) {
      if (std::ranges::count(stack_, reg) == 0) {
        writer_.emit(FLDZ);
        stack_.push_back(reg);
      }
    }
    for (std::size_t i = 0; i < order.size(); ++i) {
      if (stack_[i] != order[i]) {
        exchange(order[i]);
        exchange(stack_[i]);
      }
    }
  }

  void arithmetic(const Form& form, Register result, Register left, Register right) {
    const bool leftDies = !survives(left, result);
    const bool rightDies = !survives(right, result);
    const bool reversed = rightDies && (!leftDies || stack_.back() == right);
    const Register other = reversed ? left : right;
    take(reversed ? right : left, result);
    if (leftDies && rightDies && left != right) {
      writer_.emit(reversed ? form.reversedPopping : form.popping, {placeOf(other)});
      stack_.pop_back();
      *std::ranges::find(stack_, other) = result;
    } else {
      writer_.emit(reversed ? form.reversed : form.real, {placeOf(other)});
      stack_.back() = result;
    }
  }

  void replace(Instruction& pseudo) {
    const Register first = pseudo.operand(0).id;
    const Form* form = std::ranges::find(forms, pseudo.opcode, &Form::pseudo);
    if (pseudo.opcode == FP_COMPARE) {
      exchange(first);
      const bool pops = !survives(first, noRegister);
      writer_.emit(pops ? FUCOMIP : FUCOMI, {placeOf(pseudo.operand(1).id)});
      if (pops)
        stack_.pop_back();
    } else if (pseudo.opcode == generic::Copy) {
      const Register source = pseudo.operand(1).id;
      if (survives(source, first))
        take(source, first);
      *std::ranges::find(stack_, survives(source, first) ? noRegister : source) = first;
    } else if (form == std::end(forms)) {
      throw InternalError("an instruction that the x87 does not have names one of its registers");
    } else if (pseudo.has(property::Stores)) {
      take(pseudo.operand(addressOperands).id, noRegister);
      writer_.emit(form->real, {addressAt(pseudo, 0)});
      stack_.pop_back();
    } else if (pseudo.has(property::Loads)) {
      writer_.emit(form->real, {addressAt(pseudo, 1)});
      stack_.push_back(first);
    } else if (pseudo.operandCount == 1) {
      writer_.emit(form->real);
      stack_.push_back(first);
    } else if (pseudo.operandCount == 2) {
      take(pseudo.operand(1).id, first);
      writer_.emit(form->real);
      stack_.back() = first;
    } else {
      arithmetic(*form, first, pseudo.operand(1).id, pseudo.operand(2).id);
    }
    keepOnly(live_);
    writer_.block.remove(&pseudo);
  }

  /// The operands of inline assembly from this one on are its clobbers.
  unsigned firstClobber(const Instruction& instruction) const {
    if (instruction.opcode >= generic::count)
      return instruction.operandCount;
    const auto& named = writer_.function.assemblies.at(instruction.operand(0).value).operands;
    return named.empty() ? 1 : named.back().first + named.back().count;
  }

  /// A call, a return and inline assembly find the first two pseudo registers on top. They pop the
  /// inputs that they clobber or tie to an output, and then push their outputs.
  void passFixed(Instruction& instruction) {
    if (instruction.opcode == generic::InlineAsmGoto)
      throw Unsupported("asm goto with registers of the x87");
    const std::span<Operand> operands = instruction.operands();
    const unsigned clobbersFrom = firstClobber(instruction);
    UnitMask read = 0;
    UnitMask popped = 0;
    UnitMask pushed = 0;
    for (unsigned i = 0; i < operands.size(); ++i) {
      const UnitMask units = isFloat(operands[i]) ? unitsOf(operands[i].id) : 0;
      (!operands[i].isDef ? read : i < clobbersFrom ? pushed : popped) |= units;
      popped |= operands[i].tiedTo >= 0 ? units : 0;
    }
    // Further down, an output can only take the place of its input.
    const UnitMask inPlace = popped & pushed & ~unitsOf(FP0, FP1);
    const UnitMask onTop = read & unitsOf(FP0, FP1);
    std::vector<Register> order = stack_;
    std::erase_if(order, [&](Register reg) { return (unitsOf(reg) & onTop) != 0; });
    std::ranges::copy(inOrder(onTop), std::back_inserter(order));
    arrange(order);
    for (Operand& operand : operands)
      if (isFloat(operand) && !operand.isDef)
        operand.id = placeOf(operand.id).id;
    if (instruction.has(property::Return))
      return;

    std::erase_if(stack_, [&](Register reg) { return (unitsOf(reg) & popped & ~inPlace) != 0; });
    std::ranges::replace_if(
        stack_, [&](Register reg) { return (unitsOf(reg) & pushed & ~inPlace) != 0; }, noRegister);
    std::ranges::copy(inOrder(pushed & ~inPlace), std::back_inserter(stack_));
    for (unsigned i = 0; i < operands.size(); ++i) {
      if (isFloat(operands[i]))
        operands[i].id =
            i < clobbersFrom ? placeOf(operands[i].id).id : ST0 + (operands[i].id - FP0);
      else if (operands[i].tiedTo >= 0)
        operands[i].id = operands[operands[i].tiedTo].id;
    }
    writer_.position = instruction.next;
    keepOnly(live_);
  }

  Writer writer_;
  /// The top is last.
  std::vector<Register> stack_;
  /// After the instruction at hand.
  UnitMask live_ = 0;
};

} // namespace

void useFloatStack(Function& function) {
  UnitLiveness liveness(function);
  DisjointSets junctions(2 * function.blocks.size());
  for (const Block* block : function.layout)
    for (const Successor& edge : block->successors)
      junctions.join(2 * block->id + 1, 2 * edge.block->id);
  std::vector<UnitMask> held(2 * function.blocks.size());
  for (const Block* block : function.layout)
    if (!block->predecessors.empty())
      held[junctions.find(2 * block->id)] |= liveness.liveIn(*block) & floatUnits;
  for (Block* block : function.layout)
    BlockRewriter(function, *block, held[junctions.find(2 * block->id)])
        .run(liveness, held[junctions.find(2 * block->id + 1)]);
}

} // namespace nj::x86
