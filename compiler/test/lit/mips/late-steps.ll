; RUN: nj-llc -verify -filetype=asm -disable=lsr %s -o - | FileCheck %s
; RUN: nj-llc -verify -filetype=asm -disable=lsr,late-steps %s -o - | FileCheck %s --check-prefix=WITHOUT
target triple = "mips64el-unknown-linux-gnuabi64"

; CHECK-LABEL: backwards:
; CHECK-NOT: move
; CHECK:     jr $ra
; WITHOUT:   move
define void @backwards(ptr %end, ptr %first, i64 %value) {
entry:
  br label %loop
loop:
  %at = phi ptr [%end, %entry], [%next, %loop]
  %next = getelementptr i8, ptr %at, i64 -8
  %old = load i64, ptr %next
  %new = add i64 %old, %value
  store i64 %new, ptr %next
  %more = icmp ne ptr %next, %first
  br i1 %more, label %loop, label %done
done:
  ret void
}
