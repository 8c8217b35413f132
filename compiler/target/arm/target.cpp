#include "compiler/target/arm/target.h"

#include "compiler/target/arm/instructions.h"

namespace nj::arm {

const Target* targetFor(std::string_view triple) {
  // ARMv6 code runs on ARMv7 too. The hard-float ABI and big-endian systems are other matters.
  const bool architecture = (triple.starts_with("armv6") && !triple.starts_with("armv6m")) ||
                            triple.starts_with("armv7-") || triple.starts_with("armv7a-");
  if (!architecture || !triple.ends_with("eabi"))
    return nullptr;
  static constexpr std::string_view refusedOptions[] = {
      "-mfloat-abi=hard", "-mhard-float", "-ffixed-r*", "-mexecute-only", "-fropi", "-frwpi"};
  static const Target target{"armv6",    description,      irTraits(),
                             lowering(), machineHooks(),   spillHooks(),
                             emitter(),  inlineAssembly(), refusedOptions};
  return &target;
}

} // namespace nj::arm
