// A shared library with all four models of thread-local storage, under both linkers.
// DEFINE: %{cc} = njcc %for-mips -O2 -mllvm -verify
// RUN: %{cc} -DLIBRARY -fPIC -c %s -o %t.library.o && %{cc} -fPIE -c %s -o %t.main.o
// RUN: llvm-readobj -r %t.library.o %t.main.o | FileCheck %s
// RUN: %{cc} -shared -Wl,-z,text %t.library.o -o %t.so
// RUN: %{cc} -pie -Wl,-z,text %t.main.o %t.so -o %t && %qemu-mips %t
// RUN: %{cc} -static %t.main.o %t.library.o -o %t && %qemu-mips %t
// RUN: mips64el-linux-gnuabi64-gcc -shared %t.library.o -o %t.so
// RUN: mips64el-linux-gnuabi64-gcc %t.main.o %t.so -o %t && %qemu-mips %t
//
// Code for a fixed address.
// RUN: %{cc} -c -emit-llvm %s -o %t.bc && %same-code printed %t.bc -relocation-model=static
// RUN: nj-llc -relocation-model=static %t.bc -o %t.fixed.o
// RUN: mips64el-linux-gnuabi64-gcc -no-pie %t.fixed.o %t.so -o %t && %qemu-mips %t
// RUN: %{cc} -static %t.fixed.o %t.library.o -o %t && %qemu-mips %t
//
// CHECK-DAG: R_MIPS_TLS_GD/{{.*}} general
// CHECK-DAG: R_MIPS_TLS_LDM/{{.*}} calls
// CHECK-DAG: R_MIPS_TLS_GOTTPREL/{{.*}} general
// CHECK-DAG: R_MIPS_TLS_TPREL_HI16/{{.*}} own
#include <assert.h>
#include <pthread.h>

extern _Thread_local int general;
extern int absent __attribute__((weak));
int replaceable(void);
int choose(int which, int (*callback)(void));

#ifdef LIBRARY
_Thread_local int general = 3;
static _Thread_local int calls;

__attribute__((weak)) int replaceable(void) {
  return 1;
}

__attribute__((noinline)) static int count(void) {
  return ++calls;
}

int choose(int which, int (*callback)(void)) {
  static void* const labels[] = {&&even, &&odd};
  switch (which) {
  case 0:
    return general;
  case 1:
    return count();
  case 2:
    return callback() + general;
  case 3:
    return replaceable();
  case 4:
    return &absent == 0;
  default:
    goto* labels[which % 2];
  }
even:
  return 0;
odd:
  return -1;
}
#else
_Thread_local int own[20000];

int replaceable(void) {
  return 2;
}

static int callback(void) {
  return ++own[19999];
}

__attribute__((noinline)) static void* check(void* unused) {
  general += 10;
  assert(choose(0, 0) == 13 && choose(1, 0) == 1 && choose(1, 0) == 2 && choose(2, callback) == 14);
  assert(choose(3, 0) == 2 && choose(4, 0) == 1 && choose(6, 0) == 0 && choose(7, 0) == -1);
  return unused;
}

static void twice(void);

int main(void) {
  twice();
  return 0;
}

__attribute__((noinline)) static void twice(void) {
  pthread_t thread;
  check(0);
  pthread_create(&thread, 0, check, 0);
  pthread_join(thread, 0);
}
#endif
