# RUN: not nj-mc -triple=mips64el-linux-gnuabi64 %s -o %t.o 2>&1 | FileCheck %s
# CHECK: errors.s:[[@LINE+1]]:{{.*}} expected a number from -32768 to 32767
	daddiu	$2, $3, 32768
# CHECK: errors.s:[[@LINE+1]]:{{.*}} expected a floating-point register
	add.d	$f0, $f1, $2
# CHECK: errors.s:[[@LINE+1]]:{{.*}} expected a size that keeps the field in its register
	ins	$2, $3, 20, 20
# CHECK: errors.s:[[@LINE+1]]:{{.*}} the number does not fit 32 bits
	li	$2, 0x100000000
	.set	push
	.set	mips64
# CHECK: errors.s:[[@LINE+1]]:{{.*}} requires mips64r2
	dsbh	$2, $3
	.set	noat
# CHECK: errors.s:[[@LINE+1]]:{{.*}} needs $at
	blt	$2, $3, .
	.set	pop
	dsbh	$2, $3
	.set	noreorder
	jr	$ra
# CHECK: errors.s:[[@LINE+1]]:{{.*}} only the first instruction of this macro is in the delay slot
	li	$2, 0x12345678
# CHECK: errors.s:[[@LINE+1]]:{{.*}} .set pop has no .set push
	.set	pop
# CHECK: errors.s:[[@LINE+1]]:{{.*}} cannot assemble for "micromips"
	.set	micromips
