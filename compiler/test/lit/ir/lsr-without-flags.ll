; Where a branch compares two registers, a pointer ends the loop and the counter goes.
; RUN: nj-llc %s -verify -print-after=lsr -o /dev/null 2>&1 | FileCheck %s
target datalayout = "e-m:e-i8:8:32-i16:16:32-i64:64-n32:64-S128"
target triple = "mips64el-unknown-linux-gnuabi64"

; CHECK-LABEL: define void @clear
; CHECK: [[BYTES:%.*]] = mul i64 %n, 4
; CHECK-NEXT: [[END:%.*]] = getelementptr i8, ptr %a, i64 [[BYTES]]
; CHECK-NOT: phi i64
; CHECK: icmp eq ptr %{{.*}}, [[END]]
define void @clear(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr i32, ptr %a, i64 %i
  store i32 0, ptr %to
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %loop
end:
  ret void
}

; Here %n may be 2^62 + 1, where the end would wrap round to the second element.
; CHECK-LABEL: define i1 @find_zero
; CHECK-NOT: icmp eq ptr
; CHECK: ret
define i1 @find_zero(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %from = getelementptr i32, ptr %a, i64 %i
  %value = load i32, ptr %from
  %found = icmp eq i32 %value, 0
  br i1 %found, label %end, label %latch
latch:
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %loop
end:
  ret i1 %found
}
