// RUN: %same-code llvm-mc %s -triple=x86_64-linux-gnu
	.globl shown, hidden, "odd name", number
	.hidden hidden
	.protected shown
	.weak feeble, absent
	.type shown, @function
	.type hidden, STT_OBJECT
	.type chosen, @gnu_indirect_function
shown:	call own
	call shown
	call feeble
	call chosen
	call absent
	call first_alias
	call second_alias
	call used_both_ways
	call renamed
	call old
own:	ret
	.size shown, . - shown
feeble:	ret
chosen:	ret
"odd name": ret

	.set twin, shown
	.globl twin
	.set renamed, undefined + 4
	.equ number, 0x1234
	.equiv once, 3
	.weakref first_alias, only_weakly
	.weakref second_alias, used_both_ways
	.symver shown, shown@@NEW
	.symver feeble, shown@OLD
	.symver old, imported@OLD

	.data
hidden:	.quad twin, own, .Lgone, number
.Lgone:
	.size hidden, .Lgone - hidden
	.reloc hidden + 8, BFD_RELOC_NONE, shown

	.comm shared, 12, 4
	.local private
	.comm private, 5, 8
	.lcomm small, 1
