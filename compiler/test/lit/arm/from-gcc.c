// GCC's assembly, with thread-local variables, unwind tables and debug information, runs.
// RUN: arm-linux-gnueabi-gcc -O2 -g -fPIC -fexceptions -march=armv6 -mfpu=vfp -mfloat-abi=softfp \
// RUN:   -S %s -o %t.s
// RUN: njcc %t.s -o %t && %qemu %t
#include <assert.h>
#include <pthread.h>

_Thread_local int shared = 2;
static _Thread_local int own = 3;
static volatile double half = 0.5;
static int cleaned;

static void clean(const int* amount) {
  cleaned += *amount;
}

// The clean-up runs only if the unwinder understands the function's tables.
static void* leave(void* unused) {
  __attribute__((cleanup(clean))) int amount = (int)((shared + own++) * half * 4.4);
  pthread_exit(unused);
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, leave, 0);
  pthread_join(thread, 0);
  assert(cleaned == 11 && own == 3);
}
