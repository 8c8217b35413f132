#include "compiler/mc/module_writer.h"

#include "compiler/assembler/assemble.h"
#include "compiler/mc/assembly_writer.h"
#include "compiler/mc/elf_writer.h"
#include "compiler/mc/initialiser.h"
#include "compiler/mc/inline_assembly.h"
#include "compiler/mc/placement.h"
#include "compiler/mc/source_map.h"
#include "compiler/support/error.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

#include <utility>

namespace nj {
namespace {

/// The elements of one of LLVM's special arrays, such as llvm.used.
std::vector<const llvm::Constant*> elementsOf(const llvm::Module& module, llvm::StringRef name) {
  std::vector<const llvm::Constant*> elements;
  const llvm::GlobalVariable* array = module.getNamedGlobal(name);
  if (array != nullptr && array->hasInitializer())
    for (const llvm::Use& element : array->getInitializer()->operands())
      elements.push_back(llvm::cast<llvm::Constant>(element));
  return elements;
}

template <typename Work>
void blaming(std::string_view kind, const llvm::GlobalValue& global, Work&& work) {
  try {
    work();
  } catch (const Unsupported& error) {
    throw Unsupported("in " + std::string(kind) + " " + global.getName().str() +
                      ": cannot compile " + error.what());
  }
}

} // namespace

struct ModuleWriter::State {
  const llvm::Module& module;
  const Emitter& emitter;
  OutputOptions options;
  const llvm::DataLayout& layout = module.getDataLayout();
  Object object{emitter, options.fileType == FileType::Assembly || hasAssemblyText(module)};
  SymbolTable symbols{module, object};
  SourceMap sources{object};
  /// What the linker must keep even if nothing refers to it.
  llvm::SmallPtrSet<const llvm::Value*, 8> retained{};
  llvm::DenseMap<SymbolId, const llvm::GlobalAlias*> aliases{};
  unsigned functionCount = 0;

  SymbolId groupOf(const llvm::Comdat* comdat) {
    if (comdat == nullptr || comdat->getSelectionKind() == llvm::Comdat::NoDeduplicate)
      return noSymbol;
    if (comdat->getSelectionKind() != llvm::Comdat::Any)
      throw Unsupported("a comdat that is chosen by its size or contents");
    return symbols.signature(*comdat);
  }

  /// Defines the global's symbol at the aligned end of its section.
  Symbol& place(const llvm::GlobalObject& global, std::uint64_t alignment, bool alone) {
    const SymbolId id = symbols.global(global);
    Symbol& symbol = object.symbols[id];
    const bool isRetained = retained.contains(&global);
    alone = alone || isRetained || global.hasComdat();
    SectionHeader header = sectionFor(global, alignment, alone ? symbol.name : std::string_view(),
                                      options.positionIndependent);
    header.group = groupOf(global.getComdat());
    if (isRetained)
      header.flags |= SHF_GNU_RETAIN;
    const SectionId section = object.section(std::move(header));
    object.align(section, alignment);
    object.define(id, section);
    return symbol;
  }

  void listDirective(SectionId section, std::string_view directive) {
    if (object.keepsListing)
      object.list(section, object.sections[section].size(), "\t" + std::string(directive));
  }

  void beginFrame(const llvm::Function& function, SectionId section) {
    DebugRecords& debug = object.debug;
    const FrameFormat& format = emitter.format().frames;
    const bool unwinds = function.needsUnwindTableEntry() && format.ehFrameType != SHT_NULL;
    if (!unwinds && function.getSubprogram() == nullptr)
      return;
    // Debuggers read .eh_frame too.
    debug.wantsEhFrame = unwinds || (debug.wantsEhFrame && !debug.frames.empty());
    debug.wantsDebugFrame = !debug.wantsEhFrame;
    debug.frames.push_back({.section = section,
                            .start = object.sections[section].size(),
                            .returnColumn = format.returnColumn});
    debug.isInFrame = true;
    listDirective(section, ".cfi_startproc");
  }

  void endFrame(SectionId section) {
    if (!std::exchange(object.debug.isInFrame, false))
      return;
    object.debug.frames.back().end = object.sections[section].size();
    listDirective(section, ".cfi_endproc");
  }

  std::string writeFile() {
    if (!object.keepsListing) {
      emitter.addAttributes(object);
      return writeElf(object);
    }
    const std::string& own = module.getModuleInlineAsm();
    std::string text = writeAssembly(
        object, own.empty() ? "" : "\t.text\n# 1 \"<module assembly>\" 1\n" + own + "# 0 \"\" 2\n");
    if (options.fileType == FileType::Assembly)
      return text;
    return assembler::assemble(std::move(text), "<generated assembly>", emitter,
                               {.isPositionIndependent = options.positionIndependent,
                                .includeFolders = options.includeFolders});
  }

  void addVariable(const llvm::GlobalVariable& variable) {
    const std::uint64_t size = layout.getTypeAllocSize(variable.getValueType());
    if (layout.getPointerSizeInBits() < 64 && size >> layout.getPointerSizeInBits() != 0)
      throw Unsupported("a variable larger than the address space");
    const std::uint64_t alignment = layout.getPreferredAlign(&variable).value();
    if (variable.hasCommonLinkage() && !variable.isThreadLocal() && !variable.hasSection()) {
      Symbol& symbol = object.symbols[symbols.global(variable)];
      symbol.isCommon = true;
      symbol.value = alignment;
      symbol.size = std::max<std::uint64_t>(size, 1);
      return;
    }
    Symbol& symbol = place(variable, alignment, options.dataSections);
    symbol.size = size;
    Section& section = object.sections[symbol.section];
    appendInitialiser(*variable.getInitializer(), layout, symbols, section);
    // Even empty variables have addresses of their own, unless the program lays the section out.
    if (size == 0 && !variable.hasSection())
      section.appendZeros(1);
  }

