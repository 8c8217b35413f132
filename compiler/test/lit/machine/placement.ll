; Cold blocks go last, and a loop ends in its test.
; RUN: nj-llc %s -filetype=asm -verify -o - | FileCheck %s
; RUN: nj-llc %s -filetype=asm -verify -disable=placement,tail-duplication -o - | FileCheck %s --check-prefix=OFF

target triple = "armv6-unknown-linux-gnueabi"

declare void @hot()
declare void @cold()
declare void @after()
declare i32 @test()

; CHECK-LABEL: rare:
; CHECK: bl hot
; CHECK: bl after
; CHECK: bl cold
; OFF-LABEL: rare:
; OFF: bl cold
; OFF: bl after
define void @rare(i1 %failed) {
  br i1 %failed, label %cold, label %hot, !prof !0
cold:
  call void @cold()
  br label %join
hot:
  call void @hot()
  br label %join
join:
  call void @after()
  ret void
}

; CHECK-LABEL: rotated:
; CHECK: bl hot
; CHECK: bl test
; CHECK: bne
define void @rotated() {
entry:
  br label %header
header:
  %more = call i32 @test()
  %done = icmp eq i32 %more, 0
  br i1 %done, label %exit, label %body
body:
  call void @hot()
  br label %header
exit:
  call void @after()
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 2000}
