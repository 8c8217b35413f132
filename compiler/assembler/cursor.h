// Reads one statement, from which comments are gone.
//
// There are no tokens: a cursor is a place in the text, so a copy of it is a way back, and each
// target decides what `#`, `$` or `%` mean. Every reader skips blanks first.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace nj::assembler {

/// A fault in the input. The assembler reports it with file, line and a caret under `where`, or
/// under the statement if that points elsewhere, and goes on with the next statement.
class SyntaxError : public std::runtime_error {
public:
  SyntaxError(const char* place, const std::string& message)
      : std::runtime_error(message), where(place) {}
  const char* where;
};

constexpr bool isDigit(char c) {
  return c >= '0' && c <= '9';
}
constexpr char toLower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}
constexpr bool isLetter(char c) {
  return toLower(c) >= 'a' && toLower(c) <= 'z';
}
constexpr bool isBlank(char c) {
  return c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == '\v';
}
/// Letters, digits, `_`, `.`, `$` and all of UTF-8.
constexpr bool isWordPart(char c) {
  return isLetter(c) || isDigit(c) || c == '_' || c == '.' || c == '$' ||
         static_cast<unsigned char>(c) >= 0x80;
}
std::string lowerCase(std::string_view text);
bool equalsIgnoringCase(std::string_view left, std::string_view right);

class Cursor {
public:
  explicit Cursor(std::string_view text) : at_(text.data()), end_(text.data() + text.size()) {}

  /// The next character that is not blank.
  const char* position() {
    while (at_ != end_ && isBlank(*at_))
      ++at_;
    return at_;
  }
  bool atEnd() { return position() == end_; }
  /// 0 at the end. Blanks are skipped only before the first character.
  char peek(std::size_t ahead = 0) {
    const std::string_view text = rest();
    return ahead < text.size() ? text[ahead] : '\0';
  }
  std::string_view rest() { return {position(), end_}; }
  /// All that is left, without blanks at either end.
  std::string_view takeRest();
  /// `count` is at most rest().size().
  void skip(std::size_t count) { at_ = position() + count; }
  /// What has been read from `start` on, without blanks at its end.
  std::string_view since(const char* start) const;

  bool accept(char c) {
    const bool found = !atEnd() && *at_ == c;
    at_ += found ? 1 : 0;
    return found;
  }
  bool accept(std::string_view text);
  /// A whole word, in any letter case.
  bool acceptWord(std::string_view wanted);
  void expect(char c);
  void expectEnd();

  /// The longest run of word parts, which may be empty or start with a digit.
  std::string_view word();
  std::string_view peekWord() const { return Cursor(*this).word(); }
  /// In double quotes, with its escapes replaced.
  std::string string();
  /// A word or a string that is not empty. `what` is for the error, such as "a symbol".
  std::string name(std::string_view what);

  [[noreturn]] void fail(const std::string& message) { throw SyntaxError(position(), message); }

private:
  const char* at_;
  const char* end_;
};

} // namespace nj::assembler
