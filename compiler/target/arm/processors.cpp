#include "compiler/target/arm/processors.h"

#include "compiler/support/error.h"

#include <algorithm>
#include <span>

namespace nj::arm {
namespace {

using namespace feature;

constexpr std::uint32_t upToV5TE = V4T | V5T | V5TE;
constexpr std::uint32_t upToV6 = upToV5TE | V6;
constexpr std::uint32_t upToV6K = upToV6 | V6K | HintNop;
constexpr std::uint32_t upToV7 = upToV6K | V6T2 | V7;
constexpr std::uint32_t hypervisor = TrustZone | Multiprocessing | Divide | Virtualization;

// clang-format off
constexpr Architecture architectures[] = {
    {"armv4",    0,                   "4",    1,  0,   0, 0},
    {"armv4t",   V4T,                 "4T",   2,  0,   1, 0},
    {"armv5t",   V4T | V5T,           "5T",   3,  0,   1, 0},
    {"armv5te",  upToV5TE,            "5TE",  4,  0,   1, 0},
    {"armv5tej", upToV5TE,            "5TEJ", 5,  0,   1, 0},
    {"armv6",    upToV6,              "6",    6,  0,   1, 0},
    {"armv6j",   upToV6,              "6",    6,  0,   1, 0},
    {"armv6k",   upToV6K,             "6K",   9,  0,   1, 1},
    {"armv6z",   upToV6K | TrustZone, "6KZ",  7,  0,   1, 1},
    {"armv6kz",  upToV6K | TrustZone, "6KZ",  7,  0,   1, 1},
    {"armv6zk",  upToV6K | TrustZone, "6KZ",  7,  0,   1, 1},
    {"armv6t2",  upToV6K | V6T2,      "6T2",  8,  0,   2, 0},
    {"armv7",    upToV7,              "7-A",  10, 'A', 2, 0},
    {"armv7a",   upToV7,              "7-A",  10, 'A', 2, 0},
    {"armv7-a",  upToV7,              "7-A",  10, 'A', 2, 0},
    {"armv7-r",  upToV7,              "7-R",  10, 'R', 2, 0},
    {"armv7ve",  upToV7 | hypervisor, "7VE",  10, 'A', 2, 3},
};

constexpr FloatUnit floatUnits[] = {
    {"none",           0,                               0, 0},
    {"softvfp",        0,                               0, 0},
    {"vfp",            Vfp2,                            2, 0},
    {"vfpv2",          Vfp2,                            2, 0},
    {"vfp3",           Vfp2 | Vfp3,                     3, 0},
    {"vfpv3",          Vfp2 | Vfp3,                     3, 0},
    {"vfpv3-d16",      Vfp2 | Vfp3,                     4, 0},
    {"vfpv3-fp16",     Vfp2 | Vfp3 | HalfFloats,        3, 0},
    {"vfpv3-d16-fp16", Vfp2 | Vfp3 | HalfFloats,        4, 0},
    {"vfpv4",          Vfp2 | Vfp3 | HalfFloats | Vfp4, 5, 0},
    {"vfpv4-d16",      Vfp2 | Vfp3 | HalfFloats | Vfp4, 6, 0},
    {"neon",           Vfp2 | Vfp3,                     3, 1},
    {"neon-fp16",      Vfp2 | Vfp3 | HalfFloats,        3, 1},
    {"neon-vfpv4",     Vfp2 | Vfp3 | HalfFloats | Vfp4, 5, 2},
};

constexpr Processor processors[] = {
    {"strongarm",    "armv4",    "none"},
    {"arm7tdmi",     "armv4t",   "none"},
    {"arm920t",      "armv4t",   "none"},
    {"arm10tdmi",    "armv5t",   "none"},
    {"arm946e-s",    "armv5te",  "none"},
    {"arm1020e",     "armv5te",  "none"},
    {"xscale",       "armv5te",  "none"},
    {"arm926ej-s",   "armv5tej", "none"},
    {"arm1136j-s",   "armv6",    "none"},
    {"arm1136jf-s",  "armv6",    "vfpv2"},
    {"mpcorenovfp",  "armv6k",   "none"},
    {"mpcore",       "armv6k",   "vfpv2"},
    {"arm1176jz-s",  "armv6kz",  "none"},
    {"arm1176jzf-s", "armv6kz",  "vfpv2"},
    {"arm1156t2-s",  "armv6t2",  "none"},
    {"arm1156t2f-s", "armv6t2",  "vfpv2"},
    {"cortex-a5",    "armv7-a",  "neon-vfpv4", TrustZone | Multiprocessing},
    {"cortex-a7",    "armv7-a",  "neon-vfpv4", hypervisor},
    {"cortex-a8",    "armv7-a",  "neon",       TrustZone},
    {"cortex-a9",    "armv7-a",  "neon-fp16",  TrustZone | Multiprocessing},
    {"cortex-a12",   "armv7-a",  "neon-vfpv4", hypervisor},
    {"cortex-a15",   "armv7-a",  "neon-vfpv4", hypervisor},
    {"cortex-a17",   "armv7-a",  "neon-vfpv4", hypervisor},
    {"cortex-r4",    "armv7-r",  "none"},
    {"cortex-r5",    "armv7-r",  "vfpv3-d16",  Divide},
};
// clang-format on

struct Extension {
  std::string_view name;
  std::uint32_t features;
};

constexpr Extension extensions[] = {{"sec", TrustZone},
                                    {"mp", Multiprocessing},
                                    {"idiv", Divide},
                                    {"virt", Virtualization | Divide}};

template <typename Row, std::size_t Count>
const Row& find(const Row (&table)[Count], std::string_view name, std::string_view what) {
  if (const Row* row = std::ranges::find(table, name, &Row::name); row != std::end(table))
    return *row;
  std::string message =
      "cannot assemble for the " + std::string(what) + " \"" + std::string(name) + "\"; known: ";
  for (const Row& row : table)
    message.append(&row == table ? "" : ", ").append(row.name);
  throw Unsupported(message);
}

} // namespace

const Architecture& findArchitecture(std::string_view name) {
  return find(architectures, name, "architecture");
}

const FloatUnit& findFloatUnit(std::string_view name) {
  return find(floatUnits, name, "floating-point unit");
}

const Processor& findProcessor(std::string_view name) {
  return find(processors, name, "processor");
}

std::uint32_t extensionFeatures(std::string_view name) {
  return find(extensions, name, "extension").features;
}

std::uint32_t coreFeatures(const Processor& processor) {
  return findArchitecture(processor.architecture).features | processor.moreFeatures;
}

Features::Features(std::string_view cpu) {
  if (cpu.starts_with("armv")) {
    core = findArchitecture(cpu).features;
    floats = (core & V7) != 0 ? Vfp2 | Vfp3 : Vfp2;
    return;
  }
  const bool isChosen = !cpu.empty() && cpu != "generic";
  const Processor& processor = findProcessor(isChosen ? cpu : defaultProcessor);
  // Unless a processor is named, `nop` must run on every ARMv6.
  core = coreFeatures(processor) & (isChosen ? ~0U : ~HintNop);
  floats = findFloatUnit(processor.floatUnit).features;
}

} // namespace nj::arm
