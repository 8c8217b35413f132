@ What is out of reach shows only after layout, and is still reported at its line.
@ RUN: not nj-mc %arm1176 %s -o %t.o 2>&1 | FileCheck %s
@ CHECK: :[[#@LINE+1]]:{{.*}} error: a label 5004 bytes away{{.*}}.ltorg
ldr r0, =0x12345678
.space 5000
