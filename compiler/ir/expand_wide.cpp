// Division and floating-point conversion of integers too wide for the run-time library.
#include "compiler/ir/passes.h"
#include "compiler/support/error.h"

#include <llvm/IR/IRBuilder.h>

namespace nj {
namespace {

using namespace llvm;

class WideExpander {
public:
  explicit WideExpander(Instruction& instruction)
      : instruction_(instruction), builder_(&instruction) {}

  /// The result for one lane.
  Value* expand(Value* first, Value* second) {
    Type* type = instruction_.getType()->getScalarType();
    switch (instruction_.getOpcode()) {
    case Instruction::UDiv:
      return divide(first, second).quotient;
    case Instruction::URem:
      return divide(first, second).remainder;
    case Instruction::SDiv: {
      Value* sign = signOf(builder_.CreateXor(first, second));
      return withSign(divideMagnitudes(first, second).quotient, sign);
    }
    case Instruction::SRem: {
      Value* sign = signOf(first);
      return withSign(divideMagnitudes(first, second).remainder, sign);
    }
    case Instruction::UIToFP:
      return unsignedToFloat(first, type);
    case Instruction::SIToFP: {
      Value* magnitude = unsignedToFloat(withSign(first, signOf(first)), type);
      Value* negated = builder_.CreateFNeg(magnitude);
      return builder_.CreateSelect(builder_.CreateIsNeg(first), negated, magnitude);
    }
    default:
      return floatToInteger(first, type);
    }
  }

  Value* expandLanes(unsigned lanes) {
    Value* result = PoisonValue::get(instruction_.getType());
    for (unsigned lane = 0; lane < lanes; ++lane) {
      Value* first = builder_.CreateExtractElement(instruction_.getOperand(0), lane);
      Value* second = builder_.CreateExtractElement(instruction_.op_end()[-1], lane);
      result = builder_.CreateInsertElement(result, expand(first, second), lane);
    }
    return result;
  }

private:
  struct Division {
    Value* quotient;
    Value* remainder;
  };

  /// All ones if the value is negative, else zero.
  Value* signOf(Value* value) {
    return builder_.CreateAShr(value, value->getType()->getIntegerBitWidth() - 1);
  }
  Value* withSign(Value* value, Value* sign) {
    return builder_.CreateSub(builder_.CreateXor(value, sign), sign);
  }
  Value* atMost(Value* value, std::uint64_t limit) {
    Value* highest = ConstantInt::get(value->getType(), limit);
    return builder_.CreateSelect(builder_.CreateICmpULT(value, highest), value, highest);
  }

  Division divideMagnitudes(Value* dividend, Value* divisor) {
    Value* magnitude = withSign(dividend, signOf(dividend));
    return divide(magnitude, withSign(divisor, signOf(divisor)));
  }

  /// Long division, a bit a round. The dividend's bits leave `digits` at the top as the quotient's
  /// enter at the bottom. After n rounds the remainder has at most n bits, so it cannot overflow.
  Division divide(Value* dividend, Value* divisor) {
    Type* type = dividend->getType();
    const unsigned bits = type->getIntegerBitWidth();
    BasicBlock* before = instruction_.getParent();
    BasicBlock* after = before->splitBasicBlock(&instruction_);
    BasicBlock* round = BasicBlock::Create(type->getContext(), "", before->getParent(), after);
    before->getTerminator()->setSuccessor(0, round);

    builder_.SetInsertPoint(round);
    PHINode* digits = builder_.CreatePHI(type, 2);
    PHINode* rest = builder_.CreatePHI(type, 2);
    PHINode* roundsLeft = builder_.CreatePHI(builder_.getInt32Ty(), 2);
    Value* topBit = builder_.CreateLShr(digits, bits - 1);
    Value* trial = builder_.CreateOr(builder_.CreateShl(rest, 1), topBit);
    Value* fits = builder_.CreateICmpUGE(trial, divisor);
    Value* remainder = builder_.CreateSelect(fits, builder_.CreateSub(trial, divisor), trial);
    Value* digit = builder_.CreateZExt(fits, type);
    Value* quotient = builder_.CreateOr(builder_.CreateShl(digits, 1), digit);
    Value* fewer = builder_.CreateSub(roundsLeft, builder_.getInt32(1));
    builder_.CreateCondBr(builder_.CreateIsNull(fewer), after, round);

    const auto feed = [&](PHINode* phi, Value* first, Value* next) {
      phi->addIncoming(first, before);
      phi->addIncoming(next, round);
    };
    feed(digits, dividend, quotient);
    feed(rest, ConstantInt::get(type, 0), remainder);
    feed(roundsLeft, builder_.getInt32(bits), fewer);
    builder_.SetInsertPoint(&instruction_);
    return {quotient, remainder};
  }

