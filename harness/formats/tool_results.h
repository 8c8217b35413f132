// What other tools print, as submissions. None of these files names a revision.
#pragma once

#include "harness/formats/results_file.h"
#include "harness/input/document.h"

namespace nightjar {

/// The input of `lnt importreport`: lines of `<test>.<metric> <value>`.
bool isLntText(std::string_view text);
Submission submissionOfLntText(std::string_view text, const std::string& origin,
                               const ReadOptions& options);

/// With the tests and metrics that `lnt runtest test-suite` makes of it, so that series go on.
Submission submissionOfLit(Value root, const ReadOptions& options);

/// A test for each benchmark, with times in seconds, and a metric for each counter.
Submission submissionOfBenchmarks(Value root, const ReadOptions& options);

} // namespace nightjar
