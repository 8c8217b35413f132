// The vectoriser's masked accesses for AVX-512 touch only their own lanes, and need only SSE2.
// RUN: clang-19 %for-x86 -O2 -march=skylake-avx512 -S -emit-llvm %s -o - | FileCheck %s
// RUN: njcc %for-x86 -O2 -march=skylake-avx512 -mllvm -verify %s -o %t
// RUN: qemu-x86_64 -cpu qemu64 %t
// CHECK-DAG: call {{.*}} @llvm.masked.load
// CHECK-DAG: call {{.*}} @llvm.masked.store
// CHECK-DAG: call {{.*}} @llvm.masked.gather
// CHECK-DAG: call {{.*}} @llvm.masked.scatter
//
// RUN: not njcc %for-x86 -O2 -mavx -DWIDE -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=WIDE
// WIDE: in function same: cannot compile an argument or result of the type <8 x float>
#include <assert.h>
#include <sys/mman.h>

#ifdef WIDE
typedef float Eight __attribute__((vector_size(32)));
Eight same(Eight value) {
  return value;
}
#endif

enum { count = 64, page = 4096 };

__attribute__((noinline)) void copy(int* restrict to, const int* from, const int* wanted) {
#pragma clang loop vectorize(enable) interleave(disable) unroll(disable)
  for (int i = 0; i < count; ++i)
    if (wanted[i])
      to[i] = from[i];
}

__attribute__((noinline)) void move(int* restrict to, const int* from, const int* places) {
#pragma clang loop vectorize(enable) interleave(disable) unroll(disable)
  for (int i = 0; i < count; ++i)
    if (places[i])
      to[places[i]] = from[places[i] - 1];
}

int main(void) {
  char* pages = mmap(0, 2L * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + page, page, PROT_NONE);
  // Only its first five numbers can be touched.
  int* edge = (int*)(pages + page) - 5;
  static int places[count] = {3, 0, 0, 1, 5};
  static int numbers[count] = {10, 11, 12, 13, 14, 15};
  copy(edge, numbers, places);
  assert(edge[0] == 10 && edge[1] == 0 && edge[3] == 13 && edge[4] == 14);
  move(numbers, edge, places);
  assert(numbers[0] == 10 && numbers[1] == 10 && numbers[3] == 0 && numbers[5] == 14);
  return 0;
}
