#include "compiler/dag/builder.h"

#include "compiler/dag/known_bits.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/raw_ostream.h>

namespace nj::dag {
namespace {

/// The block at whose end or in whose body a use reads its value.
const llvm::BasicBlock* placeOf(const llvm::Use& use) {
  if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(use.getUser()))
    return phi->getIncomingBlock(use);
  return llvm::cast<llvm::Instruction>(use.getUser())->getParent();
}

} // namespace

std::string nameOf(const llvm::Type* type) {
  std::string name;
  llvm::raw_string_ostream(name) << *type;
  return name;
}

FunctionSelector::FunctionSelector(const llvm::Module& module, const Target& target,
                                   ModuleWriter& writer, Function& code, bool positionIndependent)
    : builder_(std::make_unique<Builder>(module, target, writer, code, positionIndependent)) {}

FunctionSelector::~FunctionSelector() = default;

void FunctionSelector::run(const llvm::Function& function, const PreparedFunction& prepared,
                           PassRunner& passes) {
  builder_->run(function, prepared, passes);
}

Builder::Builder(const llvm::Module& module, const Target& target, ModuleWriter& writer,
                 Function& code, bool positionIndependent)
    : layout_(module.getDataLayout()), context_(module.getContext()), target_(target.description),
      lowering_(target.lowering), assemblyHooks_(target.inlineAssembly),
      symbols_(module, writer, positionIndependent), code_(code),
      word_(Type::integer(target_.wordBytes * 8)), vectors_(dag_, lowering_.tables.repertoire),
      legalizer_(lowering_, word_.bits(), legal_,
                 [this](std::string_view name) { return symbols_.external(name); }),
      merger_(dag_, legalizer_, lowering_, word_.bits()), selector_(code, lowering_, symbols_) {
  if (layout_.getPointerSizeInBits() != word_.bits() || layout_.isBigEndian())
    throw Unsupported("a data layout that is not the target's");
}

void Builder::run(const llvm::Function& function, const PreparedFunction& prepared,
                  PassRunner& passes) {
  function_ = &function;
  stackGuard_ = prepared.stackGuard;
  const llvm::StringRef framePointer = function.getFnAttribute("frame-pointer").getValueAsString();
  code_.frame.addressTaken = !framePointer.empty() && framePointer != "none" &&
                             !function.hasFnAttribute(llvm::Attribute::Naked);
  bindings_.clear();
  blocks_.clear();
  phiOperands_.clear();
  assemblyPlans_.clear();
  legalizer_.registerFacts.clear();
  resultAddress_ = returnAddress_ = noRegister;
  dag_.combines = legal_.combines = passes.allows("combine");
  makesTailCalls_ = !function.getFnAttribute("disable-tail-calls").getValueAsBool() &&
                    passes.allows("tail-calls");
  // IR that says nothing about its CPU gets what is safe on all.
  const llvm::Attribute features = function.getFnAttribute("target-features");
  legalizer_.alignsStrictly = !features.isValid() || features.getValueAsString().contains(
                                                         lowering_.tables.strictAlignmentFeature);
  const bool printsBuilt = passes.prints("combine");
  const bool printsLegal = passes.prints("legalize");

  symbols_.beginFunction();
  selector_.beginFunction(symbols_.global(function));
  code_.isOnlyCalledHere = selector_.self().isOnlyCalled;
  locations_.clear();
  if (const llvm::DISubprogram* source = function.getSubprogram())
    code_.locations.push_back(
        {source->getDirectory(), source->getFilename(),
         source->getScopeLine() != 0 ? source->getScopeLine() : source->getLine()});

  createBlocks(prepared);
  for (const PreparedBlock& each : prepared.blocks) {
    const std::size_t firstOperand = phiOperands_.size();
    buildBlock(*each.block, prepared.probabilities.data() + each.firstEdge);
    legalizer_.run(dag_);
    notePhiFacts(firstOperand);
    selector_.run(legal_, *block_);
    const auto show = [&](const char* pass, const Dag& dag) {
      llvm::errs() << "*** after " << pass << ": " << code_.name << ", block " << block_->id << "\n"
                   << print(dag);
    };
    if (printsBuilt)
      show("combine", dag_);
    if (printsLegal)
      show("legalize", legal_);
  }
  if (returnAddress_ != noRegister) {
    code_.arguments |= target_.registers[target_.linkRegister].units;
    code_.blocks[0]->insert(
        code_.blocks[0]->first,
        code_.make(generic::Copy, {def(returnAddress_), use(target_.linkRegister)}));
  }
  createPhis();
  selector_.finishFunction();
}

