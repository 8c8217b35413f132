// Spill slots are aligned to their size, and shared by values that are not live together.
// RUN: clang --target=armv6-linux-gnueabi -mcpu=arm1176jzf-s -mfloat-abi=softfp -O1 -S -emit-llvm \
// RUN:   %s -o %t.ll
// RUN: nj-llc %t.ll -verify -print-after=regalloc -o %t.o 2>&1 | FileCheck %s
// RUN: nj-llc %t.ll -verify -print-after=regalloc -disable=share-slots -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=OFF

void call(void);
__attribute__((returns_twice)) int mark(void);

// Nine values, where eight registers survive the call.
#define CROWD(type, port)                                                                          \
  {                                                                                                \
    type a = *port, b = *port, c = *port, d = *port, e = *port, f = *port, g = *port, h = *port;   \
    type i = *port;                                                                                \
    call();                                                                                        \
    *port = a, *port = b, *port = c, *port = d, *port = e, *port = f, *port = g, *port = h;        \
    *port = i;                                                                                     \
  }

// CHECK-LABEL: function shared
// CHECK-NEXT:  slot0: spill, 8 bytes, aligned 8
// CHECK-NEXT:  bb0:
// CHECK:       VSTRD aligned 8 {{.*}}slot0
// CHECK:       VLDRD aligned 8 slot0
// CHECK:       VSTRD aligned 8 {{.*}}slot0
// OFF-LABEL:   function shared
// OFF:         slot1: spill, 8 bytes, aligned 8
void shared(volatile double* port) {
  CROWD(double, port)
  CROWD(double, port)
}

// CHECK-LABEL: function afterSetjmp
// CHECK:       slot1: spill, 8 bytes, aligned 8
void afterSetjmp(volatile double* port) {
  mark();
  CROWD(double, port)
  CROWD(double, port)
}
