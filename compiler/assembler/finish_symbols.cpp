// What can be said of symbols only when all the input is read, or all the code is laid out.
#include "compiler/assembler/assembler.h"
#include "compiler/mc/formulas.h"

namespace nj::assembler {
namespace {

/// From now on a reference to it is one to what its formula names.
void makeTransparent(Object& object, SymbolId id) {
  object.forgetName(id);
  object.symbols[id].name.clear();
  object.symbols[id].isTemporary = true;
}

void bindWeakReferences(Assembler& assembler) {
  Object& object = assembler.object();
  for (const auto& [alias, target] : assembler.unfinished.weakReferences) {
    if (object.symbols[alias].formula != noFormula)
      makeTransparent(object, alias);
    Symbol& symbol = object.symbols[target];
    if (!symbol.isDefined() && !symbol.hasStatedBinding && !assembler.symbols.isUsed(target))
      symbol.binding = STB_WEAK;
  }
}

/// A section's name is a label of its start, and a group's, if it is nothing else, of a member.
void bindSectionNames(Assembler& assembler) {
  Object& object = assembler.object();
  const auto defineAtStart = [&](SymbolId id, SectionId section) {
    Symbol& symbol = object.symbols[id];
    if (symbol.isDefined() || symbol.hasStatedBinding)
      return;
    symbol.binding = STB_LOCAL;
    symbol.section = section;
    symbol.isTemporary = true;
  };
  for (SectionId id = 0; id < object.sections.size(); ++id) {
    const Section& section = object.sections[id];
    if (const SymbolId name = object.find(section.name); name != noSymbol)
      defineAtStart(name, id);
    if (section.group != noSymbol && !assembler.symbols.isUsed(section.group))
      defineAtStart(section.group, id);
  }
}

void setSizes(Assembler& assembler, Evaluator& evaluator) {
  Object& object = assembler.object();
  for (const SymbolState::Size& size : assembler.unfinished.sizes) {
    blaming(size.origin, [&] {
      const Sum value = evaluator.evaluate(size.value);
      if (!value.isConstant())
        throw Unsupported("a size must be a number, or a distance between labels of one section");
      object.symbols[size.symbol].size = value.addend;
    });
  }
  for (const Alias& alias : object.aliases)
    if (object.symbols[alias.symbol].size == 0)
      object.symbols[alias.symbol].size = object.symbols[alias.target].size;
}

void addVersion(Object& object, const SymbolState::Version& version) {
  Symbol& original = object.symbols[version.symbol];
  std::string name = version.name;
  const std::size_t at = name.find('@');
  const bool adapts = name.compare(at, 3, "@@@") == 0;
  if (adapts)
    name.erase(at, original.isDefined() ? 1 : 2);
  if (!original.isDefined() && name.compare(at, 2, "@@") == 0)
    throw LateError(version.origin, "a default version must be defined in this file");
  if (original.isDefined() && !adapts && !version.removesOriginal) {
    Symbol copy = original;
    copy.name = std::move(name);
    object.addSymbol(std::move(copy));
  } else {
    object.forgetName(version.symbol);
    original.name = std::move(name);
  }
}

void addRelocation(Object& object, Evaluator& evaluator, const SymbolState::Relocation& request) {
  const Sum place = evaluator.evaluate(request.place);
  SectionId id = request.section;
  Fixup fixup = request.fixup;
  fixup.offset = place.addend;
  if (place.symbol != noSymbol) {
    id = object.symbols[place.symbol].section;
    fixup.offset += object.symbols[place.symbol].value;
  }
  if (id == noSection || place.minus != noSymbol || fixup.offset > object.sections[id].size() ||
      object.sections[id].parent != noSection)
    throw Unsupported("a relocation must be at a place in a section of this file");
  object.sections[id].fixups.push_back(fixup);
}

} // namespace

void bindSymbols(Assembler& assembler) {
  bindWeakReferences(assembler);
  bindSectionNames(assembler);
  // Only a defined symbol can be local.
  for (Symbol& symbol : assembler.object().symbols)
    if (symbol.binding == STB_LOCAL && !symbol.isDefined())
      symbol.binding = STB_GLOBAL;
}

void finishSymbols(Assembler& assembler) {
  Object& object = assembler.object();
  Evaluator evaluator(object);
  setSizes(assembler, evaluator);
  for (const SymbolState::Version& version : assembler.unfinished.versions)
    addVersion(object, version);
  for (const SymbolState::Relocation& request : assembler.unfinished.relocations)
    blaming(request.fixup.origin, [&] { addRelocation(object, evaluator, request); });
}

} // namespace nj::assembler
