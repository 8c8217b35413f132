; A branch goes past a block that only jumps.
; RUN: nj-llc %s -filetype=asm -verify -o - | FileCheck %s
; RUN: nj-llc %s -filetype=asm -verify -disable=branch-folding,if-conversion,placement,tail-duplication,shrink-wrap -o - | FileCheck %s --check-prefix=OFF

target triple = "armv6-unknown-linux-gnueabi"

declare void @work()

; CHECK-NOT: {{[[:space:]]}}b .L
; OFF: {{[[:space:]]}}b .L
define void @skip(i32 %a) {
  %small = icmp ult i32 %a, 10
  br i1 %small, label %empty, label %work
empty:
  br label %exit
work:
  call void @work()
  br label %exit
exit:
  call void @work()
  ret void
}
