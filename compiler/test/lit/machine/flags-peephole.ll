; Compares that an earlier instruction can stand in for, and those that it cannot.
; RUN: nj-llc %s -filetype=asm -verify -o - | FileCheck %s
; RUN: nj-llc %s -filetype=asm -verify -disable=flags-peephole -o - | FileCheck %s --check-prefix=OFF

target triple = "armv6-unknown-linux-gnueabi"

; CHECK-LABEL: zero:
; CHECK: adds
; CHECK-NOT: cmp
; OFF-LABEL: zero:
; OFF: cmp
define i32 @zero(i32 %a, i32 %b, i32 %c) {
  %sum = add i32 %a, %b
  %zero = icmp eq i32 %sum, 0
  %result = select i1 %zero, i32 %c, i32 %sum
  ret i32 %result
}

; The sum may overflow, so only its sign may be asked for.
; CHECK-LABEL: negative:
; CHECK: adds
; CHECK-NEXT: mov{{mi|pl}}
define i32 @negative(i32 %a, i32 %b, i32 %c) {
  %sum = add i32 %a, %b
  %negative = icmp slt i32 %sum, 0
  %result = select i1 %negative, i32 %c, i32 %sum
  ret i32 %result
}

; CHECK-LABEL: positive:
; CHECK-NOT: adds
; CHECK: cmp
define i32 @positive(i32 %a, i32 %b, i32 %c) {
  %sum = add i32 %a, %b
  %positive = icmp sgt i32 %sum, 0
  %result = select i1 %positive, i32 %sum, i32 %c
  ret i32 %result
}

; CHECK-LABEL: difference:
; CHECK: subs
; CHECK-NOT: cmp
define i32 @difference(i32 %a, i32 %b, i32 %c, ptr %p) {
  %difference = sub i32 %a, %b
  store i32 %difference, ptr %p
  %below = icmp ult i32 %a, %b
  %result = select i1 %below, i32 %c, i32 %difference
  ret i32 %result
}

; CHECK-LABEL: repeated:
; CHECK: cmp
; CHECK-NOT: cmp
; OFF-LABEL: repeated:
; OFF-COUNT-2: cmp
define void @repeated(i32 %a, i32 %b, ptr %p) {
  %less = icmp slt i32 %a, %b
  %one = select i1 %less, i32 %a, i32 7
  store volatile i32 %one, ptr %p
  %two = select i1 %less, i32 %b, i32 5
  store volatile i32 %two, ptr %p
  ret void
}

; Each 64-bit shift tests its amount less 32. The stores put both subtractions first, so the first
; shift reads its flags between the second's subtraction and compare, and that compare must stay.
; CHECK-LABEL: interleaved_shifts:
; CHECK: subs {{.*}}, #32
; CHECK: sub [[SECOND:r[0-9]+|lr]], {{.*}}, #32
; CHECK-NOT: cmp
; CHECK: movpl
; CHECK: cmp [[SECOND]], #0
; CHECK: movpl
define void @interleaved_shifts(i64 %a, i32 %m, i32 %n, ptr %p) {
  %m.high = add i32 %m, -32
  store volatile i32 %m.high, ptr %p
  %n.high = add i32 %n, -32
  store volatile i32 %n.high, ptr %p
  %m.wide = zext i32 %m to i64
  %n.wide = zext i32 %n to i64
  %left = shl i64 %a, %m.wide
  store volatile i64 %left, ptr %p
  %right = lshr i64 %a, %n.wide
  store volatile i64 %right, ptr %p
  ret void
}
