; Cold blocks share their common ending.
; RUN: nj-llc %s -filetype=asm -verify -o - | FileCheck %s
; RUN: nj-llc %s -filetype=asm -verify -disable=tail-merging -o - | FileCheck %s --check-prefix=OFF

target triple = "armv6-unknown-linux-gnueabi"

declare void @first()
declare void @second()
declare void @fail(i32, i32) noreturn

; CHECK: bl fail
; CHECK-NOT: bl fail
; OFF-COUNT-2: bl fail
define void @check(i32 %a) {
  switch i32 %a, label %exit [ i32 1, label %one
                               i32 100, label %two ]
one:
  call void @first()
  call void @fail(i32 1, i32 2)
  unreachable
two:
  call void @second()
  call void @fail(i32 1, i32 2)
  unreachable
exit:
  ret void
}
