// The features that instructions need, and the architectures, processors and floating-point units
// that have them.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace nj::arm {

/// What needs none of them is in ARMv4.
namespace feature {
enum : std::uint32_t {
  V4T = 1U << 0,
  V5T = 1U << 1,
  V5TE = 1U << 2,
  V6 = 1U << 3,
  V6K = 1U << 4,
  /// `nop` is the hint of ARMv6K, and not a move.
  HintNop = 1U << 5,
  V6T2 = 1U << 6,
  V7 = 1U << 7,
  TrustZone = 1U << 8,
  Multiprocessing = 1U << 9,
  Divide = 1U << 10,
  Virtualization = 1U << 11,
  Vfp2 = 1U << 12,
  Vfp3 = 1U << 13,
  HalfFloats = 1U << 14,
  Vfp4 = 1U << 15,
};
} // namespace feature

inline constexpr std::array<std::string_view, 16> featureNames = {
    "armv4t",    "armv5t", "armv5te",   "armv6",          "armv6k", "armv6k", "armv6t2", "armv7",
    "trustzone", "mp",     "hwdiv-arm", "virtualization", "vfp2",   "vfp3",   "fp16",    "vfp4"};

/// The numbers are those of the build attributes.
struct Architecture {
  std::string_view name;
  std::uint32_t features;
  std::string_view attributeName;
  std::uint8_t version;
  char profile;
  std::uint8_t thumbVersion;
  std::uint8_t virtualization;
};

struct FloatUnit {
  std::string_view name;
  std::uint32_t features;
  std::uint8_t version;
  std::uint8_t simdVersion;
};

struct Processor {
  std::string_view name;
  std::string_view architecture;
  std::string_view floatUnit;
  std::uint32_t moreFeatures = 0;
};

/// Each takes a name in lower case, and throws Unsupported with the known names if it is none.
const Architecture& findArchitecture(std::string_view name);
const FloatUnit& findFloatUnit(std::string_view name);
const Processor& findProcessor(std::string_view name);
std::uint32_t extensionFeatures(std::string_view name);

/// Without those of its floating-point unit.
std::uint32_t coreFeatures(const Processor& processor);

/// What the code generator writes for, and the assembler assumes unless it is told otherwise.
constexpr std::string_view defaultProcessor = "arm1176jzf-s";

/// A choice of -mcpu: a processor, an architecture, or nothing.
struct Features {
  explicit Features(std::string_view cpu);
  std::uint32_t all() const { return core | floats; }

  std::uint32_t core;
  std::uint32_t floats;
};

} // namespace nj::arm
