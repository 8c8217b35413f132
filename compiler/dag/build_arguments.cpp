// A value travels between functions as pieces: legal integers, and floats and vectors where the
// convention has registers for them. Here are those pieces, and the arguments that come in.

#include "compiler/dag/builder.h"

#include <llvm/IR/Function.h>

namespace nj::dag {
namespace {

using List = CallingConvention::VariadicList;

constexpr Type quad = Type::floating(128);
constexpr Type pairOfWords = Type::vector(Type::integer(64));
constexpr unsigned vectorBytes = vectorBits / 8;

} // namespace

void refuseSpecialPassing(llvm::AttributeSet attributes) {
  using llvm::Attribute;
  for (const Attribute::AttrKind kind :
       {Attribute::Nest, Attribute::SwiftSelf, Attribute::SwiftError, Attribute::InAlloca,
        Attribute::Preallocated})
    if (attributes.hasAttribute(kind))
      throw Unsupported("an argument marked " + Attribute::getNameFromAttrKind(kind).str());
}

const CallingConvention& Builder::conventionOf(unsigned id, bool isVariadic) const {
  if (id == llvm::CallingConv::Fast && !isVariadic)
    return lowering_.tables.internal;
  if (id == llvm::CallingConv::C || id == llvm::CallingConv::Fast ||
      id == llvm::CallingConv::Cold || id == lowering_.tables.standardId)
    return lowering_.tables.standard;
  throw Unsupported("the calling convention cc" + std::to_string(id));
}

/// Other code could be on the far side, unless the convention is the optimiser's own.
void Builder::refuseWideVectors(const llvm::FunctionType& type, unsigned conventionId) const {
  const std::string_view feature = lowering_.tables.wideVectorFeature;
  for (const llvm::Type* each : type.subtypes())
    if (each->isVectorTy() && each->getPrimitiveSizeInBits().getKnownMinValue() > vectorBits &&
        conventionId != llvm::CallingConv::Fast && !feature.empty() &&
        function_->getFnAttribute("target-features").getValueAsString().contains(feature))
      throw Unsupported("an argument or result of the type " + nameOf(each) + " with the feature " +
                        std::string(feature));
}

Builder::Carrier Builder::carrierOf(Type type, const CallingConvention& convention,
                                    bool isUnnamed) const {
  const bool hasRegisters = !convention.arguments.singles.empty() &&
                            (!isUnnamed || convention.variadicList != List::Pointer);
  if (type.isVector() || (type.isFloat() && hasRegisters && type != quad))
    return {type, 1};
  if (type == quad && hasRegisters)
    return convention.arguments.vectors.empty() ? Carrier{Type::floating(64), 2}
                                                : Carrier{pairOfWords, 1};
  if (type.bits() <= convention.narrowBits)
    return {Type::integer(convention.narrowBits), 1};
  return {word_, (type.bits() + word_.bits() - 1) / word_.bits()};
}

Builder::Leaves Builder::piecesOf(llvm::Type* type, const CallingConvention& convention,
                                  bool isUnnamed) const {
  Leaves pieces;
  for (const Leaf& leaf : leavesOf(type)) {
    const Carrier carrier = carrierOf(leaf.type, convention, isUnnamed);
    for (unsigned i = 0; i < carrier.count; ++i)
      pieces.push_back({carrier.type, 0, i == 0 ? leaf.alignment : 1});
  }
  return pieces;
}

Scalars Builder::toPieces(const Argument& argument, const CallingConvention& convention) {
  Scalars pieces;
  for (const Value part : argument.parts) {
    const auto [type, count] = carrierOf(part.type(), convention, argument.isUnnamed);
    if (part.type() == type) {
      pieces.push_back(part);
      continue;
    }
    const bool isSigned =
        argument.extension == Extension::Sign ||
        (argument.extension == Extension::None && 2 * part.bits() == word_.bits() &&
         lowering_.tables.prefersSignExtension);
    const Value whole = dag_.resize(asInteger(part), Type::integer(count * type.bits()), isSigned);
    const Type lane = type.lane();
    for (unsigned bit = 0; bit < whole.bits(); bit += lane.bits())
      pieces.push_back(fromInteger(bit == 0 ? whole : dag_.binary(Op::LShr, whole, bit), lane));
    if (type.isVector()) {
      const Value high = pieces.pop_back_val();
      pieces.back() = vectors_.build(type, {pieces.back(), high});
    }
  }
  return pieces;
}

/// `extension` is what the other side of the call has done to a narrow integer, so we need not.
Scalars Builder::fromPieces(llvm::Type* type, Operands pieces, Extension extension,
                            const CallingConvention& convention) {
  Scalars parts;
  for (const Leaf& leaf : leavesOf(type)) {
    const Carrier carrier = carrierOf(leaf.type, convention);
    Scalars own(pieces.begin(), pieces.begin() + carrier.count);
    pieces = pieces.subspan(carrier.count);
    if (leaf.type == carrier.type) {
      parts.push_back(own[0]);
      continue;
    }
    if (const Value both = own[0]; carrier.type.isVector())
      own = {vectors_.lane(both, 0), vectors_.lane(both, 1)};
    else if (extension != Extension::None && type->isIntegerTy() && carrier.count == 1)
      own[0] = dag_.unary(extension == Extension::Sign ? Op::AssumeSigned : Op::AssumeUnsigned,
                          carrier.type, own[0], leaf.type.bits());
    parts.push_back(fromInteger(pack(own), leaf.type));
  }
  return parts;
}

std::optional<std::span<const Register>>
Builder::resultRegisters(llvm::Type* type, const CallingConvention& convention) {
  if (type->isStructTy() && type->getStructNumElements() == 1 &&
      type->getStructElementType(0)->isFP128Ty() && !convention.wrappedQuadResult.empty())
    return convention.wrappedQuadResult;
  const Leaves pieces = piecesOf(type, convention);
  if (pieces.size() >= Value::mostResults)
    return std::nullopt;
  const std::span<Register> registers = dag_.allocate<Register>(pieces.size());
  ArgumentPlaces places(target_, convention, true);
  for (std::size_t i = 0; i < pieces.size(); ++i)
    registers[i] = places.next(pieces[i].type, pieces[i].alignment).reg;
  return places.stackBytes() == 0 ? std::optional(registers) : std::nullopt;
}

Value Builder::readArgumentRegister(Register reg, Type type) {
  code_.arguments |= target_.registers[reg].units;
  return dag_.leaf(Op::ReadRegister, type, reg);
}

Value Builder::argumentSlot(std::uint64_t bytes, std::uint32_t offset) {
  return dag_.leaf(Op::SlotAddress, word_,
                   code_.frame.addSlot({Slot::Kind::Argument, static_cast<std::uint32_t>(bytes),
                                        target_.wordBytes, offset}));
}

/// Stores argument registers just below the stack arguments, and gives the address of the first.
Value Builder::savedRegisters(std::span<const Register> registers,
                              const CallingConvention& convention, std::uint32_t bytes) {
  const std::span<const Register> all = convention.arguments.integers;
  const auto below =
      static_cast<std::uint32_t>((all.data() + all.size() - registers.data()) * target_.wordBytes);
  code_.frame.savedArgumentBytes = std::max(code_.frame.savedArgumentBytes, below);
  const Value address = dag_.leaf(
      Op::SlotAddress, word_,
      code_.frame.addSlot({Slot::Kind::Argument, bytes, target_.wordBytes, -std::int64_t{below}}));
  for (std::size_t i = 0; i < registers.size(); ++i)
    dag_.store(dag_.leaf(Op::ReadRegister, word_, registers[i]),
               offsetBy(address, i * target_.wordBytes),
               accessAt(0, word_.bits(), target_.wordBytes));
  return address;
}

void Builder::saveUnnamedArguments(const ArgumentPlaces& places,
                                   const CallingConvention& convention) {
  const std::span<const Register> integers = places.freeIntegers();
  for (const Register reg : integers)
    readArgumentRegister(reg, word_);
  if (convention.variadicList == List::Pointer && !integers.empty()) {
    unnamed_.stackSlot =
        savedRegisters(integers, convention, integers.size() * target_.wordBytes)->payload;
    return;
  }
  unnamed_.stackSlot = argumentSlot(target_.wordBytes, places.stackBytes())->payload;
  if (convention.variadicList == List::Pointer)
    return;

  const ConventionRegisters& all = convention.arguments;
  const std::uint32_t integerBytes = all.integers.size() * target_.wordBytes;
  unnamed_.integerOffset = integerBytes - integers.size() * target_.wordBytes;
  unnamed_.vectorOffset = integerBytes + places.floatCount() * vectorBytes;
  unnamed_.saveSlot = code_.frame.addSlot(
      {Slot::Kind::Local,
       static_cast<std::uint32_t>(integerBytes + all.vectors.size() * vectorBytes), vectorBytes});
  const Value area = dag_.leaf(Op::SlotAddress, word_, unnamed_.saveSlot);
  std::uint32_t offset = unnamed_.integerOffset;
  const auto save = [&](std::span<const Register> registers, Type type) {
    for (const Register reg : registers) {
      dag_.store(readArgumentRegister(reg, type), offsetBy(area, offset),
                 accessAt(offset, type.bits(), vectorBytes));
      offset += type.bits() / 8;
    }
  };
  save(integers, word_);
  offset = unnamed_.vectorOffset;
  save(all.vectors.subspan(places.floatCount()), pairOfWords);
}

void Builder::startVariadicList(Value list) {
  std::uint64_t offset = 0;
  const auto put = [&](Value field) {
    dag_.store(field, offsetBy(list, offset), accessAt(offset, field.bits(), target_.wordBytes));
    offset += field.bits() / 8;
  };
  const bool hasSaveArea = lowering_.tables.standard.variadicList == List::SaveArea;
  if (hasSaveArea) {
    put(dag_.constant(Type::integer(32), unnamed_.integerOffset));
    put(dag_.constant(Type::integer(32), unnamed_.vectorOffset));
  }
  put(dag_.leaf(Op::SlotAddress, word_, unnamed_.stackSlot));
  if (hasSaveArea)
    put(dag_.leaf(Op::SlotAddress, word_, unnamed_.saveSlot));
}

void Builder::copyVariadicList(Value to, Value from) {
  const bool hasSaveArea = lowering_.tables.standard.variadicList == List::SaveArea;
  copyMemory(to, from, hasSaveArea ? 8 + 2 * target_.wordBytes : target_.wordBytes,
             target_.wordBytes);
}

void Builder::receiveArguments() {
  const CallingConvention& convention =
      conventionOf(function_->getCallingConv(), function_->isVarArg());
  ArgumentPlaces places(target_, convention, false);
  refuseWideVectors(*function_->getFunctionType(), function_->getCallingConv());
  const auto keepResultAddress = [&](Value address) {
    resultAddress_ = code_.addRegister(lowering_.tables.wordClass);
    dag_.writeRegister(resultAddress_, address);
  };

  // All registers are read before anything is done that could make a call and overwrite them.
  struct Arrival {
    llvm::SmallVector<ArgumentPlaces::Place, 2> places;
    ArgumentPlaces::Spread spread;
  };
  llvm::SmallVector<Arrival, 8> arrivals;
  if (!resultRegisters(function_->getReturnType(), convention))
    keepResultAddress(readArgumentRegister(places.next(word_, 1).reg, word_));
  for (const llvm::Argument& argument : function_->args()) {
    Arrival& arrival = arrivals.emplace_back();
    refuseSpecialPassing(function_->getAttributes().getParamAttrs(argument.getArgNo()));
    if (argument.hasByValAttr()) {
      llvm::Type* pointee = argument.getParamByValType();
      arrival.spread = places.nextAggregate(
          layout_.getTypeAllocSize(pointee),
          layout_.getValueOrABITypeAlignment(argument.getParamAlign(), pointee).value());
      for (const Register reg : arrival.spread.registers)
        readArgumentRegister(reg, word_);
      continue;
    }
    for (const Leaf& piece : piecesOf(argument.getType(), convention))
      if (const Register reg =
              arrival.places.emplace_back(places.next(piece.type, piece.alignment)).reg;
          reg != noRegister)
        readArgumentRegister(reg, piece.type);
  }
  if (function_->isVarArg())
    saveUnnamedArguments(places, convention);

  for (const llvm::Argument& argument : function_->args()) {
    const Arrival& arrival = arrivals[argument.getArgNo()];
    const bool goesBack = convention.returnsResultAddress && argument.hasStructRetAttr();
    if (argument.use_empty() && !goesBack)
      continue;
    if (argument.hasByValAttr()) {
      const std::uint64_t bytes = layout_.getTypeAllocSize(argument.getParamByValType());
      define(argument, {arrival.spread.registers.empty()
                            ? argumentSlot(bytes, arrival.spread.offset)
                            : savedRegisters(arrival.spread.registers, convention, bytes)});
      continue;
    }
    const Extension extension = extensionOf(argument.hasSExtAttr(), argument.hasZExtAttr());
    Scalars pieces;
    for (const Leaf& piece : piecesOf(argument.getType(), convention)) {
      const ArgumentPlaces::Place place = arrival.places[pieces.size()];
      if (place.reg != noRegister) {
        pieces.push_back(readArgumentRegister(place.reg, piece.type));
        continue;
      }
      // LLVM's callers do not always extend what they put on the stack.
      const unsigned ownBits = argument.getType()->isIntegerTy()
                                   ? std::bit_ceil(argument.getType()->getIntegerBitWidth())
                                   : piece.type.bits();
      const Type stored = extension != Extension::None && ownBits < piece.type.bits()
                              ? Type::integer(std::max(ownBits, 8U))
                              : piece.type;
      Access access = accessAt(place.offset, stored.bits(), target_.stackAlignment);
      access.isInvariant = true;
      const Value loaded =
          dag_.load(stored, argumentSlot(piece.type.bits() / 8, place.offset), access);
      pieces.push_back(dag_.resize(loaded, piece.type, extension == Extension::Sign));
    }
    define(argument, fromPieces(argument.getType(), pieces, extension, convention));
    if (goesBack)
      keepResultAddress(pieces[0]);
  }
}

} // namespace nj::dag
