#pragma once

#include "harness/detect/gauge.h"
#include "harness/runner/runner.h"

namespace nightjar {

/// Reads the series of a change through the Runner.
class SeriesGauge : public Gauge {
public:
  /// The change's job and program must be in the config; see isMeasurable().
  SeriesGauge(Runner& runner, const Change& change, std::string purpose);
  /// Without a program, it reads whether the compiler builds.
  SeriesGauge(Runner& runner, const Job& job, const Program* program, Change change,
              std::string purpose);

  const MetricRule& rule() const { return rule_; }
  bool samplesCheaply() const override { return program_ != nullptr; }
  /// What a result that is already at hand says.
  std::optional<Reading> interpret(const Result& result) const;
  void forget(const std::string& revision) override;
  Status statusAt(const std::string& revision);

  static bool isMeasurable(Runner& runner, const Change& change);

protected:
  std::optional<Reading> take(const std::string& revision, Effort effort) override;

private:
  Runner& runner_;
  Change change_;
  std::string purpose_;
  const Job& job_;
  const Program* program_;
  MetricRule rule_;
};

} // namespace nightjar
