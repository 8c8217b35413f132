# Relocations, relaxation and padding are llvm-mc's.
# RUN: %same-code llvm-mc %s -triple=x86_64-linux-gnu

start:
cmpq $far, %rax; addl $far, %eax; addb $far, %al; testl $far, %eax; pushq $far; movw $far, %ax
movq $far+8, %rax; movl $far, %eax; movabsq $far, %rax; movabsq far, %rax
movl far(%rax), %eax; movl far, %eax; movl $far, far-4(%rip); movb $1, local(%rip)

# A linker may relax only some loads from the global offset table.
.irp row, mov, add, cmp, sbb, lea
\row far@GOTPCREL(%rip), %eax; \row far@GOTPCREL(%rip), %r8d; \row far@GOTPCREL(%rip), %rax
.endr
movq far@GOTPCREL+4(%rip), %rax; movq local@GOTPCREL(%rip), %rax; movq far@GOTPCREL(%rip), %xmm0
testq %rax, far@GOTPCREL(%rip); cmpq %rax, far@GOTPCREL(%rip); cmpq $0, far@GOTPCREL(%rip)
pushq far@GOTPCREL(%rip); callq *far@GOTPCREL(%rip); jmpq *far@GOTPCREL(%rip)

call far; call far+4; jmp far; je far@PLT; call local; call local@PLT; jmp local@PLT
jmp global; call global; jmp elsewhere; call 0x1000

leaq _GLOBAL_OFFSET_TABLE_(%rip), %rax; movabsq $_GLOBAL_OFFSET_TABLE_-start, %rax
addl $_GLOBAL_OFFSET_TABLE_, %eax
movabsq $far@GOTOFF, %rax; movabsq $far@GOT, %rax; movabsq $far@PLTOFF, %rax; movl $far@SIZE, %eax

movq %fs:own@TPOFF, %rax; addq own@gottpoff(%rip), %rax
data16 leaq own@TLSGD(%rip), %rdi; .value 0x6666; rex64; call __tls_get_addr@PLT
leaq own@TLSLD(%rip), %rdi; leaq own@DTPOFF(%rax), %rax
leaq own@TLSDESC(%rip), %rax; call *own@TLSCALL(%rax)

# Immediates that turn out to be small, or not.
addl $(local - start), %eax; addl $(global - local), %eax; pushq $later; imull $later, %eax, %eax
.set later, 5

local: jrcxz local; {disp32} jmp local
.globl global
global:

# Branches on either side of their reach, and one that the growth of another pushes over.
.irp gap, 126, 127, 128
jmp 1f; .fill \gap, 1, 0x90; 1:
2: .fill \gap - 1, 1, 0x90; jne 2b
.endr
je 1f; .fill 123, 1, 0x90; jmp 2f; 1: .fill 128, 1, 0x90; 2:

.irp used, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 17, 31
.p2align 5
.fill \used, 1, 0xcc
.endr
.p2align 4,,10
.align 8

.quad far, local + 1, own@DTPOFF; .long far - ., far@PLT - ., far@GOTPCREL, elsewhere - start

.section .text.other,"ax"
nop
elsewhere: ret
