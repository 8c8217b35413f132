#include "compiler/target/arm/named_operands.h"

#include <algorithm>
#include <charconv>

namespace nj::arm {
namespace {

using namespace assembler;
using Held = std::optional<std::int64_t>;

/// One bit for each of `letters`, in any order and none twice.
Held letterBits(std::string_view word, std::string_view letters) {
  std::int64_t bits = 0;
  for (const char letter : word) {
    const std::size_t bit = letters.find(letter);
    if (bit == std::string_view::npos || (bits >> bit & 1) != 0)
      return std::nullopt;
    bits |= std::int64_t{1} << bit;
  }
  return bits != 0 ? Held(bits) : std::nullopt;
}

Held statusFields(std::string_view word) {
  static constexpr std::pair<std::string_view, std::string_view> spellings[] = {
      {"apsr", "f"}, {"apsr_nzcvq", "f"}, {"apsr_g", "s"}, {"apsr_nzcvqg", "fs"},
      {"", "fc"},    {"_all", "fc"},      {"_flg", "f"},   {"_ctl", "c"}};
  const std::int64_t which = word.starts_with("spsr") ? savedStatus : 0;
  const bool hasLetters = which != 0 || word.starts_with("cpsr");
  if (hasLetters)
    word.remove_prefix(4);
  for (const auto& [spelling, letters] : spellings)
    if (word == spelling && hasLetters != word.starts_with('a'))
      return which | letterBits(letters, statusLetters).value_or(0);
  const Held bits =
      hasLetters && word.starts_with('_') ? letterBits(word.substr(1), statusLetters) : Held();
  return bits ? Held(which | *bits) : std::nullopt;
}

/// p15, c7, and as GNU as also takes it, cr7.
Held numbered(std::string_view word, std::string_view prefix) {
  if (!word.starts_with(prefix))
    return std::nullopt;
  word.remove_prefix(word.starts_with("cr") ? 2 : 1);
  unsigned number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  return error == std::errc() && end == word.data() + word.size() && number < 16 ? Held(number)
                                                                                 : std::nullopt;
}

Held fromWord(Field field, std::string_view word) {
  const FieldRow& row = fields[field];
  if (word.empty())
    return std::nullopt;
  if (field == StatusFields)
    return statusFields(word);
  if (field == InterruptFlags)
    return word == "none" ? 0 : letterBits(word, interruptLetters);
  if (field == StatusRegister && word == "cpsr")
    return 0;
  if (row.prefix == "p" || row.prefix == "c")
    return numbered(word, row.prefix);
  const auto name = std::ranges::find(row.names, word);
  return name != row.names.end() ? Held(name - row.names.begin()) : std::nullopt;
}

Held fromFloat(std::optional<double> value) {
  for (std::int64_t held = 0; held < 256; ++held)
    if (value == floatImmediate(held))
      return held;
  return std::nullopt;
}

} // namespace

std::optional<double> takeFloat(Cursor& cursor) {
  cursor.accept('#');
  const std::string_view text = cursor.rest();
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc())
    return std::nullopt;
  cursor.skip(end - text.data());
  return value;
}

std::optional<std::int64_t> takeNamedOperand(Field field, Cursor& cursor) {
  Cursor ahead = cursor;
  const Held held = field == FloatImmediate ? fromFloat(takeFloat(ahead))
                                            : fromWord(field, lowerCase(ahead.word()));
  if (held)
    cursor = ahead;
  return held;
}

bool takesNumbers(Field field) {
  const FieldRow& row = fields[field];
  return field != StatusFields && field != InterruptFlags && field != FloatImmediate &&
         row.prefix != "c" && (row.names.empty() || row.prefix == "#");
}

} // namespace nj::arm
