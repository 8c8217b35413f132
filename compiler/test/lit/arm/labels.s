@ Operands that wait for a label, and every relocation.
@ RUN: %same-code llvm-mc %s -triple=armv7-linux-gnueabi -mcpu=cortex-a8
	.global global
	.weak weak
	.type function, %function
global: weak: function: local:
	.irp op, b, bne, bl, blne, blx
	.irp target, global, weak, function, local, 1f, elsewhere, undefined, undefined+8, undefined(PLT)
	\op \target
	.endr
	.endr
1:	.word 1, 2
	.irp target, 1b, 2f
	.irp op, ldr, ldrb, ldrh, ldrsb, ldrsh, adr
	\op r0, \target
	.endr
	ldrd r0, r1, \target
	vldr s0, \target
	vldr d0, \target
	vstr s0, \target
	vstr d0, \target
	ldc p5, c1, \target
	.endr
2:	ldr r0, undefined
	ldrh r0, undefined
	adr r0, undefined
	add r0, r1, #(3f - 2b)
	ldr r0, [r1, #(3f - 2b)]
	movw r0, #:lower16:undefined+4
	movt r0, #:upper16:undefined+4
	movw r0, :lower16:(elsewhere - (3f + 8))
	movt r0, :upper16:(elsewhere - (3f + 8))
	movt r0, #:upper16:0x12345678
	mov r0, #0x1234

3:	.irp value, 0xff00, -1, 0x1234, 0x12345678, undefined, 0x12345678, undefined, local+4
	ldr r0, =\value
	.endr
	.ltorg
	ldr r0, =0x12345678

	.word local(GOT), local(GOTOFF), local(target1), local(target2), local(prel31), local(sbrel)
	.word undefined(GOT_PREL) - ((3b + 8) - .), _GLOBAL_OFFSET_TABLE_ - (3b + 8), elsewhere - .
	.word own(TLSGD) + (. - 3b - 8), own(tlsldm), own(TLSLDO), own(gottpoff), own(TPOFF)
	.short undefined
	.byte undefined

	.section .text.other, "ax", %progbits
elsewhere:
	ldr r1, =global
	.section .tbss, "awT", %nobits
own:	.space 4
