#include "dashboards/views/keeper.h"

#include "dashboards/views/geomeans.h"
#include "dashboards/views/strips.h"
#include "harness/store/commit_store.h"
#include "harness/support/error.h"
#include "harness/support/log.h"

#include <algorithm>

namespace nightjar::views {
namespace {

constexpr std::chrono::seconds pause(3);

void updateSummaries(History& history, const std::stop_token& stop) {
  constexpr std::size_t batch = 256;
  const std::span<const RunInfo> nights = history.allNights();
  for (std::size_t first = 0; first < nights.size() && !stop.stop_requested(); first += batch)
    digestsOf(history, nights.first(std::min(first + batch, nights.size())), first);
  std::vector<Id> ids(nights.size());
  std::ranges::transform(nights, ids.begin(), &RunInfo::id);
  SummaryStore(history.database(), history.reference()).keepOnlyDigests(ids);
  updateBlocks(history, [&] { return !stop.stop_requested(); });
  if (!stop.stop_requested())
    history.noise();
}

} // namespace

Keeper::Keeper(HistoryCache& cache)
    : cache_(cache), thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Keeper::wake() {
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(wanted_, true))
    woken_.notify_one();
}

void Keeper::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (woken_.wait(lock, stop, [&] { return wanted_; }) && !stop.stop_requested()) {
    wanted_ = false;
    lock.unlock();
    try {
      makeRound(stop);
    } catch (const Interrupted&) {
      return;
    } catch (const std::exception& error) {
      log::warning("long histories may be slow to show: {}", error.what());
    }
    lock.lock();
    woken_.wait_for(lock, stop, pause, [] { return false; });
  }
}

void Keeper::makeRound(const std::stop_token& stop) {
  const ConnectionPool::Lease database = connection_.take();
  std::map<std::string, std::string> stamps = sourceStamps(*database);
  if (stamps != stamps_) {
    CommitStore(*database).recordOrders();
    Strings sources;
    for (const auto& [name, stamp] : stamps) {
      sources.push_back(name);
      if (stop.stop_requested())
        return;
      if (stamps_ && (*stamps_)[name] == stamp)
        continue;
      if (std::unique_ptr<Source> source = openSource(*database, Reference::parse(name).value())) {
        History history(*database, cache_, std::move(source));
        updateSummaries(history, stop);
      }
    }
    keepOnlySummaries(*database, sources);
    stamps_ = std::move(stamps);
  }
  ++rounds_;
}

} // namespace nightjar::views
