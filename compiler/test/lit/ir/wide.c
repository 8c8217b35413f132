// Division and conversions of integers wider than the run-time library's.
// RUN: njcc -O0 %s -mllvm -verify -o %t && %qemu %t
// RUN: njcc -O2 %s -mllvm -verify -o %t && %qemu %t

typedef _BitInt(100) Signed;
typedef unsigned _BitInt(128) Unsigned;

static volatile Signed minusLarge = -(((Signed)7 << 80) + 5);
static volatile Signed seven = 7;
static volatile Unsigned highest = ~(Unsigned)0;
// Half-way between two doubles but for the lowest bit, which must decide the rounding.
static volatile Unsigned nearTie = ((Unsigned)1 << 120) + ((Unsigned)1 << 67) + 1;
static volatile double real = -0x1.8p90;
static volatile float small = 2.75F;

int main(void) {
  if (minusLarge / seven != -((Signed)1 << 80) || minusLarge % seven != -5)
    return 1;
  if (highest / (highest - 1) != 1 || highest % (highest / 2 + 1) != highest / 2)
    return 2;
  if ((double)nearTie != 0x1.0000000000001p120 || (double)(nearTie - 1) != 0x1p120)
    return 3;
  if ((float)minusLarge != -0x7p80F || (double)seven != 7 || (float)highest != __builtin_inff())
    return 4;
  if ((Signed)real != -((Signed)3 << 89) || (Unsigned)small != 2 || (Signed)(small / 4) != 0)
    return 5;
  return 0;
}
