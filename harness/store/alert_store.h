// The alerts of imported machines, and the regressions that group them. Each submission touches
// only those near its own order, so the cost does not grow with history. The caller holds
// lockImported for every write.
#pragma once

#include "harness/store/alert.h"
#include "harness/store/source.h"

namespace nightjar {

struct AlertRecord {
  /// 0 until it is stored.
  Id id = 0;
  Id regression = 0;
  /// Someone has triaged or bisected its regression, so it stays there.
  bool pinned = false;
  Id test = 0;
  std::uint32_t metric = 0;
  AlertKind kind = AlertKind::Step;
  bool worse = true;
  AlertState state = AlertState::Provisional;
  /// Ids of orders, as in Alert; `cured` is 0 for none.
  Id good = 0;
  Id bad = 0;
  Id surelyGood = 0;
  std::vector<Id> candidates;
  Id cured = 0;
  double before = 0;
  double after = 0;
  bool noisy = false;

  bool operator==(const AlertRecord&) const = default;
};

/// An entry of LNT's route `regression`.
struct SeriesRegression {
  Id id = 0;
  std::string title;
  /// In LNT's numbers.
  int state = 0;
  std::string order;
  double value = 0;
};

class AlertStore {
public:
  explicit AlertStore(Connection& database) : database_(database) {}

  /// A machine's alerts that began or ended at one of `orders`, those that are provisional, and
  /// those of `tests` that still stand. By id.
  std::vector<AlertRecord> around(Id machine, const std::vector<Id>& orders,
                                  const std::vector<Id>& tests);
  /// Bytes that sort as the orders do.
  std::map<Id, std::string> sortKeys(const std::vector<Id>& orders);

  /// A regression that nobody has closed, with a like alert of another machine; 0 if there is none.
  Id findRegressionLike(Id machine, const AlertRecord& alert);
  /// Whether another machine has a standing alert in it.
  bool isShared(Id regression, Id machine);
  Id addRegression();
  /// Inserts or updates them. The regressions that they join, stay in or leave are brought up to
  /// date.
  void save(Id machine, const std::vector<AlertRecord>& alerts);
  /// Sets the state that their alerts give them, unless people or a bisection have set one.
  void refresh(const std::vector<Id>& regressions);

  void moveAll(Id machine, Id into);
  void removeAll(Id machine);

  /// By machine, test and metric.
  std::vector<Alert> ofRegression(Id regression);
  /// Improvements too, as in LNT; nothing that was withdrawn. Oldest first.
  std::vector<SeriesRegression> ofSeries(Id machine, Id test, std::uint32_t metric);

private:
  Connection& database_;
};

} // namespace nightjar
