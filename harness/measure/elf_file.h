// What we need to know of objects and executables, through libelf.
#pragma once

#include "harness/support/files.h"
#include "harness/support/text.h"

#include <memory>

struct Elf;

namespace nightjar {

class ElfFile {
public:
  struct Function {
    std::uint64_t address;
    std::uint64_t size;
    std::string name;
  };

  /// Any file can be opened; for one that is not ELF, the answers below are empty.
  explicit ElfFile(const Path& path);

  bool isElf() const;
  /// The address of the first executable segment.
  std::uint64_t codeStart() const;
  /// The sizes of the executable sections, summed.
  std::uint64_t textBytes() const;
  /// By address.
  std::vector<Function> functions() const;
  /// A hash of what is loaded, which leaves out the build id, version strings and debug
  /// information. For a file that is not ELF, of all of it.
  std::string loadedHash() const;
  /// The shared libraries that it names, and the folders in which it asks for them.
  Strings neededLibraries() const;
  Strings libraryPath() const;

private:
  Strings dynamicStrings(std::int64_t tag) const;

  std::string bytes_;
  std::unique_ptr<Elf, int (*)(Elf*)> elf_;
};

} // namespace nightjar
