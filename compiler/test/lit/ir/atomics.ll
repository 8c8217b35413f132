; RUN: nj-llc %s -verify -print-after=expand -o /dev/null 2>&1 | FileCheck %s
; RUN: njcc %s -o %t && %qemu %t
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv6-unknown-linux-gnueabi"

; CHECK-LABEL: define i32 @load_and_store
; CHECK-NEXT: load volatile i32
; CHECK-NEXT: fence
; CHECK-NEXT: fence
; CHECK-NEXT: store volatile i32 1
; CHECK-NEXT: store volatile i32 2
; CHECK-NEXT: ret
define i32 @load_and_store(ptr %p) {
  %v = load atomic i32, ptr %p acquire, align 4
  store atomic i32 1, ptr %p release, align 4
  store atomic i32 2, ptr %p monotonic, align 4
  ret i32 %v
}

; CHECK-LABEL: define i64 @two_words
; CHECK: @__sync_lock_test_and_set_8(ptr %p, i64 %v)
; CHECK: @__sync_val_compare_and_swap_8(ptr %p, i64 0, i64 0)
define i64 @two_words(ptr %p, i64 %v) {
  store atomic i64 %v, ptr %p seq_cst, align 8
  %r = load atomic i64, ptr %p seq_cst, align 8
  ret i64 %r
}

; CHECK-LABEL: define i1 @bytes
; CHECK: @__sync_fetch_and_sub_1
; CHECK: phi i8
; CHECK: icmp ugt i8
; CHECK: @__sync_val_compare_and_swap_1
; CHECK: br i1
; CHECK: @__sync_val_compare_and_swap_1
define i1 @bytes(ptr %p) {
  %a = atomicrmw sub ptr %p, i8 1 seq_cst
  %b = atomicrmw umax ptr %p, i8 200 seq_cst
  %pair = cmpxchg ptr %p, i8 200, i8 -3 seq_cst seq_cst
  %swapped = extractvalue { i8, i1 } %pair, 1
  ret i1 %swapped
}

define i32 @main() {
  %p = alloca i64, align 8
  %v = call i64 @two_words(ptr %p, i64 u0x100000005)
  %swapped = call i1 @bytes(ptr %p)
  %now = load i64, ptr %p
  %difference = sub i64 %now, %v
  %right = icmp eq i64 %difference, 248
  %both = and i1 %swapped, %right
  %status = select i1 %both, i32 0, i32 1
  ret i32 %status
}
