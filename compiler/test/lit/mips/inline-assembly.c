// RUN: njcc %for-mips -O2 -static -mllvm -verify %s -o %t && %qemu-mips %t | FileCheck %s
// RUN: njcc %for-mips -O0 -static -mllvm -verify %s -o %t && %qemu-mips %t | FileCheck %s
// CHECK: written
#include <assert.h>

long counter = 5;

// Outside a function, delay slots are the assembler's to fill.
__asm__(".text\n.globl doubled\n.ent doubled\ndoubled: daddu $2, $4, $4\njr $ra\n.end doubled");
long doubled(long value);

__attribute__((naked)) long stackPointer(void) {
  __asm__("move $2, $sp\n jr $ra");
}

static long write(long file, const char* text, long size) {
  register long result __asm__("$2") = 5001;
  register long a0 __asm__("$4") = file;
  register const char* a1 __asm__("$5") = text;
  register long a2 __asm__("$6") = size;
  register long failed __asm__("$7");
  __asm__ volatile("syscall"
                   : "+r"(result), "=r"(failed)
                   : "r"(a0), "r"(a1), "r"(a2)
                   : "$1", "$3", "$8", "$9", "$10", "$11", "$12", "$13", "$14", "$15", "$24", "$25",
                     "hi", "lo", "memory");
  return failed ? -result : result;
}

int main(void) {
  long sum, old, scratch;
  int low;
  double root;
  __asm__("daddiu %0, %z1, %2; ori %0, %0, %x3" : "=d"(sum) : "Jr"(0), "I"(-256), "K"(0x11));
  assert(sum == -239);
  __asm__("sqrt.d %0, %1" : "=f"(root) : "f"(6.25));
  assert(root == 2.5);
  __asm__("mult %1, %2; mflo %0" : "=r"(low) : "r"(-3), "r"(7) : "hi", "lo");
  assert(low == -21);
  // What the text leaves in the high half of an int does not count.
  __asm__("dli %0, 0x1234567800000009" : "=r"(low));
  assert(low == 9);
  __asm__ volatile("1: lld %0, %2\n daddu %1, %0, 100000\n scd %1, %2\n beqz %1, 1b"
                   : "=&r"(old), "=&r"(scratch), "+ZC"(counter));
  assert(old == 5 && counter == 100005);
  __asm__("ld %0, %1" : "=r"(old) : "m"(counter) : "$16", "$f24", "$fcc1");
  __asm__("ld %0, counter" : "=r"(sum) : : "memory");
  assert(old == sum && doubled(21) == 42 && write(1, "written\n", 8) == 8);
  __asm__ volatile("move %0, $sp" : "=r"(old));
  assert(old == stackPointer());
  __asm__ goto("bgt %0, 100, %l1" : : "r"(counter) : : large);
  return 1;
large:
  return 0;
}
