// Calls and returns.

#include "compiler/dag/builder.h"

#include <llvm/IR/Function.h>
#include <llvm/IR/IntrinsicInst.h>

namespace nj::dag {

std::uint64_t Builder::linkage(std::span<const Register> arguments,
                               std::span<const Register> results) {
  const std::span<Register> kept = dag_.allocate<Register>(arguments.size());
  std::ranges::copy(arguments, kept.begin());
  Linkage* made = dag_.allocate<Linkage>(1).data();
  *made = {kept, results};
  return std::bit_cast<std::uint64_t>(made);
}

void Builder::passAggregate(const Argument& argument, const ArgumentPlaces::Spread& spread,
                            Scalars& values) {
  const std::uint64_t bytes = layout_.getTypeAllocSize(argument.pointee);
  for (std::uint64_t offset = 0; offset < spread.registers.size() * target_.wordBytes;
       offset += target_.wordBytes) {
    const Type type = Type::integer(std::min<std::uint64_t>(bytes - offset, target_.wordBytes) * 8);
    values.push_back(
        dag_.resize(dag_.load(type, offsetBy(argument.parts[0], offset),
                              accessAt(offset, type.bits(), argument.pointeeAlignment)),
                    word_));
  }
}

Scalars Builder::emitCall(Value callee, llvm::SmallVectorImpl<Argument>& arguments,
                          const Signature& signature, bool mayBeTail) {
  const CallingConvention& convention = signature.convention;
  llvm::Type* resultType = signature.result;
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
    for (const Leaf& piece : piecesOf(argument.type, convention, argument.isUnnamed)) {
      const ArgumentPlaces::Place place = places.next(piece.type, piece.alignment);
      if (place.reg == noRegister) {
        dag_.store(*value++, outgoing(place.offset),
                   accessAt(place.offset, piece.type.bits(), target_.stackAlignment));
      } else {
        values.push_back(*value++);
        registers.push_back(place.reg);
      }
    }
  }
  code_.frame.outgoingBytes = std::max(code_.frame.outgoingBytes, places.stackBytes());
  code_.frame.outgoingAlignment = std::max(code_.frame.outgoingAlignment, places.stackAlignment());
  if (signature.isVariadic && convention.floatCountRegister != noRegister) {
    values.push_back(dag_.constant(Type::integer(32), places.floatCount()));
    registers.push_back(convention.floatCountRegister);
  }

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
  return fromPieces(resultType, pieces,
                    convention.extendsResults ? signature.resultExtension : Extension::None,
                    convention);
}

