; Where an access has an index and an offset together, loops keep their index.
; RUN: nj-llc %s -verify -print-after=sink-operands -o /dev/null 2>&1 | FileCheck %s
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; One counter runs up to zero, and indexes both arrays from their ends.
; CHECK-LABEL: define void @differences
; CHECK: loop:
; CHECK-NEXT: [[I:%.*]] = phi i64
; CHECK-NOT: phi
; CHECK: [[NEXT:%.*]] = add i64 [[I]], 1
; CHECK-NEXT: icmp eq i64 [[NEXT]], 0
define void @differences(ptr %to, ptr %from, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %here = getelementptr i32, ptr %from, i64 %i
  %there = getelementptr i32, ptr %from, i64 %next
  %a = load i32, ptr %here
  %b = load i32, ptr %there
  %difference = sub i32 %b, %a
  %out = getelementptr i32, ptr %to, i64 %i
  store i32 %difference, ptr %out
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %loop
end:
  ret void
}

; The element's address is repeated for a field in another block.
; CHECK-LABEL: define i16 @fields
; CHECK: second:
; CHECK-NEXT: [[ELEMENT:%.*]] = getelementptr [4 x i8], ptr %pairs, i64 %i
; CHECK-NEXT: [[FIELD:%.*]] = getelementptr i8, ptr [[ELEMENT]], i64 2
; CHECK-NEXT: load i16, ptr [[FIELD]]
define i16 @fields(ptr %pairs, i64 %i) {
  %element = getelementptr i32, ptr %pairs, i64 %i
  %first = load i16, ptr %element
  %isZero = icmp eq i16 %first, 0
  br i1 %isZero, label %second, label %end
second:
  %field = getelementptr i8, ptr %element, i64 2
  %other = load i16, ptr %field
  ret i16 %other
end:
  ret i16 %first
}
