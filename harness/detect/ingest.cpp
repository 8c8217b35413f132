#include "harness/detect/ingest.h"

#include "harness/detect/alert_book.h"
#include "harness/detect/window_judge.h"

#include <algorithm>

namespace nightjar {
namespace {

OrderPlaces placesOf(AlertStore& store, const Window& window,
                     const std::vector<AlertRecord>& alerts) {
  OrderPlaces places;
  for (std::size_t run = 0; run < window.runs.size(); ++run)
    places.emplace(window.runs[run].orderId, run);
  std::vector<Id> orders;
  for (const AlertRecord& alert : alerts)
    for (const Id order : {alert.good, alert.bad, alert.surelyGood, alert.cured})
      if (order != 0 && !places.contains(order))
        orders.push_back(order);
  if (orders.empty())
    return places;
  for (const RunInfo& run : window.runs)
    orders.push_back(run.orderId);
  const std::map<Id, std::string> keys = store.sortKeys(orders);
  for (const auto& [order, key] : keys) {
    const auto next = std::ranges::lower_bound(
        window.runs, key, {}, [&](const RunInfo& run) -> auto& { return keys.at(run.orderId); });
    places.emplace(order, next == window.runs.begin() ? -1 : next - window.runs.begin());
  }
  return places;
}

/// `vanished` is the order of a run that was deleted beside `run`, or 0.
void reviewAround(Connection& database, Source& source, Id run, Id vanished = 0) {
  const Id machine = source.info().reference.id;
  const Window window = windowAround(source, run);
  const std::vector<Sighting> sightings = judgeWindow(window);

  std::vector<Id> orders = {vanished};
  for (const RunInfo& each : window.runs)
    orders.push_back(each.orderId);
  std::vector<Id> improvedTests;
  for (const Sighting& sighting : sightings)
    if (!sighting.worse)
      improvedTests.push_back(sighting.test);
  AlertStore store(database);
  const std::vector<AlertRecord> stored = store.around(machine, orders, improvedTests);
  const OrderPlaces places = placesOf(store, window, stored);

  std::vector<AlertRecord> alerts = stored;
  reviseAlerts(window, places, sightings, alerts);
  groupAlerts(places, stored, alerts, [&](const AlertRecord& alert, Id own) {
    const Id shared =
        alert.state == AlertState::Machine ? 0 : store.findRegressionLike(machine, alert);
    if (shared != 0)
      return shared;
    return own != 0 && !store.isShared(own, machine) ? own : store.addRegression();
  });
  std::vector<AlertRecord> changed;
  for (std::size_t i = 0; i < alerts.size(); ++i)
    if (i >= stored.size() || alerts[i] != stored[i])
      changed.push_back(std::move(alerts[i]));
  store.save(machine, changed);
}

} // namespace

Receipt submitRun(Connection& database, const Submission& submission, const SubmitOptions& options,
                  bool detect) {
  Transaction transaction(database);
  const Receipt receipt = ImportedStore(database).submit(submission, options);
  for (const Id machine : receipt.reorderedMachines)
    reviewMachine(database, machine);
  if (detect)
    reviewAround(database, *openSource(database, {Origin::Imported, receipt.machineId}),
                 receipt.runId);
  transaction.commit();
  return receipt;
}

void deleteRun(Connection& database, Id run) {
  Transaction transaction(database);
  lockImported(database);
  const std::unique_ptr<Source> source = openSourceOfRun(database, {Origin::Imported, run});
  std::vector<RunInfo> near = source ? source->runsAround(run, 1, 1) : std::vector<RunInfo>();
  ImportedStore(database).deleteRun(run);
  if (const auto gone = std::ranges::find(near, run, &RunInfo::id); gone != near.end()) {
    const Id order = gone->orderId;
    near.erase(gone);
    if (near.empty())
      AlertStore(database).removeAll(source->info().reference.id);
    else
      reviewAround(database, *source, near.back().id, order);
  }
  transaction.commit();
}

void deleteMachine(Connection& database, Id machine) {
  Transaction transaction(database);
  lockImported(database);
  if (ImportedStore(database).findMachine(machine))
    AlertStore(database).removeAll(machine);
  ImportedStore(database).deleteMachine(machine);
  transaction.commit();
}

void mergeMachine(Connection& database, Id machine, Id into) {
  Transaction transaction(database);
  lockImported(database);
  ImportedStore store(database);
  if (store.findMachine(machine) && store.findMachine(into))
    AlertStore(database).moveAll(machine, into);
  store.mergeMachine(machine, into);
  reviewMachine(database, into);
  transaction.commit();
}

void reviewMachine(Connection& database, Id machine) {
  Transaction transaction(database);
  lockImported(database);
  if (const std::unique_ptr<Source> source = openSource(database, {Origin::Imported, machine})) {
    const std::vector<RunInfo> runs = source->runs();
    for (std::size_t i = 0; i < runs.size(); ++i)
      if (i % Window::margin == Window::margin - 1 || i + 1 == runs.size())
        reviewAround(database, *source, runs[i].id);
  }
  transaction.commit();
}

} // namespace nightjar
