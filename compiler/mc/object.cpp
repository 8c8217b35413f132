#include "compiler/mc/object.h"

#include "compiler/mc/call_frames.h"
#include "compiler/mc/emitter.h"
#include "compiler/support/error.h"

#include <algorithm>
#include <bit>

namespace nj {
namespace {

std::string keyOf(const SectionHeader& header) {
  const std::uint64_t numbers[] = {header.group, header.linkedTo, header.unique, header.parent};
  return std::string(header.name).append(reinterpret_cast<const char*>(numbers), sizeof numbers);
}

} // namespace

void Symbol::copyAttributes(const Symbol& other) {
  size = other.size;
  binding = other.binding;
  type = other.type;
  visibility = other.visibility;
  isTemporary = other.isTemporary;
  hasStatedBinding = other.hasStatedBinding;
}

void Section::appendZeros(std::uint64_t count) {
  if (type == SHT_NOBITS)
    emptyBytes += count;
  else
    bytes.append(count, '\0');
}

void Section::appendInteger(std::uint64_t value, unsigned count) {
  bytes.append(reinterpret_cast<const char*>(&value), count);
}

FrameStep frameStepOf(const Instruction& callFrame) {
  using enum FrameStep::Kind;
  constexpr FrameStep::Kind byRule[] = {DefineCfa, CfaOffset, Saved, Restore};
  return {byRule[callFrame.operand(0).value],
          static_cast<std::uint32_t>(callFrame.operand(1).value), callFrame.operand(2).value};
}

Object::Object(const Emitter& target, bool listed)
    : emitter(target), keepsListing(listed), flags(target.format().flags) {}

SectionId Object::section(SectionHeader header) {
  if (header.group != noSymbol)
    header.flags |= SHF_GROUP;
  const auto [entry, isNew] = sectionsByKey_.try_emplace(keyOf(header), sections.size());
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

SectionId Object::findSection(const SectionHeader& header) const {
  const auto entry = sectionsByKey_.find(keyOf(header));
  return entry != sectionsByKey_.end() ? entry->second : noSection;
}

SymbolId Object::sectionSymbol(SectionId section) {
  SymbolId& own = sections[section].ownSymbol;
  if (own == noSymbol)
    own = addSymbol(
        {.section = section, .binding = STB_LOCAL, .type = STT_SECTION, .isTemporary = true});
  return own;
}

void Object::align(SectionId section, std::uint64_t alignment) {
  if (alignment <= 1)
    return;
  Section& into = sections[section];
  into.alignment = std::max(into.alignment, alignment);
  const std::uint64_t start = into.size();
  const std::uint64_t padding = -start & (alignment - 1);
  if (!into.stretches.empty() || into.parent != noSection)
    append(section, {.kind = Stretch::Kind::Alignment,
                     .value = {.addend = static_cast<std::int64_t>(alignment)}});
  else if ((into.flags & SHF_EXECINSTR) != 0 && into.type != SHT_NOBITS)
    appendNops(into.bytes, padding);
  else
    into.appendZeros(padding);
  if (keepsListing)
    list(section, start, "\t.p2align\t" + std::to_string(std::countr_zero(alignment)));
}

void Object::appendNops(std::string& bytes, std::uint64_t count) const {
  for (; count > longestNop; count -= longestNop)
    emitter.appendNops(bytes, longestNop);
  emitter.appendNops(bytes, count);
}

void Object::append(SectionId section, Stretch stretch) {
  Section& into = sections[section];
  stretch.offset = into.size();
  into.stretches.push_back(stretch);
  into.appendZeros(1);
}

void Object::list(SectionId section, std::uint64_t start, std::string text) {
  if (keepsListing)
    sections[section].listing.push_back({start, sections[section].size() - start, std::move(text)});
}

SymbolId Object::addSymbol(Symbol symbol) {
  symbols.push_back(std::move(symbol));
  return static_cast<SymbolId>(symbols.size() - 1);
}

SymbolId Object::addTemporary(std::string name) {
  return addSymbol({.name = std::move(name), .binding = STB_LOCAL, .isTemporary = true});
}

SymbolId Object::named(std::string_view name) {
  SymbolId id = find(name);
  if (id == noSymbol) {
    id = addSymbol({.name = std::string(name)});
    symbolsByName_.emplace(symbols.back().name, id);
  }
  return id;
}

SymbolId Object::find(std::string_view name) const {
  const auto entry = symbolsByName_.find(name);
  return entry != symbolsByName_.end() ? entry->second : noSymbol;
}

void Object::forgetName(SymbolId symbol) {
  if (find(symbols[symbol].name) == symbol)
    symbolsByName_.erase(symbols[symbol].name);
}

SymbolId Object::constant(std::string_view bytes, std::uint64_t alignment) {
  const std::size_t size = bytes.size();
  const bool isMerged = std::has_single_bit(size) && size >= 4 && size <= 32 && alignment <= size;
  if (const auto known = constants_.find(std::string(bytes)); isMerged && known != constants_.end())
    return known->second;
  SectionHeader header{".rodata", SHT_PROGBITS, SHF_ALLOC};
  if (isMerged)
    header = {".rodata.cst" + std::to_string(size), SHT_PROGBITS, SHF_ALLOC | SHF_MERGE,
              static_cast<std::uint32_t>(size)};
  const SectionId into = section(std::move(header));
  align(into, isMerged ? size : alignment);
  const SymbolId label = addTemporary(".Lconstant" + std::to_string(symbols.size()));
  define(label, into);
  sections[into].bytes += bytes;
  if (isMerged)
    constants_.emplace(bytes, label);
  return label;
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

void Object::addFrameStep(SectionId section, FrameStep step) {
  if (!debug.isInFrame)
    return;
  step.offset = sections[section].size();
  debug.frames.back().steps.push_back(step);
  if (keepsListing)
    list(section, step.offset, directiveFor(step));
}

} // namespace nj
