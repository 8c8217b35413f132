// RUN: %same-code llvm-mc %s -triple=x86_64-linux-gnu -I %S/Inputs --defsym=GIVEN=7
// RUN: %same-code llvm-mc %s -triple=armv6-linux-gnueabi -I %S/Inputs --defsym=GIVEN=7
//
// What it prints assembles to the same.
// RUN: nj-mc %s -triple=x86_64-linux-gnu -I %S/Inputs -defsym GIVEN=7 -o %t.s
// RUN: not grep 'macro\|rept\|\.if' %t.s
// RUN: nj-mc %s -triple=x86_64-linux-gnu -I %S/Inputs -defsym GIVEN=7 -o %t.o
// RUN: nj-mc %t.s -triple=x86_64-linux-gnu -I %S/Inputs -o %t.again.o
// RUN: %same-code objects %t.o %t.again.o
	.data
	.macro pair first:req, second=9
	.byte \first, \second
	.endm
	pair 1, 2
	pair 3
	pair 4 5
	pair 1 + 2, (3 + 4)
	pair second=1, first=2

	.macro list name, items:vararg
\name\()_start:
	.byte \items
.Lend\@: .byte .Lend\@ - \name\()_start
	.endm
	list primes, 2, 3, 5, 7
	list "more", 11

	.macro countdown from
	.if \from == 0
	.exitm
	.endif
	.byte \from
	countdown (\from-1)
	.endm
	countdown 5

	.macro outer name
	.macro \name
	.ascii "\name"
	.endm
	.endm
	outer inner
	inner
	.purgem inner

	.set i, 0
	.rept 3
	.rept i
	.byte i
	.endr
	.set i, i + 1
	.endr
	.irp value, 1, 2, 3
	.irpc digit, 45
	.byte \value\digit
	.endr
	.endr

	.ifdef GIVEN
	.byte GIVEN
	.else
	.error "not given"
	.endif
	.if 0
	this is not even read
	.if 1
	.err
	.else
	.err
	.endif
	.elseif GIVEN > 5
	.byte 1
	.elseif 1
	.err
	.else
	.err
	.endif
	.irp test, ifeq, ifne, ifgt, ifge, iflt, ifle
	.irp value, -1, 0, 1
	.\test \value
	.ascii "\test\value"
	.endif
	.endr
	.endr
	.ifb ; .byte 2 ; .endif
	.ifnb x ; .byte 3 ; .endif
	.ifc a,a ; .byte 4 ; .endif
	.ifnc a,b ; .byte 5 ; .endif
	.ifeqs "a", "a" ; .byte 6 ; .endif
	.ifndef nothing ; .byte 7 ; .endif

	.include "included.inc"
	from_the_file 8
	.incbin "included.inc", 2, 5
	.end
	.err
