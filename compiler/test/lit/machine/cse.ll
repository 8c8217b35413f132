; A value that a dominating block has computed is used again.
; RUN: nj-llc %s -filetype=asm -verify -o - | FileCheck %s
; RUN: nj-llc %s -filetype=asm -verify -disable=cse -o - | FileCheck %s --check-prefix=OFF

target triple = "armv6-unknown-linux-gnueabi"

; CHECK-LABEL: twice:
; CHECK: mul
; CHECK-NOT: mul
; OFF-LABEL: twice:
; OFF-COUNT-2: mul
define void @twice(i32 %a, i32 %b, ptr %p, i1 %again) {
  %one = mul i32 %a, %b
  store volatile i32 %one, ptr %p
  br i1 %again, label %more, label %exit
more:
  %two = mul i32 %b, %a
  store volatile i32 %two, ptr %p
  br label %exit
exit:
  ret void
}

; A load may give another value the second time.
; CHECK-LABEL: loads:
; CHECK-COUNT-2: ldr
define i32 @loads(ptr %p, ptr %q, i1 %again) {
  %one = load i32, ptr %p
  store i32 %one, ptr %q
  br i1 %again, label %more, label %exit
more:
  %two = load i32, ptr %p
  ret i32 %two
exit:
  ret i32 0
}
