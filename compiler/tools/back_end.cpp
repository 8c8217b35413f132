#include "compiler/tools/back_end.h"

#include "compiler/assembler/assemble.h"
#include "compiler/ir/trim_bitcode.h"
#include "compiler/mc/emitter.h"
#include "compiler/support/error.h"
#include "compiler/support/system.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/raw_ostream.h>

#include <cstdio>

namespace nj {
namespace {

void addPasses(llvm::StringRef list, bool toDisable, std::vector<std::string>& names) {
  for (const llvm::StringRef name : llvm::split(list, ',')) {
    const auto pass = std::ranges::find(allPasses(), std::string_view(name), &PassName::name);
    if (name != "all" && pass == allPasses().end()) {
      std::string known;
      for (const PassName& other : allPasses())
        known.append(known.empty() ? "" : ", ").append(other.name);
      throw std::runtime_error("there is no pass '" + name.str() + "'; known passes: " + known);
    }
    if (toDisable && name != "all" && !pass->optional)
      throw std::runtime_error("the pass '" + name.str() + "' cannot be disabled");
    names.push_back(name.str());
  }
}

std::string chooseTriple(llvm::StringRef own, const BackEndOptions& options) {
  return !options.triple.empty() ? options.triple
         : own.empty()           ? std::string(defaultTriple)
                                 : own.str();
}

std::unique_ptr<llvm::Module> parse(llvm::MemoryBufferRef buffer, bool isBitcode,
                                    llvm::LLVMContext& context, const BackEndOptions& options) {
  const auto chooseLayout = [&](llvm::StringRef triple, llvm::StringRef layout) {
    if (layout.empty())
      layout = findTarget(chooseTriple(triple, options)).emitter.format().dataLayout;
    return std::optional(layout.str());
  };
  const std::string name = buffer.getBufferIdentifier().str();
  if (isBitcode) {
    // Text needs its names to be parsed at all.
    context.setDiscardValueNames(options.passes.printAfter.empty());
    const std::optional<std::string> trimmed = trimBitcode(buffer.getBuffer());
    if (trimmed)
      buffer = {*trimmed, name};
    auto module = llvm::parseBitcodeFile(buffer, context, llvm::ParserCallbacks(chooseLayout));
    if (!module)
      throw std::runtime_error(name + ": " + llvm::toString(module.takeError()));
    return std::move(*module);
  }
  auto module = std::make_unique<llvm::Module>(name, context);
  llvm::SMDiagnostic error;
  if (llvm::parseAssemblyInto(buffer, module.get(), nullptr, error, nullptr, chooseLayout))
    throw std::runtime_error(name + ":" + std::to_string(error.getLineNo()) + ":" +
                             std::to_string(error.getColumnNo() + 1) + ": " +
                             error.getMessage().str());
  return module;
}

llvm::Module& readModule(const std::string& ir, const std::string& name,
                         const BackEndOptions& options) {
  // A context owns its modules. This list keeps leak checkers from reporting either.
  static auto& contexts = *new std::vector<std::unique_ptr<llvm::LLVMContext>>;
  llvm::LLVMContext& context = *contexts.emplace_back(std::make_unique<llvm::LLVMContext>());
  const auto* bytes = reinterpret_cast<const unsigned char*>(ir.data());
  const bool isBitcode = ir.size() >= 4 && llvm::isBitcode(bytes, bytes + ir.size());
  llvm::Module& module = *parse({ir, name}, isBitcode, context, options).release();
  module.setTargetTriple(chooseTriple(module.getTargetTriple(), options));
  std::string faults;
  llvm::raw_string_ostream stream(faults);
  if ((!isBitcode || options.passes.verify) && llvm::verifyModule(module, &stream))
    throw std::runtime_error(name + ": invalid IR: " + llvm::StringRef(faults).rtrim().str());
  return module;
}

} // namespace

bool parseBackEndOption(std::string_view argument, BackEndOptions& options) {
  llvm::StringRef text = argument;
  if (!text.consume_front("--") && !text.consume_front("-"))
    return false;
  if (text == "verify") {
    options.passes.verify = true;
  } else if (text == "time-passes") {
    options.passes.timePasses = true;
  } else if (text == "function-sections") {
    options.output.functionSections = true;
  } else if (text == "data-sections") {
    options.output.dataSections = true;
  } else if (text == "relocation-model=pic" || text == "relocation-model=static") {
    options.output.positionIndependent = text.ends_with("pic");
  } else if (text.consume_front("print-after=")) {
    addPasses(text, false, options.passes.printAfter);
  } else if (text.consume_front("disable=")) {
    addPasses(text, true, options.passes.disabled);
  } else if (text.consume_front("mtriple=")) {
    options.triple = text.str();
  } else if (text.consume_front("opt-bisect-limit=")) {
    if (text.getAsInteger(10, options.passes.bisectLimit))
      throw std::runtime_error("-opt-bisect-limit needs a number, not '" + text.str() + "'");
  } else {
    return false;
  }
  return true;
}

std::string backEndHelp() {
  std::string text = R"(  -verify                check the IR, and the code after every pass
  -print-after=PASS,...  print each function after these passes, or after all
  -disable=PASS,...      skip these optional passes, or all
  -opt-bisect-limit=N    run only the first N optional passes, and list them
  -time-passes           report where the time went
  -function-sections     give each function its own section
  -data-sections         give each variable its own section
  -relocation-model=M    static (the default), or pic for position-independent code
  -mtriple=TRIPLE        override the module's target

passes (* optional):
)";
  for (const PassName& pass : allPasses()) {
    std::string line = (pass.optional ? "* " : "  ") + std::string(pass.name) + " ";
    line.resize(std::max<std::size_t>(line.size(), 25), ' ');
    text.append(line).append(pass.summary).append("\n");
  }
  return text;
}

std::string compileIr(const std::string& ir, const std::string& name,
                      const BackEndOptions& options) {
  // A module takes some twenty times the room of its bitcode, and is walked at random.
  preferHugePages(32 * ir.size());
  PassRunner passes(options.passes);
  std::string file;
  try {
    llvm::Module* module = nullptr;
    passes.timed("read", [&] { module = &readModule(ir, name, options); });
    file = compileModule(*module, options.output, passes);
  } catch (const Unsupported& error) {
    throw Unsupported(name + ": " + error.what());
  }
  if (options.passes.timePasses)
    std::fputs(passes.timeReport().c_str(), stderr);
  return file;
}

int reportingErrors(std::string_view toolName, const std::function<int()>& tool) {
  try {
    return tool();
  } catch (const assembler::Rejected& errors) {
    llvm::errs() << errors.what();
  } catch (const InternalError& error) {
    llvm::errs() << toolName << ": internal error: " << error.what() << "\n";
  } catch (const std::exception& error) {
    llvm::errs() << toolName << ": error: " << error.what() << "\n";
  }
  return 1;
}

} // namespace nj
