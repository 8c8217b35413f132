// Each update at each width and place in a word, and threads that contend for neighbouring bytes.
// RUN: njcc %for-mips -O2 -static -mllvm -verify %s -pthread -o %t && %qemu-mips %t
#include <assert.h>
#include <pthread.h>
#include <stdint.h>

#define ORDER __ATOMIC_SEQ_CST
#define CHECK_TYPE(T)                                                                              \
  for (int i = 1; i < 5; ++i) {                                                                    \
    static _Alignas(8) T cells[6];                                                                 \
    T* volatile place = &cells[i];                                                                 \
    T expected = 4;                                                                                \
    cells[i - 1] = cells[i + 1] = 0x55;                                                            \
    __atomic_store_n(place, -2, ORDER);                                                            \
    assert(__atomic_fetch_add(place, 5, ORDER) == (T) - 2);                                        \
    assert(__atomic_fetch_sub(place, 4, ORDER) == 3);                                              \
    assert(__atomic_fetch_and(place, 12, ORDER) == (T) - 1);                                       \
    assert(__atomic_fetch_or(place, 3, ORDER) == 12);                                              \
    assert(__atomic_fetch_xor(place, 9, ORDER) == 15);                                             \
    assert(__atomic_fetch_nand(place, 3, ORDER) == 6);                                             \
    assert(!__atomic_compare_exchange_n(place, &expected, 1, 0, ORDER, ORDER));                    \
    assert(expected == (T) - 3 &&                                                                  \
           __atomic_compare_exchange_n(place, &expected, -7, 0, ORDER, ORDER));                    \
    assert(__atomic_fetch_max(place, 2, ORDER) == (T) - 7);                                        \
    assert(__atomic_exchange_n(place, 0, ORDER) == ((T) - 7 > 2 ? (T) - 7 : 2));                   \
    assert(__atomic_load_n(place, ORDER) == 0 && cells[i - 1] == 0x55 && cells[i + 1] == 0x55);    \
  }

static _Alignas(4) uint8_t bytes[2];
static long total;

static void* work(void* own) {
  for (int i = 0; i < 20000; ++i) {
    __atomic_fetch_add((uint8_t*)own, 1, __ATOMIC_RELAXED);
    __atomic_fetch_add(&total, 1, __ATOMIC_RELAXED);
  }
  return 0;
}

int main(void) {
  CHECK_TYPE(int8_t);
  CHECK_TYPE(uint8_t);
  CHECK_TYPE(int16_t);
  CHECK_TYPE(uint16_t);
  CHECK_TYPE(int32_t);
  CHECK_TYPE(uint32_t);
  CHECK_TYPE(int64_t);
  pthread_t thread;
  pthread_create(&thread, 0, work, &bytes[0]);
  work(&bytes[1]);
  pthread_join(thread, 0);
  assert(total == 40000 && bytes[0] == 20000 % 256 && bytes[1] == 20000 % 256);
  return 0;
}
