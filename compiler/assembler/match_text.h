// The patterns that rows and aliases are written in, matched against text and filled in.
#pragma once

#include "compiler/assembler/matcher.h"

namespace nj::match_text {

constexpr bool isBlank(char letter) {
  return letter == ' ' || letter == '\t';
}
constexpr bool isDigit(char letter) {
  return letter >= '0' && letter <= '9';
}
constexpr char lowered(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}
constexpr bool isWordLetter(char letter) {
  return isDigit(letter) || letter == '_' || (lowered(letter) >= 'a' && lowered(letter) <= 'z');
}
constexpr void skipBlanks(std::string_view& text) {
  while (!text.empty() && isBlank(text[0]))
    text.remove_prefix(1);
}
constexpr std::string_view mnemonicOf(std::string_view syntax) {
  return syntax.substr(0, syntax.find_first_of(" \t"));
}
constexpr std::string_view operandsOf(std::string_view syntax) {
  syntax.remove_prefix(mnemonicOf(syntax).size());
  skipBlanks(syntax);
  return syntax;
}
std::string lowered(std::string_view text);

/// Takes `word` off the front of `text`, if it stands there in any letter case and is not the start
/// of a longer word.
bool takeWord(std::string_view word, std::string_view& text);
/// Takes the word or the one other character that a pattern spells out next.
std::string_view takeLiteral(std::string_view& pattern);

/// Whether a mnemonic in lower case fits the pattern; if so, sets what {c} and {s} stand for.
bool spells(const MatchTables& tables, std::string_view pattern, std::string_view mnemonic,
            Candidate& suffixes);
std::string fillMnemonic(const MatchTables& tables, std::string_view pattern,
                         const Candidate& suffixes);

/// What $0 to $9, and last $*, stand for.
using Captures = std::array<std::string_view, 11>;

bool capture(std::string_view pattern, std::string_view text, Captures& captures);

/// A piece of a filled pattern that was copied from a capture.
struct Copied {
  std::size_t offset;
  std::string_view source;
};
std::string fillOperands(std::string_view pattern, const Captures& captures,
                         std::vector<Copied>& copies);

} // namespace nj::match_text
