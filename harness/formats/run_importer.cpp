#include "harness/formats/run_importer.h"

#include "harness/detect/ingest.h"
#include "harness/formats/json_text.h"
#include "harness/formats/lnt_schema.h"
#include "harness/formats/submission_builder.h"
#include "harness/store/order_key.h"
#include "harness/store/orders.h"
#include "harness/support/interrupt.h"
#include "harness/support/log.h"

#include <algorithm>
#include <chrono>

namespace nightjar {
namespace {

using SeriesName = std::pair<std::string_view, std::string_view>;
/// The samples of each test and metric as text, in which the order of a file leaves no trace.
using Contents = std::map<SeriesName, std::string>;

Contents contentsOf(const Submission& run) {
  Contents contents;
  for (const Submission::Cell& cell : run.cells)
    appendSamples(contents[{run.tests[cell.test], run.schema.metrics[cell.metric].name}], run,
                  {&cell, 1});
  for (const Submission::Profile& profile : run.profiles)
    contents[{run.tests[profile.test], "profile"}] = profile.base64;
  return contents;
}

std::size_t countShared(const Contents& one, const Contents& other) {
  return std::ranges::count_if(one,
                               [&](const auto& series) { return other.contains(series.first); });
}

void addAll(SubmissionBuilder& builder, const SuiteSchema& schema, const Submission& part) {
  const Place place{part.origin};
  for (const Submission::Cell& cell : part.cells) {
    const MetricSchema& metric = part.schema.metrics[cell.metric];
    const SubmissionBuilder::Slot slot{builder.test(part.tests[cell.test], place),
                                       knownMetric(schema, metric.name, place)};
    for (const double value : part.samples(cell)) {
      if (isGap(value))
        builder.addGap(slot, place);
      else if (metric.type == MetricType::Hash)
        builder.addHash(slot, part.hash(value), place);
      else
        builder.addNumber(slot, value, place);
    }
  }
  for (const Submission::Profile& profile : part.profiles)
    builder.addProfile(builder.test(part.tests[profile.test], place), profile.base64, place);
}

/// One run with the samples of all parts. Where their keys differ, the earliest stand.
Submission combined(std::vector<Submission> parts) {
  if (parts.size() == 1)
    return std::move(parts[0]);
  SuiteSchema schema = parts[0].schema;
  SubmissionBuilder builder(schema);
  Submission head{.origin = parts[0].origin, .machine = parts[0].machine, .order = parts[0].order};
  for (Submission& part : parts) {
    for (const MetricSchema& metric : part.schema.metrics)
      addMetric(schema, metric, {part.origin});
    addAll(builder, schema, part);
    head.extendsSchema = head.extendsSchema || part.extendsSchema;
    head.machineKeys.merge(part.machineKeys);
    head.runKeys.merge(part.runKeys);
    if (part.start)
      setTimes(head, std::min(*part.start, head.start.value_or(*part.start)),
               std::max(part.end, head.end));
  }
  return builder.finish(std::move(head));
}

bool sortsByTime(const Submission& run) {
  return isSurelyHash(run.order) || run.order.find_first_of("0123456789") == std::string::npos;
}

using Parts = std::vector<Submission>;

/// Tables often list the newest revision first, but changes are best found in order.
std::multimap<std::string, Parts*> oldestFirst(std::vector<Parts>& runs) {
  const bool numbered =
      std::ranges::none_of(runs, [](const Parts& parts) { return sortsByTime(parts[0]); });
  const bool dated = !numbered && std::ranges::all_of(runs, [](const Parts& parts) {
    return parts[0].start.has_value();
  });
  // Where time mostly runs backwards, it does so among the rows of one day too.
  std::ptrdiff_t rises = 0;
  for (std::size_t i = 1; dated && i < runs.size(); ++i)
    if (runs[i][0].start != runs[i - 1][0].start)
      rises += runs[i][0].start > runs[i - 1][0].start ? 1 : -1;
  std::multimap<std::string, Parts*> sorted;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    Parts& parts = runs[rises < 0 ? runs.size() - 1 - i : i];
    sorted.emplace(numbered ? keyByNumbers(parts[0].order, "")
                   : dated  ? keyByTime(parts[0].start.value_or(0), "")
                            : "",
                   &parts);
  }
  return sorted;
}

Timestamp now() {
  using namespace std::chrono;
  return floor<microseconds>(system_clock::now()).time_since_epoch().count();
}

} // namespace