  static void requireAtMostDouble(const Type* type) {
    if (type->getPrimitiveSizeInBits() > 64)
      throw Unsupported("a conversion between a very wide integer and a type wider than double");
  }

  /// Converts the top 64 bits, with the lowest set if any below them is, which rounds as the whole
  /// would. Then scales by a power of two.
  Value* unsignedToFloat(Value* value, Type* type) {
    requireAtMostDouble(type);
    Type* wide = value->getType();
    Value* zeros = builder_.CreateBinaryIntrinsic(Intrinsic::ctlz, value, builder_.getFalse());
    const unsigned excess = wide->getIntegerBitWidth() - 64;
    Value* dropped =
        builder_.CreateSub(builder_.getInt32(excess),
                           atMost(builder_.CreateTrunc(zeros, builder_.getInt32Ty()), excess));
    Value* shift = builder_.CreateZExt(dropped, wide);
    Value* top = builder_.CreateLShr(value, shift);
    Value* inexact = builder_.CreateICmpNE(builder_.CreateShl(top, shift), value);
    Value* sticky = builder_.CreateZExt(inexact, builder_.getInt64Ty());
    Value* rounded = builder_.CreateUIToFP(
        builder_.CreateOr(builder_.CreateTrunc(top, builder_.getInt64Ty()), sticky), type);

    const unsigned bias = APFloat::semanticsMaxExponent(type->getFltSemantics());
    Value* exponent = builder_.CreateZExtOrTrunc(
        builder_.CreateAdd(atMost(dropped, bias), builder_.getInt32(bias)),
        builder_.getIntNTy(type->getPrimitiveSizeInBits()));
    Value* power =
        builder_.CreateShl(exponent, APFloat::semanticsPrecision(type->getFltSemantics()) - 1);
    return builder_.CreateFMul(rounded, builder_.CreateBitCast(power, type));
  }

  /// Shifts the significand of the value as a double into place.
  Value* floatToInteger(Value* value, Type* type) {
    constexpr unsigned fractionBits = 52;
    constexpr std::uint64_t leadingOne = std::uint64_t{1} << fractionBits;
    requireAtMostDouble(value->getType());
    Value* bits = builder_.CreateBitCast(builder_.CreateFPExt(value, builder_.getDoubleTy()),
                                         builder_.getInt64Ty());
    Value* significand = builder_.CreateOr(builder_.CreateAnd(bits, leadingOne - 1), leadingOne);
    Value* exponent = builder_.CreateAnd(builder_.CreateLShr(bits, fractionBits), 0x7ff);
    Value* left = builder_.CreateSub(exponent, builder_.getInt64(1023 + fractionBits));
    Value* small = builder_.CreateZExt(
        builder_.CreateLShr(significand, atMost(builder_.CreateNeg(left), 63)), type);
    Value* shift = builder_.CreateZExt(atMost(left, type->getIntegerBitWidth() - 1), type);
    Value* large = builder_.CreateShl(builder_.CreateZExt(significand, type), shift);
    Value* magnitude = builder_.CreateSelect(builder_.CreateIsNeg(left), small, large);
    return withSign(magnitude, builder_.CreateSExt(signOf(bits), type));
  }

  Instruction& instruction_;
  IRBuilder<> builder_;
};

} // namespace

void expandWideArithmetic(Instruction& instruction) {
  if (isa<ScalableVectorType>(instruction.getType()))
    throw Unsupported("a scalable vector");
  WideExpander expander(instruction);
  const auto* vector = dyn_cast<FixedVectorType>(instruction.getType());
  instruction.replaceAllUsesWith(
      vector ? expander.expandLanes(vector->getNumElements())
             : expander.expand(instruction.getOperand(0), instruction.op_end()[-1]));
  instruction.eraseFromParent();
}

} // namespace nj
