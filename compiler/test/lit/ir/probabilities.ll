; The likelier successor is laid out first.
; RUN: nj-llc %s -verify -filetype=asm -o - | FileCheck %s
; RUN: nj-llc %s -verify -filetype=asm -disable=probabilities -o - | not FileCheck %s
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv6-unknown-linux-gnueabi"

declare void @usual()
declare void @unusual()
declare void @rare() cold
declare void @abort() noreturn

; CHECK-LABEL: metadata:
; CHECK: bl{{.*}} usual
; CHECK: bl{{.*}} unusual
define i32 @metadata(i1 %c) {
  br i1 %c, label %a, label %b, !prof !{!"branch_weights", i32 1, i32 99}
a:
  call void @unusual()
  ret i32 1
b:
  call void @usual()
  ret i32 2
}

; CHECK-LABEL: dead_end:
; CHECK: bl{{.*}} usual
; CHECK: bl{{.*}} abort
define i32 @dead_end(i1 %c) {
  br i1 %c, label %a, label %b
a:
  call void @unusual()
  call void @abort()
  unreachable
b:
  call void @usual()
  ret i32 2
}

; CHECK-LABEL: cold_call:
; CHECK: bl{{.*}} usual
; CHECK: bl{{.*}} rare
define i32 @cold_call(i1 %c) {
  br i1 %c, label %a, label %b
a:
  call void @rare()
  ret i32 1
b:
  call void @usual()
  ret i32 2
}

; CHECK-LABEL: null_pointer:
; CHECK: bl{{.*}} usual
; CHECK: bl{{.*}} unusual
define i32 @null_pointer(ptr %p) {
  %null = icmp eq ptr %p, null
  br i1 %null, label %a, label %b
a:
  call void @unusual()
  ret i32 1
b:
  call void @usual()
  ret i32 2
}
