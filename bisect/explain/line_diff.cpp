#include "bisect/explain/line_diff.h"

#include "harness/support/error.h"
#include "harness/support/places.h"
#include "harness/toolchain/git.h"

#include <tuple>

namespace nightjar::explain {
namespace {

/// From the first hunk on.
Strings askGit(const Strings& before, const Strings& after, int context) {
  if (before == after)
    return {};
  const ScratchFolder scratch;
  writeFile(scratch.path() / "before", before.empty() ? "" : join(before, "\n") + "\n");
  writeFile(scratch.path() / "after", after.empty() ? "" : join(after, "\n") + "\n");
  Command command = gitCommand(scratch.path(), {"diff", "--no-index", "--text", "--minimal",
                                                fmt::format("-U{}", context), "before", "after"});
  command.environment["GIT_CONFIG_GLOBAL"] = command.environment["GIT_CONFIG_SYSTEM"] = "/dev/null";
  const Outcome outcome = run(command);
  const std::size_t first = outcome.output.find("\n@@ ");
  if (first == std::string::npos)
    throw Fault("git diff ended with {}: {}", outcome.describe(), lastLines(outcome.errors, 3));
  return split(outcome.output.substr(first + 1), '\n');
}

/// "-12,3" or "+7". An empty range gives the line before it.
std::pair<std::size_t, std::size_t> readRange(const std::string& word) {
  const Strings numbers = split(word.substr(1), ',');
  const std::size_t length = numbers.size() == 1 ? 1 : std::stoul(numbers[1]);
  const std::size_t start = std::stoul(numbers[0]) - (length == 0 ? 0 : 1);
  return {start, start + length};
}

} // namespace

std::vector<Hunk> findHunks(const Strings& before, const Strings& after) {
  std::vector<Hunk> hunks;
  for (const std::string& line : askGit(before, after, 0)) {
    if (!line.starts_with("@@ "))
      continue;
    const Strings words = splitWords(line);
    Hunk& hunk = hunks.emplace_back();
    std::tie(hunk.oldStart, hunk.oldEnd) = readRange(words.at(1));
    std::tie(hunk.newStart, hunk.newEnd) = readRange(words.at(2));
  }
  return hunks;
}

std::string unifiedDiff(const Strings& before, const Strings& after) {
  std::string diff;
  for (const std::string& line : askGit(before, after, 3))
    diff += (line.starts_with("@@ ") ? line.substr(0, line.find(" @@") + 3) : line) + "\n";
  return diff;
}

} // namespace nightjar::explain
