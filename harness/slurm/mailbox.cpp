#include "harness/slurm/mailbox.h"

#include "harness/support/interrupt.h"
#include "harness/support/stopwatch.h"

#include <fmt/core.h>

#include <algorithm>

namespace nightjar::slurm {
namespace {

std::string nameOfLetter(bool fromNode, int number) {
  return fmt::format("{}-{}", fromNode ? "reply" : "request", number);
}

} // namespace

void Mailbox::send(std::string_view letter) {
  writeFile(folder_ / nameOfLetter(side_ == Side::Node, ++sent_), letter);
}

std::optional<std::string> Mailbox::look() {
  const Path file = folder_ / nameOfLetter(side_ != Side::Node, received_ + 1);
  if (std::ranges::count(listFolder(folder_), file) == 0)
    return std::nullopt;
  std::string letter = readFile(file);
  fs::remove(file);
  ++received_;
  return letter;
}

std::optional<std::string> Mailbox::receive(const std::function<void()>& meanwhile,
                                            double seconds) {
  Stopwatch sinceCall;
  for (const Stopwatch waited;; sleepFor(std::clamp(waited.seconds() / 10, 0.002, 0.25))) {
    if (std::optional<std::string> letter = look(); letter || waited.seconds() > seconds)
      return letter;
    if (sinceCall.seconds() >= 1) {
      meanwhile();
      sinceCall = {};
    }
  }
}

} // namespace nightjar::slurm
