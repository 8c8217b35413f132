// A shared library and the executables that use it, with no relocation left in their code.
// DEFINE: %{run} = %qemu -L /usr/arm-linux-gnueabi
// RUN: njcc -O2 -mllvm -verify -DLIBRARY -fPIC -shared -Wl,-z,text %s -o %t.so
// RUN: njcc -O2 -mllvm -verify %s %t.so -o %t && %{run} %t
// RUN: njcc -O2 -mllvm -verify -fPIE -pie -Wl,-z,text %s %t.so -o %t && %{run} %t
//
// RUN: njcc %for-x86 -O2 -mllvm -verify -DLIBRARY -fPIC -shared -Wl,-z,text %s -o %t.so
// RUN: njcc %for-x86 -O2 -mllvm -verify -fno-pic %s %t.so -o %t && %t
// RUN: njcc %for-x86 -O2 -mllvm -verify -pie -Wl,-z,text %s %t.so -o %t && %t
//
// RUN: njcc %for-mips -O2 -mllvm -verify -DLIBRARY -fPIC -shared -Wl,-z,text %s -o %t.so
// RUN: njcc %for-mips -O2 -mllvm -verify %s %t.so -o %t && %qemu-mips %t
// RUN: njcc %for-mips -O2 -mllvm -verify -pie -Wl,-z,text %s %t.so -o %t && %qemu-mips %t
//
// The same code in a static executable, and as assembly.
// RUN: njcc -O0 -DLIBRARY -fPIC -c %s -o %t.o && njcc -fPIC %s %t.o -o %t && %qemu %t
// RUN: njcc -O2 -DLIBRARY -fPIC -c -emit-llvm %s -o %t.bc
// RUN: sh %S/Inputs/same-as-llvm.sh %t.bc %t.same -relocation-model=pic
#include <assert.h>

extern int table[5000];
extern _Thread_local int perThread;
extern int absent __attribute__((weak));
int replaceable(void);
int choose(int which);

#ifdef LIBRARY
int table[5000];
_Thread_local int perThread = 3;
static _Thread_local int calls;
static volatile int own[3];
static const char* const names[] = {"zero", "one", "two"};

__attribute__((weak)) int replaceable(void) {
  return 1;
}

int choose(int which) {
  static void* const labels[] = {&&even, &&odd};
  switch (which) {
  case 0:
    return table[4321];
  case 1:
    return perThread + ++calls;
  case 2:
    return own[2] += 5;
  case 3:
    return replaceable();
  case 4:
    return &absent == 0;
  case 5:
    return names[own[0] + 2][1];
  default:
    goto* labels[which % 2];
  }
even:
  return own[1];
odd:
  return -1;
}
#else
int replaceable(void) {
  return 2;
}

int main(void) {
  table[4321] = 9;
  perThread += 10;
  assert(choose(0) == 9 && choose(1) == 14 && choose(1) == 15 && choose(2) == 5);
  assert(choose(3) == 2 && choose(4) == 1 && choose(5) == 'w' && choose(6) == 0 && choose(7) == -1);
  return 0;
}
#endif
