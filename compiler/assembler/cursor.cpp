#include "compiler/assembler/cursor.h"

#include <algorithm>
#include <charconv>

namespace nj::assembler {
namespace {

/// `at` follows a backslash, and is moved past the escape.
char readEscape(const char*& at, const char* end) {
  constexpr std::string_view letters = "abfnrtv\"'\\";
  constexpr std::string_view meanings = "\a\b\f\n\r\t\v\"'\\";
  if (const std::size_t index = letters.find(*at); index != std::string_view::npos) {
    ++at;
    return meanings[index];
  }
  const bool isHexadecimal = toLower(*at) == 'x';
  const char* digits = isHexadecimal ? at + 1 : at;
  const char* limit = isHexadecimal ? end : digits + std::min<std::ptrdiff_t>(3, end - digits);
  std::uint64_t code = 0;
  const auto [next, error] = std::from_chars(digits, limit, code, isHexadecimal ? 16 : 8);
  if (error != std::errc() || (!isHexadecimal && code > 0xFF))
    throw SyntaxError(at - 1, "invalid escape in a string");
  at = next;
  return static_cast<char>(code);
}

} // namespace

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), toLower);
  return lower;
}

bool equalsIgnoringCase(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, {}, toLower, toLower);
}

std::string_view Cursor::takeRest() {
  const char* start = position();
  at_ = end_;
  return since(start);
}

std::string_view Cursor::since(const char* start) const {
  const char* end = std::max(at_, start);
  while (end != start && isBlank(end[-1]))
    --end;
  return {start, end};
}

bool Cursor::accept(std::string_view text) {
  if (!rest().starts_with(text))
    return false;
  at_ += text.size();
  return true;
}

bool Cursor::acceptWord(std::string_view wanted) {
  if (!equalsIgnoringCase(peekWord(), wanted))
    return false;
  skip(wanted.size());
  return true;
}

void Cursor::expect(char c) {
  if (!accept(c))
    fail(std::string("expected '") + c + "'");
}

void Cursor::expectEnd() {
  if (!atEnd())
    fail("expected the end of the statement");
}

std::string_view Cursor::word() {
  const char* start = position();
  while (at_ != end_ && isWordPart(*at_))
    ++at_;
  return {start, at_};
}

std::string Cursor::string() {
  const char* start = position();
  if (!accept('"'))
    fail("expected a string");
  std::string text;
  while (at_ != end_ && *at_ != '"') {
    const char c = *at_++;
    text += c == '\\' && at_ != end_ ? readEscape(at_, end_) : c;
  }
  if (at_ == end_)
    throw SyntaxError(start, "the string has no end");
  ++at_;
  return text;
}

std::string Cursor::name(std::string_view what) {
  const char* start = position();
  const bool isQuoted = peek() == '"';
  std::string text = isQuoted ? string() : std::string(word());
  if (text.empty() || (!isQuoted && isDigit(text[0])) || text.find('\0') != std::string::npos)
    throw SyntaxError(start, "expected " + std::string(what));
  return text;
}

} // namespace nj::assembler
