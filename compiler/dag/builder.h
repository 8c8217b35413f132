// Builds the DAG of each block from LLVM IR.
//
// An IR value becomes its Scalars: one for an integer, pointer or float, and one for each element
// of an array or structure. A vector becomes as many of the target's vectors as hold it, or else
// one scalar for each lane. A value that other blocks use gets consecutive virtual registers. Calls
// leave here with their arguments already in legal types and in places.
#pragma once

#include "compiler/dag/arguments.h"
#include "compiler/dag/inline_assembly.h"
#include "compiler/dag/merge_accesses.h"
#include "compiler/dag/select_function.h"
#include "compiler/dag/selector.h"
#include "compiler/dag/symbols.h"
#include "compiler/dag/vectors.h"
#include "compiler/support/error.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Instructions.h>

namespace nj::dag {

using Scalars = llvm::SmallVector<Value, 4>;

class Builder {
public:
  Builder(const llvm::Module& module, const Target& target, ModuleWriter& writer, Function& code,
          bool positionIndependent);
  void run(const llvm::Function& function, const PreparedFunction& prepared, PassRunner& passes);

private:
  /// One scalar of an IR type.
  struct Leaf {
    Type type;
    /// Where it lies in memory, in bits: the elements of a vector are packed.
    std::uint64_t bitOffset;
    /// What it asks of its place among arguments.
    unsigned alignment;
    /// Of a vector: how many of its lanes are in use, and whether each stands for one bit.
    std::uint8_t lanes = 1;
    bool isMask = false;

    unsigned bits() const { return lanes * type.lane().bits(); }
  };
  using Leaves = llvm::SmallVector<Leaf, 4>;

  struct Binding {
    /// Valid while `block` is the one being built.
    const Value* scalars = nullptr;
    std::uint32_t count = 0;
    std::uint32_t block = ~0U;
    /// The first of its registers; for a static alloca, its slot.
    Register reg = noRegister;
    bool isSlot = false;
    Extension extension = Extension::None;
  };
  struct PhiInput {
    const llvm::PHINode* phi;
    const llvm::Value* value;
  };
  struct PhiOperand {
    Register result;
    Register value;
    std::uint32_t from;
    std::uint32_t block;
  };

  // builder.cpp: blocks, values and registers.
  void createBlocks(const PreparedFunction& prepared);
  void buildBlock(const llvm::BasicBlock& block, const float* probabilities);
  void locate(const llvm::DILocation* location);
  void feedPhis();
  void notePhiFacts(std::size_t firstOperand);
  void createPhis();
  void terminate(const llvm::Instruction& terminator, const float* probabilities);
  Block* blockOf(const llvm::BasicBlock* block) const { return blocks_.lookup(block); }
  Type scalarType(const llvm::Type* type) const;
  void addLeaves(llvm::Type* type, std::uint64_t bitOffset, bool byLanes, Leaves& leaves) const;
  /// With `byLanes`, as if the target had no vectors.
  Leaves leavesOf(llvm::Type* type, bool byLanes = false) const;
  Scalars scalars(const llvm::Value* value);
  Value scalar(const llvm::Value* value);
  Scalars constantScalars(const llvm::Constant& constant);
  Value integerConstant(const llvm::APInt& value);
  Value floatConstant(Type type, const llvm::APFloat& value);
  void bind(const llvm::Value& value, std::span<const Value> parts);
  void define(const llvm::Value& value, const Scalars& parts);
  Register allocateRegisters(llvm::Type* type);
  void writeRegisters(Register first, const Scalars& parts, Extension extension);
  unsigned registersFor(Type type) const { return legalizer_.partsOf(type); }
  Extension preferredExtension(const llvm::Value& value) const;

  // build_operation.cpp: what instructions and constant expressions have in common.
  Scalars operation(const llvm::User& user, unsigned opcode);
  Scalars laneByLane(const llvm::User& user, unsigned opcode);
  Value lane(const llvm::User& user, unsigned opcode, Type type, Operands operands);
  Value choose(const llvm::User& select, Value condition, Value ifTrue, Value ifFalse);
  Scalars bitcast(const llvm::User& user);
  Scalars elementAddresses(const llvm::User& user);
  Scalars vectorOperation(const llvm::User& user, unsigned opcode);
  Scalars aggregateOperation(const llvm::User& user, unsigned opcode);
  Value asInteger(Value value);
  Value fromInteger(Value bits, Type type);
  Value pack(const Scalars& parts);
  Scalars unpack(Value bits, const Leaves& leaves);

