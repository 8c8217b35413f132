// A bisection, laid out over its range.
#include "dashboards/server/api_parts.h"
#include "harness/measure/result.h"

#include <set>

namespace nightjar::server {
namespace {

using Probes = std::vector<ListedProbe>;

/// The median of what was read at a revision; NaN if nothing was.
double levelAt(const Probes& probes, const std::string& revision) {
  std::vector<double> values;
  for (const ListedProbe& probe : probes)
    if (probe.revision == revision && probe.trusted && !std::isnan(probe.value))
      values.push_back(probe.value);
  return values.empty() ? NAN : median(values);
}

std::string_view sideOf(double value, double good, double bad) {
  if (std::isnan(value) || !(good < bad))
    return "";
  return value - good < bad - value ? "good" : "bad";
}

/// The places on the line to show.
std::set<std::size_t> shownPlaces(std::size_t length, const std::vector<std::size_t>& probed) {
  constexpr std::size_t longestInFull = 500;
  std::set<std::size_t> places = {0, length - 1};
  for (std::size_t place = 0; length <= longestInFull && place < length; ++place)
    places.insert(place);
  for (const std::size_t place : probed)
    places.insert(
        {place - std::min<std::size_t>(place, 1), place, std::min(place + 1, length - 1)});
  return places;
}

void addHead(JsonWriter& json, const ListedBisection& bisection) {
  json.member("id", bisection.id).key("regression").idOrNull(bisection.regression);
  json.member("job", bisection.job).member("test", bisection.test);
  json.member("metric", bisection.metric).member("good", bisection.good);
  json.member("bad", bisection.bad).member("finished", bisection.finished);
  json.member("running", bisection.running).key("probing").textOrNull(bisection.probing);
  writeTime(json.key("started"), bisection.started);
}

Response getBisection(Call& call) {
  const Id id = idInPath(call, "bisection");
  const std::optional<ListedBisection> bisection = BisectionIndex(call.database).find(id);
  if (!bisection)
    throw Refusal(404, "there is no bisection {}", id);
  JsonWriter json;
  writeBisection(json, call.database, *bisection);
  return {.body = json.take()};
}

} // namespace

void writeBisection(JsonWriter& json, Connection& database, const ListedBisection& bisection) {
  BisectionIndex index(database);
  CommitStore commits(database);
  const Probes probes = index.probes(bisection.id);
  Strings line = index.line(bisection.id);
  if (line.empty()) {
    line = commits.between(bisection.good, bisection.bad);
    line.insert(line.begin(), bisection.good);
  }
  if (!contains(line, bisection.bad))
    line.push_back(bisection.bad);
  std::unordered_map<std::string_view, std::size_t> places;
  for (const std::string& revision : line)
    places.emplace(revision, places.size());
  std::vector<std::size_t> probed;
  for (const ListedProbe& probe : probes)
    if (places.contains(probe.revision))
      probed.push_back(places.at(probe.revision));
  if (places.contains(bisection.probing))
    probed.push_back(places.at(bisection.probing));
  const std::set<std::size_t> shown = shownPlaces(line.size(), probed);
  Strings names;
  for (const std::size_t place : shown)
    names.push_back(line[place]);
  const double good = levelAt(probes, bisection.good);
  const double bad = levelAt(probes, bisection.bad);
  const ListedVerdict verdict = index.verdict(bisection.id);

  json.object([&] {
    addHead(json, bisection);
    json.key("culprits").values(verdict.culprits).key("report").textOrNull(verdict.report);
    auto place = shown.begin();
    json.member("length", line.size()).key("commits");
    json.objects(commits.describe(bisection.compiler, names), [&](const Commit& commit) {
      json.member("position", *place++).member("revision", commit.revision);
      json.key("subject").textOrNull(commit.subject);
    });
    json.key("probes").objects(probes, [&](const ListedProbe& probe) {
      json.member("revision", probe.revision).key("position");
      if (places.contains(probe.revision))
        json.value(places.at(probe.revision));
      else
        json.null();
      json.member("outcome", probe.outcome).member("value", probe.value);
      json.key("failure").textOrNull(probe.failure).key("side");
      json.textOrNull(bisection.metric == metric::status ? sideOf(probe.value, 0, 1)
                                                         : sideOf(probe.value, good, bad));
      json.member("seconds", probe.seconds).member("trusted", probe.trusted);
      writeTime(json.member("log", probe.log).key("taken"), probe.taken);
    });
  });
}

void writeBisectionBriefs(JsonWriter& json, const std::vector<ListedBisection>& bisections) {
  json.objects(bisections, [&](const ListedBisection& bisection) {
    addHead(json, bisection);
    json.member("probes", bisection.probes);
  });
}

void addBisectionRoutes(Routes& routes) {
  routes.push_back({"GET", "/api/v1/bisections/:id", getBisection, {{"probes"}}});
}

} // namespace nightjar::server