RunImporter::RunImporter(Connection& database, const ImportOptions& options, ImportSummary& summary)
    : database_(database), store_(database), options_(options), summary_(summary), clock_(now()) {}

void RunImporter::addRepository(const std::string& repository) {
  for (const Id machine : addOrderRepository(database_, repository))
    reviewMachine(database_, machine);
}

void RunImporter::saveSchema(const SuiteSchema& schema) {
  SuiteStore suites(database_);
  const std::optional<StoredSuite> before = suites.find(schema.name);
  if (suites.save(schema).schema != (before ? before->schema : schema))
    for (const ImportedMachine& machine : store_.machines(schema.name))
      reviewMachine(database_, machine.id);
}

void RunImporter::setDirections() {
  for (const std::string& name : options_.read.higherIsBetter) {
    std::set<std::string> known;
    for (const auto& [machine, runs] : stored_) {
      SuiteSchema schema = options_.read.findSchema(machine.first).value();
      for (const MetricSchema& metric : schema.metrics)
        known.insert(metric.name);
      if (const std::optional<std::uint32_t> index = schema.findMetric(name)) {
        schema.metrics[*index].biggerIsBetter = true;
        saveSchema(schema);
      }
    }
    if (!known.contains(name))
      throw InputError("--higher-is-better names {}, which is no metric of these runs{}",
                       cite(name), suggestion(name, {known.begin(), known.end()}, "metrics"));
  }
}

void RunImporter::add(ResultsFile file) {
  for (const SuiteSchema& schema : file.schemas) {
    if (file.kind == Kind::Copy) {
      SuiteStore(database_).extend(schema);
    } else {
      saveSchema(schema);
      summary_.suites.push_back(schema.name);
    }
  }
  std::map<std::pair<MachineName, std::string>, int> seen;
  for (Submission& run : file.runs) {
    if (file.kind != Kind::Part) {
      store(std::move(run), file.kind);
      continue;
    }
    const MachineName machine{run.schema.name, run.machine};
    const auto [index, isNew] =
        partIndexes_.try_emplace({machine, run.order, seen[{machine, run.order}]++}, parts_.size());
    if (isNew)
      parts_.emplace_back();
    parts_[index->second].push_back(std::move(run));
  }
}

void RunImporter::finish() {
  for (const auto& [key, parts] : oldestFirst(parts_))
    store(combined(std::move(*parts)), Kind::Part);
  parts_.clear();
  partIndexes_.clear();
  setDirections();
}

RunImporter::RunsByOrder& RunImporter::runsOf(const Submission& run) {
  const auto [runs, isNew] = stored_.try_emplace({run.schema.name, run.machine});
  if (isNew)
    for (const ImportedMachine& machine : store_.machines(run.schema.name, run.machine))
      for (const ImportedRun& stored : store_.runs(machine.id))
        runs->second[stored.order].push_back(stored.id);
  return runs->second;
}

