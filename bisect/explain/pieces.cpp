#include "bisect/explain/pieces.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include <elf.h>

namespace nightjar::explain {
namespace {

using Kind = Piece::Kind;
using Section = ObjectFile::Section;
using Symbol = ObjectFile::Symbol;

bool isStartup(const Section& section) {
  return std::ranges::any_of(std::initializer_list<const char*>{".init_array", ".fini_array",
                                                                ".preinit_array", ".ctors",
                                                                ".dtors"},
                             [&](const char* name) { return section.name.starts_with(name); });
}

/// Unwind tables are left out: they describe the code beside them, whether or not that is used.
bool isProgram(const Section& section) {
  return (section.flags & SHF_ALLOC) != 0 && section.name != ".eh_frame" &&
         (section.type == SHT_PROGBITS || section.type == SHT_NOBITS || isStartup(section));
}

bool isCode(const Section& section) {
  return (section.flags & SHF_EXECINSTR) != 0;
}

bool isVariable(const Symbol& symbol) {
  return symbol.type == STT_OBJECT || symbol.type == STT_TLS;
}

/// Whether the compiler made up the name, which may then mean something else in the other object.
bool isMadeUp(const std::string& name, Kind kind) {
  // TinyCC keeps its constants among the variables, as L.1, L.2 and so on.
  return (name.starts_with("L.") && parseNumber(name.substr(2))) ||
         (kind == Kind::Constant && (name.starts_with(".L") || name.starts_with("CSWTCH.")));
}

std::uint64_t startOf(const ObjectFile& object, const Symbol& symbol) {
  const bool marksThumb = object.machine == EM_ARM && symbol.type == STT_FUNC;
  return marksThumb ? symbol.value & ~std::uint64_t{1} : symbol.value;
}

bool overlap(const std::vector<Symbol>& symbols) {
  return std::ranges::adjacent_find(symbols, [](const Symbol& first, const Symbol& second) {
           return first.value + first.size > second.value;
         }) != symbols.end();
}

} // namespace

std::string Piece::owner() const {
  return kind != Kind::Code || names.empty() ? "" : names[0].substr(0, names[0].find(".cold"));
}

Pieces::Pieces(const ObjectFile& object, const std::set<std::string>& undivided) : object_(object) {
  std::vector<std::vector<Symbol>> bySection(object.sections.size());
  for (const Symbol& symbol : object.symbols)
    if (ObjectFile::isDefined(symbol) &&
        (isCode(object.sections[symbol.section]) ? symbol.type == STT_FUNC : isVariable(symbol)))
      bySection[symbol.section].push_back(symbol);
  for (std::size_t i = 0; i < object.sections.size(); ++i) {
    const Section& section = object.sections[i];
    if (!isProgram(section) || section.size == 0)
      continue;
    std::ranges::sort(bySection[i], {},
                      [](const Symbol& symbol) { return std::tie(symbol.value, symbol.name); });
    if (isCode(section))
      cutCode(i, bySection[i]);
    else
      cutData(i, bySection[i], undivided.contains(section.name));
  }
  for (std::size_t i = 0; i < object.sections.size(); ++i)
    addReferences(i);

  // TinyCC gives the static variables of different functions one name.
  std::map<std::string, int> uses;
  for (Piece& piece : pieces_) {
    if (piece.holdsLabels)
      piece.key.clear();
    else if (!piece.key.empty())
      piece.key += fmt::format(" #{}", ++uses[piece.key]);
  }
}

void Pieces::cutCode(std::size_t section, const std::vector<Symbol>& symbols) {
  const std::size_t first = pieces_.size();
  const std::uint64_t end = object_.sections[section].size;
  for (const Symbol& symbol : symbols) {
    const std::uint64_t start = std::min(startOf(object_, symbol), end);
    if (pieces_.size() > first && pieces_.back().start == start) {
      pieces_.back().names.push_back(symbol.name);
      continue;
    }
    if (pieces_.size() > first)
      pieces_.back().end = start;
    pieces_.push_back({Kind::Code, section, start, end, {symbol.name}});
    if (pieces_.back().owner() == symbol.name)
      pieces_.back().key = "function " + symbol.name;
  }
  if (symbols.empty())
    pieces_.push_back({Kind::Code, section, 0, end});
  pieces_.back().alone = pieces_.size() == first + 1 && pieces_.back().start == 0;
}

void Pieces::cutData(std::size_t section, const std::vector<Symbol>& symbols, bool undivided) {
  const Section& header = object_.sections[section];
  const bool writable = (header.flags & SHF_WRITE) != 0 && !header.name.starts_with(".data.rel.ro");
  const Kind kind = writable ? Kind::Variable : Kind::Constant;
  Piece whole{kind, section, 0, header.size};
  whole.alone = true;
  if (isStartup(header)) {
    whole.kind = Kind::Startup;
    whole.names = {header.name};
    whole.key = "list " + header.name;
  } else if ((header.flags & SHF_MERGE) != 0 || symbols.empty()) {
    // Nothing in it has a name or an address that the program could rely on.
  } else if (const bool lone = symbols.size() == 1 && symbols[0].size == header.size;
             lone || (!undivided && !overlap(symbols))) {
    for (const Symbol& symbol : symbols) {
      const bool madeUp = isMadeUp(symbol.name, kind);
      pieces_.push_back({madeUp ? Kind::Constant : kind,
                         section,
                         std::min(symbol.value, header.size),
                         std::min(symbol.value + symbol.size, header.size),
                         {symbol.name},
                         madeUp ? "" : fmt::format("data {} {}", symbol.name, symbol.size),
                         lone});
    }
    return;
  } else {
    std::uint64_t named = 0;
    whole.key = fmt::format("section {} {}", header.name, header.size);
    for (const Symbol& symbol : symbols) {
      whole.names.push_back(symbol.name);
      whole.key += fmt::format(" {} {} {}", symbol.name, symbol.value, symbol.size);
      named += isMadeUp(symbol.name, kind) ? 0 : symbol.size;
    }
    // Between named constants lie others, which belong to the code of this object alone.
    if (!writable && named != header.size)
      whole.key.clear();
  }
  pieces_.push_back(std::move(whole));
}

void Pieces::addReferences(std::size_t table) {
  const Section& header = object_.sections[table];
  for (std::size_t entry = 0; entry < header.relocations.size(); ++entry) {
    const ObjectFile::Relocation& relocation = header.relocations[entry];
    const std::optional<std::size_t> source = at(header.info, relocation.offset);
    if (!source)
      continue;
    Piece& piece = pieces_[*source];
    const Symbol& symbol = object_.symbols[relocation.symbol];
    piece.references.push_back({table, entry, of(symbol)});
    if (piece.kind == Kind::Code || symbol.type == STT_FUNC || !ObjectFile::isDefined(symbol) ||
        !isCode(object_.sections[symbol.section]))
      continue;
    const std::uint64_t address =
        symbol.value + (header.type == SHT_RELA
                            ? relocation.addend
                            : object_.wordAt(object_.sections[header.info], relocation.offset));
    const std::optional<std::size_t> function = at(symbol.section, address);
    if (!function || pieces_[*function].start != address)
      piece.holdsLabels = true;
  }
}

std::optional<std::size_t> Pieces::at(std::size_t section, std::uint64_t offset) const {
  const auto next =
      std::ranges::upper_bound(pieces_, std::pair(section, offset), {}, [](const Piece& piece) {
        return std::pair(piece.section, piece.start);
      });
  if (next == pieces_.begin() || next[-1].section != section || offset >= next[-1].end)
    return std::nullopt;
  return next - pieces_.begin() - 1;
}

std::optional<std::size_t> Pieces::of(const Symbol& symbol) const {
  if (!ObjectFile::isDefined(symbol))
    return std::nullopt;
  const std::optional<std::size_t> found = at(symbol.section, startOf(object_, symbol));
  // A section's symbol comes with an offset, which only its machine knows how to read.
  return found && (symbol.type != STT_SECTION || pieces_[*found].alone) ? found : std::nullopt;
}

std::set<std::string> sectionsReachedByOffset(const ObjectFile& object) {
  std::set<std::string> names;
  for (const Section& table : object.sections)
    for (const ObjectFile::Relocation& relocation : table.relocations)
      if (const Symbol& symbol = object.symbols[relocation.symbol];
          isProgram(object.sections[table.info]) && ObjectFile::isDefined(symbol) &&
          !isVariable(symbol))
        names.insert(object.sections[symbol.section].name);
  return names;
}

} // namespace nightjar::explain
