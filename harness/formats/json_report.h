// Reports for scripts. Keys are only ever added; docs/commands.md lists them.
#pragma once

#include "harness/formats/report.h"
#include "harness/runner/checkup.h"

namespace nightjar {

struct WorkRequest;

std::string runJson(const Report& report);
std::string comparisonJson(const Report& report);
std::string nightJson(const Report& report);
std::string regressionsJson(const std::vector<RegressionReport>& regressions);
std::string regressionJson(const RegressionReport& regression);
std::string requestsJson(const std::vector<WorkRequest>& requests);
std::string checksJson(const std::vector<Check>& checks);

/// A flat object of strings, and of the literals true and false.
std::string objectJson(const std::map<std::string, std::string>& texts,
                       const std::map<std::string, bool>& flags = {});

} // namespace nightjar
