; Legal DAGs of a 64-bit target: arithmetic of 32 bits stays narrow, and extensions go where they
; are free.
; RUN: nj-llc %s -verify -print-after=legalize -o /dev/null 2>&1 | FileCheck %s
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: legalize: both,
; CHECK-NOT: i64
; CHECK: [[BOTH:t[0-9]+]]: i32 i32 = SDivRem
; CHECK-NEXT: i32 = Add [[BOTH]] [[BOTH]].1
define i32 @both(i32 %a, i32 %b) {
  %quotient = sdiv i32 %a, %b
  %remainder = srem i32 %a, %b
  %sum = add i32 %quotient, %remainder
  ret i32 %sum
}

; CHECK-LABEL: legalize: widened,
; CHECK: [[LOADED:t[0-9]+]]: i64 = Load[16 signed]
; CHECK-NEXT: Return t0 [[LOADED]]
define i64 @widened(ptr %p) {
  %narrow = load i16, ptr %p
  %wide = sext i16 %narrow to i64
  ret i64 %wide
}

; CHECK-LABEL: legalize: joined, block 2
; CHECK-NOT: And
; CHECK: Return
define zeroext i8 @joined(i1 %which, ptr %p) {
entry:
  br i1 %which, label %read, label %end
read:
  %byte = load i8, ptr %p
  br label %end
end:
  %either = phi i8 [ 7, %entry ], [ %byte, %read ]
  ret i8 %either
}

; CHECK-LABEL: legalize: forwarded,
; CHECK: TailCall
define void @forwarded(ptr sret([4 x i64]) %result) {
  musttail call void @forwarded(ptr sret([4 x i64]) %result)
  ret void
}

; CHECK-LABEL: legalize: hints,
; CHECK: chain = Prefetch[3]
; CHECK-NEXT: chain = Instruction
define void @hints(ptr %p) {
  call void @llvm.prefetch(ptr %p, i32 0, i32 3, i32 1)
  call void @llvm.x86.sse2.pause()
  ret void
}
