// The four models of thread-local storage, on every target, in libraries and executables.
// RUN: sh %S/Inputs/thread-models.sh %s %t "%qemu -L /usr/arm-linux-gnueabi" > %t.arm
// RUN: FileCheck %s --check-prefixes=CHECK,ARM < %t.arm
// RUN: sh %S/Inputs/thread-models.sh %s %t env %for-x86 > %t.x86
// RUN: FileCheck %s --check-prefixes=CHECK,X86 < %t.x86
// RUN: sh %S/Inputs/thread-models.sh %s %t "%qemu-mips" %for-mips > %t.mips
// RUN: FileCheck %s --check-prefixes=CHECK,MIPS < %t.mips
//
// CHECK-LABEL: model global-dynamic
// ARM: R_ARM_TLS_GD32 {{.*}} shown
// X86: R_X86_64_TLSGD {{.*}} shown
// MIPS: R_MIPS_TLS_GD{{.*}} shown
// CHECK-LABEL: model local-dynamic
// ARM: R_ARM_TLS_LDO32 {{.*}} shown
// X86: R_X86_64_DTPOFF32 {{.*}} shown
// MIPS: R_MIPS_TLS_DTPREL_HI16{{.*}} shown
// CHECK-LABEL: model initial-exec
// ARM: R_ARM_TLS_IE32 {{.*}} shown
// X86: R_X86_64_GOTTPOFF {{.*}} shown
// MIPS: R_MIPS_TLS_GOTTPREL{{.*}} shown
// CHECK-LABEL: model local-exec
// ARM: R_ARM_TLS_LE32 {{.*}} shown
// X86: R_X86_64_TPOFF32 {{.*}} shown
// MIPS: R_MIPS_TLS_TPREL_HI16{{.*}} shown
#include <assert.h>
#include <pthread.h>

double step(int by, double carried);
int shownValue(void);

#ifdef LIBRARY
_Thread_local int shown = 5;
static _Thread_local long long own = 100;
static _Thread_local _Alignas(64) char large[70000];

// The arguments must survive the calls that find the variables.
double step(int by, double carried) {
  shown += by;
  own += by;
  large[69999] += 1;
  large[by] += 2;
  assert((unsigned long)(char* volatile){large} % 64 == 0);
  return carried + shown + own + large[69999] + large[1];
}

int shownValue(void) {
  return shown;
}
#else
extern _Thread_local int shown;
static _Thread_local int mine = 3;

static void* work(void* unused) {
  assert(shown == 5 && mine++ == 3);
  assert(step(1, 0.5) == 0.5 + 6 + 101 + 1 + 2);
  assert(step(2, 0.25) == 0.25 + 8 + 103 + 2 + 2);
  assert(shown == 8 && mine == 4);
  shown = 77;
  assert(shownValue() == 77);
  return unused;
}

int main(void) {
  pthread_t thread;
  work(0);
  assert(pthread_create(&thread, 0, work, 0) == 0 && pthread_join(thread, 0) == 0);
  return 0;
}
#endif
