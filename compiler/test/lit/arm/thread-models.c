// Each model gets its relocation, and finds the running thread's variable, also after dlopen.
// RUN: njcc -O2 -mllvm -verify -DLIBRARY -fPIC -c %s -o %t.o
// RUN: llvm-readelf -r %t.o | FileCheck %s
// RUN: njcc -shared -Wl,-z,text %t.o -o %t.so
// RUN: njcc -O2 -mllvm -verify -fPIE -pie %s -o %t && %qemu -L /usr/arm-linux-gnueabi %t %t.so
// RUN: njcc -O2 -c %s -o %t.o && llvm-readelf -r %t.o | FileCheck %s --check-prefix=EXECUTABLE
// RUN: clang %for-arm -O2 -DLIBRARY -fPIC -c -emit-llvm %s -o %t.bc
// RUN: %same-code printed %t.bc -relocation-model=pic
//
// CHECK-DAG: R_ARM_TLS_GD32 {{.*}} general
// CHECK-DAG: R_ARM_TLS_LDM32
// CHECK-DAG: R_ARM_TLS_LDO32 {{.*}} second
// CHECK-DAG: R_ARM_TLS_IE32 {{.*}} initial
// EXECUTABLE: R_ARM_TLS_LE32 {{.*}} own
#include <assert.h>
#include <dlfcn.h>
#include <pthread.h>

#ifdef LIBRARY
_Thread_local int general[3] = {0, 0, 1};
static _Thread_local int first = 10;
static _Thread_local int second = 100;
_Thread_local int initial __attribute__((tls_model("initial-exec"))) = 1000;

int step(void) {
  return general[2]++ + first++ + second++ + initial++;
}
#else
static _Thread_local volatile int own = 5;
static int (*step)(void);

static void* check(void* unused) {
  assert(step() == 1111 && step() == 1115 && own++ == 5);
  return unused;
}

int main(int count, char** words) {
  step = (int (*)(void))dlsym(dlopen(words[count - 1], RTLD_NOW), "step");
  check(0);
  pthread_t thread;
  pthread_create(&thread, 0, check, 0);
  pthread_join(thread, 0);
}
#endif
