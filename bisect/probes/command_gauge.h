#pragma once

#include "harness/detect/gauge.h"
#include "harness/toolchain/compiler.h"

namespace nightjar {

/// Reads a user's command, run in a checkout of the revision: its exit status, or a number it
/// prints.
class CommandGauge : public Gauge {
public:
  enum class Kind { Script, Value, NegatedValue };

  CommandGauge(Compiler& compiler, std::string command, Kind kind, double timeout)
      : compiler_(compiler), command_(std::move(command)), kind_(kind), timeout_(timeout) {}

  int measurements() const { return measurements_; }
  void forget(const std::string& revision) override;
  /// Whether the shell could not find or execute the command, the last time.
  bool couldNotRun() const { return couldNotRun_; }

protected:
  std::optional<Reading> take(const std::string& revision, Effort effort) override;

private:
  Compiler& compiler_;
  std::string command_;
  Kind kind_;
  double timeout_;
  int measurements_ = 0;
  bool couldNotRun_ = false;
  /// The checkouts that are known to be as their builds left them.
  std::set<std::string> untouched_;
};

} // namespace nightjar
