// Bindings, types, sizes, assignments, common symbols, versions and explicit relocations.
#include "compiler/assembler/assembler.h"
#include "compiler/mc/section_names.h"

#include <algorithm>
#include <bit>

namespace nj::assembler {
namespace {

Symbol& readSymbol(Assembler& assembler, Cursor& cursor) {
  return assembler.object().symbols[assembler.symbol(cursor)];
}

void bind(Assembler& assembler, Cursor& cursor, int binding) {
  do {
    Symbol& symbol = readSymbol(assembler, cursor);
    // As in GNU as, a weak symbol stays weak.
    if (binding != STB_GLOBAL || symbol.binding == STB_LOCAL)
      symbol.binding = binding;
    symbol.hasStatedBinding = true;
    symbol.isKept = binding != STB_LOCAL;
    symbol.isTemporary &= binding == STB_LOCAL;
  } while (cursor.accept(',') && !cursor.atEnd());
}

void setVisibility(Assembler& assembler, Cursor& cursor, int visibility) {
  do
    readSymbol(assembler, cursor).visibility = visibility;
  while (cursor.accept(','));
}

void setType(Assembler& assembler, Cursor& cursor, int /*variant*/) {
  struct TypeName {
    std::string_view name, constant;
    std::uint8_t type;
  };
  static constexpr TypeName types[] = {{"function", "STT_FUNC", STT_FUNC},
                                       {"object", "STT_OBJECT", STT_OBJECT},
                                       {"tls_object", "STT_TLS", STT_TLS},
                                       {"common", "STT_COMMON", STT_OBJECT},
                                       {"notype", "STT_NOTYPE", STT_NOTYPE},
                                       {"gnu_indirect_function", "STT_GNU_IFUNC", STT_GNU_IFUNC},
                                       {"gnu_unique_object", "", STT_OBJECT}};
  Symbol& symbol = readSymbol(assembler, cursor);
  cursor.accept(',');
  const char* start = cursor.position();
  if (!cursor.accept('@') && !cursor.accept('%'))
    cursor.accept('#');
  const std::string name = cursor.name("a type, such as %function");
  const auto* known = std::ranges::find_if(
      types, [&](const TypeName& row) { return name == row.name || name == row.constant; });
  if (known == std::end(types))
    throw SyntaxError(start, "unknown symbol type " + name);
  if (symbol.type != STT_TLS)
    symbol.type = known->type;
  if (known->constant.empty()) {
    symbol.binding = STB_GNU_UNIQUE;
    symbol.hasStatedBinding = true;
  }
}

void setSize(Assembler& assembler, Cursor& cursor, int /*variant*/) {
  const SymbolId symbol = assembler.symbol(cursor);
  cursor.expect(',');
  const Value value = assembler.expression(cursor);
  assembler.unfinished.sizes.push_back({symbol, value, assembler.input.origin(value.text.begin())});
}

void set(Assembler& assembler, Cursor& cursor, int mayRepeat) {
  const bool isPlace = cursor.peekWord() == ".";
  const std::string name = cursor.name("a symbol");
  cursor.expect(',');
  const Value value = assembler.expression(cursor);
  if (isPlace)
    advanceTo(assembler, value, 0);
  else
    assembler.symbols.assign(name, value, mayRepeat != 0);
}

void setLazily(Assembler& assembler, Cursor& cursor, int /*variant*/) {
  const std::string name = cursor.name("a symbol");
  cursor.expect(',');
  const Value value = assembler.expression(cursor);
  assembler.symbols.assign(name, value, false);
  assembler.lazySymbols[assembler.symbols.named(name)] = value.text;
}

/// .comm name, size[, alignment]
void common(Assembler& assembler, Cursor& cursor, int isLocal) {
  Object& object = assembler.object();
  const SymbolId id = assembler.symbol(cursor);
  cursor.expect(',');
  const std::int64_t size = assembler.constantIn(cursor, 0, std::int64_t{1} << 48, "the size");
  // Without an alignment, GNU as gives it that of the largest thing that could be in it.
  std::uint64_t alignment =
      std::bit_floor<std::uint64_t>(std::clamp<std::int64_t>(size, 1, isLocal != 0 ? 8 : 16));
  if (cursor.accept(',')) {
    const char* start = cursor.position();
    alignment =
        std::max<std::int64_t>(assembler.constantIn(cursor, 0, 1 << 30, "the alignment"), 1);
    if (!std::has_single_bit(alignment))
      throw SyntaxError(start, "the alignment must be a power of two");
  }
  Symbol& symbol = object.symbols[id];
  const bool isOwn = isLocal != 0 || (symbol.hasStatedBinding && symbol.binding == STB_LOCAL);
  if (isOwn || !symbol.isCommon)
    assembler.symbols.beginDefinition(id);
  symbol.type = STT_OBJECT;
  symbol.size = std::max<std::uint64_t>(symbol.size, size);
  if (isOwn) {
    const SectionId zeros = object.section(withKindOfName(".bss"));
    object.align(zeros, alignment);
    object.define(id, zeros);
    object.sections[zeros].appendZeros(size);
    return;
  }
  symbol.isCommon = true;
  symbol.isTemporary = false;
  symbol.value = std::max(symbol.value, alignment);
  if (symbol.binding == STB_LOCAL)
    symbol.binding = STB_GLOBAL;
}

/// .weakref alias, target
void weakReference(Assembler& assembler, Cursor& cursor, int /*variant*/) {
  const std::string alias = cursor.name("a symbol");
  cursor.expect(',');
  const SymbolId target = assembler.symbol(cursor);
  assembler.symbols.assign(alias, {target}, false);
  assembler.unfinished.weakReferences.emplace_back(assembler.symbols.named(alias), target);
}

/// .symver name, name@VERSION[, remove], with one to three at signs.
void version(Assembler& assembler, Cursor& cursor, int /*variant*/) {
  const SymbolId symbol = assembler.symbol(cursor);
  cursor.expect(',');
  const char* start = cursor.position();
  std::string name = cursor.name("a versioned name");
  while (cursor.accept('@'))
    name.append("@").append(cursor.word());
  if (name.find('@') == std::string::npos)
    throw SyntaxError(start, "expected a name with a version, such as name@VERSION");
  const bool removes = cursor.accept(',');
  if (removes && !cursor.acceptWord("remove"))
    cursor.fail("expected 'remove'");
  assembler.input.spend(2 * sizeof(Symbol));
  assembler.unfinished.versions.push_back({symbol, name, removes, assembler.input.origin()});
}

/// .reloc place, type[, value]
void relocation(Assembler& assembler, Cursor& cursor, int /*variant*/) {
  const Value place = assembler.expression(cursor);
  cursor.expect(',');
  const std::string_view name = cursor.word();
  const std::optional<std::uint32_t> type =
      name == "BFD_RELOC_NONE" ? 0 : assembler.parser->relocationNamed(name);
  if (!type)
    throw SyntaxError(name.begin(), "unknown relocation " + std::string(name));
  const Value value = cursor.accept(',') ? assembler.expression(cursor) : Value();
  Fixup fixup = value.fixup(0, Fixup::Explicit, 0);
  fixup.origin = assembler.input.origin();
  fixup.explicitType = *type;
  assembler.input.spend(2 * sizeof(SymbolState::Relocation));
  assembler.unfinished.relocations.push_back({assembler.section(), place, fixup});
}

/// What these say makes no difference to how the object links.
void ignore(Assembler& /*assembler*/, Cursor& cursor, int /*variant*/) {
  cursor.takeRest();
}

constexpr Directive directives[] = {
    {".globl", bind, STB_GLOBAL},
    {".global", bind, STB_GLOBAL},
    {".weak", bind, STB_WEAK},
    {".local", bind, STB_LOCAL},
    {".hidden", setVisibility, STV_HIDDEN},
    {".protected", setVisibility, STV_PROTECTED},
    {".internal", setVisibility, STV_INTERNAL},
    {".type", setType},
    {".size", setSize},
    {".set", set, 1},
    {".equ", set, 1},
    {".equiv", set, 0},
    {".eqv", setLazily},
    {".comm", common, 0},
    {".common", common, 0},
    {".lcomm", common, 1},
    {".weakref", weakReference},
    {".symver", version},
    {".reloc", relocation},
    {".extern", ignore},
    {".addrsig", ignore},
    {".addrsig_sym", ignore},
    {".cg_profile", ignore},
    {".func", ignore},
    {".endfunc", ignore},
    {".list", ignore},
    {".nolist", ignore},
    {".title", ignore},
    {".sbttl", ignore},
    {".psize", ignore},
    {".eject", ignore},
};

} // namespace

std::span<const Directive> symbolDirectives() {
  return directives;
}

} // namespace nj::assembler
