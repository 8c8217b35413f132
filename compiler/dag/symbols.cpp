#include "compiler/dag/symbols.h"

#include "compiler/mc/object.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace nj::dag {
namespace {

/// Assembly could call it in ways of its own, or count on the usual way of being called.
bool isOnlyCalled(const llvm::GlobalValue& value) {
  const auto* function = llvm::dyn_cast<llvm::Function>(&value);
  return function != nullptr && function->hasLocalLinkage() && !function->hasAddressTaken() &&
         !function->hasFnAttribute(llvm::Attribute::Naked) &&
         function->getParent()->getModuleInlineAsm().empty() &&
         llvm::none_of(function->users(), [](const llvm::User* user) {
           const auto* call = llvm::dyn_cast<llvm::CallInst>(user);
           return call != nullptr && call->isMustTailCall();
         });
}

} // namespace

SymbolUse Symbols::global(const llvm::GlobalValue& value) {
  const auto [entry, isNew] = uses_.try_emplace(&value);
  if (isNew) {
    const SymbolId id = writer_.symbol(value);
    entry->second = {.id = id,
                     .isIndirect = writer_.describe(id).isIndirect,
                     .isLocal = value.hasLocalLinkage(),
                     .isFunction = value.getValueType()->isFunctionTy(),
                     .isOnlyCalled = isOnlyCalled(value)};
  }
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

  using enum ThreadModel;
  const ThreadModel model = writer_.describe(symbol.id).threadModel;
  symbol.isIndirect = model == GeneralDynamic || model == InitialExec;
  if (model == GeneralDynamic)
    return symbolNode(dag, Op::ThreadAddress, word, symbol);
  if (model == LocalDynamic) {
    if (!anyOwnThreadLocal_)
      anyOwnThreadLocal_ = symbol;
    const Value block = symbolNode(dag, Op::ThreadBlock, word, *anyOwnThreadLocal_);
    return dag.binary(Op::Add, block, symbolNode(dag, Op::ThreadBlockOffset, word, symbol));
  }
  const Value thread = dag.leaf(Op::ThreadPointer, word);
  return dag.binary(Op::Add, thread, symbolNode(dag, Op::ThreadOffset, word, symbol));
}

} // namespace nj::dag
