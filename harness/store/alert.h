// A change in a series of an imported machine, as reports show it. alert_store.h has the same by
// ids, for detection.
#pragma once

#include "harness/support/text.h"

#include <cstdint>

namespace nightjar {

enum class AlertKind { Step, Drift, Failure };
/// `Machine`: everything moved when the machine's description changed. A regression takes its state
/// from the first of these that any of its alerts has.
enum class AlertState { Confirmed, Provisional, Fixed, Machine, Withdrawn };

std::string_view nameOf(AlertKind kind);
std::string_view nameOf(AlertState state);

struct Alert {
  std::int64_t machineId = 0;
  std::string suite;
  std::string machine;
  std::string test;
  std::string metric;
  std::string unit;
  AlertKind kind = AlertKind::Step;
  AlertState state = AlertState::Provisional;
  /// The orders on both sides, at the likeliest place.
  std::string good;
  std::string bad;
  /// The orders at which it may have begun, oldest first, and the one before them all.
  Strings candidates;
  std::string surelyGood;
  /// The order at which the series came back, if it did.
  std::string cured;
  double before = 0;
  double after = 0;
  bool noisy = false;
};

} // namespace nightjar
