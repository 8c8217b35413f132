// What LNT's routes share: finding what a path names, and LNT's shapes of machines and runs.
#pragma once

#include "dashboards/server/json_writer.h"
#include "dashboards/server/routes.h"
#include "harness/store/imported_store.h"

namespace nightjar::server {

/// The pattern of a REST route.
std::string restPattern(std::string_view rest);
/// "/db_NAME/v4/SUITE". Every name of a database means our one.
std::string suitePath(const Call& call, const std::string& suite);

// These refuse with 404 what the suite in the path lacks.

StoredSuite suiteOf(Call& call);
/// By its id if `name` is all digits.
ImportedMachine machineOf(Call& call, const std::string& name);
LoadedRun runOf(Call& call, Id run);
/// A captured piece of the path that must be a number.
Id idOf(const Call& call, const std::string& capture);

/// An object with `generated_by`, and the members that `fill` writes.
Response lntReply(const std::function<void(JsonWriter&)>& fill);
Response nullReply();

void writeMachine(JsonWriter& json, const ImportedMachine& machine);
void writeRun(JsonWriter& json, const ImportedRun& run, const SuiteSchema& schema);
/// The order fields with their values.
Keys orderKeys(const std::string& order, const SuiteSchema& schema);
/// Like LNT, it writes NaN and the infinities bare.
void writeSample(JsonWriter& json, double value, MetricType type, const Strings& hashes);

} // namespace nightjar::server
