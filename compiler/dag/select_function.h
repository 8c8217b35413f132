// Instruction selection for whole functions: for each block, build a DAG, legalize it, and select.
#pragma once

#include "compiler/ir/prepare.h"
#include "compiler/mc/module_writer.h"

namespace nj::dag {

class Builder;

/// One object serves a whole module, to keep its memory.
class FunctionSelector {
public:
  FunctionSelector(const llvm::Module& module, const Target& target, ModuleWriter& writer,
                   Function& code, bool positionIndependent);
  ~FunctionSelector();

  /// Fills `code`, which must be empty, in SSA form.
  void run(const llvm::Function& function, const PreparedFunction& prepared, PassRunner& passes);

private:
  std::unique_ptr<Builder> builder_;
};

} // namespace nj::dag
