// Straight code and a switch, each far longer than a load from the pool can reach.
// RUN: njcc -O1 -S -emit-llvm %s -o %t.ll
// RUN: sh %S/Inputs/same-as-llvm.sh %t.ll %t
// RUN: FileCheck %s < %t.s
// RUN: njcc %t.o -o %t && %qemu %t

// CHECK:      b [[RESUME:.Lresume[0-9_]+]]
// CHECK-NEXT: .LCPI
// CHECK:      [[RESUME]]:

#define TIMES4(X, N) X(4 * (N)) X(4 * (N) + 1) X(4 * (N) + 2) X(4 * (N) + 3)
#define TIMES16(X, N)                                                                              \
  TIMES4(X, 4 * (N)) TIMES4(X, 4 * (N) + 1) TIMES4(X, 4 * (N) + 2) TIMES4(X, 4 * (N) + 3)
#define TIMES64(X, N)                                                                              \
  TIMES16(X, 4 * (N)) TIMES16(X, 4 * (N) + 1) TIMES16(X, 4 * (N) + 2) TIMES16(X, 4 * (N) + 3)
#define TIMES256(X, N)                                                                             \
  TIMES64(X, 4 * (N)) TIMES64(X, 4 * (N) + 1) TIMES64(X, 4 * (N) + 2) TIMES64(X, 4 * (N) + 3)

volatile unsigned whole;
volatile double real;

#define STEP(N)                                                                                    \
  whole += 0x12345677u * (N);                                                                      \
  real += (N) + 0.25;
#define CASE(N)                                                                                    \
  case 4 * (N):                                                                                    \
    real -= (N) + 0.25;                                                                            \
    whole -= 0x12345677u * (N);                                                                    \
    break;

int main(void) {
  TIMES256(STEP, 0);
  TIMES256(STEP, 1);
  for (volatile int i = 0; i < 2048; ++i) {
    switch (i) {
      TIMES256(CASE, 0);
      TIMES256(CASE, 1);
    default:
      break;
    }
  }
  return whole != 0 || real != 0;
}
