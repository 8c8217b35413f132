// The gauge that a bisection reads: another gauge, with a budget, a journal and a watch on the
// machine.
//
// A search that was killed or ran out of budget finds its probes in the journal. What it then names
// is confirmed on new ones all the same.
#pragma once

#include "harness/detect/gauge.h"
#include "harness/store/presence.h"
#include "harness/store/probe_store.h"
#include "harness/support/stopwatch.h"
#include "harness/toolchain/compiler.h"

namespace nightjar {

/// A budget that is being spent, by one search or by all those of a regression.
class Allowance {
public:
  Allowance(Compiler& compiler, Budget budget)
      : compiler_(compiler), budget_(budget), buildsBefore_(compiler.builds()) {}

  /// Throws OutOfBudget if the time is up, or if a build is needed and none is left.
  void require(bool build);
  int buildsLeft() const { return budget_.builds - (compiler_.builds() - buildsBefore_); }
  /// "the budget of 20 builds ran out"; empty if it has not.
  const std::string& complaint() const { return complaint_; }

private:
  Compiler& compiler_;
  Budget budget_;
  int buildsBefore_;
  Stopwatch watch_;
  std::string complaint_;
};

class Prober : public Gauge {
public:
  /// Without a database nothing is stored.
  Prober(Compiler& compiler, Gauge& gauge, Allowance& allowance, Connection* database,
         BisectionRecord record);

  Compiler& compiler() { return compiler_; }
  const Allowance& allowance() const { return allowance_; }
  const BisectionRecord& record() const { return record_; }

  /// Takes up the probes of an earlier search, unless the ends of an exact one read otherwise now.
  void resume(bool noisy);
  /// In the order in which they were taken.
  const std::vector<ProbeRecord>& resumed() const { return resumed_; }
  /// The next search with the same key starts anew.
  void finish();
  /// For the dashboard, if no regression records it.
  void keepVerdict(const Strings& culprits, const std::string& report);
  /// Forgets all that was read, here and in the journal.
  void startOver();
  void forget(const std::string& revision) override;
  void distrustBuilds() override;
  bool samplesCheaply() const override { return gauge_.samplesCheaply(); }

  /// The revisions that cost no build.
  const std::set<std::string>& built() const { return built_; }
  /// How many could be built at once, as far as the machines and the budget go.
  std::size_t vacancies();
  void buildTogether(const Strings& revisions);
  /// The newest probe of each revision.
  const std::map<std::string, ProbeRecord>& latest() const { return latest_; }
  bool usedIncrementalBuilds() const { return usedIncrementalBuilds_; }
  double sampleSeconds() const { return sampling_.mean(); }
  /// In samples.
  double buildCost() const;

  /// Builds a revision that did build once more. If that fails, the failures that were seen are not
  /// the commits' own: they are forgotten, and a Fault is thrown.
  void checkMachine(const std::string& good);

protected:
  std::optional<Reading> take(const std::string& revision, Effort effort) override;

private:
  struct Timing {
    double seconds = 0;
    int count = 0;
    double mean() const { return count == 0 ? 0 : seconds / count; }
  };

  ProbeRecord measure(const std::string& revision, Effort effort);

  Compiler& compiler_;
  Gauge& gauge_;
  Allowance& allowance_;
  std::optional<ProbeStore> store_;
  std::optional<Presence> presence_;
  BisectionRecord record_;
  std::vector<ProbeRecord> stored_;
  std::vector<ProbeRecord> resumed_;
  std::map<std::string, ProbeRecord> latest_;
  std::set<std::string> built_;
  std::set<std::string> builtClean_;
  Timing building_;
  Timing sampling_;
  int failuresInARow_ = 0;
  bool usedIncrementalBuilds_ = false;
};

std::optional<Reading> readingOf(const ProbeRecord& probe);

} // namespace nightjar
