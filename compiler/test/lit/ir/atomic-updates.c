// Every atomic operation of every width gives the right values, and loses no update among threads.
// RUN: njcc %for-x86 -O2 -w -mllvm -verify %s -latomic -o %t && %t
// RUN: njcc %for-mips -static -O2 -w -mllvm -verify %s -latomic -o %t && %qemu-mips %t
// RUN: njcc %for-arm -static -O2 -w -mllvm -verify %s -latomic -o %t && %qemu %t
#include <assert.h>
#include <pthread.h>

enum { threads = 3, rounds = 2000 };

// The neighbours must stay as they are.
#define EXPECT(call, result, next)                                                                 \
  assert((call) == (Type)(result) && cells[1] == (Type)(next) && cells[0] == 1 && cells[2] == 3)

#define CHECKS(name, TYPE)                                                                         \
  static TYPE name##_total;                                                                        \
  static void name(void) {                                                                         \
    typedef TYPE Type;                                                                             \
    static Type cells[] = {1, -2, 3};                                                              \
    Type* cell = &cells[1];                                                                        \
    EXPECT(__atomic_load_n(cell, __ATOMIC_ACQUIRE), -2, -2);                                       \
    EXPECT(__atomic_fetch_add(cell, 5, __ATOMIC_SEQ_CST), -2, 3);                                  \
    EXPECT(__atomic_fetch_sub(cell, 7, __ATOMIC_RELAXED), 3, -4);                                  \
    EXPECT(__atomic_fetch_and(cell, 29, __ATOMIC_RELEASE), -4, 28);                                \
    EXPECT(__atomic_fetch_or(cell, 65, __ATOMIC_ACQUIRE), 28, 93);                                 \
    EXPECT(__atomic_fetch_xor(cell, 5, __ATOMIC_ACQ_REL), 93, 88);                                 \
    EXPECT(__atomic_fetch_nand(cell, 12, __ATOMIC_SEQ_CST), 88, -9);                               \
    EXPECT(__atomic_fetch_max(cell, 4, __ATOMIC_SEQ_CST), -9, 4);                                  \
    EXPECT(__atomic_fetch_min(cell, -6, __ATOMIC_SEQ_CST), 4, -6);                                 \
    EXPECT(__atomic_exchange_n(cell, -7, __ATOMIC_SEQ_CST), -6, -7);                               \
    Type guess = 7;                                                                                \
    EXPECT(__atomic_compare_exchange_n(cell, &guess, 9, 0, __ATOMIC_SEQ_CST, 0), 0, -7);           \
    EXPECT(__atomic_compare_exchange_n(cell, &guess, 9, 0, __ATOMIC_SEQ_CST, 0), 1, 9);            \
    EXPECT((__atomic_store_n(cell, -1, __ATOMIC_SEQ_CST), 0), 0, -1);                              \
    EXPECT((__atomic_fetch_and(cell, 6, __ATOMIC_SEQ_CST), 0), 0, 6);                              \
    assert(name##_total == (Type)(threads * rounds));                                              \
  }

#ifdef __SIZEOF_INT128__
typedef __int128 Widest;
#else
typedef long long Widest;
#endif

CHECKS(bytes, signed char)
CHECKS(halves, short)
CHECKS(words, int)
CHECKS(longs, long long)
CHECKS(widest, Widest)

static double sum;

static void* count(void* unused) {
  for (int i = 0; i < rounds; ++i) {
    __atomic_fetch_add(&bytes_total, 1, __ATOMIC_RELAXED);
    __atomic_fetch_sub(&halves_total, -1, __ATOMIC_RELAXED);
    __atomic_fetch_add(&words_total, 1, __ATOMIC_SEQ_CST);
    __atomic_fetch_add(&longs_total, 1, __ATOMIC_RELAXED);
    __atomic_fetch_add(&widest_total, 1, __ATOMIC_RELAXED);
    __atomic_fetch_add(&sum, 0.5, __ATOMIC_RELAXED);
  }
  return unused;
}

int main(void) {
  pthread_t others[threads];
  for (int i = 0; i < threads; ++i)
    pthread_create(&others[i], 0, count, 0);
  for (int i = 0; i < threads; ++i)
    pthread_join(others[i], 0);
  bytes();
  halves();
  words();
  longs();
  widest();
  assert(sum == threads * rounds * 0.5);
  return 0;
}
