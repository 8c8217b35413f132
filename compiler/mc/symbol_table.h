// Gives a module's globals, its address-taken blocks and run-time functions their symbols.
//
// A symbol is made when first asked for, so declarations that nothing uses cost nothing.
#pragma once

#include "compiler/mc/object.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>

namespace llvm {
class BasicBlock;
class Comdat;
class GlobalValue;
class Module;
} // namespace llvm

namespace nj {

class SymbolTable {
public:
  SymbolTable(const llvm::Module& module, Object& object) : module_(module), object_(object) {}

  SymbolId global(const llvm::GlobalValue& value);
  SymbolId external(std::string_view name);
  SymbolId block(const llvm::BasicBlock& block);
  /// The symbol that names the comdat's section group.
  SymbolId signature(const llvm::Comdat& comdat);

  /// Puts the labels that no code has claimed at the start of their functions.
  void defineUnreachableBlocks();
  /// A signature that is nothing else becomes a local symbol in a section of its group.
  void defineSignatures();

private:
  SymbolId named(llvm::StringRef name);

  const llvm::Module& module_;
  Object& object_;
  llvm::DenseMap<const llvm::GlobalValue*, SymbolId> byValue_;
  llvm::DenseMap<const llvm::BasicBlock*, SymbolId> byBlock_;
  /// Different values can mean one symbol, through an assembler name or a run-time call.
  llvm::StringMap<SymbolId> byName_;
  /// Each block's label, with its function.
  std::vector<Alias> blocks_;
  std::vector<bool> isOnlySignature_;
  unsigned unnamedCount_ = 0;
};

} // namespace nj
