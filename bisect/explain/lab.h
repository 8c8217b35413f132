// One change, reproduced, and the question that every experiment asks: do these objects show it?
//
// Equal executables are run once, unless the change is noisy. A time is explained by instruction
// counts if those grew enough to account for it, since they need no repeats.
#pragma once

#include "bisect/explain/isolate.h"
#include "bisect/explain/workshop.h"
#include "harness/store/regression.h"

namespace nightjar::explain {

enum class Symptom {
  CompileFailure,
  LinkFailure,
  RunFailure,
  /// Exact costs, which cost() gives.
  RunCount,
  Size,
  /// Time, memory or the target's own metric.
  RunReading,
  CompileCost,
};

class Lab {
public:
  /// Compiles the program with both compilers. Throws an Obstacle if the change does not show.
  Lab(Workshop& workshop, const Change& change);

  Workshop& workshop() const { return workshop_; }
  const Change& change() const { return change_; }
  Symptom symptom() const { return symptom_; }
  bool hasExactCost() const { return symptom_ == Symptom::RunCount || symptom_ == Symptom::Size; }
  /// How often a finding must be seen again before it is believed.
  int rechecks() const;
  /// The runs after which a failure that has not shown is taken to be absent.
  int tries() const { return tries_; }

  const std::vector<Compilation>& compiled(Side side) const { return compiled_[side]; }
  /// The sources whose objects differ.
  Parts differing() const;
  /// The good objects, but for these sources.
  Strings objects(const Parts& bad) const;
  /// The program as each compiler makes it by itself. Only for symptoms of linking and running.
  const Execution& end(Side side) const { return ends_[side]; }
  /// The metric at both ends. Only for exact costs and readings.
  const Sides<double>& amounts() const { return amounts_; }
  double growth() const { return amounts_.bad - amounts_.good; }
  /// Whether good objects show the change when the bad compiler links them.
  bool liesInLinking() const { return liesInLinking_; }
  const std::optional<Counter>& counter() const { return counter_; }

  /// What the linked program does, or why it does not link.
  Execution observe(const Strings& objects);
  /// Nothing if the program no longer does the same work.
  std::optional<double> cost(const Strings& objects);
  /// A cost shows if it has grown by half of `share` of the whole growth.
  Showing shows(const Strings& objects, double share = 1);

private:
  Strings allOf(Side side) const;
  void reproduceFailure();
  void reproduceCost();
  bool countsAccountForIt();
  void chooseLinker();
  Execution observe(const Strings& objects, Side linker);
  bool doesTheSameWork(const Execution& execution) const;
  std::optional<Sides<double>> readBeside(const Strings& objects, Side linker, int pairs);
  Showing shows(const Strings& objects, double share, Side linker);

  Workshop& workshop_;
  const Change& change_;
  Symptom symptom_ = Symptom::CompileFailure;
  Sides<std::vector<Compilation>> compiled_;
  Sides<Execution> ends_;
  Sides<double> amounts_;
  std::optional<Counter> counter_;
  Side linker_ = Side::Good;
  bool liesInLinking_ = false;
  Strings linkFlags_;
  int tries_ = 1;
  std::map<std::string, Execution> observed_;
};

} // namespace nightjar::explain
