// Reports for a pull request or a CI job's summary. Names, subjects and messages stand in code
// spans, where they can make no link, markup or mention.
#pragma once

#include "harness/formats/report.h"

namespace nightjar {

std::string nightMarkdown(const Report& report);
std::string comparisonMarkdown(const Report& report);

} // namespace nightjar
