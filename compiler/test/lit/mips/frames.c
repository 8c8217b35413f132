// Frames that are large, dynamic, realigned or built late. libgcc unwinds through each of them.
// RUN: njcc %for-mips -O2 -static -funwind-tables -mllvm -verify %s -o %t && %qemu-mips %t
// RUN: njcc %for-mips -O0 -static -funwind-tables -mllvm -verify %s -o %t && %qemu-mips %t
//
// Debug information changes no code.
// RUN: njcc %for-mips -O2 -c %s -o %t.o && llvm-objcopy -O binary -j .text %t.o %t.plain
// RUN: njcc %for-mips -O2 -g -c %s -o %t.o && llvm-objcopy -O binary -j .text %t.o %t.debug
// RUN: cmp %t.plain %t.debug
// RUN: llvm-dwarfdump --debug-line %t.o | FileCheck %s
#include <assert.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>
#include <unwind.h>

#define APART __attribute__((noinline))

int main(void);
static int depth;

static _Unwind_Reason_Code count(struct _Unwind_Context* context, void* frames) {
  if (_Unwind_GetRegionStart(context) == (uintptr_t)main)
    depth = *(int*)frames;
  ++*(int*)frames;
  return _URC_NO_REASON;
}

APART int innermost(void* bytes, int alignment) {
  int frames = 0;
  // CHECK: 0x{{[0-9a-f]+}} [[@LINE+1]]
  _Unwind_Backtrace(count, &frames);
  return (uintptr_t)bytes % alignment == 0;
}

APART int late(void* bytes, int alignment) {
  return alignment == 0 ? 0 : innermost(bytes, alignment) + 1;
}

APART int large(int a, int b, int c, int d, int e, int f, int g, int h, int onStack) {
  volatile char bytes[100000];
  volatile double far[5000];
  bytes[99999] = onStack;
  far[4999] = a;
  return late((void*)far, 8) + bytes[99999] + (int)far[4999];
}

APART int dynamic(int size, ...) {
  char bytes[size];
  va_list list;
  va_start(list, size);
  memset(bytes, va_arg(list, int), size);
  return large(1, 0, 0, 0, 0, 0, 0, 0, bytes[0]) + bytes[size - 1] + ((uintptr_t)bytes % 16 != 0);
}

APART int realigned(int size) {
  _Alignas(256) char fixed[40000];
  char* bytes = __builtin_alloca(size);
  fixed[39999] = 3;
  return innermost(fixed, 256) + innermost(bytes, 16) + fixed[39999] + dynamic(size, 10);
}

int main(void) {
  assert(realigned(37) == 5 + 23 && depth == 5 && late(0, 0) == 0);
  return 0;
}
