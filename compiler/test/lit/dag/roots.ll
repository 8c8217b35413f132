; RUN: nj-llc %s -filetype=asm -verify -o - | FileCheck %s
; RUN: nj-llc %s -filetype=asm -verify -disable=inline-roots -o - | FileCheck %s --check-prefix=OFF
target triple = "armv6-linux-gnueabi"

; CHECK-LABEL: root:
; CHECK-DAG: vsqrt
; CHECK-DAG: {{b[a-z]*}} sqrt
; OFF-NOT: vsqrt
declare double @sqrt(double)
define double @root(double %x) {
  %r = call double @sqrt(double %x)
  ret double %r
}
