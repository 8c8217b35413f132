#include "compiler/target/x86/target.h"

#include "compiler/target/x86/assembly.h"
#include "compiler/target/x86/instructions.h"

namespace nj::x86 {

const Target* targetFor(std::string_view triple) {
  // Other systems have other object formats or conventions, and x32 has other pointers.
  if (!triple.starts_with("x86_64-") || triple.find("-linux") == std::string_view::npos ||
      triple.ends_with("x32"))
    return nullptr;
  static const Target target{
      "x86_64",     description, irTraits(),       lowering(), machineHooks(),
      spillHooks(), emitter(),   inlineAssembly(), {},         true};
  return &target;
}

} // namespace nj::x86