void Builder::createBlocks(const PreparedFunction& prepared) {
  for (const PreparedBlock& each : prepared.blocks) {
    Block* block = blocks_[each.block] = code_.layout.emplace_back(code_.addBlock());
    if (each.block->hasAddressTaken())
      block->addressSymbol = symbols_.label(*each.block).id;
  }
  phiInputs_.clear();
  phiInputs_.resize(prepared.blocks.size());
  phiSources_.assign(prepared.blocks.size(), {});
  for (std::uint32_t id = 0; id < prepared.blocks.size(); ++id) {
    const PreparedBlock& each = prepared.blocks[id];
    for (const llvm::PHINode& phi : each.block->phis()) {
      const Extension extension = preferredExtension(phi);
      const Register first = allocateRegisters(phi.getType());
      bindings_[&phi] = {.reg = first, .extension = extension};
      // Its readers come before some of its writers, so it has only the facts that all must keep
      // to.
      if (extension != Extension::None) {
        legalizer_.registerFacts.resize(code_.registerLimit());
        const Type type = scalarType(phi.getType());
        const unsigned partBits = legalizer_.partOf(type).bits();
        legalizer_.registerFacts.back() =
            knownExtension(type.bits() % partBits, partBits, extension == Extension::Sign);
      }
      for (unsigned i = 0; i < phi.getNumIncomingValues(); ++i) {
        const Block* from = blockOf(phi.getIncomingBlock(i));
        if (from == nullptr)
          continue;
        phiSources_[id].hasLater |= from->id >= id;
        if (phiInputs_[from->id].empty() || phiInputs_[from->id].back().phi != &phi)
          phiInputs_[from->id].push_back({&phi, phi.getIncomingValue(i)});
      }
    }
  }
}

void Builder::buildBlock(const llvm::BasicBlock& block, const float* probabilities) {
  dag_.reset();
  source_ = &block;
  block_ = blockOf(&block);
  endedByTailCall_ = false;
  dag_.location = 0;
  masks_.clear();
  if (block_->id == 0)
    receiveArguments();
  const bool hasLocations = code_.locations.size() > 1;
  for (const llvm::Instruction& instruction : block) {
    if (hasLocations)
      locate(instruction.getDebugLoc().get());
    if (instruction.isTerminator()) {
      feedPhis();
      terminate(instruction, probabilities);
    } else if (!llvm::isa<llvm::PHINode>(instruction)) {
      const Scalars parts = operation(instruction, instruction.getOpcode());
      if (endedByTailCall_)
        return;
      if (!instruction.use_empty())
        define(instruction, parts);
    }
  }
}

/// An instruction without a location, such as one that a pass has added, keeps the last.
void Builder::locate(const llvm::DILocation* location) {
  if (location == nullptr)
    return;
  const auto [entry, isNew] = locations_.try_emplace(location, code_.locations.size());
  if (isNew)
    code_.locations.push_back({location->getDirectory(), location->getFilename(),
                               location->getLine(), location->getColumn(), location});
  dag_.location = location->getLine() != 0 ? entry->second : 0;
}

void Builder::feedPhis() {
  for (const PhiInput& input : phiInputs_[block_->id]) {
    const Binding phi = bindings_.lookup(input.phi);
    Scalars parts;
    if (llvm::isa<llvm::UndefValue>(input.value) && phi.extension == Extension::None) {
      for (const Leaf& leaf : leavesOf(input.value->getType()))
        parts.push_back(dag_.leaf(Op::Undefined, leaf.type));
    } else {
      parts = scalars(input.value);
    }
    const Register first = allocateRegisters(input.phi->getType());
    writeRegisters(first, parts, phi.extension);
    const std::uint32_t target = blockOf(input.phi->getParent())->id;
    for (Register reg = first; reg < code_.registerLimit(); ++reg)
      phiOperands_.push_back({phi.reg + (reg - first), reg, block_->id, target});
  }
}

