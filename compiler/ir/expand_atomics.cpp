// Atomic loads and stores become plain ones between fences. Updates stay, between fences, if the
// target has them, and otherwise become loops round its compare-and-swap, or calls of libgcc's
// __sync functions, which are barriers themselves. What is too wide for those, or under-aligned, is
// left to libatomic, as other compilers leave it.
#include "compiler/ir/passes.h"
#include "compiler/support/error.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace nj {
namespace {

using namespace llvm;

struct Update {
  AtomicRMWInst::BinOp operation;
  unsigned node;
  const char* syncFunction;
};

constexpr Update updates[] = {{AtomicRMWInst::Xchg, atomic::Swap, "lock_test_and_set"},
                              {AtomicRMWInst::Add, atomic::Add, "fetch_and_add"},
                              {AtomicRMWInst::Sub, atomic::Sub, "fetch_and_sub"},
                              {AtomicRMWInst::And, atomic::And, "fetch_and_and"},
                              {AtomicRMWInst::Nand, atomic::Nand, "fetch_and_nand"},
                              {AtomicRMWInst::Or, atomic::Or, "fetch_and_or"},
                              {AtomicRMWInst::Xor, atomic::Xor, "fetch_and_xor"}};

class AtomicExpander {
public:
  AtomicExpander(Instruction& access, Value* address, Type* type, Align alignment,
                 const IrTraits& traits)
      : access_(access), builder_(&access), address_(address), type_(type), traits_(traits) {
    const unsigned bits = access.getDataLayout().getTypeStoreSizeInBits(type);
    needsLibrary_ = bits > traits.widestAtomicBits || alignment.value() * 8 < bits;
    integer_ = builder_.getIntNTy(bits);
  }

  void expand(LoadInst& load) {
    if (needsLibrary_) {
      Value* result = inMemory(PoisonValue::get(type_));
      callLibrary("__atomic_load", {result, sequential()});
      replaceWith(builder_.CreateLoad(type_, result));
      return;
    }
    if (!fitsWord()) {
      Value* zero = ConstantInt::get(integer_, 0);
      replaceWith(compareAndSwap(zero, zero));
      return;
    }
    builder_.SetInsertPoint(load.getNextNode());
    fenceIf(isAcquireOrStronger(load.getOrdering()));
    load.setAtomic(AtomicOrdering::NotAtomic);
    load.setVolatile(true);
  }

  void expand(StoreInst& store) {
    if (needsLibrary_) {
      callLibrary("__atomic_store", {inMemory(store.getValueOperand()), sequential()});
      store.eraseFromParent();
      return;
    }
    const bool isSequential = store.getOrdering() == AtomicOrdering::SequentiallyConsistent;
    fenceIf(isReleaseOrStronger(store.getOrdering()));
    if (!fitsWord() || (isSequential && traits_.ordersStores)) {
      apply(updates[0], store.getValueOperand());
      store.eraseFromParent();
      return;
    }
    builder_.SetInsertPoint(store.getNextNode());
    fenceIf(isSequential);
    store.setAtomic(AtomicOrdering::NotAtomic);
    store.setVolatile(true);
  }

  void expand(AtomicCmpXchgInst& exchange) {
    if (isNative()) {
      surroundWithFences(exchange.getMergedOrdering());
      return;
    }
    Value* found = compareAndSwap(exchange.getCompareOperand(), exchange.getNewValOperand());
    Value* pair = builder_.CreateInsertValue(PoisonValue::get(exchange.getType()), found, 0);
    replaceWith(builder_.CreateInsertValue(
        pair, builder_.CreateICmpEQ(found, exchange.getCompareOperand()), 1));
  }

