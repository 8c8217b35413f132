#include "compiler/target/mips/target.h"

#include "compiler/target/mips/instructions.h"

namespace nj::mips {

const Target* targetFor(std::string_view triple) {
  if ((triple != "mips64el" && !triple.starts_with("mips64el-")) || triple.ends_with("abin32"))
    return nullptr;
  static constexpr std::string_view refusedOptions[] = {
      "-mabi=32",     "-mabi=o32",  "-mabi=n32", "-EB",        "-mbig-endian",
      "-msoft-float", "-mnan=2008", "-mips16",   "-mmicromips"};
  static const Target target{.name = "mips64el",
                             .description = description,
                             .irTraits = irTraits(),
                             .lowering = lowering(),
                             .machineHooks = machineHooks(),
                             .spillHooks = spillHooks(),
                             .emitter = emitter(),
                             .inlineAssembly = inlineAssembly(),
                             .refusedOptions = refusedOptions,
                             .defaultsToPositionIndependent = true};
  return &target;
}

} // namespace nj::mips
