// Vectorised loops and SSE2's intrinsics: the instructions that they take, and their results.
// RUN: njcc %for-x86 -O2 -mllvm -verify -S %s -o %t.s && FileCheck %s < %t.s
// RUN: clang-19 %for-x86 -O0 %s -o %t.clang && %t.clang > %t.expected
// RUN: njcc %for-x86 %t.s -o %t && %t | diff %t.expected -
// RUN: njcc %for-x86 -O0 -mllvm -verify %s -o %t && %t | diff %t.expected -
#include <emmintrin.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { count = 64 };

#define MAP(name, Result, Source, expression)                                                      \
  void name(void* restrict to, void* restrict left, void* restrict right, int n) {                 \
    for (int i = 0; i < n; ++i) {                                                                  \
      const Source x = ((Source*)left)[i], y = ((Source*)right)[i];                                \
      ((Result*)to)[i] = (expression);                                                             \
    }                                                                                              \
  }

// CHECK-LABEL: average:
// CHECK-NOT: punpck
// CHECK: pavgb
MAP(average, uint8_t, uint8_t, (x + y + 1) >> 1)

// CHECK-LABEL: distance:
// CHECK-NOT: punpck
// CHECK: psubusb
MAP(distance, uint8_t, uint8_t, abs(x - y))

// CHECK-LABEL: saturatedSum:
// CHECK: paddusb
MAP(saturatedSum, uint8_t, uint8_t, x + y > 255 ? 255 : x + y)

// CHECK-LABEL: slide:
// CHECK: psubusw
MAP(slide, uint16_t, uint16_t, x >= 500U * n ? x - 500U * n : 0)

// CHECK-LABEL: highProduct:
// CHECK-NOT: punpck
// CHECK: pmulhw
MAP(highProduct, int16_t, int16_t, x* y >> 16)

// CHECK-LABEL: clip:
// CHECK-NOT: pcmp
// CHECK: packuswb
MAP(clip, uint8_t, int16_t, x < 0 ? 0 : x > 255 ? 255 : x)

// CHECK-LABEL: lesser:
// CHECK: minps
MAP(lesser, float, int16_t, x * 0.5f < y * 0.25f ? x * 0.5f : y * 0.25f)

// CHECK-LABEL: intrinsics:
// CHECK-DAG: pmaddwd
// CHECK-DAG: psadbw
// CHECK-DAG: pslld
void intrinsics(void* to, void* left, void* right, int n) {
  const __m128i x = _mm_loadu_si128(left), y = _mm_loadu_si128(right);
  __m128i* results = to;
  results[0] = _mm_madd_epi16(x, y);
  results[1] = _mm_sad_epu8(x, y);
  results[2] = _mm_slli_epi32(x, n / 8);
  results[3] = _mm_srai_epi16(x, n); // Shifts all bits out.
  results[4] = _mm_srli_epi64(y, 7);
  results[5] = _mm_set1_epi32(_mm_movemask_epi8(_mm_packs_epi32(x, y)));
}

int main(void) {
  static _Alignas(16) uint32_t left[count], right[count], results[count];
  for (int i = 0; i < count; ++i) {
    left[i] = (uint32_t)rand() << 1 >> i % 3 * 9;
    right[i] = (uint32_t)rand() << 1;
  }
  void (*const all[])(void*, void*, void*, int) = {average,     distance, saturatedSum, slide,
                                                   highProduct, clip,     lesser,       intrinsics};
  for (size_t i = 0; i < sizeof all / sizeof *all; ++i) {
    all[i](results, left, right, count);
    for (int j = 0; j < count; ++j)
      printf("%x\n", results[j]);
  }
}
