; RUN: nj-llc %s -filetype=asm -verify -o - | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

declare void @use(ptr)

; CHECK-LABEL: red_zone:
; CHECK-NEXT: movl $1, -{{[0-9]+}}(%rsp)
; CHECK-NEXT: retq
define void @red_zone() nounwind {
  %slot = alloca i32
  store volatile i32 1, ptr %slot
  ret void
}

; CHECK-LABEL: no_red_zone:
; CHECK-NEXT: subq $8, %rsp
; CHECK-NEXT: movl $1, (%rsp)
define void @no_red_zone() nounwind noredzone {
  %slot = alloca i32
  store volatile i32 1, ptr %slot
  ret void
}

; CHECK-LABEL: beyond_the_red_zone:
; CHECK-NEXT: subq $72, %rsp
; CHECK-NEXT: movb $1, -128(%rsp)
define void @beyond_the_red_zone() nounwind {
  %slot = alloca [200 x i8]
  store volatile i8 1, ptr %slot
  ret void
}

; CHECK-LABEL: realigned:
; CHECK-NEXT: pushq %rbp
; CHECK-NEXT: movq %rsp, %rbp
; CHECK: andq $-64, %rsp
; CHECK: callq use
; CHECK-NEXT: movq %rbp, %rsp
; CHECK-NEXT: popq %rbp
define void @realigned() nounwind {
  %slot = alloca i32, align 64
  call void @use(ptr %slot)
  ret void
}

; CHECK-LABEL: distrusts_its_caller:
; CHECK: andq $-32, %rsp
define void @distrusts_its_caller() nounwind "stackrealign" {
  call void @use(ptr null)
  ret void
}