/// A phi whose values all come from earlier blocks is known to be what they have in common.
void Builder::notePhiFacts(std::size_t firstOperand) {
  std::vector<KnownBits>& facts = legalizer_.registerFacts;
  for (const PhiOperand& operand : std::span(phiOperands_).subspan(firstOperand)) {
    PhiSources& sources = phiSources_[operand.block];
    if (sources.hasLater || !dag_.combines)
      continue;
    sources.first = std::min(sources.first, operand.from);
    facts[operand.result] = sources.first == operand.from
                                ? facts[operand.value]
                                : knownOfEither(facts[operand.result], facts[operand.value]);
  }
}

void Builder::createPhis() {
  std::ranges::sort(phiOperands_, [](const PhiOperand& a, const PhiOperand& b) {
    return std::pair(b.result, a.from) < std::pair(a.result, b.from);
  });
  std::vector<Operand> operands;
  for (auto at = phiOperands_.begin(); at != phiOperands_.end();) {
    const PhiOperand first = *at;
    operands = {def(first.result)};
    for (; at != phiOperands_.end() && at->result == first.result; ++at)
      operands.insert(operands.end(), {use(at->value), blockOperand(at->from)});
    Block* block = code_.blocks[first.block];
    block->insert(block->first, code_.make(generic::Phi, operands));
  }
}

void Builder::terminate(const llvm::Instruction& terminator, const float* probabilities) {
  const unsigned count = terminator.getNumSuccessors();
  const auto successor = [&](unsigned index) { return blockOf(terminator.getSuccessor(index)); };
  for (unsigned i = 0; i < count; ++i)
    block_->addSuccessor(successor(i), probabilities[i]);

  if (const auto* ret = llvm::dyn_cast<llvm::ReturnInst>(&terminator)) {
    returnValue(*ret);
  } else if (const auto* assembly = llvm::dyn_cast<llvm::CallBrInst>(&terminator)) {
    inlineAssembly(*assembly);
    dag_.effect(Op::Jump, {}, successor(0)->id);
  } else if (!llvm::isa<llvm::BranchInst, llvm::SwitchInst, llvm::IndirectBrInst,
                        llvm::UnreachableInst>(terminator)) {
    throw Unsupported(std::string("the instruction ") + terminator.getOpcodeName());
  } else if (block_->successors.size() <= 1) {
    dag_.effect(count == 0 ? Op::Unreachable : Op::Jump, {}, count == 0 ? 0 : successor(0)->id);
  } else if (const auto* table = llvm::dyn_cast<llvm::SwitchInst>(&terminator)) {
    std::vector<std::uint32_t>& targets = code_.jumpTables.emplace_back();
    for (const auto& entry : table->cases()) {
      const std::size_t index = entry.getCaseValue()->getZExtValue();
      targets.resize(std::max(targets.size(), index + 1), successor(0)->id);
      targets[index] = blockOf(entry.getCaseSuccessor())->id;
    }
    dag_.effect(Op::JumpTable, {scalar(table->getCondition())}, code_.jumpTables.size() - 1);
  } else if (const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&terminator)) {
    dag_.effect(Op::Branch, {scalar(branch->getCondition())},
                successor(0)->id | std::uint64_t{successor(1)->id} << 32);
  } else {
    dag_.effect(Op::IndirectJump, {scalar(terminator.getOperand(0))});
  }
}

Type Builder::scalarType(const llvm::Type* type) const {
  // The address spaces from 256 up stand for segments, which ordinary accesses do not reach.
  if (type->isPointerTy() && type->getPointerAddressSpace() < 256)
    return word_;
  if (type->isIntegerTy())
    return Type::integer(type->getIntegerBitWidth());
  if (type->isFloatTy() || type->isDoubleTy())
    return Type::floating(type->isFloatTy() ? 32 : 64);
  if (type->isX86_FP80Ty() && lowering_.tables.extendedClass)
    return Type::floating(80);
  // libgcc has these functions only where words have 64 bits.
  if (type->isFP128Ty() && word_.bits() == 64)
    return Type::floating(128);
  throw Unsupported("the type " + nameOf(type));
}