std::optional<MergeRule> RunImporter::chooseMerge(const Submission& run, Kind kind) {
  std::vector<Id> others = runsOf(run)[run.order];
  const bool hasSibling = kind != Kind::Report &&
                          std::erase_if(others, [&](Id id) { return accountedFor_.contains(id); });
  if (options_.merge)
    return hasSibling ? MergeRule::Append : *options_.merge;

  std::optional<Id> rival;
  std::size_t atStake = 0;
  const Contents contents = others.empty() ? Contents() : contentsOf(run);
  // Parts that came in one command now may have come in several before.
  std::set<SeriesName> known;
  for (const Id id : others) {
    const Submission other = store_.loadRun(id).value().submission;
    const auto otherContents = contentsOf(other);
    const bool sameTime = !run.start || run.start == other.start;
    const bool there = kind == Kind::Part ? std::ranges::includes(otherContents, contents)
                                          : contents == otherContents;
    // Two machines of one name may well have measured the same.
    const bool sameMachine = options_.machine != MachineRule::Split ||
                             std::ranges::includes(other.machineKeys, run.machineKeys);
    if (sameTime && there && sameMachine) {
      accountedFor_.insert(id);
      return std::nullopt;
    }
    if (kind == Kind::Part && sameTime && sameMachine)
      for (const auto& [name, samples] : contents)
        if (const auto old = otherContents.find(name);
            old != otherContents.end() && old->second == samples)
          known.insert(name);
    const std::size_t shared = countShared(contents, otherContents);
    if (kind == Kind::Report || (kind == Kind::Copy ? sameTime : shared > 0)) {
      rival = id;
      atStake += otherContents.size() - shared;
    }
  }
  if (!known.empty() && known.size() == contents.size())
    return std::nullopt;
  // A report may yet go to another machine of that name, which only the store can tell.
  if (rival && options_.machine == MachineRule::Split)
    return MergeRule::Reject;
  if (rival)
    Place{run.origin}.refuse(
        "the machine {} has other results for the revision {} (run {}); give "
        "--merge replace to overwrite them{}, or --merge append to keep both",
        cite(run.machine), cite(run.order), *rival,
        atStake == 0 ? "" : fmt::format(" (and lose {} series that the new run lacks)", atStake));
  return MergeRule::Append;
}

std::vector<Id> RunImporter::bystandersOf(const Submission& run) {
  std::vector<Id> others = runsOf(run)[run.order];
  if (others.size() < 2)
    return {};
  const Contents contents = contentsOf(run);
  const std::size_t corrected = std::erase_if(others, [&](Id id) {
    const Submission other = store_.loadRun(id).value().submission;
    return countShared(contents, contentsOf(other)) > 0;
  });
  return corrected > 0 ? others : std::vector<Id>();
}

Receipt RunImporter::submit(Submission& run, Kind kind, MergeRule merge) {
  const auto namesake = run.machineKeys.extract(namesakeKey);
  const std::pair identity(MachineName(run.schema.name, run.machine),
                           namesake ? namesake.mapped() : "");
  // Each run of a copy has all the keys that its machine had then, and no others.
  const auto added = addedMachines_.find(identity);
  if (kind == Kind::Copy && added != addedMachines_.end() && !options_.machine)
    store_.setMachineKeys(added->second, run.machineKeys);
  const MachineRule usual = kind == Kind::Report ? MachineRule::Match
                            : namesake           ? MachineRule::Split
                                                 : MachineRule::Update;
  SubmitOptions rules{merge, options_.machine.value_or(usual)};
  if (kind == Kind::Part && merge == MergeRule::Replace)
    rules.spared = bystandersOf(run);
  try {
    Receipt receipt = submitRun(database_, run, rules);
    if (receipt.addedMachine)
      addedMachines_[identity] = receipt.machineId;
    return receipt;
  } catch (const InputError& error) {
    Place{run.origin}.refuse("{}{}", error.what(),
                             contains(error.what(), "\"split\"") ? " (--select-machine)" : "");
  }
}

void RunImporter::store(Submission run, Kind kind) {
  throwIfInterrupted();
  log::progress(fmt::format("importing {} at {}", printable(run.machine), printable(run.order)));
  const std::optional<MergeRule> merge = chooseMerge(run, kind);
  if (!merge) {
    ++summary_.alreadyThere;
    return;
  }
  // With neither a number nor a time, all that orders such runs is the order in which they came.
  if (!run.start && (sortsByTime(run) || mayBeHash(run.order)))
    setTimes(run, ++clock_, std::nullopt);

  const Receipt receipt = submit(run, kind, *merge);
  if (receipt.replaced)
    std::erase_if(runsOf(run)[run.order],
                  [&](Id id) { return id == receipt.runId || !store_.findRun(id); });
  runsOf(run)[run.order].push_back(receipt.runId);
  accountedFor_.insert(receipt.runId);
  summary_.runs.push_back({receipt.runId, run.schema.name, run.machine, run.order, run.tests.size(),
                           run.valueCount(), receipt.replaced});
}

} // namespace nightjar
