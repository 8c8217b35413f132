#!/bin/sh
# same-as-llvm.sh INPUT PREFIX [OPTION...]: our object, and our assembly put through LLVM's
# assembler, must link to the same image. Leaves PREFIX.o and PREFIX.s.
set -e
input=$1 prefix=$2
shift 2
nj-llc "$input" -verify -o "$prefix.o" "$@"
nj-llc "$input" -filetype=asm -o "$prefix.s" "$@"
llvm-mc -triple=armv6-linux-gnueabi -filetype=obj "$prefix.s" -o "$prefix.llvm.o"
# LLVM's object has a .text even without code, which moves the other sections.
llvm-mc -triple=armv6-linux-gnueabi -filetype=obj /dev/null -o "$prefix.empty.o"
for name in "$prefix" "$prefix.llvm"; do
  ld.lld -e 0 --unresolved-symbols=ignore-all "$prefix.empty.o" "$name.o" -o "$name.linked"
  llvm-objcopy -O binary "$name.linked" "$name.image"
done
cmp "$prefix.image" "$prefix.llvm.image"
