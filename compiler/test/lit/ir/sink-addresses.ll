; RUN: nj-llc %s -verify -print-after=sink-operands -o /dev/null 2>&1 | FileCheck %s
; RUN: nj-llc %s -verify -print-after=sink-operands -disable=sink-addresses -o /dev/null 2>&1 \
; RUN:   | FileCheck %s --check-prefix=OFF
; OFF: store i32 0, ptr %field
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv6-unknown-linux-gnueabi"

; A float has no indexed form, so its address stays.
; CHECK-LABEL: define void @folds
; CHECK: then:
; CHECK-NEXT: getelementptr i8, ptr %p, i32 8
; CHECK-NEXT: store i32 0
; CHECK-NEXT: getelementptr [4 x i8], ptr %p, i32 %i
; CHECK-NEXT: store i32 1
; CHECK-NEXT: store float 0.0{{.*}}, ptr %real
define void @folds(ptr %p, ptr %q, i32 %i, i1 %c) {
  %field = getelementptr i8, ptr %p, i32 8
  %word = getelementptr i32, ptr %p, i32 %i
  %real = getelementptr float, ptr %q, i32 %i
  br i1 %c, label %then, label %end
then:
  store i32 0, ptr %field
  store i32 1, ptr %word
  store float 0.0, ptr %real
  br label %end
end:
  ret void
}

; CHECK-LABEL: define void @fields_share_their_element
; CHECK: [[ELEMENT:%.*]] = getelementptr [12 x i8], ptr %p, i32 %i
; CHECK-NEXT: getelementptr i8, ptr [[ELEMENT]], i32 4
; CHECK: getelementptr i8, ptr [[ELEMENT]], i32 8
define void @fields_share_their_element(ptr %p, i32 %i) {
  %y = getelementptr { i32, i32, i32 }, ptr %p, i32 %i, i32 1
  store i32 0, ptr %y
  %z = getelementptr { i32, i32, i32 }, ptr %p, i32 %i, i32 2
  store i32 0, ptr %z
  ret void
}

; CHECK-LABEL: define void @far
; CHECK-NEXT: [[BASE:%.*]] = getelementptr i8, ptr %p, i32 5760
; CHECK-NEXT: getelementptr i8, ptr [[BASE]], i32 60
; CHECK: getelementptr i8, ptr [[BASE]], i32 64
define void @far(ptr %p) {
  %a = getelementptr i8, ptr %p, i32 5820
  store i32 0, ptr %a
  %b = getelementptr i8, ptr %p, i32 5824
  store i16 0, ptr %b
  ret void
}
