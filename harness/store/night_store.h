// When the nightly took up each job, and what it logged. Runs cannot tell that: a night without a
// new commit stores none, and neither does one that could not fetch.
#pragma once

#include "harness/store/source.h"

namespace nightjar {

struct NightRecord {
  std::string revision;
  Timestamp started = 0;
  /// 0 while it runs, and for ever if it was killed.
  Timestamp finished = 0;
  bool running = false;
  std::string error;
  std::string log;
};

class NightStore {
public:
  explicit NightStore(Connection& database) : database_(database) {}

  /// Returns the id at which to be present.
  Id begin(Id job);
  void setRevision(Id night, const std::string& revision);
  void finish(Id night, const std::string& error, const std::string& log);

  /// Newest first, without their logs.
  std::vector<NightRecord> recent(Id job, std::size_t count);
  /// The first night at a revision, and the last one if there were more.
  std::vector<NightRecord> at(Id job, const std::string& revision);

private:
  Connection& database_;
};

} // namespace nightjar
