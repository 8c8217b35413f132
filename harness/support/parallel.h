#pragma once

#include <cstddef>
#include <functional>

namespace nightjar {

/// The processors that this process may use.
unsigned processorCount();

/// Calls work(0) … work(count - 1) on up to `threads` threads. After an exception no further item
/// starts, and the first exception is thrown here.
void parallelFor(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& work);

} // namespace nightjar
