; A value is computed on the path that needs it.
; RUN: nj-llc %s -filetype=asm -verify -o - | FileCheck %s
; RUN: nj-llc %s -filetype=asm -verify -disable=sink,copies -o - | FileCheck %s --check-prefix=OFF

target triple = "armv6-unknown-linux-gnueabi"

declare void @use(i32)

; CHECK-LABEL: rarely:
; CHECK: cmp
; CHECK: mul
; OFF-LABEL: rarely:
; OFF: mul
; OFF: cmp
define void @rarely(i32 %a, i32 %b, i32 %c) {
  %product = mul i32 %a, %b
  %rare = icmp eq i32 %c, 7
  br i1 %rare, label %call, label %exit
call:
  call void @use(i32 %product)
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: not_past_a_store:
; CHECK: ldr
; CHECK: str
define void @not_past_a_store(ptr %p, ptr %q, i32 %c) {
  %value = load i32, ptr %p
  store i32 %c, ptr %q
  %rare = icmp eq i32 %c, 7
  br i1 %rare, label %call, label %exit
call:
  call void @use(i32 %value)
  br label %exit
exit:
  ret void
}
