// What a section's name says of its type and flags, by ELF's and the linkers' conventions.
#pragma once

#include "compiler/mc/object.h"

namespace nj {

/// `.bss` and `.bss.anything` are of one kind. `flags` are added to those of the kind.
SectionHeader withKindOfName(std::string name, std::uint64_t flags = 0);

struct SectionLetter {
  std::uint64_t flag;
  char letter;
};

/// How `.section` spells the flags.
constexpr SectionLetter sectionLetters[] = {
    {SHF_ALLOC, 'a'},      {SHF_WRITE, 'w'},  {SHF_EXECINSTR, 'x'}, {SHF_MERGE, 'M'},
    {SHF_STRINGS, 'S'},    {SHF_TLS, 'T'},    {SHF_GROUP, 'G'},     {SHF_GNU_RETAIN, 'R'},
    {SHF_LINK_ORDER, 'o'}, {SHF_EXCLUDE, 'e'}};

struct SectionTypeName {
  std::uint32_t type;
  std::string_view name;
};

constexpr SectionTypeName sectionTypeNames[] = {{SHT_PROGBITS, "progbits"},
                                                {SHT_NOBITS, "nobits"},
                                                {SHT_NOTE, "note"},
                                                {SHT_INIT_ARRAY, "init_array"},
                                                {SHT_FINI_ARRAY, "fini_array"},
                                                {SHT_PREINIT_ARRAY, "preinit_array"}};

} // namespace nj
