	.text
	.globl answer
	.type answer, %function
answer:
#if defined __x86_64__
	movl $(ANSWER), %eax
	ret
#elif defined __arm__
	mov r0, #ANSWER
	bx lr
#else
	li $2, ANSWER
	jr $31
#endif
	.section .note.GNU-stack,"",%progbits
