; A load or store steps its own pointer.
; RUN: nj-llc %s -filetype=asm -verify -o - | FileCheck %s
; RUN: nj-llc %s -filetype=asm -verify -disable=indexed-accesses -o - | FileCheck %s --check-prefix=OFF

target triple = "armv6-unknown-linux-gnueabi"

; CHECK-LABEL: copy:
; CHECK: ldrb {{.*}}], #1
; CHECK: strb {{.*}}], #1
; OFF-LABEL: copy:
; OFF-NOT: ], #1
; OFF-LABEL: push:
define void @copy(ptr %to, ptr %from) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %from, %entry ], [ %p.next, %loop ]
  %q = phi ptr [ %to, %entry ], [ %q.next, %loop ]
  %byte = load i8, ptr %p
  store i8 %byte, ptr %q
  %p.next = getelementptr i8, ptr %p, i32 1
  %q.next = getelementptr i8, ptr %q, i32 1
  %end = icmp eq i8 %byte, 0
  br i1 %end, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: push:
; CHECK: str r1, [r0, #-4]!
define ptr @push(ptr %top, i32 %value) {
  %below = getelementptr i8, ptr %top, i32 -4
  store i32 %value, ptr %below
  ret ptr %below
}

; A register cannot be both stored and written back.
; CHECK-LABEL: itself:
; CHECK-NOT: ]!
; CHECK: bx lr
define ptr @itself(ptr %top) {
  %below = getelementptr i8, ptr %top, i32 -4
  store ptr %below, ptr %below
  ret ptr %below
}
