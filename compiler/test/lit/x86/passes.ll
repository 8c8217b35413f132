; The target's own passes, and the reuse of flags, with and without them.
; RUN: nj-llc %s -filetype=asm -verify -o - | FileCheck %s
; RUN: nj-llc %s -filetype=asm -verify -o - \
; RUN:   -disable=extensions,fold-spills,idioms,align-loops,flags-peephole \
; RUN:   | FileCheck %s --check-prefix=OFF

target triple = "x86_64-unknown-linux-gnu"

declare double @other()

; CHECK-LABEL: extended_already:
; CHECK-NEXT: leal (%rdi,%rsi), %eax
; CHECK-NEXT: retq
; OFF-LABEL: extended_already:
; OFF: movl %e{{..}}, %eax
define i64 @extended_already(i32 %a, i32 %b) nounwind {
  %sum = add i32 %a, %b
  %wide = zext i32 %sum to i64
  ret i64 %wide
}

; One input of the phi is the low half of a wider value.
; CHECK-LABEL: not_extended:
; CHECK: movl %e{{..}}, %eax
define i64 @not_extended(i64 %a, ptr %p, i1 %c) nounwind {
entry:
  %low = trunc i64 %a to i32
  br i1 %c, label %load, label %join
load:
  %v = load i32, ptr %p
  br label %join
join:
  %either = phi i32 [ %low, %entry ], [ %v, %load ]
  %wide = zext i32 %either to i64
  ret i64 %wide
}

; CHECK-LABEL: spilled:
; CHECK: subsd (%rsp), %xmm0
; OFF-LABEL: spilled:
; OFF: subsd %xmm1, %xmm0
define double @spilled(double %a) nounwind {
  %b = call double @other()
  %difference = fsub double %b, %a
  ret double %difference
}

; CHECK-LABEL: count_down:
; CHECK: .p2align 4
; CHECK-NEXT: [[LOOP:.LBB[0-9_]+]]:
; CHECK-NOT: test
; CHECK: jne [[LOOP]]
; CHECK-NEXT: xorl %eax, %eax
; OFF-LABEL: count_down:
; OFF-NOT: .p2align
; OFF: testl
; OFF: movl $0, %eax
define i32 @count_down(i32 %n, ptr %p) nounwind {
entry:
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %p
  %next = add i32 %i, -1
  %done = icmp eq i32 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i32 0
}

; The zero is needed in a register that the compare reads, so xor would destroy one or the other.
; CHECK-LABEL: flags_stay:
; CHECK: cmpl $5, %eax
; CHECK-NEXT: movl $0, %eax
; CHECK-NEXT: setg %al
declare i32 @get()
define i32 @flags_stay() nounwind {
  %v = call i32 @get()
  %more = icmp sgt i32 %v, 5
  %result = zext i1 %more to i32
  ret i32 %result
}
