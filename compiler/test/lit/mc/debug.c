// gdb shows source lines and a backtrace, with optimisation and without.
// DEFINE: %{gdb} = gdb -q -nx -batch -ex 'break leaf' -ex run -ex bt -ex next -ex finish
// RUN: njcc %for-x86 -g -O0 %s -o %t && %{gdb} %t | FileCheck %s
// RUN: njcc %for-x86 -g -O2 %s -o %t && %{gdb} %t | FileCheck %s
// RUN: njcc %for-x86 -g -O2 -fno-asynchronous-unwind-tables -ffunction-sections %s -o %t
// RUN: %{gdb} %t | FileCheck %s
//
// On every target the tables are well formed, lead from a call to its line, and change no code.
// RUN: sh %S/Inputs/debug-tables.sh %s %t %same-code %for-arm | FileCheck %s --check-prefix=TABLES
// RUN: sh %S/Inputs/debug-tables.sh %s %t %same-code %for-x86 | FileCheck %s --check-prefix=TABLES
// RUN: sh %S/Inputs/debug-tables.sh %s %t %same-code %for-mips | FileCheck %s --check-prefix=TABLES
// TABLES: No errors.
// TABLES-COUNT-3: FDE
volatile int sink;

__attribute__((noinline)) int leaf(int value) {
  // CHECK: Breakpoint 1, leaf () at {{.*}}debug.c:[[@LINE+3]]
  // CHECK-NEXT: sink = value;
  // CHECK-NEXT: #0 leaf () at {{.*}}debug.c:[[@LINE+1]]
  sink = value;
  return sink + 1;
}

static inline __attribute__((always_inline)) int inlined(int value) {
  // CHECK-NEXT: #1 {{.*}}inlined () at {{.*}}debug.c:[[@LINE+3]]
  // TABLES: {{^}}inlined
  // TABLES-NEXT: debug.c:[[@LINE+1]]:
  return leaf(value) * 3;
}

__attribute__((noinline)) int middle(int count) {
  volatile char room[count + 100];
  room[0] = 1;
  // CHECK-NEXT: #2 {{.*}}middle () at {{.*}}debug.c:[[@LINE+3]]
  // TABLES-NEXT: middle
  // TABLES-NEXT: debug.c:[[@LINE+1]]:
  const int result = inlined(count);
  return result + room[0];
}

int main(int count, char** words) {
  // CHECK-NEXT: #3 {{.*}}main () at {{.*}}debug.c:[[@LINE+1]]
  sink = middle(count);
  return words == 0;
}
// CHECK-NEXT: return sink + 1;
// CHECK: return leaf(value) * 3;
