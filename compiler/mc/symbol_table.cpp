#include "compiler/mc/symbol_table.h"

#include <llvm/IR/Module.h>

namespace nj {
namespace {

bool isIndirect(const llvm::GlobalValue& value, bool positionIndependent) {
  // A library's thread-local variables are placed only when it is loaded.
  if (value.isThreadLocal())
    return positionIndependent || (value.isDeclarationForLinker() && !value.isDSOLocal());
  // No distance from the code leads to a null address.
  return positionIndependent && (!value.isDSOLocal() || value.hasExternalWeakLinkage());
}

/// The fastest model that is right, unless the variable asks for a faster one.
ThreadModel threadModel(const llvm::GlobalValue& value, bool positionIndependent) {
  using enum ThreadModel;
  const bool isLibrary =
      positionIndependent && value.getParent()->getPIELevel() == llvm::PIELevel::Default;
  const bool isOwn = value.isDSOLocal() || (!isLibrary && !value.isDeclarationForLinker());
  const ThreadModel safe =
      isLibrary ? (isOwn ? LocalDynamic : GeneralDynamic) : (isOwn ? LocalExec : InitialExec);
  // LLVM numbers the models in the same order, from 1.
  return std::max(safe, static_cast<ThreadModel>(value.getThreadLocalMode() - 1));
}

void describe(Symbol& symbol, const llvm::GlobalValue& value, bool positionIndependent) {
  const bool isDefinition = !value.isDeclarationForLinker();
  const bool isWeak = isDefinition ? value.isWeakForLinker() && !value.hasCommonLinkage()
                                   : value.hasExternalWeakLinkage();
  symbol.binding = value.hasLocalLinkage() ? STB_LOCAL : isWeak ? STB_WEAK : STB_GLOBAL;
  symbol.isTemporary = value.hasPrivateLinkage();
  symbol.isIndirect = isIndirect(value, positionIndependent);
  symbol.visibility = value.hasHiddenVisibility()      ? STV_HIDDEN
                      : value.hasProtectedVisibility() ? STV_PROTECTED
                                                       : STV_DEFAULT;
  if (value.isThreadLocal()) {
    symbol.type = STT_TLS;
    symbol.threadModel = threadModel(value, positionIndependent);
  } else if (isDefinition) {
    symbol.type = value.getValueType()->isFunctionTy() ? STT_FUNC : STT_OBJECT;
  }
}

} // namespace

SymbolId SymbolTable::named(llvm::StringRef name) {
  const auto [entry, isNew] = byName_.try_emplace(name, noSymbol);
  if (isNew)
    entry->second = object_.addSymbol({.name = name.str()});
  return entry->second;
}

SymbolId SymbolTable::global(const llvm::GlobalValue& value) {
  if (const auto known = byValue_.find(&value); known != byValue_.end())
    return known->second;
  std::string name =
      value.hasName() ? value.getName().str() : "__unnamed_" + std::to_string(++unnamedCount_);
  // A first byte of 1 asks for the rest as it stands.
  if (name[0] == '\1')
    name.erase(0, 1);
  else if (value.hasPrivateLinkage())
    name.insert(0, ".L");
  const std::size_t countBefore = object_.symbols.size();
  const SymbolId id = named(name);
  if (id >= countBefore || !value.isDeclarationForLinker())
    describe(object_.symbols[id], value, object_.isPositionIndependent);
  return byValue_[&value] = id;
}

SymbolId SymbolTable::external(std::string_view name) {
  if (const llvm::GlobalValue* own = module_.getNamedValue(name))
    return global(*own);
  return named(name);
}

SymbolId SymbolTable::block(const llvm::BasicBlock& block) {
  if (const auto known = byBlock_.find(&block); known != byBlock_.end())
    return known->second;
  const SymbolId id = object_.addTemporary(".Laddress" + std::to_string(blocks_.size()));
  blocks_.push_back({id, global(*block.getParent()), 0});
  return byBlock_[&block] = id;
}

SymbolId SymbolTable::signature(const llvm::Comdat& comdat) {
  const llvm::GlobalValue* owner = module_.getNamedValue(comdat.getName());
  if (owner != nullptr && !owner->hasPrivateLinkage())
    return global(*owner);
  const SymbolId id = named(comdat.getName());
  isOnlySignature_.resize(object_.symbols.size());
  isOnlySignature_[id] = true;
  return id;
}

void SymbolTable::defineUnreachableBlocks() {
  for (const Alias& label : blocks_)
    if (!object_.symbols[label.symbol].isDefined())
      object_.defineAlias(label);
}

void SymbolTable::defineSignatures() {
  for (SectionId id = 0; id < object_.sections.size(); ++id) {
    const SymbolId group = object_.sections[id].group;
    if (group >= isOnlySignature_.size() || !isOnlySignature_[group])
      continue;
    if (Symbol& symbol = object_.symbols[group]; !symbol.isDefined()) {
      symbol.binding = STB_LOCAL;
      symbol.section = id;
    }
  }
}

} // namespace nj
