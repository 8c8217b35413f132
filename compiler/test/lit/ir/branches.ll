; RUN: nj-llc %s -verify -print-after=duplicate-returns -o /dev/null 2>&1 | FileCheck %s
; RUN: nj-llc %s -verify -print-after=sink-operands -disable=split-branches -disable=duplicate-returns \
; RUN:   -o /dev/null 2>&1 | FileCheck %s --check-prefix=OFF
; OFF: br i1 %both
; OFF: ret i32 %result
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv6-unknown-linux-gnueabi"

declare i32 @f()

; CHECK-LABEL: define i32 @both
; CHECK: br i1 %first, label %[[REST:.*]], label %end
; CHECK: [[REST]]:
; CHECK-NEXT: %v = load
; CHECK-NEXT: %second = icmp
; CHECK-NEXT: br i1 %second, label %call, label %end
; CHECK: %r = tail call i32 @f()
; CHECK-NEXT: ret i32 %r
; CHECK: phi i32 [ %x, %entry ], [ %x, %[[REST]] ]{{$}}
define i32 @both(i32 %x, ptr %p) {
entry:
  %v = load i32, ptr %p
  %first = icmp sgt i32 %x, 3
  %second = icmp eq i32 %v, 7
  %both = select i1 %first, i1 %second, i1 false
  br i1 %both, label %call, label %end
call:
  %r = tail call i32 @f()
  br label %end
end:
  %result = phi i32 [ %x, %entry ], [ %r, %call ]
  ret i32 %result
}

; CHECK-LABEL: define i32 @load_stays_before_store
; CHECK-NEXT: load
; CHECK-NEXT: store
; CHECK: br i1 %first, label %yes
define i32 @load_stays_before_store(i32 %x, ptr %p) {
  %v = load i32, ptr %p
  store i32 0, ptr %p
  %first = icmp sgt i32 %x, 3
  %second = icmp eq i32 %v, 7
  %either = or i1 %first, %second
  br i1 %either, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}
