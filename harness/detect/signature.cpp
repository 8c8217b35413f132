#include "harness/detect/signature.h"

#include "harness/support/text.h"

#include <algorithm>
#include <array>
#include <cctype>

namespace nightjar {
namespace {

bool isDigit(char c) {
  return c >= '0' && c <= '9';
}

/// Numbers, hashes, addresses and the random part of a temporary name all hold a digit. Two
/// assertions may differ only in a name such as `op1`, so short names stay.
bool varies(std::string_view word) {
  constexpr std::size_t longestName = 5;
  return std::ranges::any_of(word, isDigit) && (isDigit(word[0]) || word.size() > longestName);
}

} // namespace

std::string signatureOf(std::string_view message) {
  Strings words = splitWords(message.substr(0, message.find("\nfull log: ")));
  for (std::string& word : words) {
    std::string kept;
    for (std::size_t start = word.rfind('/') + 1; start < word.size();) {
      std::size_t end = start;
      while (end < word.size() && std::isalnum(static_cast<unsigned char>(word[end])) != 0)
        ++end;
      const std::string piece = word.substr(start, std::max<std::size_t>(end - start, 1));
      kept += varies(piece) ? "#" : piece;
      start += piece.size();
    }
    word = kept;
  }
  return join(words, " ");
}

std::string assertionIn(std::string_view output) {
  constexpr std::size_t longest = 200;
  constexpr std::array<std::string_view, 8> markers = {"assertion",
                                                       "assert failed",
                                                       "internal compiler error",
                                                       "unreachable executed",
                                                       "llvm error:",
                                                       "sanitizer:",
                                                       "panicked at",
                                                       "terminate called"};
  for (const std::string& line : split(output, '\n')) {
    std::string lower = line;
    for (char& c : lower)
      c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    // Test frameworks count their "assertions" whether they hold or not.
    if (contains(lower, "assertions"))
      continue;
    for (const std::string_view marker : markers)
      if (const std::size_t start = lower.find(marker); start != std::string::npos)
        return toUtf8(signatureOf(line.substr(start, longest)));
  }
  return "";
}

std::string failureKind(std::string_view ending, std::string_view output) {
  const std::string assertion = assertionIn(output);
  return std::string(ending) + (assertion.empty() ? "" : ": " + assertion);
}

} // namespace nightjar
