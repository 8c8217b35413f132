// The processors that -mcpu and `.arch` can name, and the features that each has.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace nj::x86 {

struct Processor {
  std::string_view name;
  std::uint32_t features;
  /// Older ones are slow to decode many prefixes.
  unsigned longestNop = 15;
};

/// By bit.
std::span<const std::string_view> featureNames();

/// No name means every feature, as in other x86 assemblers: programs choose among instructions at
/// run time. Throws Unsupported, with the known names, for any other that is unknown.
const Processor& processorNamed(std::string_view name);

/// 0 if there is none of that name.
std::uint32_t featureNamed(std::string_view name);

} // namespace nj::x86
