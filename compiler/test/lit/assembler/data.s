// Data, expressions and padding give the same object as llvm-mc, on every target.
// RUN: %same-code llvm-mc %s -triple=x86_64-linux-gnu
// RUN: %same-code llvm-mc %s -triple=armv6-linux-gnueabi
// RUN: %same-code llvm-mc %s -triple=mips64el-linux-gnuabi64 -mcpu=mips64r2 \
// RUN:   --ignore .MIPS.options --ignore .bss --ignore 'symbol counter'
	.text
	.p2align 4
	.data
	.p2align 4
start:
	.byte 1, -128, 255, 'a', '\n', ';', 0b101, 017, 0xFf
	.p2align 3
	.2byte 0x1234 ; .short -2 ; .value 3
	.p2align 3
	.4byte 5
	.long 6U, 7UL
	.int -1
	.word 8, 9, 10, 11
	.8byte 0xFFFFFFFFFFFFFFFF
	.quad -9223372036854775808
	.octa 0x0102030405060708090a0b0c0d0e0f10, 1
	.float 1.5, -0.1, 1e-40, inf, 0x1.8p3, 16777217.000000001
	.double 3.141592653589793, -2, 1e308
	.ascii "a\tb\\\"\101\x41 # ; // /* no comment */", ""
	.asciz "one", "two"
	.string "three"
	.p2align 3

// The precedence is not C's.
	.long 1 + 2 * 3, (1 + 2) * 3, 1 + 2 << 3, 1 | 2 + 4, 6 & 3 ^ 1, 7 / 2, -7 / 2, -7 % 2
	.long 1 < 2, 2 <= 1, 1 == 1, 1 != 1, 1 <> 2, 3 > 2 && 0, 0 || 5, !0, !7, ~5, - -3, +4
	.quad -1 >> 1, 1 << 63

// What is known only later.
	.long end - start, (end - start) / 4, (end - start) * (end - middle), later, later + 1
	.long . - start, elsewhere - ., elsewhere + (end - start), middle + 4, 1f - 2f
	.uleb128 0, 127, 128, 0xFFFFFFFFFFFFFFFF, end - start
	.sleb128 0, -64, -65, 63, 64, start - end
middle:
	.set later, 42
	.set counter, 1
	.byte counter
	.set counter, counter + 1
	.byte counter
	length = middle - start
	.4byte length & 255

	.zero 3
1:	.space 5, 0xAB
	.skip 2
	.fill 3, 2, 0x1234
	.fill 2, 8, 0x11223344
	.fill 4f - 3f, 1, 9
2:	.balign 8, 0xEE
	.byte 1
	.p2align 4, , 3
	.byte 2
	.balignw 4, 0x0506
	.p2alignl 4, 0x01020304
	.org start + 0x400, 0x55
3:	.byte 3, 4
4:
end:
