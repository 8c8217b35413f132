#include "compiler/dag/symbols.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace nj::dag {
namespace {

bool isOnlyCalled(const llvm::GlobalValue& value) {
  const auto* function = llvm::dyn_cast<llvm::Function>(&value);
  return function != nullptr && function->hasLocalLinkage() && !function->hasAddressTaken() &&
         llvm::none_of(function->users(), [](const llvm::User* user) {
           const auto* call = llvm::dyn_cast<llvm::CallInst>(user);
           return call != nullptr && call->isMustTailCall();
         });
}

} // namespace

Symbols::Symbols(const llvm::Module& module, ModuleWriter& writer, bool positionIndependent)
    : module_(module), writer_(writer), positionIndependent_(positionIndependent),
      isForLibrary_(positionIndependent && module.getPIELevel() == llvm::PIELevel::Default) {}

SymbolUse Symbols::global(const llvm::GlobalValue& value) {
  const auto [entry, isNew] = uses_.try_emplace(&value);
  if (isNew)
    entry->second = {.id = writer_.symbol(value),
                     // No distance from the code leads to a null address.
                     .isIndirect = positionIndependent_ &&
                                   (!value.isDSOLocal() || value.hasExternalWeakLinkage()),
                     .isLocal = value.hasLocalLinkage(),
                     .isFunction = value.getValueType()->isFunctionTy(),
                     .isOnlyCalled = isOnlyCalled(value)};
  return entry->second;
}

SymbolUse Symbols::external(std::string_view name) {
  if (const llvm::GlobalValue* own = module_.getNamedValue(name))
    return global(*own);
  return {.id = writer_.external(name), .isIndirect = positionIndependent_, .isFunction = true};
}

SymbolUse Symbols::label(const llvm::BasicBlock& block) {
  return {.id = writer_.blockSymbol(block), .isLocal = true};
}

Value Symbols::addressOf(Dag& dag, Type word, const llvm::GlobalValue& value) {
  SymbolUse symbol = global(value);
  if (!value.isThreadLocal())
    return symbolNode(dag, Op::Symbol, word, symbol);

  // The models are numbered from the most general to the fastest; the program may ask for a faster.
  using Ir = llvm::GlobalValue;
  const bool isOwn = value.isDSOLocal() || (!isForLibrary_ && !value.isDeclarationForLinker());
  const Ir::ThreadLocalMode possible =
      isForLibrary_ ? (isOwn ? Ir::LocalDynamicTLSModel : Ir::GeneralDynamicTLSModel)
                    : (isOwn ? Ir::LocalExecTLSModel : Ir::InitialExecTLSModel);
  const Ir::ThreadLocalMode model = std::max(possible, value.getThreadLocalMode());
  symbol.isIndirect = model == Ir::GeneralDynamicTLSModel || model == Ir::InitialExecTLSModel;
  if (model == Ir::GeneralDynamicTLSModel)
    return symbolNode(dag, Op::ThreadAddress, word, symbol);
  if (model == Ir::LocalDynamicTLSModel) {
    if (!anyOwnThreadLocal_)
      anyOwnThreadLocal_ = symbol;
    const Value block = symbolNode(dag, Op::ThreadBlock, word, *anyOwnThreadLocal_);
    return dag.binary(Op::Add, block, symbolNode(dag, Op::ThreadBlockOffset, word, symbol));
  }
  const Value thread = dag.leaf(Op::ThreadPointer, word);
  return dag.binary(Op::Add, thread, symbolNode(dag, Op::ThreadOffset, word, symbol));
}

} // namespace nj::dag
