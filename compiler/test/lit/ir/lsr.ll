; RUN: nj-llc %s -verify -print-after=lsr -o /dev/null 2>&1 | FileCheck %s
; RUN: nj-llc %s -verify -print-after=sink-operands -disable=lsr -o /dev/null 2>&1 \
; RUN:   | FileCheck %s --check-prefix=OFF
; OFF-NOT: phi ptr
; OFF: icmp eq i32 %next, %n
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv6-unknown-linux-gnueabi"

; Both accesses share a pointer, which is stepped after the last, and the counter runs down.
; CHECK-LABEL: define void @halfwords
; CHECK: [[LEFT:%.*]] = phi i32 [ %n, %entry ]
; CHECK-NEXT: [[P:%.*]] = phi ptr [ %a, %entry ]
; CHECK-NEXT: getelementptr i8, ptr [[P]], i32 2
; CHECK-NEXT: load i16
; CHECK-NEXT: store i16 %v, ptr [[P]]
; CHECK-NEXT: getelementptr i8, ptr [[P]], i32 2
; CHECK-NEXT: [[FEWER:%.*]] = add i32 [[LEFT]], -1
; CHECK-NEXT: icmp eq i32 [[FEWER]], 0
define void @halfwords(ptr %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %from = getelementptr i16, ptr %a, i32 %next
  %v = load i16, ptr %from
  %to = getelementptr i16, ptr %a, i32 %i
  store i16 %v, ptr %to
  %done = icmp eq i32 %next, %n
  br i1 %done, label %end, label %loop
end:
  ret void
}

; CHECK-LABEL: define void @column
; CHECK: [[STRIDE:%.*]] = mul i32 %width, 8
; CHECK: loop:
; CHECK-NOT: mul
; CHECK: getelementptr i8, ptr %{{.*}}, i32 [[STRIDE]]
define void @column(ptr %a, i32 %width, i32 %x, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %row = mul i32 %i, %width
  %index = add i32 %row, %x
  %to = getelementptr double, ptr %a, i32 %index
  store double 0.0, ptr %to
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %end, label %loop
end:
  ret void
}

; The counter is needed and the address folds, so only the increment moves.
; CHECK-LABEL: define void @already_cheap
; CHECK-NOT: phi ptr
; CHECK: store i32 %i, ptr %to
; CHECK-NEXT: %next = add i32 %i, 1
define void @already_cheap(ptr %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %to = getelementptr i32, ptr %a, i32 %i
  store i32 %i, ptr %to
  %done = icmp eq i32 %next, %n
  br i1 %done, label %end, label %loop
end:
  ret void
}
