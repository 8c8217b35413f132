// What reaches the code generator as an attribute is done or refused, and never dropped.
// RUN: njcc -O2 -fno-omit-frame-pointer -S %s -o - | FileCheck %s
// RUN: not njcc -c -o %t.o %s -finstrument-functions-after-inlining 2> %t
// RUN: not njcc -c -o %t.o %s -DATTRIBUTE='zero_call_used_regs("all")' 2>> %t
// RUN: not njcc -c -o %t.o %s -DATTRIBUTE='interrupt("IRQ")' 2>> %t
// RUN: not njcc -c -o %t.o %s -DFORBIDDEN 2>> %t
// RUN: njcc -c -emit-llvm -ffixed-r9 -o %t.bc %s && not nj-llc %t.bc 2>> %t
// RUN: FileCheck %s --check-prefix=REFUSED < %t
// REFUSED: in function leaf: cannot compile the attribute "instrument-function-entry-inlined"
// REFUSED: in function leaf: cannot compile the attribute "zero-call-used-regs"
// REFUSED: in function leaf: cannot compile the attribute "interrupt"
// REFUSED: in function leaf: cannot compile a call of forbidden, which is declared an error: too
// late REFUSED: in function leaf: cannot compile the target feature +reserve-r9

#ifndef ATTRIBUTE
#define ATTRIBUTE
#endif

__attribute__((error("too late"))) void forbidden(void);

// CHECK-LABEL: leaf:
// CHECK-NEXT: push {r11, lr}
// CHECK-NEXT: mov r11, sp
__attribute__((ATTRIBUTE)) void leaf(void) {
#ifdef FORBIDDEN
  forbidden();
#endif
}

#pragma clang section bss = "zeros" data = "values" rodata = "constants"
// CHECK-DAG: .section zeros,"aw",%nobits
int zero;
// CHECK-DAG: .section values,"aw",%progbits
int value = 1;
// CHECK-DAG: .section constants,"a",%progbits
const int constant = 2;
