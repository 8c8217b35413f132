// Appends ELF's records in the width, and with the kind of relocations, that a target uses.
#pragma once

#include "compiler/mc/emitter.h"

namespace nj {

class ElfRecords {
public:
  explicit ElfRecords(const ObjectFormat& format)
      : isWide_(format.addressBytes == 8), relocations_(format.relocations) {}

  unsigned wordBytes() const { return isWide_ ? 8 : 4; }
  unsigned headerBytes() const { return isWide_ ? sizeof(Elf64_Ehdr) : sizeof(Elf32_Ehdr); }
  unsigned sectionBytes() const { return isWide_ ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr); }
  unsigned symbolBytes() const { return isWide_ ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym); }
  bool hasAddends() const { return relocations_ != ObjectFormat::Relocations::Rel; }
  unsigned relocationBytes() const { return wordBytes() * (hasAddends() ? 3 : 2); }

  /// Fills in what says how the file is encoded.
  void append(std::string& bytes, Elf64_Ehdr header) const;
  void append(std::string& bytes, const Elf64_Shdr& section) const;
  void append(std::string& bytes, const Elf64_Sym& symbol) const;
  void append(std::string& bytes, const Fixup& relocation, std::uint32_t symbol) const;

private:
  bool isWide_;
  ObjectFormat::Relocations relocations_;
};

} // namespace nj
