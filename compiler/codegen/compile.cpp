#include "compiler/codegen/compile.h"

#include "compiler/codegen/refusals.h"
#include "compiler/dag/select_function.h"
#include "compiler/machine/optimise.h"
#include "compiler/machine/print.h"
#include "compiler/machine/verify.h"
#include "compiler/regalloc/allocate.h"
#include "compiler/support/error.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/raw_ostream.h>

namespace nj {
namespace {

class Pipeline {
public:
  Pipeline(llvm::Module& module, const OutputOptions& output, PassRunner& passes)
      : target_(findTarget(module.getTargetTriple())), passes_(passes),
        writer_(module, target_, output), code_(target_.description),
        selector_(module, target_, writer_, code_, output.positionIndependent) {}

  void compile(llvm::Function& function);
  std::string finish();

private:
  void inspectIr(const llvm::Function& function, std::string_view pass, bool print) const;
  void inspectCode(std::string_view pass, bool print) const;

  const Target& target_;
  PassRunner& passes_;
  ModuleWriter writer_;
  Function code_;
  dag::FunctionSelector selector_;
};

void Pipeline::inspectIr(const llvm::Function& function, std::string_view pass, bool print) const {
  if (print) {
    // Standard error has no buffer of its own, and would be written word by word.
    llvm::buffer_ostream out(llvm::errs());
    out << "*** after " << pass << ": " << function.getName() << "\n" << function;
  }
  std::string problems;
  llvm::raw_string_ostream stream(problems);
  if (passes_.options().verify && llvm::verifyFunction(function, &stream))
    throw InternalError("the IR is broken after " + std::string(pass) + ":\n" + problems);
}

void Pipeline::inspectCode(std::string_view pass, bool print) const {
  const auto text = [&] {
    return printFunction(code_, [&](SymbolId symbol) { return writer_.name(symbol); });
  };
  if (print)
    llvm::errs() << "*** after " << pass << ": " << code_.name << "\n" << text();
  if (!passes_.options().verify)
    return;
  std::string problems;
  for (const std::string& problem : verifyFunction(code_))
    problems += "\n  " + problem;
  if (!problems.empty())
    throw InternalError("the machine code is broken after " + std::string(pass) + ":" + problems);
}

void Pipeline::compile(llvm::Function& function) {
  refuseUnimplemented(function, target_.irTraits);
  code_.reset(function.getName().str());
  code_.optimiseForSize = function.hasOptSize();
  code_.avoidsRedZone = function.hasFnAttribute(llvm::Attribute::NoRedZone);
  code_.needsCallFrames = function.needsUnwindTableEntry() || function.getSubprogram() != nullptr;
  // Only an alignment beyond the usual one is made sure of, whatever the caller has done.
  if (function.hasFnAttribute("stackrealign") || function.getFnStackAlign())
    code_.frame.addSlot({Slot::Kind::Local, 0,
                         std::max<std::uint32_t>(2 * target_.description.stackAlignment,
                                                 function.getFnStackAlign().valueOrOne().value())});
  passes_.beginFunction(code_.name);
  passes_.afterPass = [&](std::string_view pass, bool print) { inspectIr(function, pass, print); };
  const PreparedFunction prepared = prepareFunction(function, target_.irTraits, passes_);

  passes_.afterPass = [this](std::string_view pass, bool print) { inspectCode(pass, print); };
  passes_.required("select", [&] { selector_.run(function, prepared, passes_); });
  optimiseSsa(code_, target_.machineHooks, passes_);
  allocateRegisters(code_, target_.spillHooks, passes_);
  finishFunction(code_, target_.machineHooks, passes_);
  passes_.afterPass = nullptr;
  passes_.timed("emit", [&] { writer_.addFunction(function, code_); });
}

std::string Pipeline::finish() {
  std::string bytes;
  passes_.timed("emit", [&] { bytes = writer_.finish(); });
  return bytes;
}

} // namespace

std::string compileModule(llvm::Module& module, const OutputOptions& output, PassRunner& passes) {
  Pipeline pipeline(module, output, passes);
  for (llvm::Function& function : module) {
    if (function.isDeclarationForLinker())
      continue;
    const auto place = [&] { return "in function " + function.getName().str() + ": "; };
    try {
      pipeline.compile(function);
    } catch (const Unsupported& error) {
      throw Unsupported(place() + "cannot compile " + error.what());
    } catch (const InternalError& error) {
      throw InternalError(place() + error.what());
    }
  }
  return pipeline.finish();
}

} // namespace nj
