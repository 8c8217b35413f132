; Prologues, epilogues and the ways to reach a slot.
; RUN: nj-llc %s -filetype=asm -verify -o - | FileCheck %s

target triple = "armv6-unknown-linux-gnueabi"

declare void @use(ptr)
declare void @use2(ptr, ptr)
declare double @real()

; CHECK-LABEL: leaf:
; CHECK-NOT: sp
; CHECK: bx lr
define i32 @leaf(i32 %a) {
  ret i32 %a
}

; An even number of registers keeps the stack aligned.
; CHECK-LABEL: calls:
; CHECK: push {r4, lr}
; CHECK-NOT: sp
; CHECK: pop {r4, pc}
define void @calls() {
  call void @use(ptr null)
  ret void
}

; CHECK-LABEL: small:
; CHECK: push {r2, r3, r4, lr}
; CHECK: mov r0, sp
; CHECK: pop {r2, r3, r4, pc}
define void @small() {
  %slot = alloca i32
  call void @use(ptr %slot)
  ret void
}

; CHECK-LABEL: doubles:
; CHECK: vpush {d8}
; CHECK: vpop {d8}
define double @doubles(ptr %p) {
  %a = load double, ptr %p
  %square = fmul double %a, %a
  store double %square, ptr %p
  %b = call double @real()
  %sum = fadd double %square, %b
  ret double %sum
}

; The small slot is the near one, and the far end of the large one needs a register.
; CHECK-LABEL: large:
; CHECK: sub sp, sp,
; CHECK: str r0, [sp{{(, #0)?}}]
; CHECK: add [[FAR:r[0-9]+|lr]], sp, #69632
; CHECK: str r0, {{\[}}[[FAR]], #372]
define void @large(i32 %a) {
  %array = alloca [20000 x i32]
  %word = alloca i32
  store volatile i32 %a, ptr %word
  %far = getelementptr i8, ptr %array, i32 70000
  store volatile i32 %a, ptr %far
  call void @use2(ptr %array, ptr %word)
  ret void
}

; CHECK-LABEL: aligned:
; CHECK: push {r11, lr}
; CHECK: mov r11, sp
; CHECK: bic sp, sp, #63
; CHECK: mov sp, r11
; CHECK: pop {r11, pc}
define void @aligned() {
  %slot = alloca i32, align 64
  call void @use(ptr %slot)
  ret void
}

; CHECK-LABEL: dynamic:
; CHECK: mov r11, sp
; CHECK-DAG: mov sp, r
; CHECK-DAG: sub r1, r11, #4
; CHECK: bl use2
; CHECK: mov sp, r11
define void @dynamic(i32 %n) {
  %slot = alloca i32
  %bytes = alloca i8, i32 %n
  call void @use2(ptr %bytes, ptr %slot)
  ret void
}

; CHECK-LABEL: both:
; CHECK: bic sp, sp, #31
; CHECK: mov r10, sp
; CHECK: mov r1, r10
; CHECK: sub sp, r11, #8
define void @both(i32 %n) {
  %slot = alloca i32, align 32
  %bytes = alloca i8, i32 %n
  call void @use2(ptr %bytes, ptr %slot)
  ret void
}
