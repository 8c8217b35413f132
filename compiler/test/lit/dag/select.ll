; RUN: nj-llc %s -filetype=asm -verify -o - | FileCheck %s
; RUN: nj-llc %s -filetype=asm -verify -disable=tail-calls -o - | FileCheck %s --check-prefix=OFF
target triple = "armv6kz-unknown-linux-gnueabi"
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"

; CHECK-LABEL: shifted_operand:
; CHECK: rsb r0, r1, r0, lsl r2
define i32 @shifted_operand(i32 %x, i32 %y, i32 %n) {
  %a = shl i32 %x, %n
  %r = sub i32 %a, %y
  ret i32 %r
}

; CHECK-LABEL: scaled_index:
; CHECK: ldr r0, [r0, r1, lsl #2]
define i32 @scaled_index(ptr %p, i32 %i) {
  %at = getelementptr i32, ptr %p, i32 %i
  %r = load i32, ptr %at
  ret i32 %r
}

; CHECK-LABEL: extending_load:
; CHECK:      ldrsh r0, [r0, #-6]
; CHECK-NEXT: bx lr
define i32 @extending_load(ptr %p) {
  %at = getelementptr i16, ptr %p, i32 -3
  %half = load i16, ptr %at
  %r = sext i16 %half to i32
  ret i32 %r
}

; CHECK-LABEL: conditional:
; CHECK:      cmp r1, r2
; CHECK-NEXT: addlo r0, r0, #4
define i32 @conditional(i32 %x, i32 %a, i32 %b) {
  %less = icmp ult i32 %a, %b
  %more = add i32 %x, 4
  %r = select i1 %less, i32 %more, i32 %x
  ret i32 %r
}

; CHECK-LABEL: multiply_add:
; CHECK: umlal r0, r1, r2, r3
define i64 @multiply_add(i64 %sum, i32 %a, i32 %b) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %product = mul i64 %x, %y
  %r = add i64 %product, %sum
  ret i64 %r
}

; A 64-bit argument skips r1, and the next goes on the stack.
; CHECK-LABEL: pair_alignment:
; CHECK: ldr [[LAST:r[0-9]+]], [sp
; CHECK: add r0, r2, [[LAST]]
define i32 @pair_alignment(i32 %unused, i64 %wide, i32 %last) {
  %low = trunc i64 %wide to i32
  %r = add i32 %low, %last
  ret i32 %r
}

; CHECK-LABEL: tail:
; CHECK: b callee
; OFF-LABEL: tail:
; OFF: bl callee
declare i32 @callee(i32)
define i32 @tail(i32 %x) {
  %r = tail call i32 @callee(i32 %x)
  ret i32 %r
}
