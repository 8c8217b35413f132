// Questions to a compiler's history that halving cannot answer. Two revisions that read the same
// may have a cure and a new cause between them, and the cause that was cured is not the one to
// name.
#pragma once

#include "harness/detect/gauge.h"
#include "harness/toolchain/compiler.h"

namespace nightjar {

/// As Compiler::line(), but it starts at `good` itself even if a merge has made that a second
/// parent, as `git pull` does. The first parents would lead past it, to a state that nobody has
/// called good.
Strings lineFrom(Compiler& compiler, const std::string& good, const std::string& bad);

/// The first position after `start` that takes back what is left of the culprit's change. It builds
/// nothing.
std::optional<std::size_t> findUndoing(Compiler& compiler, const std::string& culprit,
                                       const Strings& line, std::size_t start = 0);

/// A revision that passes, on a line that fails at both ends. It looks at likely fixes of
/// `culprit`, and where the failure turns into the one at the end.
std::optional<std::string> findPass(Compiler& compiler, Gauge& gauge, const std::string& culprit,
                                    const Strings& line);

} // namespace nightjar
