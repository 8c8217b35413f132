// The code generator either emits right code or stops with one of these.
#pragma once

#include <stdexcept>
#include <string>

namespace nj {

/// Valid input that we cannot compile. The message names the construct; whoever catches it adds the
/// function or variable.
class Unsupported : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// A broken invariant of ours.
class InternalError : public std::logic_error {
public:
  using std::logic_error::logic_error;
};

/// Checked in release builds too: a crash is better than a miscompile.
inline void require(bool condition, const char* invariant) {
  if (!condition) [[unlikely]]
    throw InternalError(invariant);
}

} // namespace nj
