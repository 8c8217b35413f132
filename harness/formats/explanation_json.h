// Explanations for scripts. Keys are only ever added; docs/explain.md lists them.
#pragma once

#include "harness/store/explanation.h"

#include <cstdint>

namespace nightjar {

/// A JSON array for a larger report. Unless `inFull`, without tables and disassembly.
std::string explanationsJson(const Explanations& explanations, bool inFull);

/// The document of `nightjar explain`.
std::string explainJson(std::int64_t regression, const Explanations& explanations);

} // namespace nightjar