void Builder::addLeaves(llvm::Type* type, std::uint64_t bitOffset, bool byLanes,
                        Leaves& leaves) const {
  if (auto* structure = llvm::dyn_cast<llvm::StructType>(type)) {
    const llvm::StructLayout* fields = layout_.getStructLayout(structure);
    for (unsigned i = 0; i < structure->getNumElements(); ++i)
      addLeaves(structure->getElementType(i), bitOffset + fields->getElementOffsetInBits(i),
                byLanes, leaves);
  } else if (type->isArrayTy()) {
    const std::uint64_t stride = layout_.getTypeAllocSizeInBits(type->getArrayElementType());
    for (std::uint64_t i = 0; i < type->getArrayNumElements(); ++i)
      addLeaves(type->getArrayElementType(), bitOffset + i * stride, byLanes, leaves);
  } else if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) {
    const Type element = scalarType(vector->getElementType());
    if (const std::optional<Type> part = byLanes ? std::nullopt : vectorTypeOf(type)) {
      for (unsigned i = 0; i < vector->getNumElements(); i += part->lanes())
        leaves.push_back(
            {*part, bitOffset + std::uint64_t{i} * element.bits(), vectorBits / 8,
             static_cast<std::uint8_t>(std::min(part->lanes(), vector->getNumElements() - i)),
             element.bits() == 1});
      return;
    }
    const unsigned alignment = layout_.getABITypeAlign(type).value();
    for (std::uint64_t i = 0; i < vector->getNumElements(); ++i)
      leaves.push_back({element, bitOffset + i * element.bits(), i == 0 ? alignment : 1});
  } else if (!type->isVoidTy()) {
    const Type own = scalarType(type);
    leaves.push_back({own, bitOffset,
                      own.bits() <= word_.bits()
                          ? 1
                          : static_cast<unsigned>(layout_.getABITypeAlign(type).value())});
  }
}

Builder::Leaves Builder::leavesOf(llvm::Type* type, bool byLanes) const {
  if (type->isIntOrPtrTy())
    if (const Type own = scalarType(type); own.bits() <= word_.bits())
      return {{own, 0, 1}};
  Leaves leaves;
  addLeaves(type, 0, byLanes, leaves);
  return leaves;
}

/// What most users of a narrow value would otherwise do to it themselves.
Extension Builder::preferredExtension(const llvm::Value& value) const {
  if (value.getType()->isIntegerTy(1))
    return Extension::Zero;
  if (!value.getType()->isIntegerTy())
    return Extension::None;
  if (const Type type = scalarType(value.getType());
      type.bits() % legalizer_.partOf(type).bits() == 0)
    return Extension::None;
  int bySign = 0;
  int byZero = 0;
  for (const llvm::User* user : value.users()) {
    const auto* compare = llvm::dyn_cast<llvm::ICmpInst>(user);
    if (llvm::isa<llvm::SExtInst, llvm::SIToFPInst>(user) ||
        (compare != nullptr && compare->isSigned()))
      ++bySign;
    else if (compare != nullptr || llvm::isa<llvm::ZExtInst>(user))
      ++byZero;
  }
  if (bySign > byZero)
    return Extension::Sign;
  return byZero > 0 ? Extension::Zero : Extension::None;
}

Register Builder::allocateRegisters(llvm::Type* type) {
  const Register first = code_.registerLimit();
  for (const Leaf& leaf : leavesOf(type))
    for (unsigned i = 0; i < registersFor(leaf.type); ++i)
      code_.addRegister(lowering_.classOf(legalizer_.partOf(leaf.type)));
  return first;
}

void Builder::writeRegisters(Register first, const Scalars& parts, Extension extension) {
  for (const Value part : parts) {
    dag_.writeRegister(first, part, static_cast<unsigned>(extension));
    first += registersFor(part.type());
  }
}

