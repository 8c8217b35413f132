// Inline assembly: moves each operand to and from the place that its constraints have given it.

#include "compiler/dag/assembly_constraints.h"
#include "compiler/dag/builder.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InlineAsm.h>

namespace nj::dag {

class Builder::Assembly {
public:
  Assembly(Builder& builder, const llvm::CallBase& call)
      : builder_(builder), dag_(builder.dag_), call_(call),
        source_(*llvm::cast<llvm::InlineAsm>(call.getCalledOperand())),
        plan_(builder.assemblyPlans_.emplace_back(AssemblyPlan{builder.assemblyHooks_, opcode()})) {
    record_.text = source_.getAsmString();
    record_.features = call.getFunction()->getFnAttribute("target-features").getValueAsString();
    if (const llvm::DILocation* location = call.getDebugLoc().get()) {
      record_.file = location->getFilename();
      record_.line = location->getLine();
    }
  }

  Scalars build() {
    try {
      return buildStatement();
    } catch (const Unsupported& fault) {
      throw Unsupported(record_.description() + " with " + fault.what());
    }
  }

private:
  using Kind = AssemblyOperand::Kind;

  Opcode opcode() const {
    if (llvm::isa<llvm::CallBrInst>(call_))
      return generic::InlineAsmGoto;
    return llvm::StringRef(source_.getAsmString()).trim().empty() ? generic::EmptyAsm
                                                                  : generic::InlineAsm;
  }

  Scalars buildStatement() {
    if (source_.getDialect() != llvm::InlineAsm::AD_ATT)
      throw Unsupported("Intel's syntax");
    placed_ = placeOperands(call_, builder_.target_, builder_.lowering_.tables.wordClass,
                            builder_.assemblyHooks_);
    plan_.operands = {immediate(std::ssize(builder_.code_.assemblies))};
    for (const PlacedOperand& operand : placed_.operands)
      add(operand);
    addClobbers();
    dag_.effect(Op::InlineAssembly, {}, inputs_, std::bit_cast<std::uint64_t>(&plan_));
    builder_.code_.assemblies.push_back(record_);

    Scalars pieces;
    for (std::size_t i = 0; i < plan_.results.size(); ++i)
      pieces.push_back(dag_.effect(Op::AssemblyResult, {&resultTypes_[i], 1}, {},
                                   std::bit_cast<std::uint64_t>(&plan_.results[i])));
    Scalars returned;
    Operands rest = pieces;
    for (std::size_t i = 0; i < placed_.operands.size(); ++i)
      if (placed_.operands[i].isOutput)
        returned.append(receive(placed_.operands[i], addresses_[i], rest));
    return returned;
  }

  void add(const PlacedOperand& operand) {
    if (operand.isOutput && plan_.opcode == generic::InlineAsmGoto &&
        (operand.kind != Kind::Memory || !operand.isIndirect))
      throw Unsupported("both labels and outputs in registers");
    const auto first = static_cast<std::uint16_t>(plan_.operands.size());
    Value address = operand.isIndirect ? builder_.scalar(operand.argument) : Value();
    switch (operand.kind) {
    case Kind::Label:
      plan_.operands.push_back(blockOperand(
          builder_.blockOf(llvm::cast<llvm::CallBrInst>(call_).getIndirectDest(labels_++))->id));
      break;
    case Kind::Constant:
      plan_.operands.push_back(constantOf(operand));
      break;
    case Kind::Memory:
      if (operand.tiedTo >= 0 || !address) {
        const Value place =
            operand.tiedTo >= 0 ? addresses_[operand.tiedTo] : slotFor(operand.type);
        if (!operand.isOutput)
          builder_.store(operand.type, valueOf(operand, address), place, 1, false);
        address = place;
      }
      addInput(use(noRegister), address);
      break;
    case Kind::Flags:
      plan_.results.push_back({0, operand.condition, operand.registerClass});
      resultTypes_.push_back(builder_.word_);
      break;
    case Kind::Registers:
      addRegisters(operand, address);
    }
    addresses_.push_back(address);
    record_.operands.push_back({operand.kind, first,
                                static_cast<std::uint16_t>(plan_.operands.size() - first),
                                operand.bits});
  }

