; A three-way test compares once.
; RUN: nj-llc %s -filetype=asm -verify -o - | FileCheck %s
; RUN: nj-llc %s -filetype=asm -verify -disable=repeated-compares -o - | FileCheck %s --check-prefix=OFF

target triple = "armv6-unknown-linux-gnueabi"

declare void @less()
declare void @same()
declare void @more()

; CHECK: cmp
; CHECK-NOT: cmp
; OFF-COUNT-2: cmp
define void @order(i32 %a, i32 %b) {
  %equal = icmp eq i32 %a, %b
  br i1 %equal, label %same, label %differs, !prof !0
differs:
  %below = icmp slt i32 %a, %b
  br i1 %below, label %less, label %more
same:
  call void @same()
  ret void
less:
  call void @less()
  ret void
more:
  call void @more()
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 9}
