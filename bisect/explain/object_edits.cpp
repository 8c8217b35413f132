#include "bisect/explain/object_edits.h"

#include "bisect/explain/obstacle.h"

#include <algorithm>

#include <elf.h>

namespace nightjar::explain {
namespace {

using Relocation = ObjectFile::Relocation;
using Section = ObjectFile::Section;
using Symbol = ObjectFile::Symbol;
using namespace std::string_view_literals;

struct Jump {
  std::uint16_t machine;
  std::string_view bytes;
  std::uint32_t tableType;
  /// With its offset from the start of the jump.
  Relocation relocation;
};

constexpr Jump jumps[] = {
    {EM_X86_64, "\xE9\0\0\0\0"sv, SHT_RELA, {.offset = 1, .type = R_X86_64_PC32, .addend = -4}},
    {EM_ARM, "\xFE\xFF\xFF\xEA"sv, SHT_REL, {.type = R_ARM_JUMP24}},
    {EM_AARCH64, "\0\0\0\x14"sv, SHT_RELA, {.type = R_AARCH64_JUMP26}},
};

bool isThumb(const ObjectFile& object, const Piece& function) {
  return object.machine == EM_ARM && std::ranges::any_of(object.symbols, [&](const Symbol& symbol) {
           return symbol.type == STT_FUNC && symbol.section == function.section &&
                  symbol.value == function.start + 1;
         });
}

Section& relocationTable(ObjectFile& object, std::size_t section, std::uint32_t type) {
  for (Section& table : object.sections)
    if (table.type == type && table.info == section)
      return table;
  const std::uint64_t word = object.wide ? 8 : 4;
  return object.sections.emplace_back(
      Section{.name = (type == SHT_RELA ? ".rela" : ".rel") + object.sections[section].name,
              .type = type,
              .link = object.symbolTable,
              .info = static_cast<std::uint32_t>(section),
              .alignment = word,
              .entrySize = word * (type == SHT_RELA ? 3 : 2)});
}

} // namespace

std::uint32_t exportPlace(ObjectFile& definer, const Symbol& place, ObjectFile& user) {
  Symbol alias{.name = fmt::format("nightjar.{}.{}.{}", place.name, place.section, place.value),
               .value = place.value,
               .binding = STB_GLOBAL,
               .type = place.type,
               .other = STV_HIDDEN,
               .section = place.section};
  // What was added is at the end, so the search stops at the first symbol that was there before.
  for (std::size_t i = user.symbols.size() - 1; user.symbols[i].name.starts_with("nightjar."); --i)
    if (user.symbols[i].name == alias.name)
      return static_cast<std::uint32_t>(i);
  definer.symbols.push_back(alias);
  undefine(alias);
  user.symbols.push_back(alias);
  return static_cast<std::uint32_t>(user.symbols.size() - 1);
}

void undefine(Symbol& symbol) {
  symbol.section = SHN_UNDEF;
  symbol.value = symbol.size = 0;
  symbol.binding = STB_GLOBAL;
}

void keepDuplicateSections(ObjectFile& object) {
  for (Section& section : object.sections)
    if (section.type == SHT_GROUP)
      section.bytes.replace(0, 4, 4, '\0');
  for (Symbol& symbol : object.symbols)
    if (symbol.binding != STB_LOCAL && ObjectFile::isDefined(symbol) &&
        (object.sections[symbol.section].flags & SHF_GROUP) != 0)
      symbol.binding = STB_WEAK;
}

bool addJump(ObjectFile& object, const Piece& function, std::uint32_t symbol) {
  const Jump* jump = std::ranges::find(jumps, object.machine, &Jump::machine);
  if (jump == std::end(jumps) || object.bigEndian || isThumb(object, function))
    throw Obstacle("the functions share a section, and calls within one can be redirected only on "
                   "x86-64, ARM and AArch64");
  const std::uint64_t end = function.start + jump->bytes.size();
  Section& code = object.sections[function.section];
  if (end > function.end && function.end != code.size)
    return false;
  code.bytes.replace(function.start, jump->bytes.size(), jump->bytes);

  std::vector<Relocation>& table =
      relocationTable(object, function.section, jump->tableType).relocations;
  std::erase_if(table, [&](const Relocation& old) {
    return old.offset >= function.start && old.offset < std::min(end, function.end);
  });
  Relocation added = jump->relocation;
  added.offset += function.start;
  added.symbol = symbol;
  table.insert(
      std::ranges::find_if(table, [&](const Relocation& old) { return old.offset > added.offset; }),
      added);
  return true;
}

void emptySection(ObjectFile& object, std::size_t section) {
  object.sections[section].bytes.clear();
  for (Section& table : object.sections)
    if (table.info == section)
      table.relocations.clear();
}

} // namespace nightjar::explain
