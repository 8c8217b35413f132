#include "compiler/mc/initialiser.h"

#include "compiler/support/error.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/GlobalValue.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/raw_ostream.h>

#include <cstring>

namespace nj {
namespace {

using llvm::dyn_cast;
using llvm::isa;

[[noreturn]] void refuse(const llvm::Constant& constant) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  constant.printAsOperand(stream);
  throw Unsupported("the constant " + text);
}

bool isZero(const llvm::Constant& constant) {
  return constant.isNullValue() || isa<llvm::UndefValue>(constant);
}

/// Nothing if it would take two symbols of one sign.
std::optional<LinkTimeValue> sum(LinkTimeValue left, LinkTimeValue right) {
  if (left.plus == right.minus)
    left.plus = right.minus = noSymbol;
  if (left.minus == right.plus)
    left.minus = right.plus = noSymbol;
  if (std::max(left.plus, right.plus) != noSymbol || std::max(left.minus, right.minus) != noSymbol)
    return std::nullopt;
  return LinkTimeValue{std::min(left.plus, right.plus), std::min(left.minus, right.minus),
                       static_cast<std::int64_t>(static_cast<std::uint64_t>(left.offset) +
                                                 static_cast<std::uint64_t>(right.offset))};
}

LinkTimeValue negated(LinkTimeValue value) {
  return {value.minus, value.plus,
          static_cast<std::int64_t>(-static_cast<std::uint64_t>(value.offset))};
}

std::optional<LinkTimeValue> evaluateExpression(const llvm::ConstantExpr& expression,
                                                const llvm::DataLayout& layout,
                                                SymbolTable& symbols) {
  const auto operand = [&](unsigned index) {
    return evaluate(*expression.getOperand(index), layout, symbols);
  };
  switch (expression.getOpcode()) {
  case llvm::Instruction::BitCast:
  case llvm::Instruction::AddrSpaceCast:
  case llvm::Instruction::Trunc:
    return operand(0);
  case llvm::Instruction::PtrToInt:
  case llvm::Instruction::IntToPtr: {
    // These two widen with zeros.
    LinkTimeValue value = operand(0);
    const std::uint64_t from = layout.getTypeSizeInBits(expression.getOperand(0)->getType());
    if (from >= layout.getTypeSizeInBits(expression.getType()) || from >= 64)
      return value;
    if (value.plus == noSymbol && value.minus == noSymbol)
      value.offset &= static_cast<std::int64_t>((std::uint64_t{1} << from) - 1);
    else if (value.minus != noSymbol || from < layout.getPointerSizeInBits())
      return std::nullopt;
    return value;
  }
  case llvm::Instruction::GetElementPtr: {
    llvm::APInt offset(layout.getIndexTypeSizeInBits(expression.getType()), 0);
    if (!llvm::cast<llvm::GEPOperator>(expression).accumulateConstantOffset(layout, offset))
      return std::nullopt;
    return sum(operand(0), {.offset = offset.getSExtValue()});
  }
  case llvm::Instruction::Add:
  case llvm::Instruction::Sub: {
    const LinkTimeValue left = operand(0);
    const LinkTimeValue right = operand(1);
    return sum(left, expression.getOpcode() == llvm::Instruction::Add ? right : negated(right));
  }
  default:
    return std::nullopt;
  }
}

/// Writes into bytes that start as zeros, from low offsets to high.
class InitialiserWriter {
public:
  InitialiserWriter(const llvm::DataLayout& layout, SymbolTable& symbols, Section& section)
      : layout_(layout), symbols_(symbols), section_(section) {}

