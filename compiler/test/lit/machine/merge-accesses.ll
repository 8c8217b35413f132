; Neighbouring words move in one instruction.
; RUN: nj-llc %s -filetype=asm -verify -o - | FileCheck %s
; RUN: nj-llc %s -filetype=asm -verify -disable=merge-accesses -o - | FileCheck %s --check-prefix=OFF

target triple = "armv6-unknown-linux-gnueabi"

; CHECK-LABEL: three:
; CHECK: stm r0, {r1, r2, r3}
; OFF-LABEL: three:
; OFF-COUNT-3: str r
define void @three(ptr %p, i32 %a, i32 %b, i32 %c) {
  %second = getelementptr i32, ptr %p, i32 1
  %third = getelementptr i32, ptr %p, i32 2
  store i32 %a, ptr %p
  store i32 %b, ptr %second
  store i32 %c, ptr %third
  ret void
}

; CHECK-LABEL: pair:
; CHECK: strd r2, r3, [r0, #40]
define void @pair(ptr %p, i64 %value) {
  %at = getelementptr i8, ptr %p, i32 40
  store i64 %value, ptr %at, align 8
  ret void
}

; CHECK-LABEL: volatile:
; CHECK-COUNT-2: str r
define void @volatile(ptr %p, i32 %a, i32 %b) {
  %second = getelementptr i32, ptr %p, i32 1
  store volatile i32 %a, ptr %p
  store volatile i32 %b, ptr %second
  ret void
}

; CHECK-LABEL: unaligned:
; CHECK-NOT: {{stm|strd}}
define void @unaligned(ptr %p, i64 %value) {
  store i64 %value, ptr %p, align 1
  ret void
}
