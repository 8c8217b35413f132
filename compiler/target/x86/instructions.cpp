#include "compiler/target/x86/rows.h"

namespace nj::x86 {
namespace {

struct Forms {
  Opcode memory = 0;
  std::array<Opcode, 2> shorter = {};
};

constexpr auto forms = [] {
  std::array<Forms, opcodeCount> all{};
#define ROW(...)
#define LOAD(OF, NAME, ...) all[OF].memory = NAME;
#define SHORT(OF, NAME, ...) all[OF].shorter[all[OF].shorter[0] != 0] = NAME;
#include "compiler/target/x86/instructions.def"
  return all;
}();

} // namespace

constinit const std::array<InstructionRow, opcodeCount> rows = table::allRows;

Opcode memoryForm(Opcode opcode) {
  return forms[opcode].memory;
}

std::array<Opcode, 2> shortForms(Opcode opcode) {
  return forms[opcode].shorter;
}

} // namespace nj::x86
