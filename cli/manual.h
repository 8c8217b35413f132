// The man page and the shells' completions, written from the commands as they are declared.
#pragma once

#include "harness/support/text.h"

namespace nightjar::cli {

struct OptionHelp {
  /// With their dashes; none for an argument.
  Strings names;
  /// The word for its value; empty for a flag.
  std::string value;
  std::string text;
};

struct CommandHelp {
  /// "nightjar db dump".
  std::string path;
  std::string summary;
  std::string footer;
  std::vector<OptionHelp> options;
  /// The last words of those that it holds.
  Strings children;
};

/// Every command that the help shows, each before those that it holds.
std::vector<CommandHelp> describeCommands();

} // namespace nightjar::cli
