; RUN: nj-llc %s -filetype=asm -verify -o - | FileCheck %s
; RUN: nj-llc %s -filetype=asm -verify -disable=combine -o - | FileCheck %s --check-prefix=OFF
target triple = "armv6kz-unknown-linux-gnueabi"
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"

; CHECK-LABEL: known_bits:
; CHECK:      mov r0, r0, lsr #24
; CHECK-NEXT: bx lr
; OFF-LABEL: known_bits:
; OFF: {{and|uxtb}}
define i32 @known_bits(i32 %x) {
  %high = lshr i32 %x, 24
  %byte = and i32 %high, 255
  ret i32 %byte
}

; CHECK-LABEL: de_morgan:
; CHECK:      orr r0, r0, r1
; CHECK-NEXT: bx lr
; OFF-LABEL: de_morgan:
; OFF: mvn
define i32 @de_morgan(i32 %x, i32 %y) {
  %a = xor i32 %x, -1
  %b = xor i32 %y, -1
  %both = and i32 %a, %b
  %r = xor i32 %both, -1
  ret i32 %r
}

; CHECK-LABEL: range:
; CHECK: sub [[T:r[0-9]+]], r0, #48
; CHECK: cmp [[T]], #9
; CHECK-NOT: cmp
; CHECK: bx lr
; OFF-LABEL: range:
; OFF-COUNT-2: cmp
define zeroext i1 @range(i32 %x) {
  %a = icmp sge i32 %x, 48
  %b = icmp sle i32 %x, 57
  %r = and i1 %a, %b
  ret i1 %r
}

; CHECK-LABEL: floats:
; CHECK: vcmp.f32
; CHECK-NOT: vcmp
; CHECK: movls
; OFF-LABEL: floats:
; OFF-COUNT-2: vcmp.f32
define zeroext i1 @floats(float %x, float %y) {
  %a = fcmp olt float %x, %y
  %b = fcmp oeq float %y, %x
  %r = or i1 %a, %b
  ret i1 %r
}

; CHECK-LABEL: rotate:
; CHECK: mov r0, r0, ror #27
; OFF-LABEL: rotate:
; OFF: orr
define i32 @rotate(i32 %x) {
  %a = shl i32 %x, 5
  %b = lshr i32 %x, 27
  %r = or i32 %a, %b
  ret i32 %r
}

; CHECK-LABEL: tenth:
; CHECK: umull
; CHECK-NOT: __aeabi
; CHECK: bx lr
; OFF-LABEL: tenth:
; OFF: bl __aeabi_uidiv
define i32 @tenth(i32 %x) {
  %r = udiv i32 %x, 10
  ret i32 %r
}
