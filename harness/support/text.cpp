#include "harness/support/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <memory>
#include <numeric>

namespace nightjar {
namespace {

constexpr std::string_view blanks = " \t\r\n";
constexpr std::string_view replacementCharacter = "\xEF\xBF\xBD";

/// Length of the well-formed UTF-8 sequence that starts `text`, or 0.
std::size_t sequenceLength(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80)
    return lead == 0 ? 0 : 1;
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length)
    return 0;
  unsigned code = lead & (0x7FU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if ((byte & 0xC0) != 0x80)
      return 0;
    code = code << 6 | (byte & 0x3FU);
  }
  const bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return overlong || surrogate || code > 0x10FFFF ? 0 : length;
}

std::size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (std::tolower(letter) == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

} // namespace

std::string trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos)
    return {};
  return std::string(text.substr(first, text.find_last_not_of(blanks) - first + 1));
}

Strings split(std::string_view text, char separator) {
  Strings pieces;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(separator), text.size());
    pieces.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

Strings splitWords(std::string_view text) {
  Strings words;
  for (std::size_t at = text.find_first_not_of(blanks); at != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(blanks, at);
    words.emplace_back(text.substr(at, end - at));
    at = text.find_first_not_of(blanks, end);
  }
  return words;
}

std::string join(const Strings& pieces, std::string_view separator) {
  std::string text;
  for (std::size_t i = 0; i < pieces.size(); ++i)
    text.append(i == 0 ? "" : separator).append(pieces[i]);
  return text;
}

std::string replaceAll(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos;
       at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool contains(const Strings& list, std::string_view item) {
  return std::find(list.begin(), list.end(), item) != list.end();
}

void append(Strings& list, const Strings& more) {
  list.insert(list.end(), more.begin(), more.end());
}

std::string firstLine(std::string_view text) {
  return trim(text.substr(0, text.find('\n')));
}

std::string lastLines(std::string_view text, std::size_t count) {
  constexpr std::size_t mostBytes = 4000;
  text = text.substr(0, text.find_last_not_of(blanks) + 1);
  Strings lines = split(text.substr(text.size() - std::min(text.size(), mostBytes)), '\n');
  lines.erase(lines.begin(), lines.end() - std::min(count, lines.size()));
  return join(lines, "\n");
}

std::string indent(std::string_view text, std::string_view prefix) {
  Strings lines = split(text, '\n');
  for (std::string& line : lines) {
    line.insert(0, prefix);
    line.erase(line.find_last_not_of(blanks) + 1);
  }
  return join(lines, "\n");
}

std::string plural(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::optional<double> parseNumber(std::string_view text) {
  if (text.starts_with('+'))
    text.remove_prefix(1);
  double value = 0;
  const char* end = std::to_address(text.end());
  const auto parsed = std::from_chars(std::to_address(text.begin()), end, value);
  if (parsed.ec != std::errc() || parsed.ptr != end || !std::isfinite(value))
    return std::nullopt;
  return value;
}

std::string toUtf8(std::string_view text) {
  std::string clean;
  clean.reserve(text.size());
  while (!text.empty()) {
    const std::size_t length = sequenceLength(text);
    clean += length == 0 ? replacementCharacter : text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return clean;
}

std::string printable(std::string_view text) {
  std::string clean = replaceAll(toUtf8(text), "\r\n", "\n");
  for (std::size_t i = 0; i < clean.size(); ++i) {
    const auto byte = static_cast<unsigned char>(clean[i]);
    if ((byte < 0x20 && byte != '\n' && byte != '\t') || byte == 0x7F)
      clean[i] = '?';
    else if (byte == 0xC2 && static_cast<unsigned char>(clean[i + 1]) < 0xA0)
      clean.replace(i, 2, "?");
  }
  return clean;
}

std::string shellQuote(std::string_view word) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || contains("_-+=/.,:@%", std::string(1, static_cast<char>(c)));
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), plain))
    return std::string(word);
  return "'" + replaceAll(std::string(word), "'", "'\\''") + "'";
}

std::string shellJoin(const Strings& words) {
  Strings quoted;
  for (const std::string& word : words)
    quoted.push_back(shellQuote(word));
  return join(quoted, " ");
}

std::optional<Strings> shellSplit(std::string_view command) {
  Strings words;
  bool inWord = false;
  char quote = 0;
  for (const char c : command) {
    const std::string_view special = quote == '\''  ? ""
                                     : quote == '"' ? "$`\\"
                                                    : "$`\\|&;<>()*?[~#\n";
    if (special.find(c) != std::string_view::npos)
      return std::nullopt;
    if (quote == 0 && (c == ' ' || c == '\t')) {
      inWord = false;
      continue;
    }
    if (!inWord)
      words.emplace_back();
    inWord = true;
    if (quote == 0 && (c == '\'' || c == '"'))
      quote = c;
    else if (c == quote)
      quote = 0;
    else
      words.back() += c;
  }
  if (quote != 0)
    return std::nullopt;
  return words;
}

std::string suggestion(std::string_view wrong, const Strings& known, std::string_view what) {
  const std::string* nearest = nullptr;
  std::size_t best = wrong.size() <= 3 ? 2 : 3;
  for (const std::string& name : known) {
    const bool prefix =
        wrong.size() > 2 && name.size() > 2 && (wrong.starts_with(name) || name.starts_with(wrong));
    const std::size_t distance = std::min<std::size_t>(editDistance(wrong, name), prefix ? 2 : 9);
    if (distance < best) {
      best = distance;
      nearest = &name;
    }
  }
  if (nearest != nullptr)
    return fmt::format("; did you mean \"{}\"?", *nearest);
  return known.empty() ? fmt::format("; there are no {}", what)
                       : fmt::format("; known {}: {}", what, join(known, ", "));
}

} // namespace nightjar
