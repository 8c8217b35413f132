// The whole pipeline, from a module to the bytes of a file.
#pragma once

#include "compiler/codegen/pass_runner.h"
#include "compiler/mc/module_writer.h"

namespace nj {

/// Changes the module on the way. Throws Unsupported, naming the function and the construct.
std::string compileModule(llvm::Module& module, const OutputOptions& output, PassRunner& passes);

} // namespace nj
