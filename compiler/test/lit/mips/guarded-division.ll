; A division traps on zero, so it stays behind its guard although its operands never change.
; RUN: nj-llc -verify -filetype=asm %s -o - | FileCheck %s
target triple = "mips64el-unknown-linux-gnuabi64"

; CHECK: {{beqz|bnez}} $5
; CHECK: ddiv $zero, $4, $5
define void @guarded(i64 %a, i64 %b, ptr %p) {
entry:
  br label %loop
loop:
  %zero = icmp eq i64 %b, 0
  br i1 %zero, label %next, label %divide
divide:
  %q = sdiv i64 %a, %b
  store volatile i64 %q, ptr %p
  br label %next
next:
  %more = load volatile i64, ptr %p
  %done = icmp eq i64 %more, 0
  br i1 %done, label %end, label %loop
end:
  ret void
}