  void addRegisters(const PlacedOperand& operand, Value address) {
    const PlacedOperand& owner = operand.tiedTo >= 0 ? placed_.operands[operand.tiedTo] : operand;
    llvm::Type* carrier = carrierOf(owner);
    const Type piece = pieceOf(carrier);
    const Value whole = operand.isOutput
                            ? Value()
                            : reinterpret(valueOf(operand, address), operand.type, carrier)[0];
    for (unsigned i = 0; i < operand.registers.size(); ++i) {
      const Register reg = operand.registers[i];
      // A variable that lives in the stack pointer is only a way to look at it.
      const bool isStack = reg == builder_.target_.stackPointer;
      if (operand.isOutput) {
        plan_.results.push_back(
            {static_cast<unsigned>(plan_.operands.size()), always, operand.registerClass});
        // The text may leave anything above a half word, where a target may want an extension.
        resultTypes_.push_back(piece.isInteger() ? builder_.word_ : piece);
        plan_.operands.push_back(isStack ? use(reg) : def(reg));
        plan_.operands.back().isEarly = operand.isEarly && !isStack;
      } else if (isStack) {
        plan_.operands.push_back(use(reg));
      } else {
        addInput(
            operand.tiedTo >= 0
                ? tiedUse(reg, static_cast<int>(record_.operands[operand.tiedTo].first + i))
                : use(reg),
            piece.isInteger()
                ? dag_.resize(dag_.binary(Op::LShr, whole, std::uint64_t{i} * piece.bits()), piece)
                : whole);
      }
    }
  }

  void addInput(Operand operand, Value value) {
    plan_.inputs.push_back(plan_.operands.size());
    plan_.operands.push_back(operand);
    inputs_.push_back(value);
  }

  /// Each is a def that no operand may share, unless the program has put one there itself.
  void addClobbers() {
    UnitMask read = 0;
    UnitMask written = 0;
    for (const Operand& operand : plan_.operands)
      if (operand.isRegister())
        (operand.isDef ? written : read) |= builder_.target_.registers[operand.id].units;
    for (const Register reg : placed_.clobbers) {
      const UnitMask units = builder_.target_.registers[reg].units;
      if ((units & ~written) != 0)
        plan_.operands.emplace_back(def(reg)).isEarly = (units & (read | written)) == 0;
    }
  }

  /// The output's value, if the call returns it.
  Scalars receive(const PlacedOperand& operand, Value address, Operands& pieces) {
    if (operand.kind == Kind::Memory)
      return operand.isIndirect ? Scalars() : builder_.load(operand.type, address, 1, false);
    const Scalars own(pieces.begin(), pieces.begin() + std::ssize(operand.registers));
    pieces = pieces.subspan(own.size());
    llvm::Type* carrier =
        own.size() == 1 && own[0].type().isInteger() ? integer(own[0].bits()) : carrierOf(operand);
    Scalars value =
        reinterpret({own.size() == 1 ? own[0] : builder_.pack(own)}, carrier, operand.type);
    if (!operand.isIndirect)
      return value;
    builder_.store(operand.type, value, address, 1, false);
    return {};
  }

  Scalars valueOf(const PlacedOperand& operand, Value address) {
    return operand.isIndirect ? builder_.load(operand.type, address, 1, false)
                              : builder_.scalars(operand.argument);
  }

  Operand constantOf(const PlacedOperand& operand) {
    if (operand.symbol == nullptr)
      return immediate(operand.number);
    const auto* label = llvm::dyn_cast<llvm::BlockAddress>(operand.symbol);
    return symbolOperand(
        label != nullptr
            ? builder_.symbols_.label(*label->getBasicBlock()).id
            : builder_.symbols_.global(*llvm::cast<llvm::GlobalValue>(operand.symbol)).id,
        operand.number);
  }

  llvm::Type* integer(unsigned bits) const {
    return llvm::Type::getIntNTy(builder_.context_, bits);
  }

