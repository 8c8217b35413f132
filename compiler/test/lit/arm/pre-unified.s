@ The syntax from before the unified one, which llvm-mc hardly knows.
@ RUN: sh %S/Inputs/same-as-gnu.sh %s %t
	.irp op, and, eor, sub, rsb, add, adc, sbc, rsc, orr, bic, mul
	\op\()nes r0, r1, r2
	.endr
	moveqs r0, r1, asl #3
	mvncss r0, #1
	mlaccs r0, r1, r2, r3
	.irp op, umull, smull, umlal, smlal
	\op\()gts r0, r1, r2, r3
	.endr
	.irp size, b, h, sb, sh, d, t, bt
	ldrhi\size r2, [r1], #4
	.endr
	.irp size, b, h, d, t, bt
	strls\size r2, [r1], -r4
	.endr
	.irp way, ia, ib, da, db, fd, ed, fa, ea
	ldmeq\way r0!, {r1-r3}
	stmne\way r0, {r1, lr}^
	rfe\way r0!
	srs\way #19
	.endr
	swpeqb r0, r1, [r2]
	swi 0x900001
	cpy r0, r1
	ldceql p5, cr1, [r0, #8]
	mcr 15, 0, r0, cr7, cr10, 4
	mrc p15, 0, pc, c7, c14, 3
	msr cpsr_flg, r0
	msr spsr_all, r0
	.irp kind, s, q, sh, u, uq, uh
	\kind\()addsubx r0, r1, r2
	\kind\()subaddxne r0, r1, r2
	.endr

	.macro floats t
	.irp op, fadd\t, fsub\t, fmul\t, fnmul\t, fdiv\t, fmac\t, fnmac\t, fmsc\t, fnmsc\t
	\op \t\()1, \t\()2, \t\()3
	.endr
	.irp op, fcpy\t, fabs\t, fneg\t, fsqrt\t, fcmp\t, fcmpe\t
	\op \t\()1, \t\()2
	.endr
	fcmpz\t \t\()1
	fcmpez\t \t\()1
	fld\t \t\()1, [r0, #-8]
	fst\t \t\()1, [r0]
	fsito\t \t\()1, s3
	fuito\t \t\()1, s3
	.irp op, ftosi\t, ftoui\t, ftosiz\t, ftouiz\t
	\op s3, \t\()1
	.endr
	.irp op, fldmia\t, fldmdb\t, fldmfd\t, fldmea\t, fstmia\t, fstmdb\t, fstmfd\t, fstmea\t
	\op r0!, {\t\()1-\t\()3}
	.endr
	.endm
	floats s
	floats d
	fstmfdx sp!, {d8-d15}
	fldmfdx sp!, {d8-d15}
	fcvtds d1, s3
	fcvtsd s3, d1
	fmsr s1, r2
	fmrs r2, s1
	fmdrr d1, r2, r3
	fmrrd r2, r3, d1
	fmsrr {s1, s2}, r2, r3
	fmrrs r2, r3, {s1, s2}
	fmdlr d1, r2
	fmdhr d1, r2
	fmrdl r2, d1
	fmrdh r2, d1
	fmrx r0, fpexc
	fmxr fpscr, r0
	fmstat
