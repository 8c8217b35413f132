// LNT's profiles, which Nightjar keeps and gives back without looking inside.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace nightjar {

/// The base64 without white space, or nothing unless it starts as one of LNT's kinds of profile.
std::optional<std::string> checkedProfile(std::string_view base64);

} // namespace nightjar
