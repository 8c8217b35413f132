#!/bin/sh
# same-as-gnu.sh FILE.s PREFIX: GNU as and nj-mc give the same .text.
set -e
arm-linux-gnueabi-as -W -mcpu=arm1176jzf-s -mfpu=vfp "$1" -o "$2.gnu.o"
nj-mc -triple=armv6-linux-gnueabi -mcpu=arm1176jzf-s "$1" -o "$2.o"
llvm-objdump -s -j .text "$2.gnu.o" | tail -n +4 >"$2.gnu.text"
llvm-objdump -s -j .text "$2.o" | tail -n +4 | diff "$2.gnu.text" -
test -s "$2.gnu.text"
