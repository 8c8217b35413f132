# What GNU as takes and llvm-mc does not, or reads otherwise.
# RUN: nj-mc %s -triple=x86_64-linux-gnu -o %t.o && as %s -o %t.gnu.o
# RUN: %same-code objects %t.o %t.gnu.o --ignore .bss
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
	.comm unaligned, 64
.Lend:
