; The distance to a function of the same section needs a relocation only if that is weak, whether the
; code is emitted or printed.
; RUN: %same-code printed %s -relocation-model=pic
; RUN: nj-llc -relocation-model=pic %s -o %t.o
; RUN: llvm-readelf -r %t.o | FileCheck %s --implicit-check-not=R_ARM
; CHECK: R_ARM_REL32 {{.*}} replaceable
target triple = "armv6-linux-gnueabi"

define hidden ptr @fixed() {
  ret ptr @replaceable
}

define weak hidden ptr @replaceable() {
  ret ptr @fixed
}
