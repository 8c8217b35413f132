#include "compiler/codegen/refusals.h"

#include "compiler/ir/traits.h"
#include "compiler/support/error.h"

#include <llvm/IR/Module.h>

#include <algorithm>

namespace nj {
namespace {

using llvm::Attribute;

constexpr Attribute::AttrKind refusedKinds[] = {Attribute::SafeStack, Attribute::ShadowCallStack,
                                                Attribute::SpeculativeLoadHardening};

constexpr std::string_view refusedNames[] = {"cmse_nonsecure_entry",
                                             "fentry-call",
                                             "function-instrument",
                                             "instrument-function-entry",
                                             "instrument-function-entry-inlined",
                                             "instrument-function-exit",
                                             "instrument-function-exit-inlined",
                                             "interrupt",
                                             "no_callee_saved_registers",
                                             "no_caller_saved_registers",
                                             "patchable-function",
                                             "patchable-function-entry",
                                             "patchable-function-prefix",
                                             "probe-stack",
                                             "split-stack",
                                             "xray-instruction-threshold",
                                             "zero-call-used-regs"};

/// The values by which an attribute asks for nothing.
constexpr std::string_view offValues[] = {"0", "false", "skip", "xray-never"};

bool isRefused(Attribute attribute) {
  if (!attribute.isStringAttribute())
    return std::ranges::count(refusedKinds, attribute.getKindAsEnum()) != 0;
  return std::ranges::count(refusedNames, std::string_view(attribute.getKindAsString())) != 0 &&
         std::ranges::count(offValues, std::string_view(attribute.getValueAsString())) == 0;
}

} // namespace

void refuseUnimplemented(const llvm::Function& function, const IrTraits& traits) {
  for (const Attribute attribute : function.getAttributes().getFnAttrs())
    if (isRefused(attribute))
      throw Unsupported("the attribute " + attribute.getAsString());
  if (function.hasPrefixData() || function.hasPrologueData() || function.hasGC())
    throw Unsupported("prefix data, prologue data or a garbage collector");
  if (function.hasMetadata(llvm::LLVMContext::MD_func_sanitize) ||
      function.hasMetadata(llvm::LLVMContext::MD_kcfi_type))
    throw Unsupported("a type signature before a function (-fsanitize=function or kcfi)");
  if (const auto model = function.getParent()->getCodeModel();
      model && *model != llvm::CodeModel::Small)
    throw Unsupported("a code model other than the small one");
  const llvm::StringRef features = function.getFnAttribute("target-features").getValueAsString();
  for (const std::string_view refused : traits.refusedFeatures)
    if (const std::size_t at = features.find(refused); at != llvm::StringRef::npos)
      throw Unsupported("the target feature " + features.substr(at).split(',').first.str());
}

} // namespace nj
