#include "harness/measure/elf_file.h"

#include "harness/support/hash.h"

#include <algorithm>
#include <tuple>

#include <gelf.h>

namespace nightjar {
namespace {

template <typename Visit>
void forEachSection(Elf* elf, Visit visit) {
  GElf_Shdr header;
  for (Elf_Scn* section = elf_nextscn(elf, nullptr); section != nullptr;
       section = elf_nextscn(elf, section))
    if (gelf_getshdr(section, &header) != nullptr)
      visit(section, header);
}

std::string stringAt(Elf* elf, std::size_t table, std::size_t offset) {
  const char* text = elf_strptr(elf, table, offset);
  return text == nullptr ? "" : text;
}

void blank(std::string& bytes, std::size_t offset, std::size_t size) {
  if (offset < bytes.size())
    std::fill_n(bytes.begin() + offset, std::min(size, bytes.size() - offset), '\0');
}

} // namespace

ElfFile::ElfFile(const Path& path) : bytes_(readFile(path)), elf_(nullptr, elf_end) {
  [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
  elf_.reset(elf_memory(bytes_.data(), bytes_.size()));
}

bool ElfFile::isElf() const {
  return elf_kind(elf_.get()) == ELF_K_ELF;
}

std::uint64_t ElfFile::codeStart() const {
  GElf_Phdr segment;
  for (int i = 0; gelf_getphdr(elf_.get(), i, &segment) != nullptr; ++i)
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0)
      return segment.p_vaddr;
  return 0;
}

std::uint64_t ElfFile::textBytes() const {
  std::uint64_t bytes = 0;
  forEachSection(elf_.get(), [&](Elf_Scn*, const GElf_Shdr& header) {
    if ((header.sh_flags & SHF_EXECINSTR) != 0)
      bytes += header.sh_size;
  });
  return bytes;
}

std::vector<ElfFile::Function> ElfFile::functions() const {
  GElf_Ehdr file{};
  gelf_getehdr(elf_.get(), &file);
  // On ARM the lowest bit of a function's address says that it is Thumb code.
  const std::uint64_t addressMask = file.e_machine == EM_ARM ? ~1ULL : ~0ULL;
  std::vector<Function> found;
  forEachSection(elf_.get(), [&](Elf_Scn* section, const GElf_Shdr& header) {
    if (header.sh_type != SHT_SYMTAB)
      return;
    Elf_Data* data = elf_getdata(section, nullptr);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol) != nullptr; ++i)
      if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF)
        found.push_back({symbol.st_value & addressMask, symbol.st_size,
                         stringAt(elf_.get(), header.sh_link, symbol.st_name)});
  });
  // Of several names for one address, the last is used: a sized one, and the shortest.
  std::ranges::sort(found, [](const Function& a, const Function& b) {
    return std::tuple(a.address, a.size, b.name.size(), std::string_view(b.name)) <
           std::tuple(b.address, b.size, a.name.size(), std::string_view(a.name));
  });
  return found;
}

std::string ElfFile::loadedHash() const {
  GElf_Ehdr file;
  std::size_t segments = 0;
  if (gelf_getehdr(elf_.get(), &file) == nullptr || elf_getphdrnum(elf_.get(), &segments) != 0)
    return hashBytes(bytes_);

  std::string image = bytes_;
  // The file header is loaded too, and says where the sections are that are not.
  blank(image, 0, file.e_ehsize);
  std::size_t names = 0;
  elf_getshdrstrndx(elf_.get(), &names);
  forEachSection(elf_.get(), [&](Elf_Scn*, const GElf_Shdr& header) {
    if (stringAt(elf_.get(), names, header.sh_name) == ".note.gnu.build-id")
      blank(image, header.sh_offset, header.sh_size);
  });

  Hasher hasher;
  hasher.add(file.e_machine).add(file.e_flags).add(std::to_string(file.e_entry));
  for (std::size_t i = 0; i < segments; ++i) {
    GElf_Phdr segment;
    if (gelf_getphdr(elf_.get(), static_cast<int>(i), &segment) == nullptr ||
        segment.p_type != PT_LOAD)
      continue;
    const std::size_t start = std::min<std::size_t>(segment.p_offset, image.size());
    hasher.add(std::to_string(segment.p_vaddr)).add(std::to_string(segment.p_memsz));
    hasher.add(segment.p_flags)
        .add(hashBytes(std::string_view(image).substr(start, segment.p_filesz)));
  }
  return hasher.hex();
}

Strings ElfFile::dynamicStrings(std::int64_t tag) const {
  Strings found;
  forEachSection(elf_.get(), [&](Elf_Scn* section, const GElf_Shdr& header) {
    if (header.sh_type != SHT_DYNAMIC)
      return;
    Elf_Data* data = elf_getdata(section, nullptr);
    GElf_Dyn item;
    for (int i = 0; gelf_getdyn(data, i, &item) != nullptr; ++i)
      if (item.d_tag == tag)
        found.push_back(stringAt(elf_.get(), header.sh_link, item.d_un.d_val));
  });
  return found;
}

Strings ElfFile::neededLibraries() const {
  return dynamicStrings(DT_NEEDED);
}

Strings ElfFile::libraryPath() const {
  Strings folders;
  for (const std::int64_t tag : {DT_RPATH, DT_RUNPATH})
    for (const std::string& list : dynamicStrings(tag))
      append(folders, split(list, ':'));
  return folders;
}

} // namespace nightjar