  void addAlias(const llvm::GlobalAlias& alias) {
    const SymbolId id = symbols.global(alias);
    SymbolId base = id;
    std::int64_t offset = 0;
    for (std::size_t steps = 0; const llvm::GlobalAlias* link = aliases.lookup(base); ++steps) {
      const LinkTimeValue value = evaluate(*link->getAliasee(), layout, symbols);
      if (value.plus == noSymbol || value.minus != noSymbol || steps > aliases.size())
        throw Unsupported("an alias that is no place in a function or variable");
      base = value.plus;
      offset += value.offset;
    }
    object.defineAlias({id, base, offset});
    Symbol& symbol = object.symbols[id];
    if (object.symbols[base].type != STT_OBJECT)
      symbol.type = object.symbols[base].type;
    symbol.size = alias.getValueType()->isSized() ? layout.getTypeAllocSize(alias.getValueType())
                                                  : object.symbols[base].size;
  }

  /// The linker sorts the sections by the priority in their names.
  void addStructors(llvm::StringRef arrayName, const std::string& sectionName, std::uint32_t type) {
    constexpr std::uint64_t defaultPriority = 65535;
    for (const llvm::Constant* entry : elementsOf(module, arrayName)) {
      const llvm::Constant& function = *entry->getAggregateElement(1);
      if (function.isNullValue())
        break;
      SectionHeader header{sectionName, type, SHF_ALLOC | SHF_WRITE};
      const std::uint64_t priority =
          entry->getAggregateElement(0U)->getUniqueInteger().getZExtValue();
      if (priority != defaultPriority)
        header.name += "." + std::to_string(priority);
      if (const auto* key = llvm::dyn_cast<llvm::GlobalValue>(entry->getAggregateElement(2))) {
        if (key->isDeclarationForLinker())
          continue;
        header.group = groupOf(key->getComdat());
      }
      const SectionId section = object.section(std::move(header));
      object.align(section, layout.getPointerSize());
      appendInitialiser(function, layout, symbols, object.sections[section]);
    }
  }
};

ModuleWriter::ModuleWriter(const llvm::Module& module, const Target& target, OutputOptions options)
    : state_(new State{module, target.emitter, std::move(options)}) {
  if (module.getCodeModel().value_or(llvm::CodeModel::Small) != llvm::CodeModel::Small)
    throw Unsupported("cannot compile for any code model but the small one");
  if (!module.ifunc_empty())
    throw Unsupported("cannot compile the ifunc " + module.ifunc_begin()->getName().str());
  state_->object.isPositionIndependent = state_->options.positionIndependent;
  const std::string& source = module.getSourceFileName();
  state_->object.sourceName = source.substr(source.rfind('/') + 1);
  for (const llvm::Constant* used : elementsOf(module, "llvm.used"))
    state_->retained.insert(used->stripPointerCasts());
}

ModuleWriter::~ModuleWriter() = default;

SymbolId ModuleWriter::symbol(const llvm::GlobalValue& global) {
  return state_->symbols.global(global);
}

SymbolId ModuleWriter::external(std::string_view name) {
  return state_->symbols.external(name);
}

SymbolId ModuleWriter::blockSymbol(const llvm::BasicBlock& block) {
  return state_->symbols.block(block);
}

std::string_view ModuleWriter::name(SymbolId symbol) const {
  return state_->object.symbols[symbol].name;
}

const Symbol& ModuleWriter::describe(SymbolId symbol) const {
  return state_->object.symbols[symbol];
}

void ModuleWriter::addFunction(const llvm::Function& function, Function& code) {
  State& state = *state_;
  const std::uint64_t alignment = std::max<std::uint64_t>(state.emitter.format().functionAlignment,
                                                          function.getAlign().valueOrOne().value());
  Symbol& symbol = state.place(function, alignment, state.options.functionSections);
  const SectionId section = symbol.section;
  const llvm::DISubprogram* source = function.getSubprogram();
  if (source != nullptr)
    state.sources.beginFunction(*source, code, section);
  state.beginFrame(function, section);
  state.emitter.emitFunction(code, state.functionCount++, state.object, section);
  state.endFrame(section);
  if (source != nullptr)
    state.sources.endFunction();
  symbol.size = state.object.sections[section].size() - symbol.value;
  if (state.object.keepsListing) {
    const std::string name = symbolExpression(symbol.name);
    state.listDirective(section, ".size\t" + name + ", .-" + name);
  }
}

std::string ModuleWriter::finish() {
  State& state = *state_;
  for (const llvm::GlobalVariable& variable : state.module.globals()) {
    if (variable.isDeclarationForLinker() || variable.getName().starts_with("llvm.") ||
        variable.getSection() == "llvm.metadata")
      continue;
    blaming("variable", variable, [&] { state.addVariable(variable); });
  }
  state.addStructors("llvm.global_ctors", ".init_array", SHT_INIT_ARRAY);
  state.addStructors("llvm.global_dtors", ".fini_array", SHT_FINI_ARRAY);
  for (const llvm::GlobalAlias& alias : state.module.aliases())
    state.aliases[state.symbols.global(alias)] = &alias;
  for (const llvm::GlobalAlias& alias : state.module.aliases())
    if (!alias.hasAvailableExternallyLinkage())
      blaming("alias", alias, [&] { state.addAlias(alias); });
  state.symbols.defineUnreachableBlocks();
  state.symbols.defineSignatures();
  state.sources.finish();
  // Its presence tells the linker that the stack need not be executable.
  state.object.section({".note.GNU-stack"});
  return state.writeFile();
}

} // namespace nj
