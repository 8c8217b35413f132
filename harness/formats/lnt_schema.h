// LNT's descriptions of suites.
#pragma once

#include "harness/input/document.h"
#include "harness/store/submission.h"

namespace nightjar {

/// From YAML or JSON. What is wrong with it is an InputError with `origin`, line and cause.
SuiteSchema readLntSchema(std::string_view bytes, const std::string& origin);
SuiteSchema readLntSchema(Value root);
bool isLntSchema(Value root);

/// As LNT's `schema` route gives it, on one line. Being JSON, it is also YAML that LNT accepts.
std::string writeLntSchema(const SuiteSchema& schema);

} // namespace nightjar
