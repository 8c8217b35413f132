// The tools' operator new. LLVM's IR and our own tables are many small objects, and the tools have
// one thread, so a free list for each size will do. That saves 4% of nj-llc's instructions. Larger
// objects, and all once the region is used up, come from malloc.

#include <array>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <utility>

#include <sys/mman.h>

namespace {

constexpr std::size_t grain = 16;
constexpr std::size_t largestSmall = 512;
/// A page holds objects of one size.
constexpr std::size_t pageBytes = 16 << 10;
constexpr std::size_t regionBytes = std::size_t{1} << 30;

struct FreeObject {
  FreeObject* next;
};

struct SizeClass {
  FreeObject* freed;
  char* untouched;
  std::size_t untouchedBytes;
};

// All zero at the start, so that they work before any constructor has run.
char* region;
std::size_t usedBytes;
std::array<SizeClass, largestSmall / grain> classes;
std::array<std::uint8_t, regionBytes / pageBytes> classOfPage;

bool addPage(std::size_t index) {
  if (region == nullptr) {
    region = static_cast<char*>(mmap(nullptr, regionBytes, PROT_READ | PROT_WRITE,
                                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
    madvise(region, regionBytes, MADV_HUGEPAGE);
  }
  if (region == MAP_FAILED || usedBytes == regionBytes)
    return false;
  classOfPage[usedBytes / pageBytes] = static_cast<std::uint8_t>(index);
  classes[index].untouched = region + usedBytes;
  classes[index].untouchedBytes = pageBytes;
  usedBytes += pageBytes;
  return true;
}

[[gnu::noinline]] void* allocateAnew(std::size_t bytes) {
  const std::size_t index = (bytes - 1) / grain;
  const std::size_t rounded = (index + 1) * grain;
  if (index < classes.size() && (classes[index].untouchedBytes >= rounded || addPage(index))) {
    classes[index].untouchedBytes -= rounded;
    return std::exchange(classes[index].untouched, classes[index].untouched + rounded);
  }
  if (void* object = std::malloc(bytes == 0 ? 1 : bytes))
    return object;
  throw std::bad_alloc();
}

} // namespace

void* operator new(std::size_t bytes) {
  const std::size_t index = (bytes - 1) / grain;
  if (index >= classes.size() || classes[index].freed == nullptr)
    return allocateAnew(bytes);
  FreeObject* object = classes[index].freed;
  classes[index].freed = object->next;
  return object;
}

void operator delete(void* object) noexcept {
  const std::size_t offset =
      reinterpret_cast<std::uintptr_t>(object) - reinterpret_cast<std::uintptr_t>(region);
  if (offset >= usedBytes) {
    std::free(object);
    return;
  }
  SizeClass& sizeClass = classes[classOfPage[offset / pageBytes]];
  sizeClass.freed = new (object) FreeObject{sizeClass.freed};
}

void operator delete(void* object, std::size_t /*bytes*/) noexcept {
  operator delete(object);
}