  // build_vector.cpp, build_vector_convert.cpp and build_vector_intrinsic.cpp. Those that take an
  // instruction give nothing if it should go lane by lane.
  /// That of its registers, if it is a vector that the target's can hold.
  std::optional<Type> vectorTypeOf(const llvm::Type* type) const;
  Scalars lanesOf(llvm::Type* type, const Scalars& parts);
  Scalars lanesOf(const llvm::Value* value) { return lanesOf(value->getType(), scalars(value)); }
  Scalars fromLanes(llvm::Type* type, const Scalars& lanes);
  /// With lanes of so many bits; by default of whatever width is at hand.
  Scalars maskOf(const llvm::Value* mask, unsigned bits = 0);
  Scalars rememberMask(const llvm::Value& mask, const Scalars& parts);
  /// An integer with a bit for each lane.
  Value maskBits(const llvm::Value* mask);
  Scalars wholeVectors(const llvm::User& user, unsigned opcode);
  Scalars inNarrowLanes(const llvm::User& user);
  Scalars binaryLanes(const llvm::User& user, unsigned opcode);
  Scalars selectLanes(const llvm::User& user);
  Scalars shuffle(const llvm::User& user);
  Scalars insertLane(const llvm::User& user);
  Scalars convertLanes(const llvm::User& user, unsigned opcode);
  Scalars vectorBitcast(const llvm::User& user);
  Scalars vectorIntrinsic(const llvm::CallInst& call);
  Scalars reduceLanes(const llvm::CallInst& call, bool mayBeNan);

  // build_float.cpp: operations that are library calls for some types.
  Value floatBinary(Op op, Value left, Value right);
  /// FNeg, FAbs or FSqrt.
  Value floatUnary(Op op, Value value);
  Value floatCompare(unsigned outcomes, Value left, Value right);
  /// FloatResize, or between a float and an integer.
  Value convert(Op op, Type type, Value value);
  Value floatConstant(Type type, double value);
  Value signBitOf(Type type);
  /// Of the maths library; `name` is that for doubles.
  Value mathsCall(std::string_view name, Operands operands, Type result);

  // build_memory.cpp
  struct Piece {
    std::uint64_t offset;
    Access access;
  };
  using Pieces = llvm::SmallVector<Piece, 16>;
  Value loadLeaf(const Leaf& leaf, Value address, Access access);
  void storeLeaf(Value value, Value address, Access access);
  Scalars load(llvm::Type* type, Value address, std::uint64_t alignment, bool isVolatile);
  void store(llvm::Type* type, const Scalars& parts, Value address, std::uint64_t alignment,
             bool isVolatile);
  Scalars atomic(const llvm::Instruction& instruction);
  Value allocate(const llvm::AllocaInst& alloca);
  /// The accesses that cover a block of memory; nothing if they would be more than `most`.
  std::optional<Pieces> blockPieces(std::uint64_t bytes, std::uint64_t alignment,
                                    std::size_t most) const;
  void copyInline(Value to, Value from, const Pieces& pieces);
  void fillInline(Value to, Value byte, const Pieces& pieces);
  void copyMemory(Value to, Value from, std::uint64_t bytes, std::uint64_t alignment);
  void memoryIntrinsic(const llvm::CallBase& call);
  Value offsetBy(Value address, std::uint64_t bytes) {
    return dag_.binary(Op::Add, address, bytes);
  }

  // build_arguments.cpp: values as the pieces that a convention passes, and incoming arguments.
  struct Argument {
    llvm::Type* type;
    Scalars parts;
    Extension extension = Extension::None;
    /// It is among those that a variadic function does not name.
    bool isUnnamed = false;
    /// For an aggregate passed by value, of which `parts` is the address.
    llvm::Type* pointee = nullptr;
    unsigned pointeeAlignment = 0;
  };
  /// What a scalar travels as: `count` pieces of one type.
  struct Carrier {
    Type type;
    unsigned count;
  };
  const CallingConvention& conventionOf(unsigned id, bool isVariadic) const;
  void refuseWideVectors(const llvm::FunctionType& type, unsigned conventionId) const;
  Carrier carrierOf(Type type, const CallingConvention& convention, bool isUnnamed = false) const;
  Leaves piecesOf(llvm::Type* type, const CallingConvention& convention,
                  bool isUnnamed = false) const;
  Scalars toPieces(const Argument& argument, const CallingConvention& convention);
  Scalars fromPieces(llvm::Type* type, Operands pieces, Extension extension,
                     const CallingConvention& convention);
  /// Nothing if the value does not fit the result registers, and so goes through memory.
  std::optional<std::span<const Register>> resultRegisters(llvm::Type* type,
                                                           const CallingConvention& convention);
  void receiveArguments();
  Value readArgumentRegister(Register reg, Type type);
  Value argumentSlot(std::uint64_t bytes, std::uint32_t offset);
  Value savedRegisters(std::span<const Register> registers, const CallingConvention& convention,
                       std::uint32_t bytes);
  void saveUnnamedArguments(const ArgumentPlaces& places, const CallingConvention& convention);
  void startVariadicList(Value list);
  void copyVariadicList(Value to, Value from);

