#pragma once

#include "compiler/machine/function.h"

#include <functional>

namespace nj {

using SymbolNamer = std::function<std::string_view(SymbolId)>;

/// Machine IR as text, for -print-after and for the verifier's messages.
std::string printFunction(const Function& function, const SymbolNamer& nameOf);

} // namespace nj
