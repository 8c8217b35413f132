// Chooses the section of each function and variable, by the names that linkers expect.
#pragma once

#include "compiler/mc/object.h"

namespace llvm {
class GlobalObject;
}

namespace nj {

/// If the global names no section, and `suffix` is not empty, it gets a section to itself whose
/// name ends in that. Leaves the group to the caller.
SectionHeader sectionFor(const llvm::GlobalObject& global, std::uint64_t alignment,
                         std::string_view suffix, bool positionIndependent);

} // namespace nj
