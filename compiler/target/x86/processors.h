// The processors that -mcpu and `.arch` can name, and the features that each has.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace nj::x86 {

/// By bit.
std::span<const std::string_view> featureNames();

/// No name means every feature, as in other x86 assemblers: programs choose among instructions at
/// run time. Throws Unsupported, with the known names, for any other that is unknown.
std::uint32_t featuresOf(std::string_view processor);

/// 0 if there is none of that name.
std::uint32_t featureNamed(std::string_view name);

} // namespace nj::x86
