// With -g the code is the same, and each step of a prologue or epilogue is described.
// RUN: njcc -O2 -fomit-frame-pointer -g -mllvm -verify -c %s -o %t.o
// RUN: llvm-dwarfdump --debug-frame %t.o | FileCheck %s
// RUN: llvm-dwarfdump --debug-line %t.o | FileCheck %s --check-prefix=LINES
// RUN: njcc -O2 -fomit-frame-pointer -c %s -o %t.plain.o
// RUN: llvm-objcopy -O binary -j .text %t.o %t.a && llvm-objcopy -O binary -j .text %t.plain.o %t.b
// RUN: cmp %t.a %t.b
void use(void*);

double plain(double x) {
  char buffer[100];
  // LINES: 0x{{[0-9a-f]+}} [[#@LINE+1]] 3
  use(buffer);
  return x * x;
}

int sized(int count, ...) {
  char buffer[count];
  use(buffer);
  return 1;
}

// CHECK:      CFA=SP+8: R4=[CFA-8], LR=[CFA-4]
// CHECK-NEXT: CFA=SP+16: R4=[CFA-8], LR=[CFA-4], D8=[CFA-16]
// CHECK-NEXT: CFA=SP+120: R4=[CFA-8], LR=[CFA-4], D8=[CFA-16]
// CHECK-NEXT: CFA=SP+16: R4=[CFA-8], LR=[CFA-4], D8=[CFA-16]
// CHECK-NEXT: CFA=SP+8: R4=[CFA-8], LR=[CFA-4]{{$}}
//
// CHECK:      CFA=SP+12{{$}}
// CHECK-NEXT: CFA=SP+24: R4=[CFA-24], R11=[CFA-20], LR=[CFA-16]
// CHECK-NEXT: CFA=R11+20: R4=[CFA-24], R11=[CFA-20], LR=[CFA-16]
// CHECK-NEXT: CFA=SP+12{{$}}
// CHECK-NEXT: CFA=SP{{$}}
