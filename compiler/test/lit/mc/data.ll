; RUN: sh %S/Inputs/same-as-llvm.sh %s %t
; RUN: llvm-objdump -s -r %t.o | FileCheck %s
target triple = "armv6-unknown-linux-gnueabi"

@outside = external global [4 x i32]

; CHECK:      RELOCATION RECORDS FOR [.addresses]:
; CHECK:      00000000 R_ARM_ABS32 outside
; CHECK-NEXT: 00000008 R_ARM_REL32 outside
; CHECK-NOT:  R_ARM

; CHECK:      section .integers:
; CHECK-NEXT: 01000302 ffff0100 feffffff ffffffff
; CHECK-NEXT: ffffffff ffffffff ff000000 00000000
@integers = global { i1, i16, i17, i136 } { i1 true, i16 515, i17 -1, i136 -2 }, section ".integers"

; CHECK:      section .floats:
; CHECK-NEXT: 003c0000 0000803f 00000000 00000080
@floats = global { half, float, double } { half 1.0, float 1.0, double -0.0 }, section ".floats"

; CHECK:      section .vectors:
; CHECK-NEXT: 0d000000 01020000 01000000 03000000
@vectors = global <{ <4 x i1>, [3 x i8], <2 x i8>, i16, <3 x i16> }> <{
  <4 x i1> <i1 1, i1 0, i1 1, i1 1>, [3 x i8] undef, <2 x i8> <i8 1, i8 2>, i16 poison,
  <3 x i16> <i16 1, i16 undef, i16 3> }>, section ".vectors"

; CHECK:      section .addresses:
; CHECK-NEXT: 08000000 18000000 08000000 ffffffff
; CHECK-NEXT: 00000000 00000000 07
@addresses = global { ptr, i32, i32, ptr, i64 } {
  ptr getelementptr (i32, ptr @outside, i32 2),
  i32 sub (i32 ptrtoint (ptr @next to i32), i32 ptrtoint (ptr @addresses to i32)),
  i32 sub (i32 ptrtoint (ptr @outside to i32), i32 ptrtoint (ptr @addresses to i32)),
  ptr inttoptr (i32 -1 to ptr),
  i64 0 }, section ".addresses"
@next = global i8 7, section ".addresses"
