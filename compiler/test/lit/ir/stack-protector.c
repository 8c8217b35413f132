// An overflow of any kind of array is caught on return, and spoils no other variable before that.
// RUN: njcc -O2 -mllvm -verify -fstack-protector-strong %s -o %t
// RUN: %qemu %t fixed 16 && %qemu %t dynamic 16 && %qemu %t words 16
// RUN: not --crash %qemu %t fixed 24 2>&1 | FileCheck %s
// RUN: not --crash %qemu %t words 24 2>&1 | FileCheck %s
// RUN: not --crash %qemu %t dynamic 48 2>&1 | FileCheck %s --check-prefix=DYNAMIC
// RUN: njcc %for-x86 -O2 -mllvm -verify -fstack-protector-strong %s -o %t
// RUN: %t fixed 16 && %t dynamic 16 && not --crash %t words 32 2>&1 | FileCheck %s
// RUN: njcc %for-mips -static -O2 -mllvm -verify -fstack-protector-strong %s -o %t
// RUN: %qemu-mips %t fixed 16 && not --crash %qemu-mips %t words 32 2>&1 | FileCheck %s
// CHECK: intact
// CHECK: stack smashing detected
// DYNAMIC: stack smashing detected
//
// Each level guards the functions that Clang's does.
// RUN: njcc -O2 -S -fstack-protector %s -o - | FileCheck %s --check-prefixes=ASM,PLAIN
// RUN: njcc -O2 -S -fstack-protector-strong %s -o - | FileCheck %s --check-prefixes=ASM,STRONG
// RUN: njcc -O2 -S -fstack-protector-all %s -o - | FileCheck %s --check-prefixes=ASM,STRONG,ALL
// RUN: njcc -O2 -S %s -o - | not grep __stack_chk
#include <stdio.h>
#include <stdlib.h>

#define NOINLINE __attribute__((noinline))

// ASM-LABEL: fill:
// ALL: bl __stack_chk_fail
// PLAIN-NOT: __stack_chk
NOINLINE void fill(volatile char* bytes, int count, const volatile int* witness) {
  while (count-- > 0)
    bytes[count] = 'x';
  if (*witness == 7)
    fputs("intact\n", stderr);
}

// ASM-LABEL: fixed:
// ASM: bl __stack_chk_fail
NOINLINE void fixed(int count) {
  int witness = 7;
  char bytes[16];
  fill(bytes, count, &witness);
}

// ASM-LABEL: words:
// STRONG: bl __stack_chk_fail
// PLAIN-NOT: __stack_chk_fail
NOINLINE void words(int count) {
  int witness = 7;
  int numbers[4];
  fill((char*)numbers, count, &witness);
}

// ASM-LABEL: dynamic:
// ASM: bl __stack_chk_fail
NOINLINE void dynamic(int size, int count) {
  static const int witness = 7;
  char bytes[size];
  fill(bytes, count, &witness);
}

int main(int argc, char** argv) {
  const int count = (int)strtol(argv[2], NULL, 10);
  if (argv[1][0] == 'd')
    dynamic(argc + 13, count);
  else
    (argv[1][0] == 'f' ? fixed : words)(count);
  return 0;
}
