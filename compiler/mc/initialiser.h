// Turns LLVM's constants into bytes and fixups.
#pragma once

#include "compiler/mc/symbol_table.h"

namespace llvm {
class Constant;
class DataLayout;
} // namespace llvm

namespace nj {

/// `plus - minus + offset`, where either symbol may be missing.
struct LinkTimeValue {
  SymbolId plus = noSymbol;
  SymbolId minus = noSymbol;
  std::int64_t offset = 0;
};

/// Of an integer or a pointer. Throws Unsupported if the linker could not work it out.
LinkTimeValue evaluate(const llvm::Constant& constant, const llvm::DataLayout& layout,
                       SymbolTable& symbols);

/// Appends as many bytes as the constant's type takes in memory.
void appendInitialiser(const llvm::Constant& constant, const llvm::DataLayout& layout,
                       SymbolTable& symbols, Section& section);

} // namespace nj
