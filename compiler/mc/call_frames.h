// Call-frame information: .eh_frame for unwinders, and .debug_frame for debuggers.
//
// Frames that agree in all but their steps share one common entry (CIE). The bytes are the same as
// llvm-mc's for the same directives, which is how they are tested.
#pragma once

#include "compiler/mc/object.h"

namespace nj {

/// The `.cfi_*` directive.
std::string directiveFor(const FrameStep& step);

/// Adds the sections that the object's records ask for. It must be laid out.
void addCallFrames(Object& object);

} // namespace nj
