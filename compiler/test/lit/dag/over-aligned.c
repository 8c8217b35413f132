// Structures that ask for more than the stack's alignment are passed by value between our objects
// and Clang's, in both directions and from every depth of the stack.
//
// DEFINE: %{flags} =
// DEFINE: %{run} =
// DEFINE: %{check} = \
// DEFINE:   clang-19 %{flags} -O1 -DCALLEE -c %s -o %t.callee.o && \
// DEFINE:   clang-19 %{flags} -O1 -c %s -o %t.caller.o && \
// DEFINE:   njcc %{flags} -O1 -mllvm -verify -DOURS %s %t.callee.o -o %t && %{run} %t && \
// DEFINE:   njcc %{flags} -O1 -mllvm -verify -DCALLEE %s %t.caller.o -o %t && %{run} %t
//
// REDEFINE: %{flags} = %for-x86
// RUN: %{check}
// REDEFINE: %{flags} = %for-arm -static
// REDEFINE: %{run} = %qemu
// RUN: %{check}
// REDEFINE: %{flags} = %for-mips
// REDEFINE: %{run} = %qemu-mips
// RUN: %{check}
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

struct Small {
  _Alignas(32) int first;
  int last;
};
struct Large {
  _Alignas(256) int first;
  int middle[62];
  int last;
};

void named(int tag, struct Small small, struct Large large, int end);
void unnamed(int tag, ...);
void expectAligned(const volatile void* address, uintptr_t alignment);
void atDepth(unsigned bytes, void (*function)(unsigned));

#ifdef CALLEE
void expectAligned(const volatile void* address, uintptr_t alignment) {
  const volatile uintptr_t number = (uintptr_t)address;
  if (number % alignment != 0)
    abort();
}

void named(int tag, struct Small small, struct Large large, int end) {
  expectAligned(&small, 32);
  expectAligned(&large, 256);
  if (tag != 1 || small.first != 2 || small.last != 3 || large.first != 4 || large.last != 5 ||
      end != 6)
    abort();
}

void unnamed(int tag, ...) {
  va_list list;
  va_start(list, tag);
  const struct Small small = va_arg(list, struct Small);
  const struct Large large = va_arg(list, struct Large);
  named(tag, small, large, va_arg(list, int));
  va_end(list);
}

void atDepth(unsigned bytes, void (*function)(unsigned)) {
  volatile char padding[bytes];
  function(bytes);
  expectAligned(padding, 1);
}
#else
struct Small small = {2, 3};
struct Large large = {4, {0}, 5};

static void fromFixedFrame(unsigned bytes) {
  named(1, small, large, 6);
  unnamed(1, small, large, 6);
}

static void fromDynamicFrame(unsigned bytes) {
  volatile char padding[bytes];
  padding[0] = 7;
  // Clang 19 loses the alignment of its outgoing arguments here.
#ifdef OURS
  named(1, small, large, 6);
  unnamed(1, small, large, 6);
#endif
  expectAligned(padding, 1);
  if (padding[0] != 7)
    abort();
}

int main(void) {
  for (unsigned bytes = 16; bytes <= 256; bytes += 16) {
    atDepth(bytes, fromFixedFrame);
    atDepth(bytes, fromDynamicFrame);
    fromDynamicFrame(bytes);
  }
}
#endif
