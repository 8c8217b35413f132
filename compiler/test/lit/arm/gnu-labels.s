@ Uses of labels that GNU as takes and llvm-mc does not.
@ RUN: sh %S/Inputs/same-as-gnu.sh %s %t
	.syntax unified
near:	.irp op, str, strb, strh, strd
	\op r0, near
	.endr
	pld near
	adrl r1, far
	add r0, pc, #(near - . - 8)
	ldrh r0, [r1, #(1f - near)]
	vldr s0, [r1, #(near - 1f)]
	svc #later
1:	.rept 300
	nop
	.endr
far:	adrl r1, near
	.set later, 7
