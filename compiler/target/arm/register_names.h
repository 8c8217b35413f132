// What registers are called in assembly: their own names, those of the procedure call standard, and
// those that `.req` gives them. Letter case never matters.
#pragma once

#include "compiler/assembler/cursor.h"
#include "compiler/target/arm/registers.h"

#include <unordered_map>
#include <vector>

namespace nj::arm {

/// noRegister if the architecture has no such name.
Register builtInRegister(std::string_view name);

class RegisterNames {
public:
  /// Leaves the cursor and gives noRegister if no register stands there.
  Register take(assembler::Cursor& cursor) const;
  /// A list in braces, such as {r4-r7, lr}, of one class and in ascending order. Gives nothing if
  /// no brace stands there, and throws if the list is faulty.
  std::vector<Register> takeList(assembler::Cursor& cursor) const;

  /// The rest of `name .req register`, and of `.unreq name`.
  void define(std::string_view name, assembler::Cursor& cursor);
  void forget(assembler::Cursor& cursor);

private:
  std::unordered_map<std::string, Register> defined_;
};

} // namespace nj::arm
