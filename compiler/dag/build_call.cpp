// Calls, returns and incoming arguments. A value travels as pieces: words, and floats where the
// convention has registers for them.

#include "compiler/dag/builder.h"

#include <llvm/IR/Function.h>
#include <llvm/IR/IntrinsicInst.h>

namespace nj::dag {
namespace {

bool keepsFloats(Type type, const CallingConvention& convention) {
  return type.isFloat() && !convention.singles.empty();
}

Access stackAccess(Type type, std::uint64_t offset, unsigned stackAlignment) {
  return {.bits = type.bits(),
          .alignmentLog = static_cast<std::uint8_t>(std::countr_zero(offset | stackAlignment))};
}

/// These ask for a register or a place other than the convention's.
void refuseSpecialPassing(llvm::AttributeSet attributes) {
  using llvm::Attribute;
  for (const Attribute::AttrKind kind :
       {Attribute::Nest, Attribute::SwiftSelf, Attribute::SwiftError, Attribute::InAlloca,
        Attribute::Preallocated})
    if (attributes.hasAttribute(kind))
      throw Unsupported("an argument marked " + Attribute::getNameFromAttrKind(kind).str());
}

} // namespace

const CallingConvention& Builder::conventionOf(unsigned id, bool isVariadic) const {
  if (id == llvm::CallingConv::Fast && !isVariadic)
    return lowering_.tables.internal;
  if (id == llvm::CallingConv::C || id == llvm::CallingConv::Fast ||
      id == llvm::CallingConv::Cold || id == lowering_.tables.standardId)
    return lowering_.tables.standard;
  throw Unsupported("the calling convention cc" + std::to_string(id));
}

Builder::Leaves Builder::piecesOf(llvm::Type* type, const CallingConvention& convention) const {
  Leaves pieces;
  for (const Leaf& leaf : leavesOf(type)) {
    if (keepsFloats(leaf.type, convention))
      pieces.push_back(leaf);
    else
      for (unsigned bit = 0; bit < leaf.type.bits(); bit += word_.bits())
        pieces.push_back({word_, 0, bit == 0 ? leaf.alignment : 1});
  }
  return pieces;
}

Scalars Builder::toPieces(const Argument& argument, const CallingConvention& convention) {
  Scalars pieces;
  for (const Value part : argument.parts) {
    if (keepsFloats(part.type(), convention) || part.type() == word_) {
      pieces.push_back(part);
      continue;
    }
    const unsigned count = registersFor(Type::integer(part.bits()));
    const Value whole =
        dag_.resize(asInteger(part), Type::integer(count * word_.bits()), argument.isSigned);
    for (unsigned i = 0; i < count; ++i)
      pieces.push_back(
          dag_.resize(dag_.binary(Op::LShr, whole, std::uint64_t{i} * word_.bits()), word_));
  }
  return pieces;
}

Scalars Builder::fromPieces(llvm::Type* type, Operands pieces,
                            const CallingConvention& convention) {
  Scalars parts;
  for (const Leaf& leaf : leavesOf(type)) {
    const bool asItIs = keepsFloats(leaf.type, convention);
    const unsigned count = asItIs ? 1 : registersFor(Type::integer(leaf.type.bits()));
    parts.push_back(asItIs
                        ? pieces[0]
                        : fromInteger(pack({pieces.begin(), pieces.begin() + count}), leaf.type));
    pieces = pieces.subspan(count);
  }
  return parts;
}

std::optional<std::span<const Register>>
Builder::resultRegisters(llvm::Type* type, const CallingConvention& convention) {
  const Leaves pieces = piecesOf(type, convention);
  if (pieces.size() >= Value::mostResults)
    return std::nullopt;
  const std::span<Register> registers = dag_.allocate<Register>(pieces.size());
  ArgumentPlaces places(target_, convention, true);
  for (std::size_t i = 0; i < pieces.size(); ++i)
    registers[i] = places.next(pieces[i].type, pieces[i].alignment).reg;
  return places.stackBytes() == 0 ? std::optional(registers) : std::nullopt;
}

std::uint64_t Builder::linkage(std::span<const Register> arguments,
                               std::span<const Register> results) {
  const std::span<Register> kept = dag_.allocate<Register>(arguments.size());
  std::ranges::copy(arguments, kept.begin());
  Linkage* made = dag_.allocate<Linkage>(1).data();
  *made = {kept, results};
  return std::bit_cast<std::uint64_t>(made);
}

/// Stores argument registers just below the stack arguments, and gives the address of the first.
Value Builder::savedRegisters(std::span<const Register> registers,
                              const CallingConvention& convention, std::uint32_t bytes) {
  const std::span<const Register> all = convention.integerArguments;
  const auto below =
      static_cast<std::uint32_t>((all.data() + all.size() - registers.data()) * target_.wordBytes);
  code_.frame.savedArgumentBytes = std::max(code_.frame.savedArgumentBytes, below);
  const Value address = dag_.leaf(
      Op::SlotAddress, word_,
      code_.frame.addSlot({Slot::Kind::Argument, bytes, target_.wordBytes, -std::int64_t{below}}));
  for (std::size_t i = 0; i < registers.size(); ++i)
    dag_.store(dag_.leaf(Op::ReadRegister, word_, registers[i]),
               offsetBy(address, i * target_.wordBytes), stackAccess(word_, 0, target_.wordBytes));
  return address;
}

void Builder::receiveArguments() {
  const CallingConvention& convention =
      conventionOf(function_->getCallingConv(), function_->isVarArg());
  ArgumentPlaces places(target_, convention, false);
  const auto argumentSlot = [&](std::uint64_t bytes, std::uint32_t offset) {
    return dag_.leaf(Op::SlotAddress, word_,
                     code_.frame.addSlot({Slot::Kind::Argument, static_cast<std::uint32_t>(bytes),
                                          target_.wordBytes, offset}));
  };
  const auto read = [&](Register reg, Type type) {
    code_.arguments |= target_.registers[reg].units;
    return dag_.leaf(Op::ReadRegister, type, reg);
  };

  // All registers are read before anything is done that could make a call and overwrite them.
  struct Arrival {
    llvm::SmallVector<ArgumentPlaces::Place, 2> places;
    ArgumentPlaces::Spread spread;
  };
  llvm::SmallVector<Arrival, 8> arrivals;
  if (!resultRegisters(function_->getReturnType(), convention)) {
    resultAddress_ = code_.addRegister(lowering_.tables.wordClass);
    dag_.writeRegister(resultAddress_, read(places.next(word_, 1).reg, word_));
  }
  for (const llvm::Argument& argument : function_->args()) {
    Arrival& arrival = arrivals.emplace_back();
    refuseSpecialPassing(function_->getAttributes().getParamAttrs(argument.getArgNo()));
    if (argument.hasByValAttr()) {
      llvm::Type* pointee = argument.getParamByValType();
      arrival.spread = places.nextAggregate(
          layout_.getTypeAllocSize(pointee),
          layout_.getValueOrABITypeAlignment(argument.getParamAlign(), pointee).value());
      for (const Register reg : arrival.spread.registers)
        read(reg, word_);
      continue;
    }
    for (const Leaf& piece : piecesOf(argument.getType(), convention))
      if (const Register reg =
              arrival.places.emplace_back(places.next(piece.type, piece.alignment)).reg;
          reg != noRegister)
        read(reg, piece.type);
  }
  if (function_->isVarArg()) {
    const std::span<const Register> rest = places.freeIntegers();
    for (const Register reg : rest)
      read(reg, word_);
    variadicSlot_ =
        (rest.empty() ? argumentSlot(target_.wordBytes, places.stackBytes())
                      : savedRegisters(rest, convention, rest.size() * target_.wordBytes))
            ->payload;
  }

  for (const llvm::Argument& argument : function_->args()) {
    const Arrival& arrival = arrivals[argument.getArgNo()];
    if (argument.use_empty())
      continue;
    if (argument.hasByValAttr()) {
      const std::uint64_t bytes = layout_.getTypeAllocSize(argument.getParamByValType());
      define(argument, {arrival.spread.registers.empty()
                            ? argumentSlot(bytes, arrival.spread.offset)
                            : savedRegisters(arrival.spread.registers, convention, bytes)});
      continue;
    }
    Scalars pieces;
    for (const Leaf& piece : piecesOf(argument.getType(), convention)) {
      const ArgumentPlaces::Place place = arrival.places[pieces.size()];
      if (place.reg != noRegister) {
        pieces.push_back(read(place.reg, piece.type));
        continue;
      }
      Access access = stackAccess(piece.type, place.offset, target_.stackAlignment);
      access.isInvariant = true;
      pieces.push_back(
          dag_.load(piece.type, argumentSlot(piece.type.bits() / 8, place.offset), access));
    }
    assumeExtended(pieces, argument.getType(), argument.hasSExtAttr(), argument.hasZExtAttr());
    define(argument, fromPieces(argument.getType(), pieces, convention));
  }
}

/// The other side of a call has extended a narrow value, so we need not.
void Builder::assumeExtended(Scalars& pieces, const llvm::Type* type, bool isSigned,
                             bool isUnsigned) {
  if ((isSigned || isUnsigned) && type->isIntegerTy() && type->getIntegerBitWidth() < word_.bits())
    pieces[0] = dag_.unary(isSigned ? Op::AssumeSigned : Op::AssumeUnsigned, word_, pieces[0],
                           type->getIntegerBitWidth());
}

void Builder::passAggregate(const Argument& argument, const ArgumentPlaces::Spread& spread,
                            Scalars& values) {
  const std::uint64_t bytes = layout_.getTypeAllocSize(argument.pointee);
  for (std::uint64_t offset = 0; offset < spread.registers.size() * target_.wordBytes;
       offset += target_.wordBytes) {
    const Type type = Type::integer(std::min<std::uint64_t>(bytes - offset, target_.wordBytes) * 8);
    values.push_back(dag_.resize(dag_.load(type, offsetBy(argument.parts[0], offset),
                                           stackAccess(type, offset, argument.pointeeAlignment)),
                                 word_));
  }
}

Scalars Builder::emitCall(Value callee, llvm::SmallVectorImpl<Argument>& arguments,
                          llvm::Type* resultType, const CallingConvention& convention,
                          bool mayBeTail) {
  const auto results = resultRegisters(resultType, convention);
  const unsigned resultAlignment = results ? 0 : layout_.getABITypeAlign(resultType).value();
  Value resultAddress;
  if (!results) {
    const auto bytes = static_cast<std::uint32_t>(layout_.getTypeAllocSize(resultType));
    resultAddress = dag_.leaf(Op::SlotAddress, word_,
                              code_.frame.addSlot({Slot::Kind::Local, bytes, resultAlignment}));
    arguments.insert(arguments.begin(), {llvm::PointerType::get(context_, 0), {resultAddress}});
  }

  ArgumentPlaces places(target_, convention, false);
  Scalars values = {callee};
  llvm::SmallVector<Register, 8> registers;
  Value stack;
  const auto outgoing = [&](std::uint32_t offset) {
    if (!stack)
      stack = dag_.pure(Op::StackPointer, {&word_, 1}, std::array{dag_.chain()});
    return offsetBy(stack, offset);
  };
  for (const Argument& argument : arguments) {
    if (argument.pointee != nullptr) {
      const std::uint64_t bytes = layout_.getTypeAllocSize(argument.pointee);
      const ArgumentPlaces::Spread spread = places.nextAggregate(bytes, argument.pointeeAlignment);
      if (const std::uint64_t skipped = spread.registers.size() * target_.wordBytes;
          skipped < bytes)
        copyMemory(outgoing(spread.offset), offsetBy(argument.parts[0], skipped), bytes - skipped,
                   std::min<unsigned>(argument.pointeeAlignment, target_.wordBytes));
      passAggregate(argument, spread, values);
      registers.append(spread.registers.begin(), spread.registers.end());
      continue;
    }
    const Scalars pieces = toPieces(argument, convention);
    const Value* value = pieces.begin();
    for (const Leaf& piece : piecesOf(argument.type, convention)) {
      const ArgumentPlaces::Place place = places.next(piece.type, piece.alignment);
      if (place.reg == noRegister) {
        dag_.store(*value++, outgoing(place.offset),
                   stackAccess(piece.type, place.offset, target_.stackAlignment));
      } else {
        values.push_back(*value++);
        registers.push_back(place.reg);
      }
    }
  }
  code_.frame.outgoingBytes = std::max(code_.frame.outgoingBytes, places.stackBytes());

  if (mayBeTail && results && places.stackBytes() == 0) {
    dag_.effect(Op::TailCall, {}, values, linkage(registers));
    endedByTailCall_ = true;
    return {};
  }
  llvm::SmallVector<Type, 4> types;
  if (results)
    for (const Leaf& piece : piecesOf(resultType, convention))
      types.push_back(piece.type);
  const Value made = dag_.effect(Op::Call, types, values,
                                 linkage(registers, results.value_or(std::span<const Register>())));
  if (!results)
    return load(resultType, resultAddress, resultAlignment, false);
  Scalars pieces;
  for (unsigned i = 0; i < types.size(); ++i)
    pieces.push_back(made.withResult(i));
  return fromPieces(resultType, pieces, convention);
}

bool Builder::isInTailPosition(const llvm::CallBase& call,
                               const CallingConvention& convention) const {
  if (!(call.isMustTailCall() || (call.isTailCall() && makesTailCalls_)) || function_->isVarArg() ||
      resultAddress_ != noRegister || code_.frame.savedArgumentBytes != 0)
    return false;
  const llvm::Instruction* next = call.getNextNode();
  while (llvm::isa<llvm::IntrinsicInst>(next) &&
         llvm::cast<llvm::IntrinsicInst>(next)->isAssumeLikeIntrinsic())
    next = next->getNextNode();
  const auto* ret = llvm::dyn_cast<llvm::ReturnInst>(next);
  if (ret == nullptr || ret->getReturnValue() == nullptr)
    return ret != nullptr;
  const auto agreeOn = [&](llvm::Attribute::AttrKind extension) {
    return !function_->hasRetAttribute(extension) || call.hasRetAttr(extension);
  };
  const bool inOneRegister =
      call.getType()->isIntOrPtrTy() && scalarType(call.getType()).bits() <= word_.bits();
  return ret->getReturnValue() == &call && agreeOn(llvm::Attribute::SExt) &&
         agreeOn(llvm::Attribute::ZExt) &&
         (inOneRegister || &convention == &conventionOf(function_->getCallingConv(), false));
}

Scalars Builder::call(const llvm::CallInst& call) {
  if (call.isInlineAsm())
    return inlineAssembly(call);
  if (const llvm::Function* known = call.getCalledFunction();
      known != nullptr && known->isIntrinsic())
    return intrinsic(call);
  if (call.hasOperandBundles())
    throw Unsupported("a call with an operand bundle");
  if (const llvm::Attribute error = call.getFnAttr("dontcall-error"); error.isValid())
    throw Unsupported("a call of " + call.getCalledOperand()->getName().str() +
                      ", which is declared an error: " + error.getValueAsString().str());
  code_.frame.callsReturnsTwice = code_.frame.callsReturnsTwice || call.canReturnTwice();

  llvm::SmallVector<Argument, 8> arguments;
  for (unsigned i = 0; i < call.arg_size(); ++i) {
    const llvm::Value* operand = call.getArgOperand(i);
    Argument& argument = arguments.emplace_back(Argument{operand->getType(), scalars(operand)});
    refuseSpecialPassing(call.getAttributes().getParamAttrs(i));
    if (operand->getType()->isPointerTy())
      argument.pointee = call.getParamByValType(i);
    else if (!operand->getType()->isIntegerTy(word_.bits()))
      argument.isSigned = call.paramHasAttr(i, llvm::Attribute::SExt);
    if (argument.pointee != nullptr)
      argument.pointeeAlignment =
          layout_.getValueOrABITypeAlignment(call.getParamAlign(i), argument.pointee).value();
  }
  const CallingConvention& convention =
      conventionOf(call.getCallingConv(), call.getFunctionType()->isVarArg());
  Scalars results = emitCall(scalar(call.getCalledOperand()), arguments, call.getType(), convention,
                             isInTailPosition(call, convention));
  if (call.isMustTailCall() && !endedByTailCall_)
    throw Unsupported("a musttail call with variable arguments or arguments on the stack");
  if (results.size() == 1 && results[0].is(Op::Truncate) && results[0][0].type() == word_) {
    const Type narrow = results[0].type();
    results[0] = results[0][0];
    assumeExtended(results, call.getType(), call.hasRetAttr(llvm::Attribute::SExt),
                   call.hasRetAttr(llvm::Attribute::ZExt));
    results[0] = dag_.resize(results[0], narrow);
  }
  return results;
}

/// `result` is the chain type for a function whose result is not wanted.
Value Builder::libraryCall(std::string_view name, Operands operands, Type result, bool mayBeTail) {
  const auto irType = [&](Type type) -> llvm::Type* {
    if (type.isInteger())
      return llvm::Type::getIntNTy(context_, type.bits());
    if (!type.isFloat())
      return llvm::Type::getVoidTy(context_);
    return type.bits() == 32 ? llvm::Type::getFloatTy(context_) : llvm::Type::getDoubleTy(context_);
  };
  llvm::SmallVector<Argument, 4> arguments;
  for (const Value operand : operands)
    arguments.push_back({irType(operand.type()), {operand}, true});
  const Scalars results = emitCall(dag_.leaf(Op::Symbol, word_, writer_.external(name)), arguments,
                                   irType(result), lowering_.tables.standard, mayBeTail);
  return results.empty() ? Value() : results[0];
}

void Builder::returnValue(const llvm::ReturnInst& instruction) {
  const CallingConvention& convention =
      conventionOf(function_->getCallingConv(), function_->isVarArg());
  llvm::Type* type = function_->getReturnType();
  const Argument result{type, type->isVoidTy() ? Scalars() : scalars(instruction.getReturnValue()),
                        function_->hasRetAttribute(llvm::Attribute::SExt)};
  if (const auto registers = resultRegisters(type, convention)) {
    dag_.effect(Op::Return, {}, toPieces(result, convention), linkage(*registers));
    return;
  }
  store(type, result.parts, dag_.leaf(Op::ReadRegister, word_, resultAddress_),
        layout_.getABITypeAlign(type).value(), false);
  dag_.effect(Op::Return, {}, linkage({}));
}

} // namespace nj::dag
