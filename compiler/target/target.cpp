// The list of targets: the one place in shared code that names them.
#include "compiler/target/target.h"

#include "compiler/support/error.h"
#include "compiler/target/arm/target.h"
#include "compiler/target/mips/target.h"
#include "compiler/target/x86/target.h"

namespace nj {
namespace {

[[noreturn]] void refuse(std::string_view triple) {
  throw Unsupported("the target \"" + std::string(triple) +
                    "\"; known targets: armv6-linux-gnueabi, x86_64-linux-gnu, "
                    "mips64el-linux-gnuabi64");
}

} // namespace

std::span<const Target* const> allTargets() {
  static const Target* const targets[] = {arm::targetFor("armv6-linux-gnueabi"),
                                          x86::targetFor("x86_64-linux-gnu"),
                                          mips::targetFor("mips64el-linux-gnuabi64")};
  return targets;
}

const Target& findTarget(std::string_view triple) {
  if (const Target* target = arm::targetFor(triple))
    return *target;
  if (const Target* target = x86::targetFor(triple))
    return *target;
  if (const Target* target = mips::targetFor(triple))
    return *target;
  refuse(triple);
}

} // namespace nj
