// What the routes under /api/v1 share: reading their parameters, and writing the things that many
// replies hold. dashboards/openapi.yaml describes both.
#pragma once

#include "dashboards/server/json_writer.h"
#include "dashboards/server/routes.h"
#include "dashboards/views/comparison.h"
#include "harness/store/commit_store.h"

#include <algorithm>

namespace nightjar::server {

/// The stretch of a list that `offset` and `limit` ask for.
struct Page {
  std::size_t offset = 0;
  std::size_t limit = 0;

  static constexpr std::size_t everything = 1'000'000'000;
  static Page of(const Request& request, std::size_t usualLimit = 100);

  template <typename Item>
  std::span<const Item> cut(const std::vector<Item>& items) const {
    const std::span<const Item> rest = std::span(items).subspan(std::min(offset, items.size()));
    return rest.first(std::min(limit, rest.size()));
  }
};

/// The value of a field that must be one of `choices`; empty if it is left out.
std::string_view choiceField(const Request& request, const std::string& name,
                             const Strings& choices);
/// The number in the route's ":id". `what` names the thing if that is no number.
Id idInPath(const Call& call, std::string_view what);

/// The body's JSON object as fields. Any key but `allowed` is refused.
void readJsonBody(Request& request, const Strings& allowed);
/// For the record: the field "by", and the name of the token.
std::string writerOf(const Call& call);

/// The sources that one request reads.
class Histories {
public:
  explicit Histories(Call& call) : call_(call) {}

  /// Null if there is none.
  views::History* find(Reference source);
  /// These refuse the request if there is none.
  views::History& named(const std::string& source);
  /// By its id, as SOURCE@REVISION, or as SOURCE@ for the last night.
  views::ChosenRun run(const std::string& name);

private:
  views::History& keep(std::unique_ptr<Source> source);

  Call& call_;
  std::map<std::string, std::unique_ptr<views::History>> open_;
};

std::string runId(Origin origin, Id run);

/// Null for 0.
void writeTime(JsonWriter& json, Timestamp time);
void writeCommit(JsonWriter& json, const Commit& commit);

// These write members, into an object that is open.

void addSource(JsonWriter& json, Connection& database, const SourceInfo& source);
void addRun(JsonWriter& json, const RunInfo& run, Origin origin);
void addMetric(JsonWriter& json, const views::Metric& metric);
/// With its subject, and its source under "source".
void addSourceRun(JsonWriter& json, views::ChosenRun chosen);
/// Under "metric".
void addChosenMetric(JsonWriter& json, const std::optional<views::Metric>& metric);
/// Under "metrics".
void addMetrics(JsonWriter& json, const views::Metrics& metrics);

} // namespace nightjar::server
