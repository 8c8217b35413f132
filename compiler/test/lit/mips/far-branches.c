// Branches of each kind over more than 128 kB, forwards and backwards, in a leaf.
// RUN: njcc %for-mips -O1 -c -emit-llvm %s -o %t.bc
// RUN: %same-code printed %t.bc -relocation-model=pic
// RUN: nj-llc -relocation-model=pic -filetype=asm %t.bc -o - | FileCheck %s
// RUN: njcc %for-mips -static %t.bc -o %t && %qemu-mips %t
// CHECK: mtlo $ra
#include <assert.h>

#define TIMES4(x) x x x x
#define TIMES1024(x) TIMES4(TIMES4(TIMES4(TIMES4(TIMES4(x)))))
char bytes[2];
// Over 32 instructions.
#define STEP                                                                                       \
  __atomic_fetch_nand(&bytes[0], 1, __ATOMIC_SEQ_CST);                                             \
  __atomic_fetch_nand(&bytes[1], 1, __ATOMIC_SEQ_CST);                                             \
  __atomic_fetch_nand(&bytes[0], 1, __ATOMIC_SEQ_CST);

__attribute__((noinline)) int far(int trips, double limit, long skipped) {
  int done = 0;
  for (int i = 0; i < trips; ++i) {
    if (__builtin_expect(i > limit, 0))
      break;
    if (__builtin_expect(i == skipped, 0))
      continue;
    TIMES1024(STEP)
    ++done;
  }
  return done;
}

int main(void) {
  assert(far(0, 9, -1) == 0 && far(5, 9, -1) == 5 && far(5, 2.5, -1) == 3 && far(5, 9, 1) == 4);
  return 0;
}
