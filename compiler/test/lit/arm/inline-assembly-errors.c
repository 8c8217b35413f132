// A fault in inline assembly names its source line, with or without -g.
// RUN: not njcc -c -DTEXT %s -o %t.o 2>&1 | FileCheck %s --check-prefix=TEXT
// RUN: not njcc -c -g -DTEXT %s -o %t.o 2>&1 | FileCheck %s --check-prefix=TEXT
// RUN: not njcc -c -DCONSTANT %s -o %t.o 2>&1 | FileCheck %s --check-prefix=CONSTANT
// RUN: not njcc -c -DMODIFIER %s -o %t.o 2>&1 | FileCheck %s --check-prefix=MODIFIER
// RUN: not njcc -c -DFRAME %s -o %t.o 2>&1 | FileCheck %s --check-prefix=FRAME
// RUN: not njcc -c -DCROWDED %s -o %t.o 2>&1 | FileCheck %s --check-prefix=CROWDED
// RUN: njcc -c -DTEXT -mcpu=cortex-a8 %s -o %t.o

void f(int x) {
#if defined TEXT
  // TEXT: inline-assembly-errors.c:[[#@LINE+2]]:{{.*}} error: this instruction requires armv7
  __asm__("nop\n"
          "dmb ish");
#elif defined CONSTANT
  // CONSTANT: errors.c:[[#@LINE+1]] with the operand %0, which does not meet the constraint "i"
  __asm__("mov r0, %0" : : "i"(x));
#elif defined MODIFIER
  // MODIFIER: errors.c:[[#@LINE+1]] with %H0, which is no way to write that operand
  __asm__("mov r0, %H0" : : "r"(x));
#elif defined FRAME
  char sized[x];
  // FRAME: errors.c:[[#@LINE+1]] with a use of r11, which this function needs for its frame
  __asm__("mov r11, %0" : : "r"(sized) : "r11");
#else
  // CROWDED: cannot compile {{.*}} more registers than there are
  __asm__("add %0, %1"
          : "+&r"(x)
          : "r"(x + 1)
          : "r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r12", "lr");
#endif
}
