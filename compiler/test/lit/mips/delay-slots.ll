; RUN: nj-llc -verify -relocation-model=pic -filetype=asm %s -o - | FileCheck %s
target triple = "mips64el-unknown-linux-gnuabi64"

declare void @other(i64)

; CHECK-LABEL: argument:
; CHECK:      jalr $25
; CHECK-NEXT: addiu $4, $zero, 7
; CHECK:      jr $ra
; CHECK-NEXT: daddiu $sp, $sp, 16
define void @argument() {
  call void @other(i64 7)
  ret void
}

; The store passes the step of its own base.
; CHECK-LABEL: past_step:
; CHECK:      daddiu [[AT:\$[0-9]+]], [[AT]], 8
; CHECK-NEXT: bne
; CHECK-NEXT: sd $zero, -8([[AT]])
define void @past_step(ptr %first, ptr %end) {
entry:
  br label %loop
loop:
  %at = phi ptr [%first, %entry], [%next, %loop]
  store i64 0, ptr %at
  %next = getelementptr i8, ptr %at, i64 8
  %more = icmp ne ptr %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A load that the branch guards must wait, and so must a store.
; CHECK-LABEL: guarded:
; CHECK:      {{beqz|bnez}} $4
; CHECK-NEXT: nop
define void @guarded(ptr %p, ptr %q) {
  %null = icmp eq ptr %p, null
  br i1 %null, label %without, label %with
with:
  %v = load i64, ptr %p
  store i64 %v, ptr %q
  ret void
without:
  store i64 0, ptr %q
  ret void
}

; The other way does not miss the sum's register.
; CHECK-LABEL: early:
; CHECK:      {{beqz|bnez}} $4
; CHECK-NEXT: daddiu {{.*}}, $5, 3
define void @early(ptr %p, i64 %v) {
  %null = icmp eq ptr %p, null
  br i1 %null, label %done, label %with
with:
  %sum = add i64 %v, 3
  store i64 %sum, ptr %p
  store volatile i64 %v, ptr %p
  br label %done
done:
  ret void
}
