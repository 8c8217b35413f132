// On MIPS64 this structure is 8,192 parameters marked inreg. LLVM's reader would need 270 MB for
// their attributes alone. The attribute of the last parameter must survive.
//
// Only the optimised callee is printed: elsewhere, each word's address spells out the whole type.
//
// RUN: clang-19 %for-mips -O1 -c -emit-llvm %s -o %t.bc
// RUN: nj-llc -relocation-model=pic -verify -print-after=expand %t.bc -o %t.o 2> %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: njcc %for-mips -DCALLER %s %t.o -o %t && %qemu-mips %t
//
// CHECK: @ends(i64 inreg %0, {{.*}}, i64 %8191, i32 noundef signext %8192)
struct Huge {
  long words[8192];
};

long ends(struct Huge copy, int last);

#ifdef CALLER
struct Huge huge = {{[0] = 1, [8191] = 2}};

int main(void) {
  return (int)ends(huge, -3);
}
#else
long ends(struct Huge copy, int last) {
  return copy.words[0] + copy.words[8191] + last;
}
#endif
