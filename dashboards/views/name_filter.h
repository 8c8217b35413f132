// What a search box does to a list of names.
#pragma once

#include "harness/support/text.h"

#include <algorithm>
#include <cctype>

namespace nightjar::views {

/// Of ASCII letters.
inline std::string lowerCase(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
  return lower;
}

class NameFilter {
public:
  explicit NameFilter(std::string_view query = "") : words_(splitWords(lowerCase(query))) {}

  /// Whether the name holds every word, in any case.
  bool admits(std::string_view name) const {
    if (words_.empty())
      return true;
    const std::string lower = lowerCase(name);
    return std::ranges::all_of(words_,
                               [&](const std::string& word) { return contains(lower, word); });
  }

private:
  Strings words_;
};

} // namespace nightjar::views
