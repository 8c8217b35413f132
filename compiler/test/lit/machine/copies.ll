; The source of a copy is read in its place, and the copy waits until it is needed.
; RUN: nj-llc %s -filetype=asm -verify -o - | FileCheck %s
; RUN: nj-llc %s -filetype=asm -verify -disable=copies -o - | FileCheck %s --check-prefix=OFF

target triple = "armv6-unknown-linux-gnueabi"

declare void @use(i32)

; CHECK: cmp r0, #10
; CHECK: mov r4, r0
; OFF: mov r4, r0
; OFF: cmp
define void @late(i32 %a) {
  %small = icmp ult i32 %a, 10
  br i1 %small, label %exit, label %work
work:
  call void @use(i32 0)
  call void @use(i32 %a)
  br label %exit
exit:
  ret void
}
