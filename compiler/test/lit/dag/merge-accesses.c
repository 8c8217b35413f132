// Bytes that are read or written one by one become one access, where that changes nothing.
// RUN: njcc %for-x86 -O2 -fno-slp-vectorize -S %s -o - | FileCheck %s
// RUN: njcc %for-x86 -O2 -fno-slp-vectorize -mllvm -verify %s -o %t && %t
// RUN: njcc %for-mips -static -O2 -mllvm -verify %s -o %t && %qemu-mips %t
// RUN: njcc %for-arm -static -O2 -munaligned-access -mllvm -verify %s -o %t && %qemu %t
#include <assert.h>
#include <stdint.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))

// CHECK-LABEL: read_big:
// CHECK-NOT: movz
// CHECK: movl 1(%rdi)
// CHECK-NEXT: bswapl
NOINLINE uint32_t read_big(const uint8_t* p) {
  return (uint32_t)p[1] << 24 | p[2] << 16 | p[3] << 8 | p[4];
}

// CHECK-LABEL: read_raised:
// CHECK: movzwl (%rdi)
// CHECK-NEXT: shll $8
NOINLINE uint32_t read_raised(const uint8_t* p) {
  return p[0] << 8 | p[1] << 16;
}

// CHECK-LABEL: read_across_store:
// CHECK: movzbl
// CHECK: movb
// CHECK: movzbl
NOINLINE uint32_t read_across_store(const uint8_t* p, uint8_t* q) {
  const uint32_t first = p[0];
  *q = 9;
  return first | p[1] << 8;
}

// CHECK-LABEL: write_big:
// CHECK: bswapl
// CHECK-NEXT: movl {{.*}}, (%rdi)
// CHECK-NEXT: ret
NOINLINE void write_big(uint8_t* p, uint64_t value) {
  p[0] = value >> 32;
  p[1] = value >> 24;
  p[2] = value >> 16;
  p[3] = value >> 8;
}

// CHECK-LABEL: write_constants:
// CHECK: movl $67305985, 1(%rdi)
// CHECK-NEXT: ret
NOINLINE void write_constants(uint8_t* p) {
  p[4] = 4;
  p[3] = 3;
  p[1] = 1;
  p[2] = 2;
}

// CHECK-LABEL: write_across_load:
// CHECK: movb $5
// CHECK: movb $6
NOINLINE int write_across_load(uint8_t* p, const uint8_t* q) {
  p[0] = 5;
  const int between = *q;
  p[1] = 6;
  return between;
}

int main(void) {
  static uint8_t bytes[] = {0x81, 0x82, 0x83, 0x84, 0x85, 0x86};
  assert(read_big(bytes) == 0x82838485 && read_raised(bytes + 1) == 0x838200);
  assert(read_across_store(bytes, bytes) == 0x8281);
  write_big(bytes + 1, 0x1122334455667788);
  assert(memcmp(bytes, "\x09\x44\x55\x66\x77\x86", 6) == 0);
  write_constants(bytes);
  assert(memcmp(bytes, "\x09\x01\x02\x03\x04\x86", 6) == 0);
  assert(write_across_load(bytes, bytes) == 5 && write_across_load(bytes + 1, bytes + 2) == 2);
  return 0;
}
