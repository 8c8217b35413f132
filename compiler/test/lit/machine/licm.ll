; A constant is loaded before the loop that needs it.
; RUN: nj-llc %s -filetype=asm -verify -o - | FileCheck %s
; RUN: nj-llc %s -filetype=asm -verify -disable=licm -o - | FileCheck %s --check-prefix=OFF

target triple = "armv6-unknown-linux-gnueabi"

; CHECK: ldr
; CHECK: [[LOOP:\.L[A-Za-z0-9_]+]]:
; CHECK-NOT: ldr
; CHECK: bne [[LOOP]]
; OFF: [[LOOP:\.L[A-Za-z0-9_]+]]:
; OFF: ldr
; OFF: bne [[LOOP]]
define i32 @scramble(i32 %seed, i32 %last) {
entry:
  br label %loop
loop:
  %value = phi i32 [ %seed, %entry ], [ %next, %loop ]
  %next = mul i32 %value, 1103515245
  %done = icmp eq i32 %next, %last
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %next
}
