// Call frames have llvm-mc's bytes, and line tables its rows.
// RUN: %same-code llvm-mc %s -triple=x86_64-linux-gnu --ignore .debug_line --keep %t
// RUN: llvm-dwarfdump --debug-line %t/first.o | grep '^0x' > %t.ours
// RUN: llvm-dwarfdump --debug-line %t/second.o | grep '^0x' | diff - %t.ours
// RUN: llvm-dwarfdump --debug-line %t/first.o | FileCheck %s
// CHECK: version: 5
// CHECK: include_directories[ 1] = "/usr/include"
// CHECK: md5_checksum: 00112233445566778899aabbccddeeff
	.cfi_sections .eh_frame, .debug_frame
	.file 0 "/source" "main.c" md5 0x00112233445566778899aabbccddeeff
	.file 1 "/usr/include" "header.h" md5 0x1
first:
	.cfi_startproc
	.loc 0 10 0
	pushq %rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	movq %rsp, %rbp
	.cfi_def_cfa_register %rbp
	.loc 0 11 3 prologue_end
	jne 1f
	.cfi_remember_state
	.skip 300, 0x90
	.loc 1 2000 7 is_stmt 0 discriminator 4
	.loc 0 3 1 epilogue_begin
	popq %rbp
	.cfi_def_cfa 7, 8
	.cfi_restore %rbp
	ret
1:	.cfi_restore_state
	.loc 0 4 1 is_stmt 1 basic_block
	.skip 20, 0x90
	.loc 0 5 1
	ud2
	.cfi_endproc

	.section .text.second,"ax",@progbits
second:
	.cfi_startproc
	.cfi_personality 0x9b, personality
	.cfi_lsda 0x1b, .Ltable
	.loc 0 30 1
	pushq %rbx
	.cfi_adjust_cfa_offset 8
	.cfi_rel_offset %rbx, 0
	.cfi_register %r12, %rax
	.cfi_same_value %r13
	.cfi_undefined %r14
	.cfi_offset 70, 8
	.skip 70000
	.cfi_escape 0x2e, 0x10
	.cfi_endproc

third:
	.cfi_startproc
	.cfi_signal_frame
	ret
	.cfi_endproc
	.section .gcc_except_table,"a",@progbits
.Ltable: .byte 0
