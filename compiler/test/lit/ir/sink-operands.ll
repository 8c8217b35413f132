; RUN: nj-llc %s -verify -print-after=sink-operands -o /dev/null 2>&1 | FileCheck %s
; RUN: nj-llc %s -filetype=asm -o - | FileCheck %s --check-prefix=ON
; RUN: nj-llc %s -filetype=asm -disable=sink-operands -o - | FileCheck %s --check-prefix=OFF
; ON-NOT: moveq r{{[0-9]+}}, #1
; ON: tst{{.*}} r0, #16
; OFF: moveq r{{[0-9]+}}, #1
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv6-unknown-linux-gnueabi"

; CHECK-LABEL: define i32 @bit_test
; CHECK: %half = load i16
; CHECK-NEXT: sext i16 %half
; CHECK: then:
; CHECK-NEXT: and i32 %x, 16
; CHECK-NEXT: icmp eq
; CHECK-NEXT: select
define i32 @bit_test(i32 %x, ptr %p, i1 %c) {
  %half = load i16, ptr %p
  %bit = and i32 %x, 16
  %clear = icmp eq i32 %bit, 0
  br i1 %c, label %then, label %end
then:
  %word = sext i16 %half to i32
  %r = select i1 %clear, i32 %word, i32 %x
  ret i32 %r
end:
  ret i32 0
}

; CHECK-LABEL: define void @no_work_enters_a_loop
; CHECK: fcmp
; CHECK: loop:
; CHECK-NEXT: store
; CHECK-NEXT: br i1 %less
define void @no_work_enters_a_loop(double %a, double %b, ptr %p) {
  %less = fcmp olt double %a, %b
  br label %loop
loop:
  store volatile i32 0, ptr %p
  br i1 %less, label %loop, label %end
end:
  ret void
}
