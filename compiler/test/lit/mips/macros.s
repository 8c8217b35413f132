# The macros, run. The program exits with the number of the first check that fails.
# RUN: nj-mc -triple=mips64el-linux-gnuabi64 %s -o %t.o
# RUN: njcc %for-mips -static %t.o -o %t && %qemu-mips %t
#
# Printed again, it is the same code.
# RUN: nj-mc -triple=mips64el-linux-gnuabi64 -filetype=asm %s -o %t.s
# RUN: nj-mc -triple=mips64el-linux-gnuabi64 %t.s -o %t.again.o
# RUN: %same-code objects %t.o %t.again.o
	.abicalls
	.set	checks, 0
	.macro	expect value, code:vararg
	.set	checks, checks + 1
	\code
	li	$v0, checks
	bne	$t0, \value, done
	.endm
	.macro	taken whether, code:vararg
	li	$t0, 1
	\code, 1f
	move	$t0, $zero
1:	expect	\whether, nop
	.endm

	.rdata
	.align	3
bytes:	.byte	0x01, 0x82, 0x03, 0x84, 0x05, 0x06, 0x07, 0x08, 0x09
	.align	3
wide:	.dword	0x123456789abcdef0
	.half	7
	.comm	far, 200000, 8

	.text
	.globl	main
	.ent	main
main:	dsubu	$sp, 32
	sd	$ra, 24($sp)
	.cpsetup $t9, 16, main
	li	$a1, -7
	li	$a2, 3
	ld	$a3, wide
	expect	$a3, dli $t0, 0x123456789abcdef0
	expect	-0x80000000, li $t0, 0x80000000
	expect	7, lh $t0, wide + 8
	expect	99993, addu $t0, $a1, 100000
	expect	-12, subu $t0, $a1, 5
	expect	-16, and $t0, $a1, -16
	expect	0x30000000000, dsll $t0, $a2, 40
	expect	24, sll $t0, $a2, $a2
	expect	0x1234, dext $t0, $a3, 48, 16
	expect	-0x7fffffff, rol $t0, $a2, 31
	expect	-49, drol $t0, $a1, $a2
	expect	-70, mul $t0, $a1, 10
	expect	-21, dmul $t0, $a1, $a2
	expect	-2, div $t0, $a1, $a2
	expect	-1, drem $t0, $a1, 3
	expect	7, abs $t0, $a1
	expect	6, not $t0, $a1
	expect	1, seq $t0, $a1, -7
	expect	0, sne $t0, $a2, 3
	expect	1, sle $t0, $a1, $a2
	expect	0, sleu $t0, $a1, $a2
	expect	1, sge $t0, $a2, 3
	expect	1, sgtu $t0, $a1, 3
	taken	1, blt $a1, $a2
	taken	0, bltu $a1, $a2
	taken	1, ble $a2, 3
	taken	0, bgt $a2, 3
	taken	1, bgeu $a1, 100000
	taken	0, bge $a1, 0

	dla	$a4, bytes
	expect	0x0382, ulh $t0, 1($a4)
	expect	0x8403, ulhu $t0, 2($a4)
	expect	0x05840382, ulw $t0, 1($a4)
	expect	0x0908070605840382, uld $t0, bytes + 1
	dla	$a5, far
	usd	$a3, 100001($a5)
	ush	$a1, 1($a5)
	expect	-0x10, lb $t0, far + 100001
	expect	-7, lb $t0, far - 2($a2)
	move	$a0, $a1
	jal	labs
	expect	7, move $t0, $v0
	move	$v0, $zero
done:	.cpreturn
	ld	$ra, 24($sp)
	daddu	$sp, 32
	.set	noreorder
	j	$ra
	nop
	.end	main