  void expand(AtomicRMWInst& update) {
    if (isNative())
      surroundWithFences(update.getOrdering());
    Value* operand = update.getValOperand();
    const Update* kind = std::ranges::find(updates, update.getOperation(), &Update::operation);
    const unsigned nodes =
        traits_.atomics | (update.use_empty() ? traits_.atomicsWithoutResult : 0);
    if (isNative() && update.getOperation() == AtomicRMWInst::Sub && (nodes & atomic::Sub) == 0) {
      kind = std::ranges::find(updates, AtomicRMWInst::Add, &Update::operation);
      operand = builder_.CreateNeg(operand);
    }
    if (kind != std::end(updates) && !needsLibrary_ && (!isNative() || (nodes & kind->node) != 0)) {
      // The library's exchange alone is no release barrier.
      fenceIf(!isNative() && kind->node == atomic::Swap &&
              isReleaseOrStronger(update.getOrdering()));
      replaceWith(apply(*kind, operand));
      return;
    }
    // The first read is only a guess, so it may tear.
    Value* guess = builder_.CreateAlignedLoad(type_, address_, update.getAlign(), true);
    BasicBlock* before = update.getParent();
    BasicBlock* after = before->splitBasicBlock(&update);
    BasicBlock* retry = BasicBlock::Create(update.getContext(), "", before->getParent(), after);
    before->getTerminator()->setSuccessor(0, retry);
    builder_.SetInsertPoint(retry);
    PHINode* old = builder_.CreatePHI(type_, 2);
    Value* found = compareAndSwap(old, updated(update.getOperation(), old, update.getValOperand()));
    builder_.CreateCondBr(builder_.CreateICmpEQ(asInteger(found), asInteger(old)), after, retry);
    old->addIncoming(guess, before);
    old->addIncoming(found, retry);
    replaceWith(found);
  }

private:
  bool fitsWord() const { return !needsLibrary_ && integer_->getBitWidth() <= traits_.wordBits; }
  bool isNative() const { return fitsWord() && (traits_.atomics & atomic::CompareSwap) != 0; }
  Value* asInteger(Value* value) { return builder_.CreateBitOrPointerCast(value, integer_); }

  /// Where the processor keeps the order, later passes must still be made to.
  void fenceIf(bool needed) {
    if (needed)
      builder_.CreateFence(AtomicOrdering::SequentiallyConsistent,
                           traits_.ordersStores ? SyncScope::SingleThread : SyncScope::System);
  }

  void surroundWithFences(AtomicOrdering ordering) {
    fenceIf(isReleaseOrStronger(ordering));
    builder_.SetInsertPoint(access_.getNextNode());
    fenceIf(isAcquireOrStronger(ordering));
    builder_.SetInsertPoint(&access_);
  }

  void replaceWith(Value* value) {
    access_.replaceAllUsesWith(value);
    access_.eraseFromParent();
  }

  Value* callSync(const char* operation, ArrayRef<Value*> operands) {
    Type* passed = integer_->getBitWidth() < 32 ? builder_.getInt32Ty() : integer_;
    SmallVector<Value*, 3> arguments{address_};
    SmallVector<Type*, 3> types{address_->getType()};
    for (Value* operand : operands) {
      arguments.push_back(builder_.CreateSExt(asInteger(operand), passed));
      types.push_back(passed);
    }
    const std::string name =
        std::string("__sync_") + operation + "_" + std::to_string(integer_->getBitWidth() / 8);
    Value* result = builder_.CreateCall(
        access_.getModule()->getOrInsertFunction(name, FunctionType::get(passed, types, false)),
        arguments);
    return builder_.CreateBitOrPointerCast(builder_.CreateTrunc(result, integer_), type_);
  }

  Value* inMemory(Value* value) {
    BasicBlock& entry = access_.getFunction()->front();
    Value* local = IRBuilder<>(&entry, entry.begin()).CreateAlloca(type_);
    builder_.CreateStore(value, local);
    return local;
  }

  /// C's memory_order_seq_cst, which serves for all orderings.
  Value* sequential() { return builder_.getIntN(traits_.wordBits, 5); }

  /// libatomic's functions for any size take that and the address first.
  void callLibrary(const char* name, ArrayRef<Value*> operands) {
    SmallVector<Value*, 6> arguments{
        builder_.getIntN(traits_.wordBits, integer_->getBitWidth() / 8), address_};
    arguments.append(operands.begin(), operands.end());
    const auto types = to_vector(map_range(arguments, [](Value* each) { return each->getType(); }));
    builder_.CreateCall(access_.getModule()->getOrInsertFunction(
                            name, FunctionType::get(builder_.getVoidTy(), types, false)),
                        arguments);
  }

