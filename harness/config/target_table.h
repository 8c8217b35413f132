// Reads a [target.NAME].
#pragma once

#include "harness/config/target.h"
#include "harness/config/toml_table.h"

namespace nightjar {

Target readTarget(const std::string& name, const TomlTable& table, const Path& folder);

} // namespace nightjar
