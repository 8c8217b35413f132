@ Uses of labels that GNU as takes and llvm-mc does not.
@ RUN: sh %S/Inputs/same-as-gnu.sh %s %t
	.syntax unified
near:	.irp op, str, strb, strh, strd
	\op r0, near
	.endr
	pld near
	add r0, pc, #(near - . - 8)
	ldrh r0, [r1, #(1f - near)]
	vldr s0, [r1, #(near - 1f)]
	svc #later
	asr r0, r1, #later
	lsr r0, r1, #later - 7
	ldr r0, [r1, -r2, lsl #later]!
1:	.set later, 7
