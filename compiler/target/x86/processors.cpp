#include "compiler/target/x86/processors.h"

#include "compiler/support/error.h"
#include "compiler/target/x86/instructions.h"

namespace nj::x86 {
namespace {

using namespace feature;

constexpr auto names = [] {
  std::array<std::string_view, 32> all{};
#define FEATURE(NAME, BIT, TEXT) all[BIT] = TEXT;
#include "compiler/target/x86/features.def"
#undef FEATURE
  return all;
}();

constexpr std::uint32_t everything = ~std::uint32_t{Mode32};
constexpr std::uint32_t level1 = Mode64 | Fpu | Cmov | Mmx1 | Sse1 | Sse2;
constexpr std::uint32_t core2 = level1 | Sse3 | Ssse3 | Cx16;
constexpr std::uint32_t level2 = core2 | Sse41 | Sse42 | Popcnt;
constexpr std::uint32_t level3 = level2 | Avx | Bmi | Bmi2 | Lzcnt | Movbe | Xsave;
constexpr std::uint32_t sandyBridge = level2 | Pclmul | Aes | Avx | Xsave;
constexpr std::uint32_t ivyBridge = sandyBridge | Rdrnd | Fsgsbase;
constexpr std::uint32_t broadwell = ivyBridge | level3 | Adx | Rdseed | Prfchw | Rtm;
constexpr std::uint32_t skylake = broadwell | Clflushopt;
constexpr std::uint32_t zen = (skylake | Sha) & ~std::uint32_t{Rtm};

constexpr Processor processors[] = {
    {"default", everything},
    {"generic", everything},
    {"generic64", level1, 10},
    {"x86-64", level1, 10},
    {"x86-64-v2", level2},
    {"x86-64-v3", level3},
    {"x86-64-v4", level3},
    {"nocona", level1 | Sse3 | Cx16, 10},
    {"core2", core2, 10},
    {"penryn", core2 | Sse41, 10},
    {"nehalem", level2, 10},
    {"corei7", level2, 10},
    {"westmere", level2 | Pclmul | Aes, 10},
    {"sandybridge", sandyBridge},
    {"ivybridge", ivyBridge},
    {"haswell", ivyBridge | level3 | Rtm},
    {"broadwell", broadwell},
    {"skylake", skylake},
    {"skylake-avx512", skylake | Clwb},
    {"icelake-server", skylake | Clwb | Sha | Rdpid},
    {"alderlake", zen | Clwb | Rdpid},
    {"k8", level1 | Prfchw, 10},
    {"amdfam10", level1 | Prfchw | Sse3 | Cx16 | Popcnt | Lzcnt, 10},
    {"znver1", zen},
    {"znver2", zen | Clwb | Rdpid},
    {"znver3", zen | Clwb | Rdpid},
    {"znver4", zen | Clwb | Rdpid},
};

} // namespace

std::span<const std::string_view> featureNames() {
  return names;
}

const Processor& processorNamed(std::string_view name) {
  for (const Processor& processor : processors)
    if (name.empty() || processor.name == name)
      return processor;
  std::string known;
  for (const Processor& processor : processors)
    known.append(known.empty() ? "" : ", ").append(processor.name);
  throw Unsupported("cannot assemble for the processor \"" + std::string(name) +
                    "\"; known processors: " + known);
}

std::uint32_t featureNamed(std::string_view name) {
  for (unsigned bit = 0; bit < names.size(); ++bit)
    if (!name.empty() && names[bit] == name)
      return 1U << bit;
  return 0;
}

} // namespace nj::x86
