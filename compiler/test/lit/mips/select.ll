; RUN: nj-llc -verify -relocation-model=pic -filetype=asm %s -o - | FileCheck %s
target triple = "mips64el-unknown-linux-gnuabi64"

; CHECK-LABEL: high_unsigned:
; CHECK:      dmultu $4, $5
; CHECK-NEXT: jr $ra
; CHECK-NEXT: mfhi $2
define i64 @high_unsigned(i64 %a, i64 %b) {
  %x = zext i64 %a to i128
  %y = zext i64 %b to i128
  %p = mul i128 %x, %y
  %h = lshr i128 %p, 64
  %r = trunc i128 %h to i64
  ret i64 %r
}

; One multiplication gives both halves.
; CHECK-LABEL: whole_signed:
; CHECK:      dmult $4, $5
; CHECK-NEXT: mflo $2
; CHECK-NEXT: jr $ra
; CHECK-NEXT: mfhi $3
define i128 @whole_signed(i64 %a, i64 %b) {
  %x = sext i64 %a to i128
  %y = sext i64 %b to i128
  %p = mul i128 %x, %y
  ret i128 %p
}

; CHECK-LABEL: quotient_and_remainder:
; CHECK:      ddivu $zero, $4, $5
; CHECK-NEXT: teq $5, $zero, 7
; CHECK-NEXT: mflo
; CHECK-NEXT: mfhi
define i64 @quotient_and_remainder(i64 %a, i64 %b) {
  %q = udiv i64 %a, %b
  %r = urem i64 %a, %b
  %s = xor i64 %q, %r
  ret i64 %s
}

; CHECK-LABEL: extending_loads:
; CHECK:      lb {{.*}}, 0($4)
; CHECK-NEXT: lhu {{.*}}, 0($5)
; CHECK-NEXT: lw {{.*}}, 0($6)
; CHECK-NEXT: lwu {{.*}}, 0($7)
; CHECK-NEXT: daddu
; CHECK-NEXT: daddu
; CHECK-NEXT: jr $ra
; CHECK-NEXT: daddu
define i64 @extending_loads(ptr %p, ptr %q, ptr %r, ptr %s) {
  %a = load i8, ptr %p
  %b = load i16, ptr %q
  %c = load i32, ptr %r
  %d = load i32, ptr %s
  %w = sext i8 %a to i64
  %x = zext i16 %b to i64
  %y = sext i32 %c to i64
  %z = zext i32 %d to i64
  %one = add i64 %w, %x
  %two = add i64 %y, %z
  %sum = add i64 %one, %two
  ret i64 %sum
}

; A result of 32 bits is sign-extended already.
; CHECK-LABEL: free_extension:
; CHECK-NOT:  sll
; CHECK:      jr $ra
; CHECK-NEXT: addu $2, $4, $5
define i64 @free_extension(i32 signext %a, i32 signext %b) {
  %s = add i32 %a, %b
  %r = sext i32 %s to i64
  ret i64 %r
}

; CHECK-LABEL: truncation:
; CHECK: sll $2, $4, 0
define signext i32 @truncation(i64 %a) {
  %r = trunc i64 %a to i32
  ret i32 %r
}

; CHECK-LABEL: byte_extension:
; CHECK: seb $2, $4
define signext i32 @byte_extension(i32 signext %a) {
  %b = trunc i32 %a to i8
  %r = sext i8 %b to i32
  ret i32 %r
}

; CHECK-LABEL: leading:
; CHECK: dclz $2, $4
define i64 @leading(i64 %a) {
  %r = call i64 @llvm.ctlz.i64(i64 %a, i1 false)
  ret i64 %r
}

; CHECK-LABEL: trailing:
; CHECK-NOT: jalr
; CHECK:     dclz
define i64 @trailing(i64 %a) {
  %r = call i64 @llvm.cttz.i64(i64 %a, i1 false)
  ret i64 %r
}

; CHECK-LABEL: population:
; CHECK-NOT: jalr
; CHECK:     dsrl32 $2, {{.*}}, 24
define i64 @population(i64 %a) {
  %r = call i64 @llvm.ctpop.i64(i64 %a)
  ret i64 %r
}

; CHECK-LABEL: swap64:
; CHECK: dsbh [[HALVES:\$[0-9]+]], $4
; CHECK: dshd $2, [[HALVES]]
define i64 @swap64(i64 %a) {
  %r = call i64 @llvm.bswap.i64(i64 %a)
  ret i64 %r
}

; CHECK-LABEL: swap32:
; CHECK: wsbh [[HALVES:\$[0-9]+]], $4
; CHECK: rotr $2, [[HALVES]], 16
define signext i32 @swap32(i32 signext %a) {
  %r = call i32 @llvm.bswap.i32(i32 %a)
  ret i32 %r
}

; CHECK-LABEL: field:
; CHECK: dextu $2, $4, 40, 20
define i64 @field(i64 %a) {
  %s = lshr i64 %a, 40
  %r = and i64 %s, 1048575
  ret i64 %r
}

; CHECK-LABEL: insertion:
; CHECK: dinsm {{.*}}, $5, 24, 16
define i64 @insertion(i64 %a, i64 %b) {
  %kept = and i64 %a, -1099494850561
  %raised = shl i64 %b, 24
  %new = and i64 %raised, 1099494850560
  %r = or i64 %kept, %new
  ret i64 %r
}

; CHECK-LABEL: variable_bit:
; CHECK: dsrlv [[LOWERED:\$[0-9]+]], $4, $5
; CHECK: andi $2, [[LOWERED]], 1
define zeroext i1 @variable_bit(i64 %a, i64 %n) {
  %bit = shl i64 1, %n
  %masked = and i64 %a, %bit
  %r = icmp ne i64 %masked, 0
  ret i1 %r
}

; Clang 19 does not always extend an int that it passes on the stack.
; CHECK-LABEL: ninth:
; CHECK: lw $2, 0($sp)
define signext i32 @ninth(i64, i64, i64, i64, i64, i64, i64, i64, i32 signext %a) {
  ret i32 %a
}

; CHECK-LABEL: zero:
; CHECK-DAG: sw $zero, 0($4)
; CHECK-DAG: dmtc1 $zero, $f0
define double @zero(ptr %p) {
  store float 0.0, ptr %p
  ret double 0.0
}

; CHECK-LABEL: negative_zero:
; CHECK: lui $1, 32768
; CHECK: mtc1 $1, $f0
define float @negative_zero() {
  ret float -0.0
}

; CHECK-LABEL: unaligned:
; CHECK:      ldl [[VALUE:\$[0-9]+]], 7($4)
; CHECK-NEXT: ldr [[VALUE]], 0($4)
; CHECK-NEXT: swl [[VALUE]], 3($5)
; CHECK:      swr [[VALUE]], 0($5)
define i64 @unaligned(ptr %p, ptr %q) {
  %v = load i64, ptr %p, align 1
  %w = trunc i64 %v to i32
  store i32 %w, ptr %q, align 2
  ret i64 %v
}

; CHECK-LABEL: update:
; CHECK:      sync
; CHECK-NEXT: [[RETRY:.LBB[0-9_]+]]:
; CHECK-NEXT: lld $2, 0($4)
; CHECK-NEXT: daddu $1, $2, $5
; CHECK-NEXT: scd $1, 0($4)
; CHECK-NEXT: beqz $1, [[RETRY]]
; CHECK-NEXT: nop
; CHECK:      sync
define i64 @update(ptr %p, i64 %v) {
  %old = atomicrmw add ptr %p, i64 %v seq_cst
  ret i64 %old
}
