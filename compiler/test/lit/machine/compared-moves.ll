; A call's result is kept and tested in one instruction.
; RUN: nj-llc %s -filetype=asm -verify -o - | FileCheck %s
; RUN: nj-llc %s -filetype=asm -verify -disable=compared-moves -o - | FileCheck %s --check-prefix=OFF

target triple = "armv6-unknown-linux-gnueabi"

declare i32 @open()
declare void @log()

; CHECK: subs r4, r0, #0
; CHECK-NOT: cmp
; OFF: mov r4, r0
; OFF: cmp r0, #0
define i32 @checked() {
  %handle = call i32 @open()
  %good = icmp sgt i32 %handle, 0
  br i1 %good, label %exit, label %failed
failed:
  call void @log()
  br label %exit
exit:
  call void @log()
  ret i32 %handle
}

; Where the status is 0, it need not be set to 0.
; CHECK-LABEL: known:
; CHECK-NOT: mov r0, #0
; OFF-LABEL: known:
; OFF: mov r0, #0
define i32 @known() {
  %status = call i32 @open()
  %fine = icmp eq i32 %status, 0
  br i1 %fine, label %exit, label %again
again:
  call void @log()
  %second = call i32 @open()
  br label %exit
exit:
  %result = phi i32 [ 0, %0 ], [ %second, %again ]
  ret i32 %result
}
