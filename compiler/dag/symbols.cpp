#include "compiler/dag/symbols.h"

#include "compiler/mc/object.h"

#include <llvm/IR/Module.h>

namespace nj::dag {

SymbolUse Symbols::global(const llvm::GlobalValue& value) {
  const SymbolId id = writer_.symbol(value);
  const Symbol& symbol = writer_.describe(id);
  return {.id = id,
          .isIndirect = symbol.isIndirect,
          .isLocal = value.hasLocalLinkage(),
          .isFunction = value.getValueType()->isFunctionTy(),
          .isOnlyCalled = symbol.isOnlyCalledHere};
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
