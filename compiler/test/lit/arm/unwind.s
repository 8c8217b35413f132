@ RUN: %same-code llvm-mc %s %arm1176
@ RUN: nj-mc %arm1176 -filetype=asm %s -o %t.s && nj-mc %arm1176 %t.s -o %t.again.o
@ RUN: nj-mc %arm1176 %s -o %t.o && %same-code objects %t.o %t.again.o
	.macro function steps:vararg
	.fnstart
	.irp step, \steps
	\step
	.endr
	bx lr
	.fnend
	.endm
	function ".cantunwind"
	function ".pad #4"
	function ".save {r4-r11, lr}", ".pad #0x104"
	function ".save {r4-r7}", ".pad #0x200", ".pad #8"
	function ".save {r0-r4, r6, lr}", ".vsave {d8-d11}", ".pad #-0x180"
	function ".save {r5}", ".save {r1}", ".pad #100000"
	function ".pad #16", ".save {r4, r11, lr}", ".setfp r11, sp, #4", ".vsave {d8}", ".pad #40"
	function ".movsp r12", ".save {r4, r12}", ".setfp r11, r12, #-4"
	function ".unwind_raw 4, 0xb1, 0x01", ".personalityindex 2"
	function ".personality routine", ".save {r4, lr}"

	.section .text.shared, "axG", %progbits, shared, comdat
	.p2align 2
shared:	.fnstart
	.save {lr}
	.personality routine
	bx lr
	.handlerdata
	.word 1, type(target2)
	.fnend
	.fnstart
	nop
	.handlerdata
	.word 0
	.fnend
