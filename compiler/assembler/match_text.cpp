#include "compiler/assembler/match_text.h"

#include <algorithm>

namespace nj::match_text {
namespace {

constexpr std::size_t allTheRest = 10;

std::optional<std::size_t> captureIndex(std::string_view pattern) {
  if (pattern.size() < 2 || pattern[0] != '$' || (!isDigit(pattern[1]) && pattern[1] != '*'))
    return std::nullopt;
  return pattern[1] == '*' ? allTheRest : pattern[1] - '0';
}

/// Tries each end at which the brackets are balanced, the nearest first.
bool captureOperand(std::size_t index, std::string_view rest, std::string_view text,
                    Captures& captures) {
  const std::string_view earlier = captures[index];
  int depth = 0;
  for (std::size_t end = 1; end <= text.size(); ++end) {
    const char letter = text[end - 1];
    if (letter == '\'' && end < text.size())
      end += end + 1 < text.size() && text[end + 1] == '\'' ? 2 : 1;
    else if (letter == '"')
      end = std::min(text.find('"', end), text.size() - 1) + 1;
    depth += letter == '(' || letter == '[' || letter == '{' ? 1 : 0;
    depth -= letter == ')' || letter == ']' || letter == '}' ? 1 : 0;
    if (depth < 0 || (depth == 0 && letter == ',' && index != allTheRest))
      break;
    if (depth > 0 || isBlank(letter) || (!earlier.empty() && earlier != text.substr(0, end)))
      continue;
    captures[index] = text.substr(0, end);
    if (capture(rest, text.substr(end), captures))
      return true;
  }
  captures[index] = earlier;
  return false;
}

} // namespace

std::string lowered(std::string_view text) {
  std::string result(text);
  for (char& letter : result)
    letter = lowered(letter);
  return result;
}

bool takeWord(std::string_view word, std::string_view& text) {
  if (text.size() < word.size() ||
      !std::ranges::equal(word, text.substr(0, word.size()),
                          [](char one, char other) { return lowered(one) == lowered(other); }))
    return false;
  if (isWordLetter(word.back()) && text.size() > word.size() && isWordLetter(text[word.size()]))
    return false;
  text.remove_prefix(word.size());
  return true;
}

std::string_view takeLiteral(std::string_view& pattern) {
  if (pattern.starts_with("$$"))
    pattern.remove_prefix(1);
  std::size_t size = 1;
  if (isWordLetter(pattern[0]) || pattern[0] == '$' || pattern[0] == '%')
    while (size < pattern.size() && isWordLetter(pattern[size]))
      ++size;
  const std::string_view literal = pattern.substr(0, size);
  pattern.remove_prefix(size);
  return literal;
}

bool spells(const MatchTables& tables, std::string_view pattern, std::string_view mnemonic,
            Candidate& suffixes) {
  for (; !pattern.empty() && pattern[0] != '{'; pattern.remove_prefix(1), mnemonic.remove_prefix(1))
    if (mnemonic.empty() || mnemonic[0] != pattern[0])
      return false;
  if (pattern.empty())
    return mnemonic.empty();
  const auto continuesAfter = [&](std::string_view suffix) {
    return mnemonic.starts_with(suffix) &&
           spells(tables, pattern.substr(3), mnemonic.substr(suffix.size()), suffixes);
  };
  if (pattern.starts_with("{s}")) {
    suffixes.setsFlags = continuesAfter("s");
    return suffixes.setsFlags || continuesAfter("");
  }
  for (std::size_t i = 0; i < tables.conditionNames.size(); ++i) {
    suffixes.condition = static_cast<Condition>(i);
    if (!tables.conditionNames[i].empty() && continuesAfter(tables.conditionNames[i]))
      return true;
  }
  return std::ranges::any_of(tables.conditionAliases, [&](const ConditionAlias& alias) {
    suffixes.condition = alias.to;
    return continuesAfter(alias.from);
  });
}

std::string fillMnemonic(const MatchTables& tables, std::string_view pattern,
                         const Candidate& suffixes) {
  std::string text;
  while (!pattern.empty()) {
    if (pattern.starts_with("{c}"))
      text += tables.conditionNames[suffixes.condition];
    else if (pattern.starts_with("{s}"))
      text += suffixes.setsFlags ? "s" : "";
    else
      text += pattern[0];
    pattern.remove_prefix(pattern[0] == '{' ? 3 : 1);
  }
  return text;
}

bool capture(std::string_view pattern, std::string_view text, Captures& captures) {
  for (;;) {
    skipBlanks(pattern);
    skipBlanks(text);
    if (pattern.empty())
      return text.empty();
    if (const auto index = captureIndex(pattern))
      return captureOperand(*index, pattern.substr(2), text, captures);
    if (const std::string_view literal = takeLiteral(pattern);
        !takeWord(literal, text) && literal != "#")
      return false;
  }
}

std::string fillOperands(std::string_view pattern, const Captures& captures,
                         std::vector<Copied>& copies) {
  std::string text;
  while (!pattern.empty()) {
    const auto index = captureIndex(pattern);
    if (index) {
      copies.push_back({text.size(), captures[*index]});
      text += captures[*index];
    } else {
      text += pattern[0];
    }
    pattern.remove_prefix(index || pattern.starts_with("$$") ? 2 : 1);
  }
  return text;
}

} // namespace nj::match_text
