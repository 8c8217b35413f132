#include "compiler/mc/section_names.h"

namespace nj {
namespace {

constexpr std::uint64_t writable = SHF_ALLOC | SHF_WRITE;
constexpr std::uint64_t executable = SHF_ALLOC | SHF_EXECINSTR;

struct KnownSection {
  std::string_view name;
  std::uint32_t type;
  std::uint64_t flags;
  bool takesSuffix = true;
};

constexpr KnownSection knownSections[] = {
    {".text", SHT_PROGBITS, executable},
    {".rodata", SHT_PROGBITS, SHF_ALLOC},
    {".data", SHT_PROGBITS, writable},
    {".bss", SHT_NOBITS, writable},
    {".tdata", SHT_PROGBITS, writable | SHF_TLS},
    {".tbss", SHT_NOBITS, writable | SHF_TLS},
    {".init", SHT_PROGBITS, executable, false},
    {".fini", SHT_PROGBITS, executable, false},
    {".init_array", SHT_INIT_ARRAY, writable},
    {".fini_array", SHT_FINI_ARRAY, writable},
    {".preinit_array", SHT_PREINIT_ARRAY, writable},
    {".note", SHT_NOTE, 0},
};

} // namespace

SectionHeader withKindOfName(std::string name, std::uint64_t flags) {
  for (const KnownSection& known : knownSections)
    if (name.starts_with(known.name) &&
        (name.size() == known.name.size() || (known.takesSuffix && name[known.name.size()] == '.')))
      return {std::move(name), known.type, known.flags | flags};
  return {std::move(name), SHT_PROGBITS, flags};
}

} // namespace nj
