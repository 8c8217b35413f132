; Who finds the global offset table, and where it is kept.
; RUN: nj-llc -verify -relocation-model=pic -filetype=asm %s -o - | FileCheck %s --check-prefixes=CHECK,PIC
; RUN: nj-llc -verify -relocation-model=static -filetype=asm %s -o - | FileCheck %s --check-prefixes=CHECK,STATIC
; RUN: nj-llc -relocation-model=pic %s -o %t.o && llvm-readobj -r %t.o | FileCheck %s --check-prefix=PACKED
target triple = "mips64el-unknown-linux-gnuabi64"

; PACKED: R_MIPS_GPREL16/R_MIPS_SUB/R_MIPS_HI16
; PACKED: R_MIPS_GPREL16/R_MIPS_SUB/R_MIPS_LO16
; PACKED: R_MIPS_GOT_DISP/R_MIPS_NONE/R_MIPS_NONE variable

@variable = external global i64
declare i64 @outside()

; CHECK-LABEL: leaf:
; CHECK-NOT: $gp
; CHECK:     daddiu $25, $25, %lo(%neg(%gp_rel(
; CHECK:     ld $2, %got_disp(variable)($25)
define i64 @leaf() {
  %v = load i64, ptr @variable
  ret i64 %v
}

; CHECK-LABEL: inherits:
; CHECK-NOT: %gp_rel
; CHECK:     ld $2, %got_disp(variable)($gp)
define internal i64 @inherits() {
  %v = load i64, ptr @variable
  ret i64 %v
}

; A tail call would give $gp back too early.
; CHECK-LABEL: provides:
; CHECK:  sd $gp
; CHECK:  daddiu $gp, $gp, %lo(%neg(%gp_rel(
; CHECK:  ld $25, %call16(outside)($gp)
; CHECK:  bal inherits
; PIC:    ld $25, %got_disp(later)($gp)
; STATIC: jal later
; CHECK:  ld $gp
define i64 @provides() {
  call i64 @outside()
  call i64 @inherits()
  %v = tail call i64 @later()
  ret i64 %v
}

; The stub for lazy binding would need our $gp.
; CHECK-LABEL: later:
; CHECK: ld $25, %got_disp(outside)($gp)
; CHECK: jr $25
define internal i64 @later() {
  %v = tail call i64 @outside()
  ret i64 %v
}

; CHECK-LABEL: must_jump:
; CHECK: jr $25
define i64 @must_jump() {
  %v = musttail call i64 @jumped_to()
  ret i64 %v
}

; CHECK-LABEL: jumped_to:
; CHECK: %gp_rel
define internal i64 @jumped_to() {
  %v = load i64, ptr @variable
  ret i64 %v
}
