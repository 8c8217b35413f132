#include "bisect/probes/prober.h"

#include "bisect/search/oracle.h"
#include "harness/store/commit_store.h"
#include "harness/support/error.h"
#include "harness/support/log.h"

#include <algorithm>

namespace nightjar {

void Allowance::require(bool build) {
  if (watch_.seconds() > budget_.seconds)
    complaint_ = fmt::format("the budget of {:g} s ran out", budget_.seconds);
  else if (build && buildsLeft() <= 0)
    complaint_ = fmt::format("the budget of {} ran out", plural(budget_.builds, "build"));
  else
    return;
  throw OutOfBudget();
}

std::optional<Reading> readingOf(const ProbeRecord& probe) {
  if (!probe.value)
    return std::nullopt;
  return Reading{*probe.value, probe.signature, probe.kind, probe.identity};
}

Prober::Prober(Compiler& compiler, Gauge& gauge, Allowance& allowance, Connection* database,
               BisectionRecord record)
    : compiler_(compiler), gauge_(gauge), allowance_(allowance), record_(std::move(record)) {
  for (const Release& release : compiler.config().releases)
    built_.insert(release.name);
  if (database == nullptr)
    return;
  store_.emplace(*database);
  record_.id = store_->open(record_);
  presence_.emplace(*database, Presence::Bisection, record_.id);
  stored_ = store_->probes(record_.id);
  std::erase_if(stored_, [](const ProbeRecord& probe) { return !probe.trusted; });
  const Strings line = compiler.line(record_.good, record_.bad);
  CommitStore(*database).recordLine(compiler, line);
  store_->setLine(record_.id, line);
  for (const std::string& revision : store_->recentRevisions(record_.compiler))
    if (contains(line, revision) && compiler.isBuilt(revision))
      built_.insert(revision);
}

void Prober::resume(bool noisy) {
  const auto contradicts = [&](const ProbeRecord& old) {
    const auto now = latest_.find(old.revision);
    return now != latest_.end() && (now->second.value != old.value || now->second.kind != old.kind);
  };
  if (!noisy && std::ranges::any_of(stored_, contradicts)) {
    log::note("the ends do not read as they did when this search was interrupted; starting anew");
    store_->distrust(record_.id);
    stored_.clear();
  }
  resumed_ = std::exchange(stored_, {});
  if (!resumed_.empty())
    log::note("going on from {}", plural(resumed_.size(), "stored probe"));
  for (const ProbeRecord& probe : resumed_) {
    latest_.emplace(probe.revision, probe);
    built_.insert(probe.revision);
  }
}

void Prober::finish() {
  if (store_)
    store_->finish(record_.id);
}

void Prober::keepVerdict(const Strings& culprits, const std::string& report) {
  if (store_)
    store_->setVerdict(record_.id, culprits, report);
}

void Prober::startOver() {
  for (const auto& [revision, probe] : std::exchange(latest_, {})) {
    Gauge::forget(revision);
    gauge_.forget(revision);
  }
  resumed_.clear();
  if (store_)
    store_->distrust(record_.id);
}

void Prober::forget(const std::string& revision) {
  Gauge::forget(revision);
  gauge_.forget(revision);
  latest_.erase(revision);
  built_.erase(revision);
  if (store_)
    store_->distrust(record_.id, revision);
}

void Prober::distrustBuilds() {
  Gauge::distrustBuilds();
  gauge_.distrustBuilds();
  startOver();
  built_ = builtClean_;
}

std::size_t Prober::vacancies() {
  // Builds that are made ahead may be incremental. Half the budget is kept for going on and
  // confirming.
  if (distrustsBuilds() || !samplesCheaply() || allowance_.buildsLeft() < 4)
    return 1;
  return std::min<std::size_t>(compiler_.vacancies(), allowance_.buildsLeft() / 2);
}

void Prober::buildTogether(const Strings& revisions) {
  allowance_.require(true);
  const Stopwatch watch;
  compiler_.buildTogether(revisions);
  building_.seconds += watch.seconds();
  building_.count += static_cast<int>(revisions.size());
  built_.insert(revisions.begin(), revisions.end());
}

double Prober::buildCost() const {
  constexpr double usual = 100;
  return building_.count == 0 || sampling_.seconds == 0 ? usual
                                                        : building_.mean() / sampling_.mean();
}

void Prober::checkMachine(const std::string& good) {
  allowance_.require(true);
  log::progress(fmt::format("building {} again, to check this machine", shortId(good)));
  const Build build = compiler_.build(good, Freshness::Again);
  if (build.succeeded())
    return;
  for (const auto& [revision, probe] : std::map(latest_))
    if (!probe.built)
      forget(revision);
  throw Fault("{} built before and does not now, so this machine is at fault, not the commits: {}",
              shortId(good), build.failure);
}

ProbeRecord Prober::measure(const std::string& revision, Effort effort) {
  const bool clean = effort == Effort::Confirm || distrustsBuilds();
  const bool isEnd =
      (revision == record_.good || revision == record_.bad) && !latest_.contains(revision);
  // Without its ends a search has nothing to say at all, not even what is left.
  if (!isEnd)
    allowance_.require(!compiler_.isBuilt(revision) ||
                       (effort != Effort::Recall && !samplesCheaply()) ||
                       (clean && compiler_.hasHistory() && !builtClean_.contains(revision)));
  log::progress("probing " + shortId(revision));
  if (store_)
    store_->setProbing(record_.id, revision);
  const int buildsBefore = compiler_.builds();
  const Stopwatch watch;
  const std::optional<Reading> reading = gauge_.read(revision, effort);
  ProbeRecord probe{.revision = revision,
                    .built = gauge_.account().built,
                    .log = gauge_.account().log,
                    .seconds = watch.seconds()};
  if (reading) {
    probe.value = reading->value;
    probe.signature = reading->signature;
    probe.kind = reading->kind;
    probe.identity = reading->identity;
  }
  const bool didBuild = compiler_.builds() != buildsBefore;
  if (didBuild || effort != Effort::Recall) {
    Timing& timing = didBuild ? building_ : sampling_;
    timing.seconds += probe.seconds;
    ++timing.count;
  }
  if (didBuild)
    failuresInARow_ = probe.built ? 0 : failuresInARow_ + 1;
  if (clean || (didBuild && probe.built && compiler_.build(revision).clean))
    builtClean_.insert(revision);
  usedIncrementalBuilds_ = usedIncrementalBuilds_ || !builtClean_.contains(revision);
  return probe;
}

std::optional<Reading> Prober::take(const std::string& revision, Effort effort) {
  if (const auto known = latest_.find(revision);
      known != latest_.end() &&
      (effort == Effort::Recall || (!known->second.built && !known->second.value)))
    return readingOf(known->second);
  const int failuresBefore = failuresInARow_;
  const ProbeRecord& probe = latest_[revision] = measure(revision, effort);
  account_ = {probe.built, probe.log};
  built_.insert(revision);
  if (store_)
    store_->add(record_.id, probe);
  // Ever more seldom, since a long run of broken commits is no rarity.
  if (failuresInARow_ != failuresBefore && (failuresInARow_ == 4 || failuresInARow_ % 32 == 16))
    checkMachine(record_.good);
  return readingOf(probe);
}

} // namespace nightjar
