// RUN: not nj-mc -triple=x86_64-linux-gnu %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --strict-whitespace --implicit-check-not=error:
// RUN: test ! -e %t.o

// CHECK: errors.s:[[@LINE+3]]:13: error: expected an expression
// CHECK-NEXT: {{^}}  .long 1 + , 2 /* the comment stays */
// CHECK-NEXT: {{^}}            ^
  .long 1 + , 2 /* the comment stays */
// CHECK: :[[@LINE+1]]:12: error: the value 256 does not fit in 8 bits
  .byte 1, 256
// CHECK: :[[@LINE+1]]:11: error: division by zero
  .long 1 / 0
// CHECK: :[[@LINE+1]]:3: error: unknown directive .lnog
  .lnog 1
// CHECK: :[[@LINE+1]]:8: error: the symbol twice is defined already
twice: twice:
// CHECK: :[[@LINE+1]]:9: error: there is no label 7 before this
  .long 7b
// CHECK: :[[@LINE+1]]:9: error: 09 is not an integer
  .long 09
// CHECK: :[[@LINE+1]]:10: error: the string has no end
  .ascii "open
// CHECK: :[[@LINE+1]]:11: error: the alignment must be a power of two
  .balign 3
// CHECK: :[[@LINE+1]]:10: error: unknown suffix @NOSUCH
  .long x@NOSUCH
// CHECK: :[[@LINE+1]]:12: error: cannot find the file "absent.inc"
  .include "absent.inc"
// CHECK: :[[@LINE+1]]:11: error: cannot find the file "/dev/zero"
  .incbin "/dev/zero"
// CHECK: :[[@LINE+1]]:3: error: this must come between .cfi_startproc and .cfi_endproc
  .cfi_def_cfa_offset 8
// CHECK: :[[@LINE+1]]:8: error: no .file has given this number
  .loc 1 2
// CHECK: :[[@LINE+1]]:15: error: the section .bss can hold only zeros
  .bss; .byte 1; .text

  .macro wide value
  nop
// CHECK: :[[@LINE+2]]:9: error: the value 1000 does not fit in 8 bits
// CHECK-NEXT: .byte 1000
  .byte \value
  .endm
// CHECK: :[[@LINE+1]]:3: note: expanded from here
  wide 1000
// CHECK: :[[@LINE+1]]:11: error: too many arguments
  wide 1, 2

// CHECK: original.S:41:3: error: stop
# 40 "original.S"
  nop
  .error "stop"
// CHECK: original.S:43:3: error: this has no .endif
  .if 1