bool Builder::isInTailPosition(const llvm::CallBase& call,
                               const CallingConvention& convention) const {
  if (!(call.isMustTailCall() || (call.isTailCall() && makesTailCalls_)) || function_->isVarArg() ||
      code_.frame.savedArgumentBytes != 0)
    return false;
  // The address for a result in memory comes back from a callee that gets the same.
  const auto passesOwnResult = [&] {
    return call.hasStructRetAttr() && function_->arg_size() != 0 &&
           function_->getArg(0)->hasStructRetAttr() &&
           call.getArgOperand(0) == function_->getArg(0);
  };
  if (resultAddress_ != noRegister && !passesOwnResult())
    return false;
  const llvm::Instruction* next = call.getNextNode();
  while (llvm::isa<llvm::IntrinsicInst>(next) &&
         llvm::cast<llvm::IntrinsicInst>(next)->isAssumeLikeIntrinsic())
    next = next->getNextNode();
  const auto* ret = llvm::dyn_cast<llvm::ReturnInst>(next);
  if (ret == nullptr)
    return false;
  // An extended float that nobody wants must still be taken from its register.
  if (ret->getReturnValue() == nullptr)
    return llvm::none_of(leavesOf(call.getType()),
                         [](const Leaf& leaf) { return leaf.type == Type::floating(80); });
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
  refuseWideVectors(*call.getFunctionType(), call.getCallingConv());
  code_.frame.callsReturnsTwice = code_.frame.callsReturnsTwice || call.canReturnTwice();

  llvm::SmallVector<Argument, 8> arguments;
  for (unsigned i = 0; i < call.arg_size(); ++i) {
    const llvm::Value* operand = call.getArgOperand(i);
    Argument& argument = arguments.emplace_back(Argument{operand->getType(), scalars(operand)});
    refuseSpecialPassing(call.getAttributes().getParamAttrs(i));
    argument.isUnnamed = i >= call.getFunctionType()->getNumParams();
    if (operand->getType()->isPointerTy())
      argument.pointee = call.getParamByValType(i);
    else if (!operand->getType()->isIntegerTy(word_.bits()))
      argument.extension = extensionOf(call.paramHasAttr(i, llvm::Attribute::SExt),
                                       call.paramHasAttr(i, llvm::Attribute::ZExt));
    if (argument.pointee != nullptr)
      argument.pointeeAlignment =
          layout_.getValueOrABITypeAlignment(call.getParamAlign(i), argument.pointee).value();
  }
  const bool isVariadic = call.getFunctionType()->isVarArg();
  Signature signature{.convention = conventionOf(call.getCallingConv(), isVariadic),
                      .result = call.getType(),
                      .isVariadic = isVariadic};
  if (call.getType()->isIntegerTy() && !call.getType()->isIntegerTy(word_.bits()))
    signature.resultExtension =
        extensionOf(call.hasRetAttr(llvm::Attribute::SExt), call.hasRetAttr(llvm::Attribute::ZExt));
  Scalars results = emitCall(scalar(call.getCalledOperand()), arguments, signature,
                             isInTailPosition(call, signature.convention));
  if (call.isMustTailCall() && !endedByTailCall_)
    throw Unsupported("a musttail call with variable arguments or arguments on the stack");
  return results;
}

/// `result` is the chain type for a function whose result is not wanted.
Value Builder::libraryCall(std::string_view name, Operands operands, Type result, bool mayBeTail) {
  const auto irType = [&](Type type) -> llvm::Type* {
    if (type.isInteger())
      return llvm::Type::getIntNTy(context_, type.bits());
    if (!type.isFloat())
      return llvm::Type::getVoidTy(context_);
    return llvm::Type::getFloatingPointTy(context_, semanticsOf(type));
  };
  llvm::SmallVector<Argument, 4> arguments;
  for (const Value operand : operands)
    arguments.push_back({irType(operand.type()), {operand}, Extension::Sign});
  const Scalars results =
      emitCall(symbolNode(dag_, Op::Symbol, word_, symbols_.external(name)), arguments,
               {lowering_.tables.standard, irType(result)}, mayBeTail);
  return results.empty() ? Value() : results[0];
}

void Builder::returnValue(const llvm::ReturnInst& instruction) {
  const CallingConvention& convention =
      conventionOf(function_->getCallingConv(), function_->isVarArg());
  llvm::Type* type = function_->getReturnType();
  const Argument result{type, type->isVoidTy() ? Scalars() : scalars(instruction.getReturnValue()),
                        extensionOf(function_->hasRetAttribute(llvm::Attribute::SExt),
                                    function_->hasRetAttribute(llvm::Attribute::ZExt))};
  const auto registers = resultRegisters(type, convention);
  if (registers && (resultAddress_ == noRegister || !type->isVoidTy())) {
    dag_.effect(Op::Return, {}, toPieces(result, convention), linkage(*registers));
    return;
  }
  const Value address = dag_.leaf(Op::ReadRegister, word_, resultAddress_);
  if (!registers)
    store(type, result.parts, address, layout_.getABITypeAlign(type).value(), false);
  const std::size_t count = convention.returnsResultAddress ? 1 : 0;
  dag_.effect(Op::Return, {}, {&address, count}, linkage(convention.results.integers.first(count)));
}

} // namespace nj::dag
