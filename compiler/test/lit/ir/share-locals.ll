; RUN: nj-llc %s -filetype=asm -verify -o - | FileCheck %s --check-prefixes=CHECK,ON
; RUN: nj-llc %s -filetype=asm -verify -disable=share-locals -o - | FileCheck %s --check-prefixes=CHECK,OFF
target triple = "armv6kz-unknown-linux-gnueabi"

declare void @use(ptr)
declare i32 @setjmp(ptr) returns_twice

; The shared place has the larger size and the larger alignment.
; CHECK-LABEL: in_turn:
; ON:  sub sp, sp, #256
; OFF: sub sp, sp, #384
; CHECK-NEXT: bic sp, sp, #63
define void @in_turn() {
  %small = alloca [128 x i8], align 64
  %large = alloca [256 x i8]
  call void @llvm.lifetime.start(i64 128, ptr %small)
  call void @use(ptr %small)
  call void @llvm.lifetime.end(i64 128, ptr %small)
  call void @llvm.lifetime.start(i64 256, ptr %large)
  call void @use(ptr %large)
  call void @llvm.lifetime.end(i64 256, ptr %large)
  ret void
}

; The second is still alive when the loop starts the first again.
; CHECK-LABEL: round_a_loop:
; CHECK: sub sp, sp, #256
define void @round_a_loop(i1 %again) {
  %first = alloca [128 x i8]
  %second = alloca [128 x i8]
  br label %loop
loop:
  call void @llvm.lifetime.start(i64 128, ptr %first)
  call void @use(ptr %first)
  call void @llvm.lifetime.end(i64 128, ptr %first)
  br label %latch
latch:
  call void @llvm.lifetime.start(i64 128, ptr %second)
  call void @use(ptr %second)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: unmarked:
; CHECK: sub sp, sp, #256
define void @unmarked() {
  %always = alloca [128 x i8]
  %brief = alloca [128 x i8]
  call void @use(ptr %always)
  call void @llvm.lifetime.start(i64 128, ptr %brief)
  call void @use(ptr %brief)
  call void @llvm.lifetime.end(i64 128, ptr %brief)
  ret void
}

; CHECK-LABEL: unknown_marker:
; CHECK: sub sp, sp, #256
define void @unknown_marker(i1 %which) {
  %first = alloca [128 x i8]
  %second = alloca [128 x i8]
  call void @llvm.lifetime.start(i64 128, ptr %first)
  call void @llvm.lifetime.end(i64 128, ptr %first)
  call void @llvm.lifetime.start(i64 128, ptr %second)
  %either = select i1 %which, ptr %first, ptr %second
  call void @llvm.lifetime.start(i64 128, ptr %either)
  call void @use(ptr %either)
  ret void
}

; CHECK-LABEL: returns_twice:
; CHECK: sub sp, sp, #256
define void @returns_twice() {
  %first = alloca [128 x i8]
  %second = alloca [128 x i8]
  call void @llvm.lifetime.start(i64 128, ptr %first)
  call i32 @setjmp(ptr %first)
  call void @llvm.lifetime.end(i64 128, ptr %first)
  call void @llvm.lifetime.start(i64 128, ptr %second)
  call void @use(ptr %second)
  ret void
}
