#include "compiler/dag/assembly_constraints.h"

#include "compiler/support/error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

namespace nj::dag {
namespace {

using Kind = AssemblyOperand::Kind;
using Info = llvm::InlineAsm::ConstraintInfo;

/// Spells out the codes that stand for several.
std::vector<std::string> plainCodes(const std::vector<std::string>& codes) {
  std::vector<std::string> plain;
  for (const std::string& code : codes) {
    if (code == "g" || code == "X")
      plain.insert(plain.end(), {"i", "r", "m"});
    else if (code == "o" || code == "V" || code == "<" || code == ">")
      plain.emplace_back("m");
    else
      plain.push_back(code == "p" ? "r" : code);
  }
  return plain;
}

class Placer {
public:
  Placer(const llvm::CallBase& call, const TargetDescription& target, ClassId wordClass,
         const InlineAssemblyHooks& hooks)
      : call_(call), layout_(call.getModule()->getDataLayout()), target_(target),
        wordClass_(wordClass), hooks_(hooks),
        infos_(llvm::cast<llvm::InlineAsm>(call.getCalledOperand())->ParseConstraints()) {}

  PlacedOperands run() {
    std::size_t alternatives = 1;
    for (const Info& info : infos_)
      alternatives = std::max(alternatives, info.multipleAlternatives.size());
    readClobbers();
    std::string firstFailure;
    for (unsigned alternative = 0; alternative < alternatives; ++alternative) {
      const std::string failure = tryAlternative(alternative);
      if (failure.empty())
        return std::move(placed_);
      if (alternative == 0)
        firstFailure = failure;
    }
    throw Unsupported(firstFailure);
  }

private:
  void readClobbers() {
    for (const Info& info : infos_) {
      if (info.Type != llvm::InlineAsm::isClobber || info.Codes[0] == "{memory}")
        continue;
      const std::string name = info.Codes[0].substr(1, info.Codes[0].size() - 2);
      const auto reg = hooks_.clobbered(name);
      if (!reg)
        throw Unsupported("the unknown register \"" + name + "\" among its clobbers");
      if ((unitsOf(*reg) & ~clobbered_ & ~target_.reserved) != 0)
        placed_.clobbers.push_back(*reg);
      clobbered_ |= unitsOf(*reg);
    }
  }

  UnitMask unitsOf(Register reg) const { return target_.registers[reg].units; }

  /// Gives nothing, or what is wrong with it.
  std::string tryAlternative(unsigned alternative) {
    placed_.operands.clear();
    choices_.clear();
    unsigned argument = 0;
    unsigned result = 0;
    for (const Info& info : infos_) {
      if (info.Type == llvm::InlineAsm::isClobber)
        continue;
      PlacedOperand& operand = placed_.operands.emplace_back(describe(info, argument, result));
      choices_.emplace_back();
      const auto& codes = alternative < info.multipleAlternatives.size()
                              ? info.multipleAlternatives[alternative].Codes
                              : info.Codes;
      if (operand.kind != Kind::Label && !place(operand, plainCodes(codes)))
        return "the operand %" + std::to_string(choices_.size() - 1) +
               ", which does not meet the constraint \"" + llvm::join(codes, "") + "\"";
    }
    return chooseRegisters() ? ""
                             : "operands that need more registers than their constraints allow";
  }

  PlacedOperand describe(const Info& info, unsigned& argument, unsigned& result) const {
    if (info.Type == llvm::InlineAsm::isLabel)
      return {.kind = Kind::Label};
    PlacedOperand operand{.isOutput = info.Type == llvm::InlineAsm::isOutput,
                          .isEarly = info.isEarlyClobber,
                          .isIndirect = info.isIndirect};
    if (info.hasArg()) {
      operand.argument = call_.getArgOperand(argument);
      operand.type =
          info.isIndirect ? call_.getParamElementType(argument) : operand.argument->getType();
      ++argument;
    } else {
      // A call that returns a structure has one output in each field.
      operand.type = call_.getType();
      if (operand.type->isStructTy())
        operand.type = operand.type->getStructElementType(result++);
    }
    if (operand.type->isSized())
      operand.bits = std::min<std::uint64_t>(layout_.getTypeSizeInBits(operand.type), UINT32_MAX);
    return operand;
  }

  bool place(PlacedOperand& operand, const std::vector<std::string>& codes) {
    const AssemblyType type{operand.type->isVectorTy()          ? AssemblyType::Kind::Vector
                            : operand.type->isFloatingPointTy() ? AssemblyType::Kind::Float
                                                                : AssemblyType::Kind::Integer,
                            operand.bits};
    const bool isConstant = !operand.isOutput && !operand.isIndirect && readConstant(operand);
    bool allowsMemory = false;
    Constraint best;
    for (const std::string& code : codes) {
      if (llvm::isDigit(code[0]))
        return tie(operand, code);
      const bool isShared = code == "i" || code == "n" || code == "s" || code == "m";
      Constraint constraint = isShared ? Constraint{} : hooks_.constraint(code, type);
      const bool isNumber = isConstant && operand.symbol == nullptr;
      if ((isConstant && (code == "i" || code == (isNumber ? "n" : "s"))) ||
          (isNumber && constraint.kind == Constraint::Kind::Immediate &&
           hooks_.acceptsImmediate(code, operand.number, operand.bits))) {
        operand.kind = Kind::Constant;
        return true;
      }
      allowsMemory = allowsMemory || code == "m" || constraint.kind == Constraint::Kind::Memory;
      if (best.kind == Constraint::Kind::Unknown && operand.bits != 0 &&
          (constraint.kind == Constraint::Kind::Registers ||
           (constraint.kind == Constraint::Kind::Flags && operand.isOutput)))
        best = std::move(constraint);
    }
    // What lies in memory as an array or a structure is best left there.
    if (best.kind == Constraint::Kind::Unknown ||
        (allowsMemory && operand.type->isAggregateType())) {
      operand.kind = Kind::Memory;
      return allowsMemory;
    }
    operand.kind = best.kind == Constraint::Kind::Flags ? Kind::Flags : Kind::Registers;
    operand.condition = best.condition;
    operand.registerClass = operand.kind == Kind::Flags ? wordClass_ : best.registerClass;
    const bool isInWords = operand.kind == Kind::Registers && best.registerClass == wordClass_;
    operand.registers.resize(isInWords ? llvm::divideCeil(operand.bits, 8U * target_.wordBytes)
                                       : 1);
    choices_.back() = std::move(best.choices);
    return true;
  }

