#include "compiler/mc/object.h"

#include "compiler/support/error.h"

#include <algorithm>
#include <bit>

namespace nj {

void Section::appendZeros(std::uint64_t count) {
  if (type == SHT_NOBITS)
    emptyBytes += count;
  else
    bytes.append(count, '\0');
}

SectionId Object::section(SectionHeader header) {
  std::string key = header.name;
  if (header.group != noSymbol) {
    key += '\0' + std::to_string(header.group);
    header.flags |= SHF_GROUP;
  }
  const auto [entry, isNew] = sectionsByKey_.try_emplace(std::move(key), sections.size());
  if (isNew) {
    sections.push_back({std::move(header)});
    return entry->second;
  }
  Section& found = sections[entry->second];
  if (((found.flags ^ header.flags) & (SHF_TLS | SHF_MERGE)) != 0 || found.type != header.type)
    throw Unsupported("contents of different kinds in the section " + found.name);
  found.flags |= header.flags;
  return entry->second;
}

void Object::align(SectionId section, std::uint64_t alignment) {
  Section& into = sections[section];
  into.alignment = std::max(into.alignment, alignment);
  const std::uint64_t padding = -into.size() & (alignment - 1);
  // An assembler would pad code with instructions, so there the zeros are left to be printed.
  const std::uint64_t printed = (into.flags & SHF_EXECINSTR) != 0 ? padding : 0;
  if (keepsListing && alignment > 1)
    into.listing.push_back({into.size() + printed, padding - printed,
                            "\t.p2align\t" + std::to_string(std::countr_zero(alignment))});
  into.appendZeros(padding);
}

SymbolId Object::addSymbol(Symbol symbol) {
  symbols.push_back(std::move(symbol));
  return static_cast<SymbolId>(symbols.size() - 1);
}

SymbolId Object::addTemporary(std::string name) {
  return addSymbol({.name = std::move(name), .binding = STB_LOCAL, .isTemporary = true});
}

void Object::define(SymbolId symbol, SectionId section) {
  Symbol& defined = symbols[symbol];
  if (defined.isDefined())
    throw Unsupported("a second definition of the symbol " + defined.name);
  defined.section = section;
  defined.value = sections[section].size();
  if (keepsListing)
    sections[section].listing.push_back({.offset = defined.value, .bytes = 0, .symbol = symbol});
}

void Object::defineAlias(Alias alias) {
  const Symbol& target = symbols[alias.target];
  if (target.section == noSection)
    throw Unsupported("an alias of " + target.name + ", which this file does not define");
  symbols[alias.symbol].section = target.section;
  symbols[alias.symbol].value = target.value + alias.offset;
  aliases.push_back(alias);
}

void Object::mark(SectionId section, std::string_view name) {
  Section& marked = sections[section];
  if (marked.lastMarker == name)
    return;
  marked.lastMarker = name;
  addSymbol({.name = std::string(name),
             .section = section,
             .value = marked.size(),
             .binding = STB_LOCAL});
}

} // namespace nj
