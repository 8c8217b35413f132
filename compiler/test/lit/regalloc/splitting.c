// A value that must leave its register somewhere keeps it where it is used most.
// RUN: clang --target=armv6-linux-gnueabi -mfloat-abi=softfp -O1 -S -emit-llvm %s -o %t.ll
// RUN: nj-llc %t.ll -verify -print-after=regalloc -o %t.o 2>&1 | FileCheck %s
// RUN: nj-llc %t.ll -verify -print-after=regalloc -disable=split -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=OFF

void rarely(void);

// Ten values are live across a call, and only eight registers survive one. The stores and reloads
// stand round the call, and none in the rest of the loop.
// CHECK-LABEL: function roundACall
// CHECK:       LDRBi volatile
// CHECK-NOT:   slot
// CHECK:       B if
// OFF-LABEL:   function roundACall
// OFF:         LDRBi volatile
// OFF-NOT:     B if
// OFF:         LDRi aligned 4 slot
void roundACall(volatile int* port, volatile unsigned char* flag) {
  int a = *port, b = *port, c = *port, d = *port, e = *port, f = *port, g = *port, h = *port;
  for (;;) {
    unsigned char seen = *flag;
    *port = a, *port = b, *port = c, *port = d, *port = e, *port = f, *port = g, *port = h;
    if (__builtin_expect(seen, 0))
      rarely();
  }
}

// Within a block, a spilled value is reloaded once for a run of uses.
// CHECK-LABEL:   function withinABlock
// CHECK:         BL @rarely
// CHECK-COUNT-2: LDRi aligned 4 slot
// CHECK-NOT:     slot
// CHECK:         RET
// OFF-LABEL:     function withinABlock
// OFF:           BL @rarely
// OFF-COUNT-4:   LDRi aligned 4 slot
#define THRICE(x) *port = x, *port = x, *port = x
void withinABlock(volatile int* port) {
  int a = *port, b = *port, c = *port, d = *port, e = *port, f = *port, g = *port, h = *port,
      i = *port;
  rarely();
  THRICE(a), THRICE(b), THRICE(c), THRICE(d), THRICE(e), THRICE(f), THRICE(g), THRICE(h), THRICE(i);
}
