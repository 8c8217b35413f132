// A relocatable ELF file as plain data that can be edited and written back: either class, either
// byte order, any machine. Sections and symbols keep their indices; new ones go at the end.
//
// libelf is not used here, because its releases disagree on how MIPS64 relocations are laid out.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace nightjar::explain {

struct ObjectFile {
  struct Relocation {
    std::uint64_t offset = 0;
    std::uint32_t symbol = 0;
    std::uint32_t type = 0;
    /// Zero in a section of type REL, whose addends are in the bytes that they apply to.
    std::int64_t addend = 0;
  };

  struct Section {
    std::string name;
    std::uint32_t type = 0;
    std::uint64_t flags = 0;
    std::uint64_t size = 0;
    std::uint32_t link = 0;
    std::uint32_t info = 0;
    std::uint64_t alignment = 1;
    std::uint64_t entrySize = 0;
    std::string bytes;
    /// In place of `bytes` for the types REL and RELA. They apply to the section `info`.
    std::vector<Relocation> relocations;
  };

  struct Symbol {
    std::string name;
    std::uint64_t value = 0;
    std::uint64_t size = 0;
    std::uint8_t binding = 0;
    std::uint8_t type = 0;
    std::uint8_t other = 0;
    std::uint16_t section = 0;
  };

  /// Throws an Obstacle for anything but a well-formed relocatable file.
  explicit ObjectFile(std::string_view file);
  std::string bytes() const;

  /// The four bytes at `offset`, in the file's byte order.
  std::uint32_t wordAt(const Section& section, std::uint64_t offset) const;
  static bool isDefined(const Symbol& symbol);

  std::uint16_t machine = 0;
  bool wide = false;
  bool bigEndian = false;
  std::vector<Section> sections;
  std::vector<Symbol> symbols;
  std::uint32_t symbolTable = 0;

private:
  /// The start of the file header, up to where it tells the place of the section headers.
  std::string identity_;
  std::uint32_t flags_ = 0;
  std::uint32_t nameTable_ = 0;
};

} // namespace nightjar::explain
