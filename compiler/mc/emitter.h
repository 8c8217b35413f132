// What the object and assembly writers ask of a target.
#pragma once

#include "compiler/mc/object.h"

namespace nj {

struct ObjectFormat {
  std::uint16_t machine;
  std::uint32_t flags;
  std::uint32_t functionAlignment;
  /// LLVM's data layout string, for a module that has none.
  std::string_view dataLayout;
  /// By Fixup::Kind: what follows the symbol in assembly.
  std::array<std::string_view, Fixup::FirstOfTarget> fixupSuffixes;
};

class Emitter {
public:
  virtual ~Emitter() = default;

  virtual const ObjectFormat& format() const = 0;
  /// Appends a laid-out function to the section, with its constants and jump tables, and lists it
  /// if the object keeps a listing. `number` makes its labels unique.
  virtual void emitFunction(const Function& function, unsigned number, Object& object,
                            SectionId section) const = 0;

  /// Throws Unsupported if there is none.
  virtual std::uint32_t relocationType(const Fixup& fixup) const = 0;
  /// Writes the addend into a field of one of the target's own kinds.
  virtual void storeAddend(const Fixup& fixup, char* place) const = 0;

  /// Tell the linker which processor and ABI the code is for: as sections, and as directives.
  virtual void addAttributes(Object& object) const = 0;
  virtual std::string assemblyHeader() const = 0;
};

} // namespace nj
