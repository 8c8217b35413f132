// Reads what compilers print about their passes: which ran, the code after each, how long each
// took, and in which one they crashed.
#pragma once

#include "harness/support/text.h"

#include <map>

namespace nightjar::explain {

/// One line of -opt-bisect-limit.
struct PassRun {
  std::string pass;
  /// Empty for a pass over the whole module.
  std::string function;

  /// Equal for the same pass on the same function, however a release spells its name.
  std::string key() const;
};

/// The passes that ran. The first is number 1.
std::vector<PassRun> readPassRuns(std::string_view messages);

/// By the number of a pass, the first dump of the code that follows its line.
std::map<std::size_t, std::string> readDumps(std::string_view messages);

/// Seconds by pass, from -ftime-report of Clang or GCC, and -time-passes of njcc.
std::map<std::string, double> readPassTimes(std::string_view messages);

/// What a crashed compiler says that it was doing. Either part may be empty.
PassRun readCrashPlace(std::string_view messages);

/// Pieces of text that tell this failure of a compiler from others, without file names or lines.
Strings readFailureMarks(std::string_view messages);

} // namespace nightjar::explain
