// Versions 0 and 1 of LNT's reports, which `lnt runtest` still writes. A test's name there is
// "<tag>.<test><suffix>", and the suffix says which metric its data is.
#pragma once

#include "harness/input/document.h"
#include "harness/store/submission.h"

namespace nightjar {

bool isOldLntReport(Value root);
Submission readOldLntReport(Value root, const SuiteSchema& schema);

} // namespace nightjar
