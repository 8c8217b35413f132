// What would otherwise be dropped in silence, or would break the frame.
// RUN: not njcc %for-x86 -fcf-protection=full -c %s -o %t 2>&1 | FileCheck %s --check-prefix=OPTION
// RUN: not njcc %for-x86 -O2 -c %s -o %t 2>&1 | FileCheck %s

// OPTION: error: {{.*}}-fcf-protection=full

// CHECK: in function dynamic: cannot compile inline assembly that overwrites rbp
void dynamic(int bytes) {
  __asm__ volatile("nop" : : "r"(__builtin_alloca(bytes)) : "rbp", "memory");
}
