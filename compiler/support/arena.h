// Memory for objects that all die together. Nothing is freed or destroyed one by one, and reset()
// keeps the chunks, so after the first few functions compiling asks the heap for almost nothing.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>

namespace nj {

class Arena {
public:
  /// `count` default-constructed objects.
  template <typename T>
  T* make(std::size_t count = 1) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= alignment);
    const std::size_t bytes = (sizeof(T) * count + alignment - 1) & ~(alignment - 1);
    if (bytes > left_) [[unlikely]]
      grow(bytes);
    T* objects = reinterpret_cast<T*>(next_);
    next_ += bytes;
    left_ -= bytes;
    std::uninitialized_default_construct_n(objects, count);
    return objects;
  }

  void reset() {
    used_ = 0;
    left_ = 0;
  }

private:
  static constexpr std::size_t alignment = 8;
  static constexpr std::size_t chunkBytes = std::size_t{64} << 10;

  struct Chunk {
    std::unique_ptr<std::byte[]> bytes;
    std::size_t size;
  };

  void grow(std::size_t bytes) {
    if (used_ == chunks_.size() || chunks_[used_].size < bytes) {
      const std::size_t size = std::max(bytes, chunkBytes);
      chunks_.insert(chunks_.begin() + used_,
                     Chunk{std::make_unique_for_overwrite<std::byte[]>(size), size});
    }
    next_ = chunks_[used_].bytes.get();
    left_ = chunks_[used_++].size;
  }

  std::vector<Chunk> chunks_;
  std::size_t used_ = 0;
  std::byte* next_ = nullptr;
  std::size_t left_ = 0;
};

} // namespace nj
