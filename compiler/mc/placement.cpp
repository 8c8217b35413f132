#include "compiler/mc/placement.h"

#include "compiler/mc/section_names.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/GlobalVariable.h>

namespace nj {
namespace {

constexpr std::uint64_t writable = SHF_ALLOC | SHF_WRITE;

bool isAllZero(const llvm::Constant& constant) {
  if (constant.isNullValue() || llvm::isa<llvm::UndefValue>(constant))
    return true;
  return llvm::isa<llvm::ConstantAggregate>(constant) &&
         llvm::all_of(constant.operands(), [](const llvm::Use& part) {
           return isAllZero(*llvm::cast<llvm::Constant>(part));
         });
}

/// The size of a character if the variable is a string that may share its bytes, and otherwise 0.
unsigned mergeableCharacterBytes(const llvm::GlobalVariable& variable) {
  const auto* text = llvm::dyn_cast<llvm::ConstantDataArray>(variable.getInitializer());
  if (text == nullptr || !variable.isConstant() || !variable.hasGlobalUnnamedAddr() ||
      !variable.hasLocalLinkage() || variable.isThreadLocal() || variable.hasComdat() ||
      !text->getElementType()->isIntegerTy() || text->getElementByteSize() > 4)
    return 0;
  const unsigned length = text->getNumElements();
  for (unsigned i = 0; i < length; ++i)
    if ((text->getElementAsInteger(i) == 0) != (i == length - 1))
      return 0;
  return text->getElementByteSize();
}

/// What `#pragma clang section` asks for variables of this kind, or nothing.
llvm::StringRef sectionByPragma(const llvm::GlobalVariable& variable) {
  if (!variable.hasImplicitSection() || variable.isThreadLocal())
    return {};
  const char* kind = variable.isConstant()                   ? "rodata-section"
                     : isAllZero(*variable.getInitializer()) ? "bss-section"
                                                             : "data-section";
  return variable.getAttribute(kind).getValueAsString();
}

std::string defaultName(const llvm::GlobalVariable& variable) {
  if (variable.isThreadLocal())
    return isAllZero(*variable.getInitializer()) ? ".tbss" : ".tdata";
  if (variable.isConstant())
    return ".rodata";
  return isAllZero(*variable.getInitializer()) ? ".bss" : ".data";
}

} // namespace

SectionHeader sectionFor(const llvm::GlobalObject& global, std::uint64_t alignment,
                         std::string_view suffix, bool positionIndependent) {
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
  // The loader writes the addresses into it, and only then protects it.
  const bool relocated = positionIndependent && variable != nullptr && variable->isConstant() &&
                         !variable->isThreadLocal() &&
                         variable->getInitializer()->needsDynamicRelocation();
  const std::uint64_t flags = variable == nullptr                    ? SHF_ALLOC | SHF_EXECINSTR
                              : variable->isThreadLocal()            ? writable | SHF_TLS
                              : variable->isConstant() && !relocated ? SHF_ALLOC
                                                                     : writable;
  if (global.hasSection())
    return withKindOfName(global.getSection().str(), flags);
  if (const llvm::StringRef name = variable != nullptr ? sectionByPragma(*variable) : "";
      !name.empty()) {
    SectionHeader header = withKindOfName(name.str(), flags);
    if (defaultName(*variable) == ".bss")
      header.type = SHT_NOBITS;
    return header;
  }
  const unsigned character = variable != nullptr ? mergeableCharacterBytes(*variable) : 0;
  if (character != 0 && alignment >= character)
    return {".rodata.str" + std::to_string(character) + "." + std::to_string(alignment),
            SHT_PROGBITS, SHF_ALLOC | SHF_MERGE | SHF_STRINGS, character};
  std::string name = variable == nullptr ? ".text"
                     : relocated         ? ".data.rel.ro"
                                         : defaultName(*variable);
  if (!suffix.empty())
    name.append(".").append(suffix);
  return withKindOfName(std::move(name), flags);
}

} // namespace nj
