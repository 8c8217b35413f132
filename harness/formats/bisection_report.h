// What `nightjar bisect` and `nightjar probes` print.
#pragma once

#include "harness/formats/report.h"
#include "harness/store/probe_store.h"

namespace nightjar {

/// The verdict without its cost and its explanations.
std::string renderSuspects(const BisectionReport& report, bool colour);
std::string renderVerdict(const BisectionReport& report, bool colour);
std::string verdictJson(const BisectionReport& report);

std::string renderBisections(const std::vector<BisectionRecord>& bisections, bool colour);
std::string bisectionsJson(const std::vector<BisectionRecord>& bisections);

/// A row for each revision, or with `logs` every probe in turn.
std::string renderProbes(const BisectionRecord& bisection, const std::vector<ProbeRecord>& probes,
                         bool logs, bool colour);
std::string probesJson(const BisectionRecord& bisection, const std::vector<ProbeRecord>& probes);

} // namespace nightjar
