// The nodes by which code reaches a module's symbols: directly or through the global offset table,
// and a thread-local variable by one of the four models. The module's writer decides which.
#pragma once

#include "compiler/dag/dag.h"
#include "compiler/mc/module_writer.h"

#include <llvm/ADT/DenseMap.h>

#include <optional>

namespace nj::dag {

class Symbols {
public:
  Symbols(const llvm::Module& module, ModuleWriter& writer, bool positionIndependent)
      : module_(module), writer_(writer), positionIndependent_(positionIndependent) {}

  bool isPositionIndependent() const { return positionIndependent_; }

  void beginFunction() { anyOwnThreadLocal_.reset(); }
  SymbolUse global(const llvm::GlobalValue& value);
  /// A function of the run-time library; the module's own if it has one of that name.
  SymbolUse external(std::string_view name);
  SymbolUse label(const llvm::BasicBlock& block);

  /// In the running thread, if it is thread-local.
  Value addressOf(Dag& dag, Type word, const llvm::GlobalValue& value);

private:
  const llvm::Module& module_;
  ModuleWriter& writer_;
  const bool positionIndependent_;
  llvm::DenseMap<const llvm::GlobalValue*, SymbolUse> uses_;
  /// Stands for all in finding the function's ThreadBlock, so that equal nodes are one.
  std::optional<SymbolUse> anyOwnThreadLocal_;
};

inline Value symbolNode(Dag& dag, Op op, Type word, SymbolUse symbol) {
  return dag.leaf(op, word, std::bit_cast<std::uint64_t>(symbol));
}

} // namespace nj::dag
