// Each model gets its own sequence, and each thread its own variables, in a shared library and
// after the linker has relaxed the sequences for an executable.
// RUN: njcc %for-x86 -O2 -fPIC -DLIBRARY -S %s -o - | FileCheck %s
// RUN: njcc %for-x86 -O2 -fPIC -DLIBRARY -mllvm -verify -c %s -o %t.o
// RUN: njcc %for-x86 -shared %t.o -o %t.so
// RUN: njcc %for-x86 -O2 -fPIE -pie %s %t.so -o %t && %t
// RUN: njcc %for-x86 -O2 -fno-pic -static %s %t.o -o %t && %t

#ifdef LIBRARY

__thread int general = 1;
static __thread int local[4] = {2, 2, 2, 2};
__thread int initial __attribute__((tls_model("initial-exec"))) = 3;

// CHECK-LABEL: step:
// CHECK-DAG: general@{{TLSGD|tlsgd}}(%rip)
// CHECK-DAG: local@{{TLSLD|tlsld}}(%rip)
// CHECK-DAG: local@{{DTPOFF|dtpoff}}(
// CHECK-DAG: initial@{{GOTTPOFF|gottpoff}}(%rip)
int step(int index) {
  return ++general * 100 + ++local[index] * 10 + ++initial;
}

#else

#include <pthread.h>

extern __thread int general;
static __thread long own[3] = {0, 5};
static volatile int one = 1;
int step(int index);

static void* check(void* failed) {
  long* volatile address = &own[1];
  if (step(one) != 234 || step(one) != 345 || general != 3 || ++own[one] != 6 || *address != 6)
    *(int*)failed = 1;
  return 0;
}

int main(void) {
  int failed = 0;
  pthread_t thread;
  check(&failed);
  pthread_create(&thread, 0, check, &failed);
  pthread_join(thread, 0);
  return failed;
}

#endif
