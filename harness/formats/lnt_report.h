// LNT's reports: versions 0, 1 and 2 in, as JSON or property list, and version 2 out.
#pragma once

#include "harness/input/document.h"
#include "harness/store/submission.h"

namespace nightjar {

/// What the server takes: one report, as JSON or XML plist, whose metrics the suite knows. `suite`
/// is the one in the route; if that is empty, the report names it, or else it is `nts`. Anything
/// else is an InputError with `origin`, line and cause.
Submission readLntReport(std::string_view bytes, const std::string& origin,
                         const std::string& suite, const FindSchema& findSchema);

bool isLntReport(Value root);
/// The suite that a report names; empty if it names none.
std::string suiteOfLntReport(Value root);
Submission readLntReport(Value root, const SuiteSchema& schema);

/// The keys of a run that are no run keys: its times, and the ids that LNT's server adds.
const Strings& reservedRunKeys();
/// Sets the order from the suite's order fields in `run`, and takes a single one off the run keys.
void readOrder(Value run, const SuiteSchema& schema, Submission& submission);

/// The members of a JSON object, such as keysAsJson writes or a jsonb column holds.
Keys readKeys(std::string_view json, const std::string& origin);

/// A version 2 report on one line. A suite other than the stock ones is described under the key
/// `nightjar_schema`, which LNT passes over.
std::string writeLntReport(const Submission& submission);

} // namespace nightjar