  bool tie(PlacedOperand& operand, llvm::StringRef code) {
    unsigned number = 0;
    if (code.getAsInteger(10, number) || number + 1 >= placed_.operands.size())
      return false;
    const PlacedOperand& output = placed_.operands[number];
    operand.tiedTo = static_cast<int>(number);
    operand.kind = output.kind;
    operand.registerClass = output.registerClass;
    operand.registers = output.registers;
    return output.isOutput && output.kind != Kind::Flags;
  }

  bool readConstant(PlacedOperand& operand) const {
    const llvm::Value* value = operand.argument;
    if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(value)) {
      const auto number = integer->getValue().trySExtValue();
      operand.number = operand.bits == 1 ? (integer->isOne() ? 1 : 0) : number.value_or(0);
      return number.has_value();
    }
    if (const auto* cast = llvm::dyn_cast<llvm::PtrToIntOperator>(value))
      value = cast->getPointerOperand();
    if (!value->getType()->isPointerTy())
      return false;
    llvm::APInt offset(layout_.getIndexTypeSizeInBits(value->getType()), 0);
    value = value->stripAndAccumulateConstantOffsets(layout_, offset, true);
    operand.number = offset.getSExtValue();
    if (const auto* cast = llvm::dyn_cast<llvm::Operator>(value);
        cast != nullptr && cast->getOpcode() == llvm::Instruction::IntToPtr)
      if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(cast->getOperand(0));
          integer != nullptr && integer->getBitWidth() <= 64) {
        operand.number += integer->getSExtValue();
        return true;
      }
    if (llvm::isa<llvm::GlobalValue, llvm::BlockAddress>(value))
      operand.symbol = llvm::cast<llvm::Constant>(value);
    return operand.symbol != nullptr || llvm::isa<llvm::ConstantPointerNull>(value);
  }

  /// Those with the fewest choices go first.
  bool chooseRegisters() {
    std::vector<PlacedOperand>& operands = placed_.operands;
    std::vector<std::size_t> order;
    for (std::size_t i = 0; i < operands.size(); ++i)
      if (!choices_[i].empty() && operands[i].kind == Kind::Registers)
        order.push_back(i);
    std::ranges::sort(order, {}, [&](std::size_t i) {
      return std::pair(choices_[i].size() / operands[i].registers.size(), i);
    });
    UnitMask read = 0;
    UnitMask written = 0;
    for (const std::size_t i : order) {
      PlacedOperand& operand = operands[i];
      const bool isRead =
          !operand.isOutput || operand.isEarly ||
          std::ranges::count(operands, static_cast<int>(i), &PlacedOperand::tiedTo) != 0;
      const std::size_t count = operand.registers.size();
      // A register that the program names is its own affair: it may read what it overwrites.
      const bool isNamed = choices_[i].size() == count;
      const UnitMask taken = (operand.isOutput ? written : 0) | (isRead ? read : 0) |
                             (isNamed ? 0 : clobbered_ | target_.reserved);
      const auto units = takeGroup(choices_[i], taken, operand.registers);
      if (!units)
        return false;
      read |= isRead ? *units : 0;
      written |= operand.isOutput ? *units : 0;
    }
    for (PlacedOperand& operand : operands)
      if (operand.tiedTo >= 0)
        operand.registers = operands[operand.tiedTo].registers;
    return true;
  }

  std::optional<UnitMask> takeGroup(std::span<const Register> choices, UnitMask taken,
                                    std::vector<Register>& group) const {
    for (; choices.size() >= group.size(); choices = choices.subspan(group.size())) {
      UnitMask units = 0;
      for (std::size_t i = 0; i < group.size(); ++i)
        units |= unitsOf(group[i] = choices[i]);
      if ((units & taken) == 0)
        return units;
    }
    return std::nullopt;
  }

  const llvm::CallBase& call_;
  const llvm::DataLayout& layout_;
  const TargetDescription& target_;
  const ClassId wordClass_;
  const InlineAssemblyHooks& hooks_;
  const llvm::InlineAsm::ConstraintInfoVector infos_;
  PlacedOperands placed_;
  /// By operand: see Constraint::choices.
  std::vector<std::vector<Register>> choices_;
  UnitMask clobbered_ = 0;
};

} // namespace

PlacedOperands placeOperands(const llvm::CallBase& call, const TargetDescription& target,
                             ClassId wordClass, const InlineAssemblyHooks& hooks) {
  return Placer(call, target, wordClass, hooks).run();
}

} // namespace nj::dag
