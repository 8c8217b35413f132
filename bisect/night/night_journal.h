// Records one compiler's night for the dashboard: that it is running, at which tip, what it logged,
// and which of its jobs it could not finish.
#pragma once

#include "harness/formats/report.h"
#include "harness/runner/runner.h"
#include "harness/store/presence.h"
#include "harness/support/log.h"

#include <list>

namespace nightjar {

class NightJournal {
public:
  NightJournal(Runner& runner, std::string compiler);

  /// Fetches, if that has not been done.
  void recordTip();
  /// Without this, the night stays on record as cut short.
  void finish(const Report& report);

private:
  Runner& runner_;
  std::string compiler_;
  /// By the job's name.
  std::map<std::string, std::int64_t> nights_;
  std::list<Presence> presences_;
  log::Transcript transcript_;
};

} // namespace nightjar
