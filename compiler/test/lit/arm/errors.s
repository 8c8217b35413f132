@ Each fault is reported at its operand, and the assembler goes on.
@ RUN: not nj-mc %arm1176 %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:
@ CHECK: :[[#@LINE+1]]:1: error: this instruction requires armv6t2
movw r0, #1
@ CHECK: :[[#@LINE+1]]:1: error: this instruction requires hwdiv-arm
sdiv r0, r1, r2
@ CHECK: :[[#@LINE+1]]:1: error: this instruction requires armv7
dmb
@ CHECK: :[[#@LINE+1]]:1: error: this instruction requires vfp3
vmov.f32 s0, #1.0
@ CHECK: :[[#@LINE+1]]:1: error: unknown instruction "adn"; did you mean "and"?
adn r0, r1, r2
@ CHECK: :[[#@LINE+1]]:13: error: expected an immediate of eight bits, rotated by an even amount
add r0, r1, #0x101
@ CHECK: :[[#@LINE+1]]:13: error: expected an immediate or a register
add r0, r1, s2
@ CHECK: :[[#@LINE+1]]:21: error: expected an amount from 0 to 31
add r0, r1, r2, lsl #32
@ CHECK: :[[#@LINE+1]]:13: error: expected an amount from 0 to 32
lsr r0, r1, #33
@ CHECK: :[[#@LINE+1]]:15: error: expected an offset from -255 to 255
ldrh r0, [r1, #256]
@ CHECK: :[[#@LINE+1]]:16: error: expected ']'
ldr r0, [r1, #4
@ CHECK: :[[#@LINE+1]]:7: error: expected another operand
clz r0
@ CHECK: :[[#@LINE+1]]:6: error: expected the end of the instruction
bx lr, r0
@ CHECK: :[[#@LINE+1]]:18: error: expected a register from d0 to d15
vadd.f64 d0, d1, s2
@ CHECK: :[[#@LINE+1]]:7: error: the VFP registers of a list must follow one another
vpush {d0, d2}
@ CHECK: :[[#@LINE+1]]:6: error: a pair starts at an even register from r0 to r12
ldrd r1, r2, [r0]
@ CHECK: :[[#@LINE+1]]:10: error: a base that is written back must differ from the data register
ldr r0, [r0, #4]!
@ CHECK: :[[#@LINE+1]]:5: error: pc is not allowed here
mul pc, r1, r2
@ CHECK: :[[#@LINE+1]]:7: error: this register must differ from the other operands
strex r0, r1, [r0]
@ CHECK: :[[#@LINE+1]]:1: error: "r1" already names r1
r1 .req r2
@ CHECK: :[[#@LINE+1]]:1: error: Thumb code is not supported
.thumb
@ CHECK: :[[#@LINE+1]]:6: error: cannot assemble for the processor "z80"; known: strongarm,
.cpu z80
@ CHECK: :[[#@LINE+1]]:1: error: .save needs a .fnstart before it
.save {r4}

@ CHECK: :[[#@LINE+1]]:1: error: unknown instruction "vmov.8"
vmov.8 d0[1], r0

.cpu arm1136j-s
@ CHECK: :[[#@LINE+1]]:1: error: this instruction requires armv6k
ldrexb r0, [r1]
@ CHECK: :[[#@LINE+1]]:1: error: this instruction requires vfp2
fadds s0, s1, s2
.arch armv4t
@ CHECK: :[[#@LINE+1]]:1: error: this instruction requires armv5t
clz r0, r1
.cpu cortex-a15
sdiv r0, r1, r2
