# What GNU as takes and llvm-mc does not, or reads otherwise.
# RUN: nj-mc %s -triple=x86_64-linux-gnu -o %t.o && as %s -o %t.gnu.o
# RUN: %same-code objects %t.o %t.gnu.o --ignore .bss --ignore 'symbol doubled'
	.data
first:	.quad 1
second:	.set moving, first
	.quad moving
	.set moving, second
	.quad moving
	.set moving, moving + 4
	.quad moving
	.set ahead, .Lend - first
	.byte ahead, 'a, 'b + 1
	.ascii "one" "two"
	.string16 "wide"
	.float 0f2.5
	.double 0d-1.25e3
	. = . + 3
	.long 6 ! 1
	.MACRO Shout value
	.BYTE \value
	.ENDM
	sHOUT 5
	.if second - first == 8 && . > second
	.byte 6
	.endif
	.set step, 1
	.eqv doubled, 2 * step
	.byte doubled
	.set step, 5
	.byte doubled
	.struct 4
field:	.space 3
	.p2align 2
next:	.skip 8
size = .
	.data
	.byte field, next, size

	.altmacro
	.macro entry name, number
	LOCAL end
name&_&number: .byte end - ., number
	.ascii "name"
end:
	.endm
	entry plain, %step + 1
	entry <other>, 2
	.noaltmacro
	.comm unaligned, 64
.Lend:
