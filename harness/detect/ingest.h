// Every change to the runs of imported machines, together with the detection that it calls for, in
// one transaction or as part of the caller's. The server and `nightjar import` come through here.
// What cannot be done is an InputError, as in ImportedStore.
#pragma once

#include "harness/store/imported_store.h"

namespace nightjar {

/// Without `detect` the run is only stored. It still counts as history for later runs.
Receipt submitRun(Connection& database, const Submission& submission, const SubmitOptions& options,
                  bool detect = true);

void deleteRun(Connection& database, Id run);
void deleteMachine(Connection& database, Id machine);
/// The alerts, and what people have decided about them, go along with the runs.
void mergeMachine(Connection& database, Id machine, Id into);

/// Judges a machine's whole history anew: after its runs were sorted differently, or a metric
/// changed its direction.
void reviewMachine(Connection& database, Id machine);

} // namespace nightjar