  void write(const llvm::Constant& constant, std::uint64_t at) {
    if (isZero(constant))
      return;
    if (section_.type == SHT_NOBITS && !isa<llvm::ConstantStruct, llvm::ConstantArray>(constant))
      throw Unsupported("a value other than zero in the section " + section_.name);
    llvm::Type* type = constant.getType();
    if (const auto* data = dyn_cast<llvm::ConstantDataSequential>(&constant)) {
      const llvm::StringRef bytes = data->getRawDataValues();
      std::memcpy(&section_.bytes[at], bytes.data(), bytes.size());
    } else if (auto* vector = dyn_cast<llvm::FixedVectorType>(type)) {
      writeVector(constant, *vector, at);
    } else if (const auto* integer = dyn_cast<llvm::ConstantInt>(&constant)) {
      writeBits(integer->getValue(), at);
    } else if (const auto* real = dyn_cast<llvm::ConstantFP>(&constant)) {
      writeBits(real->getValueAPF().bitcastToAPInt(), at);
    } else if (isa<llvm::ConstantArray>(constant)) {
      const std::uint64_t stride = layout_.getTypeAllocSize(type->getArrayElementType());
      for (unsigned i = 0; i < constant.getNumOperands(); ++i)
        write(*constant.getAggregateElement(i), at + i * stride);
    } else if (const auto* record = dyn_cast<llvm::ConstantStruct>(&constant)) {
      const llvm::StructLayout& fields = *layout_.getStructLayout(record->getType());
      for (unsigned i = 0; i < record->getNumOperands(); ++i)
        write(*record->getOperand(i), at + fields.getElementOffset(i));
    } else {
      writeExpression(constant, at);
    }
  }

private:
  void writeBits(const llvm::APInt& bits, std::uint64_t at) {
    std::memcpy(&section_.bytes[at], bits.getRawData(), (bits.getBitWidth() + 7) / 8);
  }

  /// Unlike an array's, a vector's elements are packed bit to bit.
  void writeVector(const llvm::Constant& constant, llvm::FixedVectorType& type, std::uint64_t at) {
    const unsigned width = layout_.getTypeSizeInBits(type.getElementType());
    llvm::APInt packed(width * type.getNumElements(), 0);
    for (unsigned i = 0; i < type.getNumElements(); ++i) {
      const llvm::Constant* element = constant.getAggregateElement(i);
      if (element == nullptr)
        refuse(constant);
      if (width % 8 == 0)
        write(*element, at + std::uint64_t{i} * (width / 8));
      else if (const auto* integer = dyn_cast<llvm::ConstantInt>(element))
        packed.insertBits(integer->getValue(), i * width);
      else if (!isZero(*element))
        refuse(constant);
    }
    if (width % 8 != 0)
      writeBits(packed, at);
  }

  void writeExpression(const llvm::Constant& constant, std::uint64_t at) {
    const LinkTimeValue value = evaluate(constant, layout_, symbols_);
    unsigned width = layout_.getTypeSizeInBits(constant.getType());
    if (value.plus == noSymbol && value.minus == noSymbol && width <= 64) {
      writeBits(llvm::APInt(64, value.offset).zextOrTrunc(width), at);
      return;
    }
    // An address in a wider integer has zeros above it.
    if (value.minus == noSymbol)
      width = std::min(width, layout_.getPointerSizeInBits());
    if (value.plus == noSymbol || (width != 8 && width != 16 && width != 32 && width != 64))
      refuse(constant);
    section_.fixups.push_back({at, value.plus, value.offset, Fixup::Absolute,
                               static_cast<std::uint8_t>(width / 8), value.minus});
  }

  const llvm::DataLayout& layout_;
  SymbolTable& symbols_;
  Section& section_;
};

} // namespace

LinkTimeValue evaluate(const llvm::Constant& constant, const llvm::DataLayout& layout,
                       SymbolTable& symbols) {
  if (const auto* global = dyn_cast<llvm::GlobalValue>(&constant))
    return {symbols.global(*global)};
  if (isZero(constant))
    return {};
  if (const auto* integer = dyn_cast<llvm::ConstantInt>(&constant))
    if (const auto value = integer->getValue().trySExtValue())
      return {.offset = *value};
  if (const auto* address = dyn_cast<llvm::BlockAddress>(&constant))
    return {symbols.block(*address->getBasicBlock())};
  if (isa<llvm::DSOLocalEquivalent, llvm::NoCFIValue>(constant))
    return {symbols.global(*llvm::cast<llvm::GlobalValue>(constant.getOperand(0)))};
  if (const auto* expression = dyn_cast<llvm::ConstantExpr>(&constant))
    if (const auto value = evaluateExpression(*expression, layout, symbols))
      return *value;
  refuse(constant);
}

void appendInitialiser(const llvm::Constant& constant, const llvm::DataLayout& layout,
                       SymbolTable& symbols, Section& section) {
  const std::uint64_t at = section.size();
  section.appendZeros(layout.getTypeAllocSize(constant.getType()));
  InitialiserWriter(layout, symbols, section).write(constant, at);
}

} // namespace nj
