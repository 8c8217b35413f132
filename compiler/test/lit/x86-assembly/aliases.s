# Other spellings, and sizes that the operands tell, give what llvm-mc gives.
# RUN: %same-code llvm-mc %s -triple=x86_64-linux-gnu
#
# So does the assembly that we print for them.
# RUN: nj-mc -triple=x86_64-linux-gnu -filetype=asm %s -o %t.s
# RUN: llvm-mc -triple=x86_64-linux-gnu -filetype=obj %s -o %t.o
# RUN: llvm-mc -triple=x86_64-linux-gnu -filetype=obj %t.s -o %t.printed.o
# RUN: %same-code objects %t.o %t.printed.o

sal %eax; sal $1, %bl; salw $3, (%rax); salq %cl, %r9; rcl $1, %ah
.irp c, c, nae, nb, nc, z, nz, na, nbe, pe, po, nge, nl, ng, nle, l, b
1: j\c 1b; set\c %al; set\c (%rax); cmov\c %eax, %ebx; cmov\c\()q (%rax), %rbx
.endr
loopz 1b; loopnz 1b
movzx %al, %ax; movzx %ah, %eax; movzx %sil, %rax; movzx %ax, %eax; movzx %ax, %rax
movsx %al, %eax; movsx %ax, %r8; movsx %eax, %rax; movsx (%rax), %ax; movzb %al, %ecx
cbw; cwde; cdqe; cwd; cdq; cqo
pop %rax; push %r15; push $1; push $1000; push (%rax); pop (%rax); push %ax; pushf; popf; push %fs
call 1b; call *%rax; jmp *8(%rax); jmp *%r11; ret; ret $8; leaveq; iret; iretq; sysret

add %al, %bl; ADD %AX, %BX; add $1, %eax; add $1000, %eax; add (%rax), %r8; lea 1(%rax), %ecx
addl $0xffffffff, %eax; addw $0xffff, (%rax); andb $-128, %al; cmp $'a', %al
mov $1, %rax; mov $0xffffffff, %rax; movq $-0x80000001, %rax; movabs $1, %rax
movabs 0x100000000, %al; mov %ds, %eax; mov %eax, %ds; mov %cr3, %rax
test (%rax), %eax; xchg (%rax), %ecx; xchg %ecx, (%rax)
xchg %eax, %eax; xchg %ax, %ax; xchg %rax, %rax; xchg %eax, %r8d; xchg %rbx, %rax
imul $10, %eax; imul $1000, %rax; imul %ecx; div %rcx, %rax; idivb (%rax), %al
shld %eax, %ebx; shrd %cl, %rax, (%rbx); bswap %r9; bt $3, %eax; bts %eax, (%rax)
popcnt %rax, %rax; crc32 %al, %eax; crc32q (%rax), %rax; andn %eax, %ebx, %ecx; rorx $3, %rax, %r9
int $3; int $0x80; ud2a; nop; nopl (%rax); rdrand %eax; fxsaveq (%rax)

lock incl (%rax); lock; cmpxchg %rcx, (%rax); lock addw $1, %fs:(%eax); lock xadd %al, (%rax)
rep; movsb; rep stosw; repne scasb; repz cmpsb; rep ret; rep nop; rep bsf %eax, %eax
rep movsq (%rsi), %es:(%rdi); stos %eax, (%rdi); lods (%rsi), %al; scas %es:(%rdi), %rax
notrack jmp *%rax; cs; nop
in %dx, %al; inw (%dx), %ax; in $0x60, %eax; out %al, %dx; outb %al, $0x80; outl %eax, (%dx); inb %dx

fadd %st(2); fadd %st, %st(2); faddp; fmulp %st(3); fsubp; fsubrp %st(2); fdiv %st(1); fdivrp
fxch; fcom; fucomp; fcomi; fucomi %st(2); fucompi %st(1), %st; fcomip %st(1)
fildq (%rax); fistpq (%rax); fnstsw; fstsw %ax; fstcw (%rax); fwait; finit; fcmova %st(1), %st

cmpeqps %xmm1, %xmm2; cmpnlesd (%rax), %xmm9; cmpunordss %xmm0, %xmm0; cmpordpd %xmm1, %xmm0
cvtsi2sd %eax, %xmm0; cvtsi2ss %rax, %xmm0; cvttsd2si %xmm0, %rax; cvtss2si (%rax), %eax
cvttsd2siq %xmm0, %rax; blendvps %xmm1, %xmm2; pclmulhqlqdq %xmm1, %xmm2
movd %xmm0, %rax; movd %rax, %xmm0; pmovmskb %xmm0, %rax; movmskps %xmm0, %rax
pextrw $1, %xmm0, %rax; pinsrw $1, %rax, %xmm0

movl (,%rax,8), %eax; movl (1+2)(%rax), %eax; movl (4), %eax; movl -(2*4)( %rbp , %r12 , 1<<1 ), %eax
movl %fs:0, %eax; movl (%r13), %eax; movl (%r12), %eax; movl 8(%rip), %eax; {disp32} movl (%rax), %eax
