// Scripts that take the place of a project's executables while lit runs them.
//
// A lit test is a shell script that names its executable. With a stand-in there, any project's
// tests run on a foreign target or under the counter, and the count is that of the program alone,
// without lit, the shell or the tools that check its output. A native test is timed with no
// stand-in.
#pragma once

#include "harness/config/target.h"
#include "harness/measure/counter.h"
#include "harness/support/places.h"

namespace nightjar {

class StandIns {
public:
  explicit StandIns(Path buildFolder) : buildFolder_(std::move(buildFolder)) {}
  /// Puts the executables back.
  ~StandIns();
  StandIns(const StandIns&) = delete;
  StandIns& operator=(const StandIns&) = delete;

  /// Neither replaces an executable that has a stand-in already.
  void count(const std::string& executable, const Counter& counter);
  void runOn(const std::string& executable, const Target& target);

  /// What the executables have counted since the last call; nothing if none ran, or one was lost.
  std::optional<Count> takeCount(const Strings& executables) const;

private:
  void replace(const std::string& executable, const std::string& command);
  Path real(const std::string& executable) const;
  Path countFile(const std::string& executable) const;

  Path buildFolder_;
  ScratchFolder counts_;
  Strings replaced_;
};

} // namespace nightjar
