// Constants that find no register are made again, not spilled.
// RUN: clang --target=armv6-linux-gnueabi -mfloat-abi=softfp -O1 -S -emit-llvm %s -o %t.ll
// RUN: nj-llc %t.ll -verify -print-after=regalloc -o %t.o 2>&1 | FileCheck %s
// RUN: nj-llc %t.ll -verify -print-after=regalloc -disable=rematerialise -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=OFF

int again(void);

#define TEN_CONSTANTS                                                                              \
  *port = 0x10101, *port = 0x20202, *port = 0x30303, *port = 0x40404, *port = 0x50505,             \
  *port = 0x60606, *port = 0x70707, *port = 0x80808, *port = 0x90909, *port = 0xA0A0A

// CHECK-LABEL: function constants
// CHECK-NOT:   spill
// CHECK:       RET
// OFF-LABEL:   function constants
// OFF:         spill
void constants(volatile int* port) {
  TEN_CONSTANTS;
  again();
  TEN_CONSTANTS;
}

// Arguments on the stack are read again from where the caller put them.
// CHECK-LABEL: function arguments
// CHECK-NOT:   spill
// CHECK:       RET
// OFF-LABEL:   function arguments
// OFF:         spill
void arguments(volatile int* port, int a, int b, int c, int d, int e, int f, int g, int h, int i,
               int j, int k) {
  do {
    *port = d, *port = e, *port = f, *port = g, *port = h, *port = i, *port = j, *port = k;
  } while (again());
}
