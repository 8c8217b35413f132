// Turns a module's variables and compiled functions into an object file or assembly text.
#pragma once

#include "compiler/machine/function.h"
#include "compiler/target/target.h"

namespace llvm {
class BasicBlock;
class Function;
class GlobalValue;
class Module;
} // namespace llvm

namespace nj {

struct Symbol;

enum class FileType : std::uint8_t { Object, Assembly };

struct OutputOptions {
  FileType fileType = FileType::Object;
  bool functionSections = false;
  bool dataSections = false;
  bool positionIndependent = false;
  /// For `.include` and `.incbin` in inline assembly.
  std::vector<std::string> includeFolders;
};

class ModuleWriter {
public:
  ModuleWriter(const llvm::Module& module, const Target& target, OutputOptions options);
  ~ModuleWriter();

  SymbolId symbol(const llvm::GlobalValue& global);
  /// A function of the run-time library; the module's own symbol if it has one of that name.
  SymbolId external(std::string_view name);
  /// The label of a block whose address is taken. If no machine block claims it, because the block
  /// cannot be reached, it is put at the start of its function.
  SymbolId blockSymbol(const llvm::BasicBlock& block);
  std::string_view name(SymbolId symbol) const;
  const Symbol& describe(SymbolId symbol) const;

  /// `code` must be laid out. Its literal pools and long branches are made here.
  void addFunction(const llvm::Function& function, Function& code);
  /// Adds variables, aliases and constructors, and returns the file's bytes.
  std::string finish();

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace nj
