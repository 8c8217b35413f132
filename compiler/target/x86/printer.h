// Writes an operation in AT&T syntax, from its row.
#pragma once

#include "compiler/target/x86/operation.h"

#include <functional>
#include <string>

namespace nj::x86 {

/// Spells a value that is not known yet.
using SpellValue = std::function<std::string(const Operand&)>;

/// Prefixes and mnemonic, a tab, and the operands.
std::string printOperation(const Operation& operation, const SpellValue& spell);

/// With its percent sign. A general register is narrowed to the bank.
std::string printRegister(Register reg, Bank bank);

} // namespace nj::x86
