#include "compiler/target/x86/operand_parser.h"

#include <unordered_map>

namespace nj::x86 {
namespace {

using assembler::Cursor;
using assembler::Host;
using assembler::SyntaxError;

Register parseRegister(Cursor& cursor, Host& host) {
  const char* start = cursor.position();
  cursor.expect('%');
  const std::string_view name = cursor.word();
  const Register reg = registerNamed(name);
  if (reg == noRegister) {
    const bool isVector = name.starts_with("ymm") || name.starts_with("zmm");
    throw SyntaxError(start, isVector ? "AVX's registers are not supported"
                                      : "unknown register %" + std::string(name));
  }
  if (reg != ST0 || !cursor.accept('('))
    return reg;
  const std::int64_t depth = host.constant(cursor);
  if (depth < 0 || depth > 7)
    throw SyntaxError(start, "the x87 stack has %st(0) to %st(7)");
  cursor.expect(')');
  return ST0 + static_cast<Register>(depth);
}

/// Whether a parenthesis opens the registers of an address, and not an expression.
bool atRegisters(Cursor cursor) {
  return cursor.accept('(') && (cursor.peek() == '%' || cursor.peek() == ',');
}

/// (base, index, scale), where each may be missing.
void parseRegisters(Cursor& cursor, Host& host, ParsedOperand& address) {
  const auto isWide = [](Register reg) { return isIn(reg, Quad) || reg == RIP; };
  const auto isNarrow = [](Register reg) { return isIn(reg, Long) || reg == EIP; };
  cursor.expect('(');
  if (const char* start = cursor.position(); cursor.peek() == '%') {
    address.base = parseRegister(cursor, host);
    // That is how the port of `in` and `out` may be written.
    if (!isWide(address.base) && !isNarrow(address.base) && address.base != partOf(RDX, Word))
      throw SyntaxError(start, "a base must be a general register of 64 or 32 bits, or %rip");
  }
  if (cursor.accept(',')) {
    const char* start = cursor.position();
    address.index = parseRegister(cursor, host);
    if (!isIn(address.index, Quad) && !isIn(address.index, Long))
      throw SyntaxError(start, "an index must be a general register of 64 or 32 bits");
    if (wholeOf(address.index) == RSP)
      throw SyntaxError(start, "the stack pointer cannot be an index");
    if (isIn(address.base, Pointer))
      throw SyntaxError(start, "an address relative to %rip cannot have an index");
    if (address.base != noRegister && isWide(address.base) != isWide(address.index))
      throw SyntaxError(start, "the base and the index must be equally wide");
    if (cursor.accept(',') && cursor.peek() != ')') {
      start = cursor.position();
      const std::int64_t scale = host.constant(cursor);
      if (scale != 1 && scale != 2 && scale != 4 && scale != 8)
        throw SyntaxError(start, "a scale must be 1, 2, 4 or 8");
      address.scale = static_cast<std::uint8_t>(scale);
    }
  }
  cursor.expect(')');
}

ParsedOperand parseOperand(Cursor& cursor, Host& host) {
  ParsedOperand operand{.at = cursor.position()};
  if (cursor.accept('$')) {
    operand.kind = ParsedOperand::Kind::Immediate;
    operand.value = host.expression(cursor);
    return operand;
  }
  operand.isIndirect = cursor.accept('*');
  if (cursor.peek() == '%') {
    const Register reg = parseRegister(cursor, host);
    if (!isIn(reg, Segment) || !cursor.accept(':')) {
      operand.kind = ParsedOperand::Kind::Reg;
      operand.base = reg;
      return operand;
    }
    operand.segment = reg;
  }
  if (!atRegisters(cursor))
    operand.value = host.expression(cursor);
  if (cursor.peek() == '(')
    parseRegisters(cursor, host, operand);
  return operand;
}

} // namespace

Register registerNamed(std::string_view name) {
  static const auto byName = [] {
    std::unordered_map<std::string_view, Register> all = {{"st", ST0}};
    for (Register reg = RAX; reg < FP0; ++reg)
      all.emplace(registerNames[reg], reg);
    return all;
  }();
  const auto found = byName.find(assembler::lowerCase(name));
  return found != byName.end() ? found->second : noRegister;
}

void parseOperands(std::string_view text, Host& host, std::vector<ParsedOperand>& into) {
  into.clear();
  Cursor cursor(text);
  if (cursor.atEnd())
    return;
  do
    into.push_back(parseOperand(cursor, host));
  while (cursor.accept(','));
  cursor.expectEnd();
}

} // namespace nj::x86
