// Imported runs cut down to one value a series, and a cache of them.
//
// Every submission is judged against the 95 runs before it. A running state in the database would
// have to be rewritten each time, and rebuilt after a late, replaced or deleted run. Reading them
// all again would cost several times what storing a run does. So a process remembers what it has
// read, under the version of the run's samples, which no rollback or restore can make stale.
#pragma once

#include "harness/store/source.h"

namespace nightjar {

struct SummaryCell {
  std::uint32_t test = 0;
  std::uint16_t metric = 0;
  /// RunValue::spread in units of `spreadUnit`, or `oneSample`.
  std::uint16_t spread = 0;
  /// Of a status, 1 if any sample failed and else 0. Of a hash, a number that stands for it.
  double value = 0;

  static constexpr double spreadUnit = 1e-5;
  static constexpr std::uint16_t oneSample = 0xFFFF;
};

/// By test, then by metric. A series without a finite sample has no cell.
using RunSummary = std::vector<SummaryCell>;
using RunSummaries = std::vector<std::shared_ptr<const RunSummary>>;

/// One for each of `runs`, of an imported machine. Safe to call from many threads.
RunSummaries summariesOf(Source& machine, const std::vector<RunInfo>& runs);

} // namespace nightjar
