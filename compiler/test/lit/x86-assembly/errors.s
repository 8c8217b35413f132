# RUN: not nj-mc -triple=x86_64-linux-gnu -mcpu=x86-64 %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error:

# CHECK: errors.s:[[@LINE+3]]:1: error: the operand size is ambiguous; write incb, incw, incl or incq
# CHECK-NEXT: inc (%rax)
# CHECK-NEXT: ^
inc (%rax)
# CHECK: [[@LINE+1]]:1: error: the operand size is ambiguous; write movb, movw, movl or movq
mov $1, (%rax)
# CHECK: [[@LINE+1]]:1: error: the operand size is ambiguous; write movzxbl or movzxwl
movzx (%rax), %eax
# CHECK: [[@LINE+1]]:1: error: the operand size is ambiguous; write flds, fldl or fldt
fld (%rax)
# CHECK: [[@LINE+1]]:1: error: the operand size is ambiguous; write cvtsi2sdl or cvtsi2sdq
cvtsi2sd (%rax), %xmm0
# CHECK: [[@LINE+1]]:1: error: the operand size is ambiguous
stos
# CHECK: [[@LINE+1]]:1: error: these operands need the whole mnemonic, such as movq
mov (%rax), %xmm0

# CHECK: [[@LINE+1]]:1: error: this instruction requires popcnt
popcnt %eax, %eax
# CHECK: [[@LINE+1]]:1: error: this instruction requires bmi2
shlxq %rax, %rax, %rax
# CHECK: [[@LINE+1]]:1: error: this instruction requires 32bit-mode
pop %eax
.arch .sse4.1
pmulld %xmm0, %xmm1
.arch nehalem
popcnt %eax, %eax
.arch .nosse4.1
# CHECK: [[@LINE+1]]:1: error: this instruction requires sse4.1
pmulld %xmm0, %xmm1
# CHECK: [[@LINE+1]]:{{.*}}error: cannot assemble for the processor "pentium9"; known processors: {{.*}}x86-64-v2
.arch pentium9

# CHECK: [[@LINE+1]]:1: error: unknown instruction "mvol"; did you mean "movl"?
mvol %eax, %ebx
# CHECK: [[@LINE+1]]:1: error: unknown instruction "cal"
cal somewhere
# CHECK: [[@LINE+1]]:1: error: AVX's instructions are not supported
vaddps %ymm0, %ymm1, %ymm2
# CHECK: [[@LINE+1]]:11: error: expected a 32-bit register or an address
add %eax, %rbx
# CHECK: [[@LINE+1]]:6: error: expected an immediate of 8 bits
movb $256, %al
# CHECK: [[@LINE+1]]:6: error: expected an immediate of 32 bits with a sign
addq $0x80000000, %rax
# CHECK: [[@LINE+1]]:6: error: unknown register %eex
movl %eex, %eax
# CHECK: [[@LINE+1]]:12: error: the stack pointer cannot be an index
movl (%rax,%rsp), %eax
# CHECK: [[@LINE+1]]:12: error: the base and the index must be equally wide
movl (%rax,%ebx), %eax
# CHECK: [[@LINE+1]]:17: error: a scale must be 1, 2, 4 or 8
movl (%rax,%rbx,3), %eax
# CHECK: [[@LINE+1]]:{{.*}}error: {{.*}}a displacement of more than 32 bits
movl 0x80000000(%rax), %eax
# CHECK: [[@LINE+1]]:{{.*}}error: {{.*}}%ah, %bh, %ch or %dh in an instruction that needs a REX prefix
movb %ah, %sil
# CHECK: [[@LINE+1]]:{{.*}}error: only 64-bit mode is supported
.code32
# CHECK: [[@LINE+1]]:{{.*}}error: only AT&T's syntax
.intel_syntax noprefix
