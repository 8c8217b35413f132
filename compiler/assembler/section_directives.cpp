// Sections, their groups, subsections, and the stack of them.
#include "compiler/assembler/assembler.h"
#include "compiler/mc/section_names.h"

#include <algorithm>
#include <limits>

namespace nj::assembler {
namespace {

constexpr std::int64_t largestWord = std::numeric_limits<std::uint32_t>::max();
/// An empty section's queue of stretches has a block already.
constexpr std::size_t sectionCost = sizeof(Section) + 1024;

SectionId wholeOf(Assembler& assembler, SectionId id) {
  const SectionId parent = assembler.object().sections[id].parent;
  return parent != noSection ? parent : id;
}

SectionId findOrMake(Assembler& assembler, SectionHeader header) {
  if (const SectionId found = assembler.object().findSection(header); found != noSection)
    return found;
  assembler.input.spend(sectionCost + 3 * header.name.size());
  return assembler.object().section(std::move(header));
}

void enter(Assembler& assembler, SectionId id, std::int64_t subsection) {
  if (subsection != 0 && id != assembler.offsetSection) {
    SectionHeader header = assembler.object().sections[id];
    header.parent = id;
    header.unique = subsection;
    id = findOrMake(assembler, std::move(header));
  }
  assembler.sections = {.present = id, .previous = assembler.section()};
}

std::int64_t readSubsection(Assembler& assembler, Cursor& cursor) {
  return cursor.atEnd() ? 0 : assembler.constantIn(cursor, 0, largestWord, "the subsection");
}

/// Unlike a symbol's, a section's name may hold almost anything.
std::string readName(Cursor& cursor, std::string_view what) {
  if (cursor.peek() == '"')
    return cursor.name(what);
  const std::string_view name =
      cursor.rest().substr(0, cursor.rest().find_first_of(std::string_view(", \t\r\0", 5)));
  if (name.empty())
    cursor.fail("expected " + std::string(what));
  cursor.skip(name.size());
  return std::string(name);
}

std::uint32_t readType(Assembler& assembler, Cursor& cursor) {
  const char* start = cursor.position();
  if ((cursor.accept('@') || cursor.accept('%')) && isDigit(cursor.peek()))
    return assembler.constantIn(cursor, 1, largestWord, "the type");
  const std::string name = cursor.name("a section type, such as %progbits");
  const auto* known = std::ranges::find(sectionTypeNames, name, &SectionTypeName::name);
  if (known != std::end(sectionTypeNames))
    return known->type;
  if (name == "unwind" && assembler.format.frames.ehFrameType != SHT_NULL)
    return assembler.format.frames.ehFrameType;
  throw SyntaxError(start, "unknown section type " + name);
}

/// Returns whether the section is to join the group of the present one.
bool readFlags(Cursor& cursor, SectionHeader& header) {
  const char* start = cursor.position();
  const std::string letters = cursor.string();
  for (const char letter : letters) {
    const auto* known = std::ranges::find(sectionLetters, letter, &SectionLetter::letter);
    if (known != std::end(sectionLetters))
      header.flags |= known->flag;
    else if (letter != '?')
      throw SyntaxError(start, std::string("unknown section flag '") + letter + "'");
  }
  return letters.find('?') != std::string::npos;
}

/// The older spelling: #alloc, #write
void readFlagWords(Cursor& cursor, SectionHeader& header) {
  static constexpr std::pair<std::string_view, std::uint64_t> words[] = {
      {"alloc", SHF_ALLOC},
      {"write", SHF_WRITE},
      {"execinstr", SHF_EXECINSTR},
      {"exclude", SHF_EXCLUDE},
      {"tls", SHF_TLS}};
  do {
    cursor.expect('#');
    const auto* known = std::ranges::find_if(
        words, [&](const auto& word) { return cursor.acceptWord(word.first); });
    if (known == std::end(words))
      cursor.fail("expected a section flag, such as #alloc");
    header.flags |= known->second;
  } while (cursor.accept(','));
}

void readLink(Assembler& assembler, Cursor& cursor, SectionHeader& header) {
  if (cursor.acceptWord("0"))
    return;
  const char* start = cursor.position();
  const Symbol& symbol = assembler.object().symbols[assembler.symbol(cursor)];
  header.linkedTo = symbol.section != noSection ? wholeOf(assembler, symbol.section)
                                                : assembler.object().findSection({symbol.name});
  if (header.linkedTo == noSection)
    throw SyntaxError(start, "expected a label or a section from before this line");
}

/// "flags"[, type[, entry size][, linked symbol][, group[, comdat]][, unique, number]]
void readAttributes(Assembler& assembler, Cursor& cursor, SectionHeader& header) {
  if (readFlags(cursor, header)) {
    header.group = assembler.present().group;
    header.isComdat = assembler.present().isComdat;
  }
  if (cursor.accept(','))
    header.type = readType(assembler, cursor);
  const auto needs = [&](std::uint64_t flag, const std::string& what) {
    if ((header.flags & flag) != 0 && !cursor.accept(','))
      cursor.fail("these flags need a type, and then " + what);
    return (header.flags & flag) != 0;
  };
  if (needs(SHF_MERGE, "the size of an entry"))
    header.entryBytes = assembler.constantIn(cursor, 1, largestWord, "the size of an entry");
  if (needs(SHF_LINK_ORDER, "the symbol to link to"))
    readLink(assembler, cursor, header);
  if (needs(SHF_GROUP, "the name of the group")) {
    header.group = assembler.symbols.named(readName(cursor, "the name of a group"));
    Cursor ahead = cursor;
    header.isComdat = ahead.accept(',') && ahead.acceptWord("comdat");
    if (header.isComdat)
      cursor = ahead;
  }
  if (!cursor.accept(','))
    return;
  if (!cursor.acceptWord("unique"))
    cursor.fail("expected 'unique' or the end of the statement");
  cursor.expect(',');
  header.unique = 1 + assembler.constantIn(cursor, 0, largestWord, "the number");
}

void section(Assembler& assembler, Cursor& cursor, int pushes) {
  const char* start = cursor.position();
  SectionHeader header = withKindOfName(readName(cursor, "the name of a section"));
  bool hasAttributes = cursor.accept(',');
  std::int64_t subsection = 0;
  if (pushes != 0 && hasAttributes && cursor.peek() != '"') {
    subsection = readSubsection(assembler, cursor);
    hasAttributes = cursor.accept(',');
  }
  if (hasAttributes && cursor.peek() == '#')
    readFlagWords(cursor, header);
  else if (hasAttributes)
    readAttributes(assembler, cursor, header);
  cursor.expectEnd();
  const SectionId id = findOrMake(assembler, header);
  const Section& found = assembler.object().sections[id];
  if (hasAttributes && (header.flags & ~found.flags) != 0)
    assembler.warn(start, "the section " + found.name + " keeps the flags that it first had");
  if (pushes != 0)
    assembler.pushedSections.push_back(assembler.sections);
  enter(assembler, id, subsection);
}

void standardSection(Assembler& assembler, Cursor& cursor, int index) {
  constexpr std::string_view names[] = {".text", ".data", ".bss", ".rodata", ".tdata", ".tbss"};
  const std::int64_t subsection = readSubsection(assembler, cursor);
  enter(assembler, findOrMake(assembler, withKindOfName(std::string(names[index]))), subsection);
}

void subsection(Assembler& assembler, Cursor& cursor, int /*variant*/) {
  enter(assembler, wholeOf(assembler, assembler.section()), readSubsection(assembler, cursor));
}

/// .struct offset
void countOffsets(Assembler& assembler, Cursor& cursor, int /*variant*/) {
  const std::int64_t offset = assembler.constantIn(cursor, 0, std::int64_t{1} << 47, "the offset");
  // No input can give a section this number.
  assembler.offsetSection = findOrMake(
      assembler, {.name = "of .struct", .type = SHT_NOBITS, .unique = ~std::uint64_t{0}});
  enter(assembler, assembler.offsetSection, 0);
  assembler.present().emptyBytes = offset;
}

void previous(Assembler& assembler, Cursor& /*cursor*/, int /*variant*/) {
  if (assembler.sections.previous == noSection)
    throw SyntaxError(nullptr, "there is no previous section");
  std::swap(assembler.sections.present, assembler.sections.previous);
}

void popSection(Assembler& assembler, Cursor& /*cursor*/, int /*variant*/) {
  if (assembler.pushedSections.empty())
    throw SyntaxError(nullptr, "this has no .pushsection");
  assembler.sections = assembler.pushedSections.back();
  assembler.pushedSections.pop_back();
}

constexpr Directive directives[] = {
    {".section", section, 0},       {".pushsection", section, 1},  {".popsection", popSection},
    {".previous", previous},        {".subsection", subsection},   {".text", standardSection, 0},
    {".data", standardSection, 1},  {".bss", standardSection, 2},  {".rodata", standardSection, 3},
    {".tdata", standardSection, 4}, {".tbss", standardSection, 5}, {".struct", countOffsets},
    {".offset", countOffsets},
};

} // namespace

std::span<const Directive> sectionDirectives() {
  return directives;
}

} // namespace nj::assembler
