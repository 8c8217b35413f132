; RUN: nj-llc %s -verify -print-after=switches -o /dev/null 2>&1 | FileCheck %s
; RUN: nj-llc %s -verify -print-after=switches -disable=jump-tables -disable=bit-tests -o /dev/null 2>&1 \
; RUN:   | FileCheck %s --check-prefix=OFF --implicit-check-not="switch i" --implicit-check-not=shl
; OFF: icmp slt
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv6-unknown-linux-gnueabi"

; CHECK-LABEL: define i32 @table
; CHECK: [[OFFSET:%.*]] = add i64 %x, -100
; CHECK: icmp ule i64 [[OFFSET]], 4
; CHECK: switch i32 %{{.*}}, label %end [
; CHECK-NEXT: i32 0, label %a
; CHECK-NEXT: i32 1, label %b
; CHECK-NEXT: i32 3, label %c
; CHECK-NEXT: i32 4, label %a
; CHECK-NEXT: ]
define i32 @table(i64 %x) {
entry:
  switch i64 %x, label %end [ i64 100, label %a  i64 101, label %b  i64 103, label %c  i64 104, label %a ]
a:
  br label %end
b:
  br label %end
c:
  br label %end
end:
  %r = phi i32 [ 0, %entry ], [ 1, %a ], [ 2, %b ], [ 3, %c ]
  ret i32 %r
}

; CHECK-LABEL: define i32 @no_default
; CHECK-NOT: icmp
; CHECK: switch i32 %x, label %a
define i32 @no_default(i32 %x) {
  switch i32 %x, label %never [ i32 0, label %a  i32 1, label %b  i32 2, label %a  i32 3, label %c ]
a:
  ret i32 1
b:
  ret i32 2
c:
  ret i32 3
never:
  unreachable
}

; CHECK-LABEL: define i32 @vowel
; CHECK: [[BIT:%.*]] = shl i32 1,
; CHECK: and i32 [[BIT]], 1065233
define i32 @vowel(i8 %c) {
  switch i8 %c, label %no [ i8 97, label %yes  i8 101, label %yes  i8 105, label %yes
                            i8 111, label %yes  i8 117, label %yes ]
yes:
  ret i32 1
no:
  ret i32 0
}

; The likeliest case comes first, and a range takes one comparison.
; CHECK-LABEL: define i32 @weighted
; CHECK-NEXT: icmp eq i32 %x, 9000
; CHECK: [[OFFSET:%.*]] = add i32 %x, -10
; CHECK-NEXT: icmp ule i32 [[OFFSET]], 2
define i32 @weighted(i32 %x) {
  switch i32 %x, label %no [ i32 10, label %a  i32 11, label %a  i32 12, label %a  i32 9000, label %b ],
      !prof !{!"branch_weights", i32 1, i32 1, i32 1, i32 1, i32 100}
a:
  ret i32 1
b:
  ret i32 2
no:
  ret i32 0
}

; CHECK-LABEL: define i32 @tree
; CHECK-NEXT: icmp slt i32 %x, 1000
define i32 @tree(i32 %x) {
  switch i32 %x, label %no [ i32 -1000, label %a  i32 0, label %b  i32 1000, label %a  i32 2000, label %b ]
a:
  ret i32 1
b:
  ret i32 2
no:
  ret i32 0
}
