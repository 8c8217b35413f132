; Short blocks run under a condition, unless that would cost instructions.
; RUN: nj-llc %s -filetype=asm -verify -o - | FileCheck %s
; RUN: nj-llc %s -filetype=asm -verify -disable=if-conversion -o - | FileCheck %s --check-prefix=OFF

target triple = "armv6-unknown-linux-gnueabi"

; CHECK-LABEL: triangle:
; CHECK: streq
; OFF-LABEL: triangle:
; OFF-NOT: streq
; OFF-LABEL: early:
; OFF-NOT: bxeq
define void @triangle(ptr %p, i32 %a, i32 %b) {
  %same = icmp eq i32 %a, %b
  br i1 %same, label %store, label %join
store:
  store volatile i32 %a, ptr %p
  br label %join
join:
  store volatile i32 %b, ptr %p
  ret void
}

; CHECK-LABEL: early:
; CHECK: bxeq lr
define void @early(ptr %p, i32 %a, i32 %b) {
  %same = icmp eq i32 %a, %b
  br i1 %same, label %exit, label %work, !prof !0
work:
  store volatile i32 %a, ptr %p
  store volatile i32 %b, ptr %p
  store volatile i32 %a, ptr %p
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: unlikely:
; CHECK-NOT: str{{eq|ne}}
define void @unlikely(ptr %p, i32 %a, i32 %b) {
  %same = icmp eq i32 %a, %b
  br i1 %same, label %join, label %work, !prof !0
work:
  store volatile i32 %a, ptr %p
  store volatile i32 %a, ptr %p
  br label %join
join:
  store volatile i32 %b, ptr %p
  ret void
}

!0 = !{!"branch_weights", i32 9, i32 1}
