; An early exit builds no frame.
; RUN: nj-llc %s -filetype=asm -verify -o - | FileCheck %s
; RUN: nj-llc %s -filetype=asm -verify -disable=shrink-wrap -o - | FileCheck %s --check-prefix=OFF

target triple = "armv6-unknown-linux-gnueabi"

declare void @use(i32)

; CHECK: cmp r0
; CHECK: bx{{[a-z]*}} lr
; CHECK: push
; OFF: push
; OFF: cmp
define void @early(i32 %a) {
  %small = icmp ult i32 %a, 10
  br i1 %small, label %exit, label %work
work:
  call void @use(i32 0)
  call void @use(i32 %a)
  br label %exit
exit:
  ret void
}
