// The processor traps after every instruction, and from each the unwinder must find its way back
// with the caller's saved registers: in prologues, epilogues and early exits of every kind of
// frame.
// RUN: njcc %for-x86 -O2 -mllvm -verify %s -o %t && %t
// RUN: njcc %for-x86 -O2 -fno-omit-frame-pointer -fPIC %s -o %t && %t

#include <signal.h>
#include <stdint.h>
#include <unwind.h>

#define NOINLINE __attribute__((noinline))
#define EACH(F)                                                                                    \
  F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7) F(8) F(9) F(10) F(11) F(12) F(13) F(14) F(15)
#define LOAD(i) const int v##i = input[i];
#define ADD(i) +v##i* input[i]

static volatile int input[16];
static void* volatile escaped;

NOINLINE static int leaf(int n) {
  EACH(LOAD)
  return n EACH(ADD);
}

NOINLINE static int wrapped(int n) {
  if (n == 0)
    return 1;
  EACH(LOAD)
  if (leaf(n) > 2)
    return leaf(v3);
  return n EACH(ADD);
}

NOINLINE static int realigned(int n) {
  _Alignas(64) char fixed[100];
  escaped = fixed;
  escaped = __builtin_alloca(n + 1);
  return wrapped(n) + n;
}

// Steps through a call, with known values in rbx, rbp and r12 to r15.
int trace(int (*function)(int), int argument);
extern char traced[];
__asm__(".text\n"
        "trace: .irp r, rbx, rbp, r12, r13, r14, r15\n push %\\r\n mov $77, %\\r\n .endr\n"
        "  push %rax\n mov %rdi, %rax\n mov %esi, %edi\n"
        "  pushf\n orl $0x100, (%rsp)\n popf\n call *%rax\n"
        "traced: pushf\n andl $~0x100, (%rsp)\n popf\n"
        "  .irp r, rax, r15, r14, r13, r12, rbp, rbx\n pop %\\r\n .endr\n ret\n");

static int steps, lost;

static _Unwind_Reason_Code visit(struct _Unwind_Context* context, void* found) {
  const uintptr_t distance = _Unwind_GetIP(context) - (uintptr_t)traced;
  if (distance > 16)
    return _URC_NO_REASON;
  static const int saved[] = {3, 6, 12, 13, 14, 15};
  *(int*)found = 1;
  for (int i = 0; i < 6; ++i)
    *(int*)found &= _Unwind_GetGR(context, saved[i]) == 77;
  return _URC_END_OF_STACK;
}

static void step(int signal) {
  int found = 0;
  _Unwind_Backtrace(visit, &found);
  steps += signal == SIGTRAP;
  lost += !found;
}

int main(void) {
  signal(SIGTRAP, step);
  for (int n = 0; n < 4; ++n)
    trace(realigned, n);
  return steps < 300 || lost != 0;
}
