// How nightjar and a Slurm job of its own talk: numbered files in a folder that both can reach.
//
// Nodes need no port and no database that way. A network file system may remember for a minute that
// a file was missing, but not once the folder has been listed, so that is how letters are sought.
#pragma once

#include "harness/support/files.h"

#include <cmath>
#include <functional>
#include <optional>

namespace nightjar::slurm {

class Mailbox {
public:
  enum class Side : std::uint8_t { Submitter, Node };

  Mailbox(Path folder, Side side) : folder_(std::move(folder)), side_(side) {}

  void send(std::string_view letter);
  /// The next letter, or nothing if none comes in time. `meanwhile` is called about once a second,
  /// and may throw.
  std::optional<std::string> receive(const std::function<void()>& meanwhile,
                                     double seconds = HUGE_VAL);

private:
  std::optional<std::string> look();

  Path folder_;
  Side side_;
  int sent_ = 0;
  int received_ = 0;
};

} // namespace nightjar::slurm
