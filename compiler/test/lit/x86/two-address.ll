; An instruction that overwrites a source is commuted, or becomes a lea, before it gets a copy.
; RUN: nj-llc %s -filetype=asm -verify -o - | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: commuted:
; CHECK-NEXT: mulsd %xmm1, %xmm0
; CHECK-NEXT: retq
define double @commuted(double %a, double %b) nounwind {
  %product = fmul double %b, %a
  ret double %product
}

; CHECK-LABEL: three_addresses:
; CHECK-NEXT: leaq (%rdi,%rsi), %rax
; CHECK-NEXT: retq
define i64 @three_addresses(i64 %a, i64 %b) nounwind {
  %sum = add i64 %a, %b
  ret i64 %sum
}

; The old pointer is read after the new one is defined, and they still share a register.
; CHECK-LABEL: stepped:
; CHECK: [[LOOP:.LBB[0-9_]+]]:
; CHECK-NOT: movq
; CHECK: jne [[LOOP]]
define ptr @stepped(ptr %start) nounwind {
entry:
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  %next = getelementptr i8, ptr %p, i64 1
  %c = load i8, ptr %p
  %end = icmp eq i8 %c, 0
  br i1 %end, label %exit, label %loop
exit:
  ret ptr %next
}
