#pragma once

#include <array>

namespace nightjar::explain {

enum class Side { Good, Bad };

inline constexpr std::array<Side, 2> bothSides = {Side::Good, Side::Bad};

constexpr Side opposite(Side side) {
  return side == Side::Good ? Side::Bad : Side::Good;
}

constexpr const char* nameOf(Side side) {
  return side == Side::Good ? "good" : "bad";
}

/// Something of the good compiler, and the same of the bad one.
template <typename T>
struct Sides {
  T good{};
  T bad{};

  T& operator[](Side side) { return side == Side::Good ? good : bad; }
  const T& operator[](Side side) const { return side == Side::Good ? good : bad; }
};

} // namespace nightjar::explain
