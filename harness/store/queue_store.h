// Work that someone has asked for. A request names a regression, or a series and two revisions that
// were measured; it never holds a command. One whose worker has died counts as waiting again.
#pragma once

#include "harness/store/presence.h"
#include "harness/store/source.h"

namespace nightjar {

struct WorkRequest {
  Id id = 0;
  /// bisect, explain or revert.
  std::string action = "bisect";
  /// 0 for none. A request for a series gets one once the change is confirmed.
  Id regression = 0;
  Id jobId = 0;
  std::string test;
  std::string metric;
  std::string good;
  std::string bad;
  std::string who;

  // The store sets the rest.
  std::string job;
  /// waiting, running, done, failed or cancelled.
  std::string state;
  std::string note;
  std::string log;
  Timestamp requested = 0;
  /// 0 for not yet.
  Timestamp started = 0;
  Timestamp finished = 0;
};

class QueueStore {
public:
  explicit QueueStore(Connection& database) : database_(database) {}

  /// Returns its id, or that of the same request if one is waiting or running.
  Id add(const WorkRequest& request);
  /// Returns whether it was waiting.
  bool cancel(Id request);

  std::optional<WorkRequest> find(Id request);
  std::optional<WorkRequest> newestOf(Id regression);
  /// The unfinished ones in their turn, then the others, newest first.
  std::vector<WorkRequest> list(std::size_t offset, std::size_t limit);
  std::vector<WorkRequest> waiting();
  std::map<std::string, std::size_t> countByState();
  /// Whether a night or a worker is running.
  bool hasWorker();

  /// The request is ours for as long as the result lives. Null if it is not waiting any more.
  std::unique_ptr<Presence> claim(Id request);
  void setRegression(Id request, Id regression);
  void setNote(Id request, const std::string& note);
  void finish(Id request, bool done, const std::string& note, const std::string& log);

private:
  std::vector<WorkRequest> select(std::string_view rest, const std::vector<Parameter>& parameters);

  Connection& database_;
};

} // namespace nightjar
