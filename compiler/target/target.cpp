#include "compiler/target/target.h"

#include "compiler/support/error.h"
#include "compiler/target/arm/target.h"

namespace nj {

const Target& findTarget(std::string_view triple) {
  if (const Target* target = arm::targetFor(triple))
    return *target;
  throw Unsupported("the target \"" + std::string(triple) +
                    "\"; the one target is armv6-linux-gnueabi");
}

} // namespace nj
