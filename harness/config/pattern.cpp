#include "harness/config/pattern.h"

#include "harness/support/text.h"

#include <regex>

namespace nightjar {

std::string checkPattern(const std::string& pattern) {
  try {
    if (std::regex(pattern).mark_count() == 0)
      return R"(the pattern needs a group round the number, as in 'cycles: (\d+)')";
  } catch (const std::regex_error& error) {
    return std::string("the pattern is not a regular expression: ") + error.what();
  }
  return "";
}

std::optional<double> extractMetric(const std::string& pattern, std::string& output) {
  // std::regex recurses once a character, so a very long line would overflow the stack.
  constexpr std::size_t longestLine = 1000;
  const std::regex expression(pattern);
  std::optional<double> value;
  std::string rest;
  for (std::size_t start = 0; start < output.size();) {
    const std::size_t end = std::min(output.find('\n', start), output.size() - 1) + 1;
    const std::string line = output.substr(start, end - start);
    const std::string bare = line.substr(0, line.find_last_not_of("\r\n") + 1);
    std::smatch match;
    if (bare.size() <= longestLine && std::regex_search(bare, match, expression))
      value = parseNumber(trim(match.str(1)));
    else
      rest += line;
    start = end;
  }
  output = std::move(rest);
  return value;
}

} // namespace nightjar
