// Conversions, counts and bit fields at their edges give what Clang's code gives.
// RUN: clang-19 %for-mips -O2 -static -fuse-ld=lld %s -lm -o %t.theirs && %qemu-mips %t.theirs > %t.expected
// RUN: njcc %for-mips -O2 -DOURS -static -mllvm -verify %s -lm -o %t && %qemu-mips %t | diff %t.expected -
// RUN: njcc %for-mips -O2 -c -emit-llvm %s -o %t.bc && %same-code printed %t.bc -relocation-model=pic
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>

volatile uint64_t integers[] = {0,
                                1,
                                0x7FFF,
                                0x8000,
                                0x7FFFFFFF,
                                0x80000000,
                                0xFFFFFFFF,
                                0x100000000,
                                0x0123456789ABCDEF,
                                0x7FFFFFFFFFFFFFFF,
                                0x8000000000000000,
                                0x8000000000000401,
                                0x8000008000000001,
                                0xFFFFFFFF80000000,
                                -1};
volatile double floats[] = {0,      0.75,         2147483648.0, 4294967040.0, 0x1p63 - 0x1p39,
                            0x1p63, 0x1.fffffep63};
volatile double specials[] = {-0.0, 1, -INFINITY, NAN};

#define EACH(name, list) for (unsigned name = 0; name < sizeof list / sizeof *list; ++name)
#define SHOW(x) printf(" %llx", (unsigned long long)(x))

int main(void) {
  EACH(i, integers) {
    const uint64_t a = integers[i];
    const uint32_t w = a;
    printf("\n%a %a %a %a", (double)a, (float)a, (double)w, (float)w);
    SHOW(__builtin_popcountl(a)), SHOW(__builtin_popcount(w));
    SHOW(a ? __builtin_ctzl(a) : 64), SHOW(w ? __builtin_ctz(w) : 32);
    SHOW(a ? __builtin_clzl(a) : 64), SHOW(~w ? __builtin_clz(~w) : 32);
    SHOW(__builtin_bswap64(a)), SHOW(__builtin_bswap32(w)), SHOW(__builtin_bswap16(w));
    SHOW(a >> 31 & 0x1FFFFFFFF), SHOW(w >> 3 & 0xFFFFF), SHOW(a & ~0xFFFF0000ul),
        SHOW((int)(w & 0x8000FFFF));
    SHOW((int64_t)(a << 23) >> 23), SHOW((int8_t)a), SHOW((int16_t)w), SHOW(a * 0xFF00),
        SHOW((int)(w * 15));
    SHOW(a > 0x7FFE), SHOW(a <= 0x7FFF), SHOW((int)w >= -0x8000), SHOW(w > 0xFFFFFFFE),
        SHOW(w == 0x8000);
    EACH(j, integers) {
      const uint64_t b = integers[j];
      SHOW((unsigned __int128)a * b >> 64), SHOW((__int128)(int64_t)a * (int64_t)b >> 64);
      SHOW(w < (uint32_t)b ? a : b), SHOW((a & ~0xFFF000000ul) | (b << 24 & 0xFFF000000));
      if ((uint32_t)b != 0)
        SHOW(a / b), SHOW(a % b), SHOW(w / (uint32_t)b), SHOW(w % (uint32_t)b);
    }
  }
  EACH(i, floats) {
    SHOW((uint64_t)floats[i]), SHOW((uint64_t)(float)floats[i]);
    if (floats[i] < 0x1p32)
      SHOW((uint32_t)floats[i]), SHOW((uint32_t)(float)floats[i]);
  }
  EACH(i, specials) EACH(j, specials) {
    const double a = specials[i], b = specials[j];
    printf("\n%d%d%d%d%d%d%d", a < b, a <= b, a == b, a != b, !(a < b), islessgreater(a, b),
           isunordered(a, b));
    printf(" %a %a %a", fabs(-a), copysign(a, b), a > b ? a : b);
  }
  static const int modes[] = {FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD, FE_TONEAREST};
  static const int numbers[] = {0, 2, 3, 1};
  EACH(i, modes) {
    fesetround(modes[i]);
#ifdef OURS
    if (__builtin_flt_rounds() != numbers[i])
      return 1;
#endif
  }
  return 0;
}