  // build_call.cpp
  std::uint64_t linkage(std::span<const Register> arguments,
                        std::span<const Register> results = {});
  void passAggregate(const Argument& argument, const ArgumentPlaces::Spread& spread,
                     Scalars& values);
  struct Signature {
    const CallingConvention& convention;
    llvm::Type* result;
    Extension resultExtension = Extension::None;
    bool isVariadic = false;
  };
  Scalars emitCall(Value callee, llvm::SmallVectorImpl<Argument>& arguments,
                   const Signature& signature, bool mayBeTail);
  Scalars call(const llvm::CallInst& call);
  Value libraryCall(std::string_view name, Operands operands, Type result, bool mayBeTail = false);
  bool isInTailPosition(const llvm::CallBase& call, const CallingConvention& convention) const;
  void returnValue(const llvm::ReturnInst& instruction);

  // build_intrinsic.cpp
  Scalars intrinsic(const llvm::CallInst& call);

  // build_inline_assembly.cpp
  class Assembly;
  Scalars inlineAssembly(const llvm::CallBase& call);
  Value readNamedRegister(const llvm::CallBase& call);

  // build_arithmetic_intrinsic.cpp and build_float_intrinsic.cpp. Those that take an intrinsic
  // give no Value for one that they do not know.
  Scalars laneWise(const llvm::CallInst& call);
  Value integerIntrinsic(unsigned intrinsic, Type type, Operands operands);
  Value reduce(unsigned intrinsic, llvm::ArrayRef<Scalars> inputs);
  std::pair<Value, Value> withOverflow(Op op, bool isSigned, Value a, Value b);
  Value asClamp(const llvm::CallInst& call);
  Value saturate(Op op, bool isSigned, Value a, Value b);
  Value funnelShift(bool left, Value high, Value low, Value amount);
  Value saturatingShift(bool isSigned, Value value, Value amount);
  Value floatIntrinsic(unsigned intrinsic, Type type, Operands operands, bool mayBeNan = true);
  Value floatExtreme(bool isMinimum, Value a, Value b);
  Value saturatingConversion(bool isSigned, Type type, Value value);
  std::pair<Value, Value> fractionAndExponent(Value value);
  Value classTest(Value value, unsigned classes);

  const llvm::DataLayout& layout_;
  llvm::LLVMContext& context_;
  const TargetDescription& target_;
  const Lowering& lowering_;
  const InlineAssemblyHooks& assemblyHooks_;
  Symbols symbols_;
  Function& code_;
  const Type word_;
  Dag dag_;
  Dag legal_;
  VectorMath vectors_;
  Legalizer legalizer_;
  AccessMerger merger_;
  Selector selector_;

  const llvm::Function* function_ = nullptr;
  const llvm::AllocaInst* stackGuard_ = nullptr;
  const llvm::BasicBlock* source_ = nullptr;
  Block* block_ = nullptr;
  bool makesTailCalls_ = false;
  bool endedByTailCall_ = false;
  llvm::DenseMap<const llvm::Value*, Binding> bindings_;
  /// Of the block being built.
  llvm::DenseMap<const llvm::Value*, Scalars> masks_;
  llvm::DenseMap<const llvm::BasicBlock*, Block*> blocks_;
  /// By block: the phis of its successors, and what it gives them.
  std::vector<llvm::SmallVector<PhiInput, 2>> phiInputs_;
  std::vector<PhiOperand> phiOperands_;
  std::deque<AssemblyPlan> assemblyPlans_;
  /// By block: whether a later block gives its phis a value, and the first block that has done so.
  struct PhiSources {
    bool hasLater = false;
    std::uint32_t first = ~0U;
  };
  std::vector<PhiSources> phiSources_;
  /// Values of the entry block that later blocks may need.
  Register resultAddress_ = noRegister;
  Register returnAddress_ = noRegister;
  /// Where the unnamed arguments start: the slots, and the offsets within a save area.
  struct {
    std::uint32_t stackSlot;
    std::uint32_t saveSlot;
    std::uint32_t integerOffset;
    std::uint32_t vectorOffset;
  } unnamed_ = {};
  llvm::DenseMap<const llvm::DILocation*, std::uint32_t> locations_;
};

inline Access accessAt(std::uint64_t offset, unsigned bits, std::uint64_t alignment,
                       bool isVolatile = false) {
  return {.bits = bits,
          .alignmentLog = static_cast<std::uint8_t>(std::countr_zero(alignment | offset)),
          .isVolatile = isVolatile};
}

/// The node for an IR opcode, if there is one.
std::optional<Op> binaryOp(unsigned opcode);
Relation relationOf(llvm::CmpInst::Predicate predicate);

inline Extension extensionOf(bool isSigned, bool isUnsigned) {
  return isSigned ? Extension::Sign : isUnsigned ? Extension::Zero : Extension::None;
}

/// Throws if the attributes ask for a register or a place other than the convention's.
void refuseSpecialPassing(llvm::AttributeSet attributes);

const llvm::fltSemantics& semanticsOf(Type type);
/// The two letters for a type in the names of libgcc's functions.
const char* modeOf(Type type);

/// How a type is written in the IR, for messages.
std::string nameOf(const llvm::Type* type);

} // namespace nj::dag