  Value* compareAndSwap(Value* expected, Value* wanted) {
    if (needsLibrary_) {
      // If it fails, it leaves there what it found.
      Value* found = inMemory(expected);
      callLibrary("__atomic_compare_exchange",
                  {found, inMemory(wanted), sequential(), sequential()});
      return builder_.CreateLoad(type_, found);
    }
    if (!isNative())
      return callSync("val_compare_and_swap", {expected, wanted});
    Value* old = asInteger(expected);
    Value* pair =
        builder_.CreateAtomicCmpXchg(address_, old, asInteger(wanted), std::nullopt,
                                     AtomicOrdering::Monotonic, AtomicOrdering::Monotonic);
    return builder_.CreateBitOrPointerCast(builder_.CreateExtractValue(pair, 0), type_);
  }

  /// Gives the old value.
  Value* apply(const Update& update, Value* operand) {
    if (!isNative())
      return callSync(update.syncFunction, {operand});
    Value* old = builder_.CreateAtomicRMW(update.operation, address_, asInteger(operand),
                                          std::nullopt, AtomicOrdering::Monotonic);
    return builder_.CreateBitOrPointerCast(old, type_);
  }

  Value* updated(AtomicRMWInst::BinOp operation, Value* old, Value* operand) {
    const auto keepOldIf = [&](CmpInst::Predicate predicate) {
      return builder_.CreateSelect(builder_.CreateICmp(predicate, old, operand), old, operand);
    };
    switch (operation) {
    case AtomicRMWInst::Xchg:
      return operand;
    case AtomicRMWInst::Add:
      return builder_.CreateAdd(old, operand);
    case AtomicRMWInst::Sub:
      return builder_.CreateSub(old, operand);
    case AtomicRMWInst::And:
      return builder_.CreateAnd(old, operand);
    case AtomicRMWInst::Nand:
      return builder_.CreateNot(builder_.CreateAnd(old, operand));
    case AtomicRMWInst::Or:
      return builder_.CreateOr(old, operand);
    case AtomicRMWInst::Xor:
      return builder_.CreateXor(old, operand);
    case AtomicRMWInst::Max:
      return keepOldIf(CmpInst::ICMP_SGT);
    case AtomicRMWInst::Min:
      return keepOldIf(CmpInst::ICMP_SLT);
    case AtomicRMWInst::UMax:
      return keepOldIf(CmpInst::ICMP_UGT);
    case AtomicRMWInst::UMin:
      return keepOldIf(CmpInst::ICMP_ULT);
    case AtomicRMWInst::FAdd:
      return builder_.CreateFAdd(old, operand);
    case AtomicRMWInst::FSub:
      return builder_.CreateFSub(old, operand);
    case AtomicRMWInst::FMax:
      return builder_.CreateMaxNum(old, operand);
    case AtomicRMWInst::FMin:
      return builder_.CreateMinNum(old, operand);
    case AtomicRMWInst::UIncWrap: {
      Value* next = builder_.CreateAdd(old, ConstantInt::get(type_, 1));
      return builder_.CreateSelect(builder_.CreateICmpULT(old, operand), next,
                                   ConstantInt::get(type_, 0));
    }
    case AtomicRMWInst::UDecWrap: {
      // From zero the subtraction wraps, so one comparison covers both reasons to start again.
      Value* next = builder_.CreateSub(old, ConstantInt::get(type_, 1));
      return builder_.CreateSelect(builder_.CreateICmpULT(next, operand), next, operand);
    }
    default:
      throw Unsupported("atomicrmw " + AtomicRMWInst::getOperationName(operation).str());
    }
  }

  Instruction& access_;
  IRBuilder<> builder_;
  Value* address_;
  Type* type_;
  IntegerType* integer_;
  bool needsLibrary_;
  const IrTraits& traits_;
};

} // namespace

void expandAtomic(Instruction& instruction, const IrTraits& traits) {
  const auto expand = [&](auto* access, const Value* value) {
    AtomicExpander(instruction, access->getPointerOperand(), value->getType(), access->getAlign(),
                   traits)
        .expand(*access);
  };
  if (auto* load = dyn_cast<LoadInst>(&instruction))
    expand(load, load);
  else if (auto* store = dyn_cast<StoreInst>(&instruction))
    expand(store, store->getValueOperand());
  else if (auto* update = dyn_cast<AtomicRMWInst>(&instruction))
    expand(update, update);
  else if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
    expand(exchange, exchange->getCompareOperand());
  else if (auto& fence = cast<FenceInst>(instruction);
           traits.ordersStores && fence.getOrdering() != AtomicOrdering::SequentiallyConsistent)
    fence.setSyncScopeID(SyncScope::SingleThread);
}

} // namespace nj
