#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace nightjar::explain {

/// Why a step of an explanation cannot be done. It becomes that step's note.
class Obstacle : public std::runtime_error {
public:
  template <typename... Args>
  explicit Obstacle(fmt::format_string<Args...> text, Args&&... args)
      : std::runtime_error(fmt::format(text, std::forward<Args>(args)...)) {}
};

} // namespace nightjar::explain
