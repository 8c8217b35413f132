#include "compiler/assembler/numbers.h"

#include <cstdlib>

namespace nj::assembler {
namespace {

template <typename Real>
std::string bytesOf(Real value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

} // namespace

std::optional<WideInteger> integerOf(std::string_view word) {
  while (!word.empty() && (toLower(word.back()) == 'u' || toLower(word.back()) == 'l'))
    word.remove_suffix(1);
  const char mark = word.size() > 2 && word[0] == '0' ? toLower(word[1]) : '\0';
  const unsigned base = mark == 'x' ? 16 : mark == 'b' ? 2 : word.starts_with('0') ? 8 : 10;
  word.remove_prefix(base == 16 || base == 2 ? 2 : 0);
  if (word.empty())
    return std::nullopt;
  WideInteger value = 0;
  for (const char c : word) {
    const unsigned digit = isDigit(c) ? c - '0' : isLetter(c) ? toLower(c) - 'a' + 10 : base;
    if (digit >= base || __builtin_mul_overflow(value, WideInteger{base}, &value) ||
        __builtin_add_overflow(value, WideInteger{digit}, &value))
      return std::nullopt;
  }
  return value;
}

std::uint8_t readCharacter(Cursor& cursor) {
  const std::string_view text = cursor.rest();
  const bool isEscape = text.size() > 2 && text[1] == '\\';
  if (text.size() < 2)
    cursor.fail("expected a character after the quote");
  std::size_t length = isEscape ? 3 : 2;
  char character = text[length - 1];
  if (isEscape) {
    constexpr std::string_view letters = "0abfnrtv";
    constexpr std::string_view meanings{"\0\a\b\f\n\r\t\v", letters.size()};
    if (const std::size_t index = letters.find(character); index != std::string_view::npos)
      character = meanings[index];
  }
  length += text.substr(length).starts_with('\'') ? 1 : 0;
  cursor.skip(length);
  return character;
}

std::string readFloat(Cursor& cursor, unsigned bytes) {
  const char* start = cursor.position();
  std::string text;
  // GNU as lets a zero and a letter announce a floating-point number.
  if (const char mark = toLower(cursor.peek(1));
      cursor.peek() == '0' && (mark == 'f' || mark == 'd' || mark == 'r'))
    cursor.skip(2);
  if (cursor.accept('-'))
    text = "-";
  else
    cursor.accept('+');
  const std::string_view digits = cursor.rest().substr(0, cursor.rest().find_first_of(", \t\r"));
  text += digits;
  cursor.skip(digits.size());
  char* end = nullptr;
  // Rounding a double to a float would round twice.
  std::string value = bytes == 4 ? bytesOf(std::strtof(text.c_str(), &end))
                                 : bytesOf(std::strtod(text.c_str(), &end));
  if (digits.empty() || end != text.data() + text.size())
    throw SyntaxError(start, "expected a floating-point number");
  return value;
}

} // namespace nj::assembler