  /// The type that fills the operand's registers exactly.
  llvm::Type* carrierOf(const PlacedOperand& operand) const {
    const Lowering::Tables& tables = builder_.lowering_.tables;
    const ClassId wanted = operand.registerClass;
    llvm::LLVMContext& context = builder_.context_;
    if (wanted == tables.wordClass)
      return integer(operand.registers.size() *
                     builder_.legalizer_.partOf(Type::integer(operand.bits)).bits());
    if (wanted == tables.singleClass && operand.bits <= 32)
      return llvm::Type::getFloatTy(context);
    if (wanted == tables.doubleClass && operand.bits <= 64)
      return llvm::Type::getDoubleTy(context);
    if (wanted == tables.extendedClass)
      return llvm::Type::getX86_FP80Ty(context);
    if (wanted == tables.vectorClass && operand.bits <= vectorBits)
      return llvm::FixedVectorType::get(integer(64), vectorBits / 64);
    throw Unsupported("an operand of the type " + nameOf(operand.type) + " in such a register");
  }

  Type pieceOf(llvm::Type* carrier) const {
    return builder_.legalizer_.partOf(builder_.leavesOf(carrier)[0].type);
  }

  Value slotFor(llvm::Type* type, llvm::Type* other = nullptr) {
    const auto bytesOf = [&](llvm::Type* one) {
      return static_cast<std::uint32_t>(one != nullptr ? builder_.layout_.getTypeAllocSize(one)
                                                       : 1);
    };
    const auto alignment =
        static_cast<std::uint32_t>(builder_.layout_.getABITypeAlign(type).value());
    return dag_.leaf(Op::SlotAddress, builder_.word_,
                     builder_.code_.frame.addSlot(
                         {Slot::Kind::Local, std::max(bytesOf(type), bytesOf(other)), alignment}));
  }

  /// The same low bits as another type. A register for extended floats holds any float by value.
  Scalars reinterpret(const Scalars& parts, llvm::Type* from, llvm::Type* to) {
    if (from == to)
      return parts;
    if (from->isFloatingPointTy() && to->isFloatingPointTy() &&
        (from->isX86_FP80Ty() || to->isX86_FP80Ty()))
      return {builder_.convert(Op::FloatResize, builder_.scalarType(to), parts[0])};
    const auto isScalar = [](const llvm::Type* type) {
      return !type->isAggregateType() && !type->isVectorTy();
    };
    if (isScalar(from) && isScalar(to))
      return {builder_.fromInteger(builder_.asInteger(parts[0]), builder_.scalarType(to))};
    const Value slot = slotFor(from, to);
    const std::uint64_t alignment = builder_.layout_.getABITypeAlign(from).value();
    builder_.store(from, parts, slot, alignment, false);
    return builder_.load(to, slot, alignment, false);
  }

  Builder& builder_;
  Dag& dag_;
  const llvm::CallBase& call_;
  const llvm::InlineAsm& source_;
  AssemblyPlan& plan_;
  InlineAssembly record_;
  PlacedOperands placed_;
  Scalars inputs_;
  /// By operand: where it lies in memory, if it does.
  Scalars addresses_;
  llvm::SmallVector<Type, 4> resultTypes_;
  unsigned labels_ = 0;
};

Scalars Builder::inlineAssembly(const llvm::CallBase& call) {
  return Assembly(*this, call).build();
}

/// A global register variable. Only the stack pointer is kept from the allocator.
Value Builder::readNamedRegister(const llvm::CallBase& call) {
  const auto* names = llvm::cast<llvm::MDNode>(
      llvm::cast<llvm::MetadataAsValue>(call.getArgOperand(0))->getMetadata());
  const llvm::StringRef name = llvm::cast<llvm::MDString>(names->getOperand(0))->getString();
  if (assemblyHooks_.clobbered(name) != target_.stackPointer)
    throw Unsupported("a global variable in the register " + name.str());
  return dag_.resize(dag_.pure(Op::StackPointer, {&word_, 1}, std::array{dag_.chain()}),
                     scalarType(call.getType()));
}

} // namespace nj::dag
