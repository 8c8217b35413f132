// Small string helpers.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nightjar {

using Strings = std::vector<std::string>;

std::string trim(std::string_view text);
/// The pieces between separators. A separator at the very end starts no further piece.
Strings split(std::string_view text, char separator);
Strings splitWords(std::string_view text);
std::string join(const Strings& pieces, std::string_view separator);
std::string replaceAll(std::string text, std::string_view from, std::string_view to);
bool contains(std::string_view text, std::string_view part);
bool contains(const Strings& list, std::string_view item);
void append(Strings& list, const Strings& more);

std::string firstLine(std::string_view text);
std::string lastLines(std::string_view text, std::size_t count);
/// Puts `prefix` before every line.
std::string indent(std::string_view text, std::string_view prefix);
/// "1 commit", "2 commits".
std::string plural(std::size_t count, std::string_view noun);

/// The whole of `text` as a finite number.
std::optional<double> parseNumber(std::string_view text);

/// Valid UTF-8 without NUL, as PostgreSQL and JSON demand. Other bytes become U+FFFD.
std::string toUtf8(std::string_view text);
/// Valid UTF-8 that cannot steer a terminal.
std::string printable(std::string_view text);

/// One word for `sh`, quoted only if it has to be.
std::string shellQuote(std::string_view word);
std::string shellJoin(const Strings& words);
/// Splits a command into words, or gives nothing if it needs a shell for more than quoting.
std::optional<Strings> shellSplit(std::string_view command);

/// `; did you mean "x"?` for a near miss, otherwise `; known <what>: a, b`.
std::string suggestion(std::string_view wrong, const Strings& known, std::string_view what);

} // namespace nightjar
