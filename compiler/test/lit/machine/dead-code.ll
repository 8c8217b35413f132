; A value that only its own phi reads is dropped.
; RUN: nj-llc %s -filetype=asm -verify -o - | FileCheck %s
; RUN: nj-llc %s -filetype=asm -verify -disable=dead-code -o - | FileCheck %s --check-prefix=OFF

target triple = "armv6-unknown-linux-gnueabi"

; CHECK-NOT: mul
; OFF: mul
define void @unread(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %product = phi i32 [ 1, %entry ], [ %next, %loop ]
  %next = mul i32 %product, %n
  %flag = load volatile i32, ptr %p
  %done = icmp eq i32 %flag, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
