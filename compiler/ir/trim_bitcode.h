// Spares LLVM's bitcode reader a quadratic task.
//
// For an attribute of parameter N, the reader makes and keeps a list of N entries. Where Clang
// passes a structure as one `inreg` parameter for each word, 256 kB take it 40 s and 4 GB. No
// convention of ours heeds `inreg`, so the reader need not see it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace nj {

/// The bitcode without the lone `inreg` attributes of long parameter lists. Nothing if it has none,
/// or is damaged, which is for the reader to report.
std::optional<std::string> trimBitcode(std::string_view bitcode);

} // namespace nj
