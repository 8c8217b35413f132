; Each handler gets its own computed goto.
; RUN: nj-llc %s -filetype=asm -verify -o - | FileCheck %s
; RUN: nj-llc %s -filetype=asm -verify -disable=tail-duplication -o - | FileCheck %s --check-prefix=OFF

target triple = "armv6-unknown-linux-gnueabi"

declare ptr @first()
declare ptr @second()

@handlers = constant [2 x ptr] [ptr blockaddress(@run, %one), ptr blockaddress(@run, %two)]

; CHECK-COUNT-3: bx r
; OFF: bx r
; OFF-NOT: bx r
define void @run(ptr %start) {
entry:
  br label %dispatch
one:
  %a = call ptr @first()
  br label %dispatch
two:
  %b = call ptr @second()
  br label %dispatch
dispatch:
  %to = phi ptr [ %start, %entry ], [ %a, %one ], [ %b, %two ]
  indirectbr ptr %to, [label %one, label %two]
}
