#include "dashboards/server/api_call.h"

#include "harness/formats/timestamp.h"
#include "harness/input/document.h"
#include "harness/store/run_details.h"

#include <algorithm>
#include <ranges>

namespace nightjar::server {
namespace {

RunInfo runAt(views::History& history, const std::string& order) {
  constexpr std::size_t shortestHash = 4;
  if (order.empty()) {
    const std::vector<RunInfo> last = history.source().nights(1);
    if (last.empty())
      throw Refusal(404, "{} has no run yet", history.info().name);
    return last[0];
  }
  const RunInfo* begun = nullptr;
  bool ambiguous = false;
  for (const RunInfo& run : std::views::reverse(history.allRuns())) {
    if (run.order == order)
      return run;
    if (order.size() >= shortestHash && run.order.starts_with(order) &&
        run.order.find_first_not_of("0123456789") != std::string::npos) {
      ambiguous = ambiguous || (begun != nullptr && begun->order != run.order);
      begun = begun == nullptr ? &run : begun;
    }
  }
  if (ambiguous)
    throw Refusal(400, "several revisions of {} start with {}; give more of it",
                  history.info().name, cite(order));
  if (begun == nullptr)
    throw Refusal(404, "{} has no run at {}{}", history.info().name, cite(order),
                  history.isNightly() ? "; `nightjar run --rev REV` measures one" : "");
  return *begun;
}

} // namespace

Page Page::of(const Request& request, std::size_t usualLimit) {
  constexpr std::size_t largest = 5000;
  const std::optional<std::size_t> limit = request.countField("limit");
  return {std::min(request.countField("offset").value_or(0), everything),
          request.wantsCsv() ? std::min(limit.value_or(everything), everything)
          : limit            ? std::min(*limit, largest)
                             : usualLimit};
}

std::string_view choiceField(const Request& request, const std::string& name,
                             const Strings& choices) {
  const std::string_view value = request.field(name);
  if (!value.empty() && !contains(choices, value))
    throw Refusal(400, "\"{}\" is one of {}, not {}", name, join(choices, ", "), cite(value));
  return value;
}

Id idInPath(const Call& call, std::string_view what) {
  if (const std::optional<Id> id = parseId(call.captures.at("id")))
    return *id;
  throw Refusal(404, "there is no {} {}", what, cite(call.captures.at("id")));
}

void readJsonBody(Request& request, const Strings& allowed) {
  constexpr std::size_t longestBody = 16'000;
  if (request.body.size() > longestBody)
    throw Refusal(413, "the body is longer than {} bytes", longestBody);
  request.fields.clear();
  const Document document = parseJson(request.body, "the body");
  for (const auto& [key, value] : document.root().members("the body")) {
    if (!contains(allowed, key))
      throw Refusal(400, "the body has the unknown key {}; known are {}", cite(key),
                    join(allowed, ", "));
    if (!value.is(Value::Kind::Null))
      request.fields.emplace(key, value.text(key));
  }
}

std::string writerOf(const Call& call) {
  const std::string name = trim(call.request.field("by"));
  if (call.tokenName.empty())
    return name.empty() ? "the dashboard" : name;
  return name.empty() || name == call.tokenName
             ? call.tokenName
             : fmt::format("{} (token {})", name, call.tokenName);
}

views::History& Histories::keep(std::unique_ptr<Source> source) {
  std::unique_ptr<views::History>& history = open_[source->info().reference.text()];
  if (!history)
    history = std::make_unique<views::History>(call_.database, call_.cache, std::move(source));
  return *history;
}

views::History* Histories::find(Reference source) {
  if (const auto known = open_.find(source.text()); known != open_.end())
    return known->second.get();
  std::unique_ptr<Source> opened = openSource(call_.database, source);
  return opened ? &keep(std::move(opened)) : nullptr;
}

views::History& Histories::named(const std::string& source) {
  if (const std::optional<Reference> reference = Reference::parse(source))
    if (views::History* history = find(*reference))
      return *history;
  throw Refusal(404, "there is no source {}; /api/v1/sources lists them", cite(source));
}

views::ChosenRun Histories::run(const std::string& name) {
  if (const std::size_t at = name.find('@'); at != std::string::npos) {
    views::History& history = named(name.substr(0, at));
    return {&history, runAt(history, name.substr(at + 1))};
  }
  if (const std::optional<Reference> run = Reference::parse(name))
    if (std::unique_ptr<Source> source = openSourceOfRun(call_.database, *run))
      if (const std::vector<RunInfo> runs = source->runsAround(run->id, 0, 0); !runs.empty())
        return {&keep(std::move(source)), runs[0]};
  throw Refusal(404, "there is no run {}", cite(name));
}

std::string runId(Origin origin, Id run) {
  return run == 0 ? "" : Reference{origin, run}.text();
}

void writeTime(JsonWriter& json, Timestamp time) {
  json.textOrNull(time == 0 ? "" : formatTimestamp(time) + "Z");
}

void writeCommit(JsonWriter& json, const Commit& commit) {
  json.object([&] {
    json.member("revision", commit.revision).key("subject").textOrNull(commit.subject);
    json.key("author").textOrNull(commit.author).key("url").textOrNull(commit.url());
    writeTime(json.key("date"), commit.date);
  });
}

void addSource(JsonWriter& json, Connection& database, const SourceInfo& source) {
  const bool nightly = source.reference.origin == Origin::Nightly;
  json.member("id", source.reference.text()).member("origin", nightly ? "nightly" : "imported");
  json.member("name", source.name).member("group", source.group);
  const auto target = source.keys.find("target");
  const bool hasTarget = target != source.keys.end() && target->second.starts_with('"');
  json.key("target").raw(hasTarget ? target->second : "null");
  json.key("machine").textOrNull(nightly ? lastMachineOf(database, source.reference.id)
                                         : source.name);
}

void addRun(JsonWriter& json, const RunInfo& run, Origin origin) {
  json.member("id", runId(origin, run.id)).member("order", run.order);
  json.member("start", formatTimestamp(run.start) + "Z").key("subject").textOrNull(run.subject);
}

void addMetric(JsonWriter& json, const views::Metric& metric) {
  json.member("name", metric.name).member("unit", metric.unit);
  json.member("bigger_is_better", metric.biggerIsBetter).member("kind", nameOf(metric.kind));
}

void addSourceRun(JsonWriter& json, views::ChosenRun chosen) {
  views::History& history = *chosen.history;
  history.addSubjects({&chosen.run, 1});
  addRun(json, chosen.run, history.reference().origin);
  json.key("source").object([&] { addSource(json, history.database(), history.info()); });
}

void addChosenMetric(JsonWriter& json, const std::optional<views::Metric>& metric) {
  if (metric)
    json.key("metric").object([&] { addMetric(json, *metric); });
  else
    json.key("metric").null();
}

void addMetrics(JsonWriter& json, const views::Metrics& metrics) {
  json.key("metrics").objects(metrics,
                              [&](const views::Metric& metric) { addMetric(json, metric); });
}

} // namespace nightjar::server
