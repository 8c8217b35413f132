#include "dashboards/server/monitor.h"

#include "dashboards/server/api_call.h"
#include "dashboards/views/status.h"
#include "harness/store/queue_store.h"
#include "harness/store/regression_index.h"

namespace nightjar::server {
namespace {

std::string label(std::string_view name, const std::string& value) {
  return fmt::format(
      "{}=\"{}\"", name,
      replaceAll(replaceAll(replaceAll(value, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n"));
}

/// The samples of one metric must stand together.
class Exposition {
public:
  void declare(const std::string& name, const char* type, const char* help) {
    families_[name] =
        fmt::format("# HELP nightjar_{0} {1}\n# TYPE nightjar_{0} {2}\n", name, help, type);
  }

  void add(const std::string& name, const std::string& labels, auto value,
           const char* suffix = "") {
    families_.at(name) += fmt::format("nightjar_{}{}{} {}\n", name, suffix,
                                      labels.empty() ? "" : "{" + labels + "}", value);
  }

  std::string text() const {
    std::string all;
    for (const auto& [name, lines] : families_)
      all += lines;
    return all;
  }

private:
  std::map<std::string, std::string> families_;
};

void addSources(Exposition& out, Call& call) {
  constexpr Timestamp second = 1'000'000;
  out.declare("last_night_timestamp_seconds", "gauge", "When the last night ended; 0 for never.");
  out.declare("overdue", "gauge", "1 if the next night is late.");
  out.declare("retired", "gauge", "1 if no more nights are expected.");
  out.declare("night_failed", "gauge",
              "1 if the last night ended with an error or a broken build.");
  out.declare("failing_tests", "gauge", "Tests that failed in the last run.");
  out.declare("open_regressions", "gauge", "Open and provisional regressions.");
  std::map<std::string, OpenCount> open = RegressionIndex(call.database).openBySource();
  Histories histories(call);
  for (const SourceInfo& source : listSources(call.database)) {
    views::History* history = histories.find(source.reference);
    if (history == nullptr)
      continue;
    const views::SourceStatus status = views::statusOf(*history);
    const std::string labels = join({label("source", source.reference.text()),
                                     label("name", source.name), label("group", source.group)},
                                    ",");
    out.add("last_night_timestamp_seconds", labels, status.lastNight / second);
    out.add("overdue", labels, status.overdue ? 1 : 0);
    out.add("retired", labels, status.retired ? 1 : 0);
    const bool failed = status.buildFailed || !status.error.empty();
    out.add("night_failed", labels, failed && !status.retired ? 1 : 0);
    out.add("failing_tests", labels, status.retired ? 0 : status.failures);
    out.add("open_regressions", labels, open[source.reference.text()].all);
  }
}

} // namespace

void Monitor::count(const std::string& route, int status, double seconds) {
  const std::scoped_lock lock(mutex_);
  Counts& counts = routes_[route];
  ++counts.byStatus[status];
  ++counts.all;
  counts.seconds += seconds;
  for (std::size_t i = 0; i < bounds.size(); ++i)
    counts.within.at(i) += seconds <= bounds.at(i) ? 1 : 0;
}

Response Monitor::report(Call& call, std::size_t rounds) {
  Exposition out;
  addSources(out, call);
  out.declare("queue_requests", "gauge", "Requests for work that have not ended.");
  std::map<std::string, std::size_t> requests = QueueStore(call.database).countByState();
  for (const char* state : {"waiting", "running"})
    out.add("queue_requests", label("state", state), requests[state]);
  out.declare("summary_rounds_total", "counter",
              "How often all summaries were brought up to date.");
  out.add("summary_rounds_total", "", rounds);

  const std::string duration = "http_request_duration_seconds";
  out.declare("http_requests_total", "counter", "Requests that were answered.");
  out.declare(duration, "histogram", "From the head of a request to its reply being ready.");
  const std::scoped_lock lock(mutex_);
  for (const auto& [route, counts] : routes_) {
    const std::string own = label("route", route);
    for (const auto& [status, count] : counts.byStatus)
      out.add("http_requests_total", fmt::format("{},status=\"{}\"", own, status), count);
    for (std::size_t i = 0; i < bounds.size(); ++i)
      out.add(duration, fmt::format("{},le=\"{}\"", own, bounds.at(i)), counts.within.at(i),
              "_bucket");
    out.add(duration, own + ",le=\"+Inf\"", counts.all, "_bucket");
    out.add(duration, own, counts.seconds, "_sum");
    out.add(duration, own, counts.all, "_count");
  }
  return {.body = out.text(), .type = "text/plain; version=0.0.4; charset=utf-8"};
}

} // namespace nightjar::server
