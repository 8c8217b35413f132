; What one instruction can hold: addresses, loads, updates in place and conditions.
; RUN: nj-llc %s -filetype=asm -verify -relocation-model=static -o - | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

@table = dso_local global [100 x i32] zeroinitializer

; CHECK-LABEL: full_address:
; CHECK-NEXT: movl 12(%rdi,%rsi,4), %eax
; CHECK-NEXT: retq
define i32 @full_address(ptr %p, i64 %i) nounwind {
  %j = add i64 %i, 3
  %q = getelementptr i32, ptr %p, i64 %j
  %v = load i32, ptr %q
  ret i32 %v
}

; CHECK-LABEL: symbol_and_index:
; CHECK-NEXT: movslq table(,%rdi,4), %rax
define i64 @symbol_and_index(i64 %i) nounwind {
  %q = getelementptr i32, ptr @table, i64 %i
  %v = load i32, ptr %q
  %w = sext i32 %v to i64
  ret i64 %w
}

; CHECK-LABEL: three_terms:
; CHECK-NEXT: leal 7(%rdi,%rsi,8), %eax
define i32 @three_terms(i32 %a, i32 %b) nounwind {
  %scaled = shl i32 %b, 3
  %sum = add i32 %a, %scaled
  %all = add i32 %sum, 7
  ret i32 %all
}

; CHECK-LABEL: update:
; CHECK-NEXT: xorw %si, (%rdi)
; CHECK-NEXT: retq
define void @update(ptr %p, i16 %x) nounwind {
  %old = load i16, ptr %p
  %new = xor i16 %x, %old
  store i16 %new, ptr %p
  ret void
}

; CHECK-LABEL: no_load_past_a_store:
; CHECK-NEXT: movl (%rdi), %eax
; CHECK-NEXT: movl $0, (%rsi)
; CHECK-NEXT: addl %edx, %eax
define i32 @no_load_past_a_store(ptr %p, ptr %q, i32 %x) nounwind {
  %v = load i32, ptr %p
  store i32 0, ptr %q
  %sum = add i32 %v, %x
  ret i32 %sum
}

; CHECK-LABEL: volatile_keeps_its_width:
; CHECK: movl (%rdi), [[VALUE:%e..]]
define i1 @volatile_keeps_its_width(ptr %p) nounwind {
  %v = load volatile i32, ptr %p
  %bit = and i32 %v, 512
  %set = icmp ne i32 %bit, 0
  ret i1 %set
}

; CHECK-LABEL: bit_in_memory:
; CHECK: testb $2, 1(%rdi)
define i32 @bit_in_memory(ptr %p, i32 %a, i32 %b) nounwind {
  %v = load i32, ptr %p
  %bit = and i32 %v, 512
  %set = icmp ne i32 %bit, 0
  %chosen = select i1 %set, i32 %a, i32 %b
  ret i32 %chosen
}

; CHECK-LABEL: narrow_compare:
; CHECK-NEXT: xorl %eax, %eax
; CHECK-NEXT: cmpb $-56, (%rdi)
; CHECK-NEXT: seta %al
define i32 @narrow_compare(ptr %p) nounwind {
  %v = load i8, ptr %p
  %above = icmp ugt i8 %v, 200
  %result = zext i1 %above to i32
  ret i32 %result
}

; CHECK-LABEL: one_division:
; CHECK: cqto
; CHECK-NEXT: idivq %rsi
; CHECK-NEXT: addq %rdx, %rax
; CHECK-NEXT: retq
define i64 @one_division(i64 %a, i64 %b) nounwind {
  %quotient = sdiv i64 %a, %b
  %remainder = srem i64 %a, %b
  %sum = add i64 %quotient, %remainder
  ret i64 %sum
}

; CHECK-LABEL: wide_sum:
; CHECK: addq
; CHECK-NOT: {{xor|add|sub}}
; CHECK: adcq
define i128 @wide_sum(i128 %a, i128 %b) nounwind {
  %sum = add i128 %a, %b
  ret i128 %sum
}

; CHECK-LABEL: clear_bit:
; CHECK: btrq %rsi,
define i64 @clear_bit(i64 %set, i64 %n) nounwind {
  %bit = shl i64 1, %n
  %others = xor i64 %bit, -1
  %result = and i64 %set, %others
  ret i64 %result
}

; CHECK-LABEL: least:
; CHECK-NEXT: minsd %xmm1, %xmm0
define double @least(double %a, double %b) nounwind {
  %less = fcmp olt double %a, %b
  %result = select i1 %less, double %a, double %b
  ret double %result
}

; CHECK-LABEL: through_memory:
; CHECK: callq *8(%rdi)
define i32 @through_memory(ptr %p) nounwind {
  %entry = getelementptr ptr, ptr %p, i64 1
  %callee = load ptr, ptr %entry
  call void %callee()
  ret i32 0
}

; CHECK-LABEL: atomics:
; CHECK: lock orl %esi, (%rdi)
; CHECK: lock xaddl
; CHECK: xchgl
; CHECK: lock cmpxchgl
define i32 @atomics(ptr %p, i32 %x) nounwind {
  %unused = atomicrmw or ptr %p, i32 %x seq_cst
  %old = atomicrmw add ptr %p, i32 %x seq_cst
  store atomic i32 %old, ptr %p seq_cst, align 4
  %pair = cmpxchg ptr %p, i32 %old, i32 %x seq_cst seq_cst
  %seen = extractvalue { i32, i1 } %pair, 0
  ret i32 %seen
}
