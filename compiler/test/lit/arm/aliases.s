@ Other spellings in the unified syntax. What we print of them assembles to the same again.
@ RUN: %same-code llvm-mc %s %arm1176
@ RUN: nj-mc %arm1176 -filetype=asm %s -o %t.s && nj-mc %arm1176 %t.s -o %t.again.o
@ RUN: nj-mc %arm1176 %s -o %t.o && %same-code objects %t.o %t.again.o
	.syntax unified
	.irp op, and, eor, sub, rsb, add, adc, sbc, rsc, orr, bic
	\op r0, r1
	\op\()scs r0, #4
	\op r0, r1, lsl #2
	\op r0, r1, r2, rrx
	.endr
	.irp op, lsl, lsr, asr, ror
	\op r0, r1, #3
	\op\()s r0, r1, r2
	\op\()al r0, r2
	\op r0, #0
	.endr
	lsr r0, r1, #32
	rrxs r0, r1
	neg r0, r1
	mul r0, r1
	nop
	trap
	bkpt
	pkhtb r0, r1, r2

@ The opposite instruction, where only that can hold the immediate.
	.irp op, add, sub, and, bic, adc, sbc
	\op r0, r1, #-2
	.endr
	.irp op, mov, mvn, cmp, cmn
	\op r0, #-2
	.endr
	add r0, r1, #4, 2
	mov r0, 5
	mov r0, $'a'

	ldr r0, [r1, #-0]
	ldr r0, [r1, +r2]
	ldrd r0, [r2, #8]
	ldrt r0, [r1]
	push {r0}
	pop {r0}
	stmfd sp!, {r0}
	PUSH {A1-A4, V1, SB, SL, FP, IP, LR}
	mcr p15, 0, r0, c7, c10
	ite eq
	moveq r0, r1
	movne r0, r2

	vldr.64 d0, [r0]
	vstr.32 s0, [r0, #4]
	vpush.64 {d8, d9}
	vpop {s0-s3}
	vldm r0!, {d0-d1}
	vstmia.32 r0, {s0}
	vmov s0, s1
	vmov.f32 s0, r0
	vmov.32 r0, s0
	vmov.f64 d0, r0, r1
	vmov d0[1], r0
	vadd.f64 d0, d1
	vmul.f s0, s1, s2
	vcmp.f32 s0, #0.0

Count .req r3
total .REQ COUNT
	add TOTAL, count, Total
	ldm count, {r0-count}
	.UNREQ cOUNT
count .req d2
	vabs.f64 count, COUNT
	.inst 0xe7f000f0, 0xe1a00000
