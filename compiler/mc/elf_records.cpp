#include "compiler/mc/elf_records.h"

#include "compiler/support/error.h"

#include <bit>
#include <cstring>

namespace nj {
namespace {

static_assert(std::endian::native == std::endian::little,
              "records and addends are copied as they lie in memory");

template <typename Record>
void appendRaw(std::string& bytes, const Record& record, std::size_t size = sizeof(Record)) {
  bytes.append(reinterpret_cast<const char*>(&record), size);
}

constexpr Elf32_Word narrow(std::uint64_t value) {
  return static_cast<Elf32_Word>(value);
}

} // namespace

void ElfRecords::append(std::string& bytes, Elf64_Ehdr header) const {
  std::memcpy(header.e_ident, ELFMAG, SELFMAG);
  header.e_ident[EI_CLASS] = isWide_ ? ELFCLASS64 : ELFCLASS32;
  header.e_ident[EI_DATA] = ELFDATA2LSB;
  header.e_ident[EI_VERSION] = EV_CURRENT;
  header.e_version = EV_CURRENT;
  header.e_ehsize = headerBytes();
  header.e_shentsize = sectionBytes();
  if (isWide_)
    return appendRaw(bytes, header);
  Elf32_Ehdr small{.e_type = header.e_type,
                   .e_machine = header.e_machine,
                   .e_version = header.e_version,
                   .e_shoff = narrow(header.e_shoff),
                   .e_flags = header.e_flags,
                   .e_ehsize = header.e_ehsize,
                   .e_shentsize = header.e_shentsize,
                   .e_shnum = header.e_shnum,
                   .e_shstrndx = header.e_shstrndx};
  std::memcpy(small.e_ident, header.e_ident, EI_NIDENT);
  appendRaw(bytes, small);
}

void ElfRecords::append(std::string& bytes, const Elf64_Shdr& section) const {
  if (isWide_)
    return appendRaw(bytes, section);
  appendRaw(bytes,
            Elf32_Shdr{section.sh_name, section.sh_type, narrow(section.sh_flags), 0,
                       narrow(section.sh_offset), narrow(section.sh_size), section.sh_link,
                       section.sh_info, narrow(section.sh_addralign), narrow(section.sh_entsize)});
}

void ElfRecords::append(std::string& bytes, const Elf64_Sym& symbol) const {
  if (isWide_)
    return appendRaw(bytes, symbol);
  appendRaw(bytes, Elf32_Sym{symbol.st_name, narrow(symbol.st_value), narrow(symbol.st_size),
                             symbol.st_info, symbol.st_other, symbol.st_shndx});
}

void ElfRecords::append(std::string& bytes, const Fixup& relocation, std::uint32_t symbol) const {
  const std::uint32_t type = relocation.explicitType;
  if (!isWide_) {
    if (symbol >= 1U << 24)
      throw Unsupported("more than 16,777,215 symbols");
    return appendRaw(bytes,
                     Elf32_Rela{narrow(relocation.offset), ELF32_R_INFO(symbol, type),
                                static_cast<Elf32_Sword>(relocation.addend)},
                     relocationBytes());
  }
  // N64 has the symbol first, then a spare byte, then the third, second and first type.
  const std::uint64_t info = relocations_ == ObjectFormat::Relocations::PackedRela
                                 ? symbol | std::uint64_t{__builtin_bswap32(type)} << 32
                                 : ELF64_R_INFO(symbol, type);
  appendRaw(bytes, Elf64_Rela{relocation.offset, info, relocation.addend}, relocationBytes());
}

} // namespace nj