void Builder::bind(const llvm::Value& value, std::span<const Value> parts) {
  const std::span<Value> kept = dag_.allocate<Value>(parts.size());
  std::ranges::copy(parts, kept.begin());
  Binding& binding = bindings_[&value];
  binding.scalars = kept.data();
  binding.count = kept.size();
  binding.block = block_->id;
}

void Builder::define(const llvm::Value& value, const Scalars& parts) {
  bind(value, parts);
  if (parts.size() == 1 && parts[0].is(Op::SlotAddress)) {
    bindings_[&value].reg = parts[0]->payload;
    bindings_[&value].isSlot = true;
  } else if (llvm::any_of(value.uses(),
                          [&](const llvm::Use& use) { return placeOf(use) != source_; })) {
    const Register first = bindings_[&value].reg = allocateRegisters(value.getType());
    writeRegisters(first, parts, preferredExtension(value));
  }
}

Value Builder::scalar(const llvm::Value* value) {
  if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(value);
      integer != nullptr && value->getType()->isIntegerTy())
    return integerConstant(integer->getValue());
  if (const auto found = bindings_.find(value);
      found != bindings_.end() && found->second.block == block_->id)
    return found->second.scalars[0];
  return scalars(value)[0];
}

Scalars Builder::scalars(const llvm::Value* value) {
  if (const auto* constant = llvm::dyn_cast<llvm::Constant>(value))
    return constantScalars(*constant);
  const auto found = bindings_.find(value);
  require(found != bindings_.end(), "a value is used before it is defined");
  const Binding binding = found->second;
  if (binding.block == block_->id)
    return {binding.scalars, binding.scalars + binding.count};
  Scalars parts;
  if (binding.isSlot) {
    parts.push_back(dag_.leaf(Op::SlotAddress, word_, binding.reg));
  } else {
    Register reg = binding.reg;
    for (const Leaf& leaf : leavesOf(value->getType())) {
      parts.push_back(dag_.leaf(Op::ReadRegister, leaf.type, reg));
      reg += registersFor(leaf.type);
    }
  }
  return parts;
}

Value Builder::integerConstant(const llvm::APInt& value) {
  const Type type = Type::integer(value.getBitWidth());
  Value sum = dag_.constant(type, value.getRawData()[0]);
  for (unsigned i = 1; i < value.getActiveWords(); ++i)
    sum = dag_.binary(Op::Or, sum,
                      dag_.binary(Op::Shl, dag_.constant(type, value.getRawData()[i]), 64ULL * i));
  return sum;
}

Value Builder::floatConstant(Type type, const llvm::APFloat& value) {
  const llvm::APInt bits = value.bitcastToAPInt();
  return type.bits() <= 64 ? dag_.leaf(Op::FloatConstant, type, bits.getZExtValue())
                           : fromInteger(integerConstant(bits), type);
}

Scalars Builder::constantScalars(const llvm::Constant& constant) {
  llvm::Type* type = constant.getType();
  if (const auto* global = llvm::dyn_cast<llvm::GlobalValue>(&constant))
    return {symbols_.addressOf(dag_, word_, *global)};
  if (const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(&constant))
    return operation(constant, expression->getOpcode());
  if (const auto* label = llvm::dyn_cast<llvm::BlockAddress>(&constant))
    return {symbolNode(dag_, Op::Symbol, word_, symbols_.label(*label->getBasicBlock()))};
  Scalars parts;
  if (type->isAggregateType() || llvm::isa<llvm::FixedVectorType>(type)) {
    for (unsigned i = 0; const llvm::Constant* element = constant.getAggregateElement(i); ++i)
      parts.append(constantScalars(*element));
    return type->isVectorTy() ? fromLanes(type, parts) : parts;
  }
  if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(&constant))
    return {integerConstant(integer->getValue())};
  const Type own = scalarType(type);
  if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(&constant))
    return {floatConstant(own, real->getValueAPF())};
  // Zero is as good an undefined value as any, and stays the same when it is frozen.
  if (llvm::isa<llvm::UndefValue, llvm::ConstantPointerNull>(constant))
    return {own.isFloat() ? floatConstant(own, 0.0) : dag_.constant(own, 0)};
  throw Unsupported("a constant of an unknown kind and the type " + nameOf(type));
}

} // namespace nj::dag
