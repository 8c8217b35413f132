// What the writers of `--json` documents share. It is slow to compile, so no header includes it.
#pragma once

#include <nlohmann/json.hpp>

#include <cmath>

namespace nightjar {

using Json = nlohmann::ordered_json;

inline std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

/// Counts and sizes as integers.
inline Json amount(double value) {
  return value == std::floor(value) && std::abs(value) < 9e15
             ? Json(static_cast<std::int64_t>(value))
             : Json(value);
}

} // namespace nightjar
