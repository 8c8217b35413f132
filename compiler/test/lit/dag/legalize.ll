; RUN: nj-llc %s -filetype=asm -verify -o - | FileCheck %s
; RUN: nj-llc %s -print-after=legalize -o /dev/null 2>&1 | FileCheck %s --check-prefix=DAG
target triple = "armv6kz-unknown-linux-gnueabi"
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"

; CHECK-LABEL: wide_add:
; CHECK:      adds
; CHECK-NEXT: adcs
; CHECK-NEXT: adc
; DAG-LABEL: after legalize: wide_add
; DAG:      [[LOW:t[0-9]+]]: i32 glue = AddFirst
; DAG-NEXT: i32 glue = AddNext {{.*}} [[LOW]].1
define i72 @wide_add(i72 %x, i72 %y) {
  %r = add i72 %x, %y
  ret i72 %r
}

; CHECK-LABEL: vector:
; CHECK-COUNT-2: eor
define <2 x i32> @vector(<2 x i32> %x, <2 x i32> %y) {
  %r = xor <2 x i32> %x, %y
  ret <2 x i32> %r
}

; CHECK-LABEL: zero_is_defined:
; CHECK: orr {{.*}}#256
define i8 @zero_is_defined(i8 %x) {
  %r = call i8 @llvm.cttz.i8(i8 %x, i1 false)
  ret i8 %r
}

; CHECK-LABEL: zero_is_undefined:
; CHECK-NOT: orr
; CHECK: clz
define i8 @zero_is_undefined(i8 %x) {
  %r = call i8 @llvm.cttz.i8(i8 %x, i1 true)
  ret i8 %r
}

; CHECK-LABEL: quotient_and_remainder:
; CHECK: bl __aeabi_ldivmod
; CHECK-NOT: bl
; CHECK: pop
define i64 @quotient_and_remainder(i64 %x, i64 %y) {
  %q = sdiv i64 %x, %y
  %m = srem i64 %x, %y
  %r = xor i64 %q, %m
  ret i64 %r
}

; CHECK-LABEL: under_aligned:
; CHECK-COUNT-2: ldrh
define i32 @under_aligned(ptr %p) "target-features"="+strict-align" {
  %r = load i32, ptr %p, align 2
  ret i32 %r
}
