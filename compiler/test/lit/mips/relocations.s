# Every operator gives the bytes and the packed relocations that LLVM's assembler gives.
# RUN: nj-mc -triple=mips64el-linux-gnuabi64 %s -o %t.o
# RUN: llvm-objdump -drs -j .text -j .data %t.o | tail -n +3 > %t.ours
# RUN: llvm-mc -triple=mips64el-linux-gnuabi64 -mcpu=mips64r2 -filetype=obj %s -o %t.o
# RUN: llvm-objdump -drs -j .text -j .data %t.o | tail -n +3 | diff %t.ours -
	.set	noreorder
	.set	noat
start:	lui	$1, %highest(x + 8)
	daddiu	$1, $1, %higher(x + 8)
	lui	$2, %hi(x - 8)
	lw	$2, %lo(x - 8)($2)
	lui	$2, %hi(0x12348765)
	ori	$2, $2, %lo(0x12340765)
	lui	$2, %hi(end - start)
	daddiu	$2, $2, %lo(end - start)
	lui	$gp, %hi(%neg(%gp_rel(x)))
	daddiu	$gp, $gp, %lo(%neg(%gp_rel(x)))
	lw	$2, %gp_rel(x)($gp)
	ld	$2, %got_disp(x)($gp)
	ld	$2, %got_page(x + 4)($gp)
	ldc1	$f0, %got_ofst(x + 4)($2)
	lui	$2, %got_hi(x)
	ld	$2, %got_lo(x)($2)
	lui	$2, %call_hi(f)
	ld	$2, %call_lo(f)($2)
	ld	$25, %call16(f)($gp)
	.reloc	1f, R_MIPS_JALR, f
1:	jalr	$25
	daddiu	$4, $gp, %tlsgd(t)
	daddiu	$4, $gp, %tlsldm(t)
	lui	$2, %dtprel_hi(t)
	lw	$2, %dtprel_lo(t)($2)
	ld	$2, %gottprel(t)($gp)
	lui	$2, %tprel_hi(t)
	sw	$2, %tprel_lo(t)($2)
	jal	f
	sw	$2, ($3)
	bnez	$2, f
	sw	$2, (4 + 4)($3)
	b	start
	nop
end:
	.data
	.dword	x + 1
	.word	x, x - .
	.gpdword x
	.dtprelword t
	.dtpreldword t + 0x8000
	.tprelword t
	.tpreldword t
