; RUN: sh %S/Inputs/same-as-llvm.sh %s %t
; RUN: llvm-objdump -dr --show-all-symbols --no-show-raw-insn %t.o | FileCheck %s
; RUN: sh %S/Inputs/same-as-llvm.sh %s %t.own -function-sections
target triple = "armv6-unknown-linux-gnueabi"

declare void @callee()
@variable = external global [4 x i32]
@perThread = thread_local(localexec) global i32 0

; CHECK:       <$a>:
; CHECK-LABEL: <calls>:
; CHECK:       R_ARM_CALL callee
; CHECK:       R_ARM_JUMP24 callee
define void @calls() {
  call void @callee()
  tail call void @callee()
  ret void
}

; CHECK-LABEL: <address>:
; CHECK-NEXT:  ldr r0, [pc]
; CHECK-NEXT:  bx lr
; CHECK:       <$d>:
; CHECK:       R_ARM_ABS32 variable
define ptr @address() {
  ret ptr @variable
}

; CHECK:       <$a>:
; CHECK-LABEL: <threadAddress>:
; CHECK:       R_ARM_TLS_LE32 perThread
define ptr @threadAddress() {
  %address = call ptr @llvm.threadlocal.address(ptr @perThread)
  ret ptr %address
}

; CHECK-LABEL: {{0|4|8|c}}0 <empty>:
; CHECK-NEXT:  trap
define void @empty() align 64 {
  unreachable
}

@labels = constant { ptr, ptr, i32 } {
  ptr blockaddress(@goto, %one), ptr blockaddress(@goto, %never),
  i32 sub (i32 ptrtoint (ptr blockaddress(@goto, %two) to i32),
           i32 ptrtoint (ptr blockaddress(@goto, %one) to i32)) }
define i32 @goto(ptr %to) {
  indirectbr ptr %to, [label %one, label %two]
one:
  ret i32 1
two:
  ret i32 2
never:
  ret i32 3
}
