// RUN: %same-code llvm-mc %s -triple=x86_64-linux-gnu --ignore 'symbol only_a_name'
	.ident "first"
	.section .rodata
	.byte 1
	.section .text.own,"ax",@progbits
own:	ret
	.section .rodata.str1.1,"aMS",@progbits,1
.Lstring: .asciz "merged"
	.section .tdata,"awT",@progbits
thread:	.long 1
	.section .tbss.zero
	.zero 8
	.section .init_array.5
	.quad own
	.section "with space","aw",%progbits
	.quad .Lstring, .Lstring + 2, .rodata + 1, thread@DTPOFF
	.section .note.mine,"a",@note
	.long 0
	.section .bss.big,"aw",@nobits
	.zero 1 << 33
	.p2align 12
	.long 0

	.section .text.inline,"axG",@progbits,inline,comdat
	.weak inline
inline:	ret
	.section .data.inline,"aw?",@progbits
	.quad inline
	.section .text.inline,"axG",@progbits,only_a_name
	nop
	.section .twice,"a",@progbits,unique,1
	.byte 1
	.section .twice,"aR",@progbits,unique,2
	.byte 2
	.section .about,"ao",@progbits,own
	.quad own

	.data
	.byte 1
	.pushsection .rodata
	.byte 2
	.pushsection .data, 2
	.byte 3
	.popsection
	.byte 4
	.previous
	.byte 5
	.popsection
	.byte 6

	.text
	jmp 1f
	.subsection 2
2:	jmp 3f
	.text 1
	.p2align 3
1:	jmp 2b
	.subsection 0
	.skip 130, 0x90
3:	ret
	.ident "second"
