#include "compiler/target/x86/target.h"

#include "compiler/target/x86/assembly.h"
#include "compiler/target/x86/instructions.h"

namespace nj::x86 {

const Target* targetFor(std::string_view triple) {
  // Other systems have other object formats or conventions, and x32 has other pointers.
  if (!triple.starts_with("x86_64-") || triple.find("-linux") == std::string_view::npos ||
      triple.ends_with("x32"))
    return nullptr;
  static constexpr std::string_view refusedOptions[] = {"-m16",
                                                        "-m32",
                                                        "-mx32",
                                                        "-mno-sse",
                                                        "-mno-sse2",
                                                        "-mgeneral-regs-only",
                                                        "-fcf-protection",
                                                        "-fcf-protection=branch",
                                                        "-fcf-protection=return",
                                                        "-fcf-protection=full",
                                                        "-mretpoline*",
                                                        "-mfunction-return=thunk*",
                                                        "-mstack-protector-guard*",
                                                        "-mstack-alignment=*"};
  static const Target target{.name = "x86_64",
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

} // namespace nj::x86
