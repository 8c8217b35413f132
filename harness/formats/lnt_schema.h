// LNT's descriptions of suites.
#pragma once

#include "harness/input/document.h"
#include "harness/store/submission.h"

namespace nightjar {

/// From YAML or JSON. What is wrong with it is an InputError with `origin`, line and cause.
SuiteSchema readLntSchema(std::string_view bytes, const std::string& origin);
SuiteSchema readLntSchema(Value root);
bool isLntSchema(Value root);

/// Refuses a name that could not stand in LNT's routes.
std::string checkedSuiteName(std::string_view name, const Place& place);
/// Refuses a suite that is not known, and says how to add it.
SuiteSchema knownSchema(const std::string& suite, const FindSchema& findSchema, const Place& place);
/// Whether a report uses this key of a test for something else than a metric.
bool isReservedMetricName(std::string_view name);
/// The index of the metric of that name, which is added if it is new. Refuses one of another type,
/// and any new one in a stock suite.
std::uint32_t addMetric(SuiteSchema& schema, const MetricSchema& metric, const Place& place);
/// The known schema of the suite that a file describes, with the metrics that only the file has.
SuiteSchema extendedSchema(const SuiteSchema& described, const FindSchema& findSchema,
                           const Place& place);

/// As LNT's `schema` route gives it, on one line. Being JSON, it is also YAML that LNT accepts.
std::string writeLntSchema(const SuiteSchema& schema);

} // namespace nightjar
