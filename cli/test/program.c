/* A program that goes wrong on request. The tests put each copy's own name in place of NAME. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#ifdef REFUSE_NAME
#error refused
#endif

/* In data, so that changing them leaves the size of the code alone. */
static volatile int rounds = 100000
#ifdef SLOW_NAME
                             + 20000
#endif
#ifdef SLOWER_NAME
                             + 50000
#endif
#ifdef FAST_NAME
                             - 10000
#endif
#ifdef CREEP1_NAME
                             + 350
#endif
#ifdef CREEP2_NAME
                             + 350
#endif
    ;

static volatile int sum = 42
#ifdef WRONG_NAME
                          + 1
#endif
    ;

static volatile int sleepMicroseconds = 0
#ifdef SLEEP_NAME
                                        + 60000
#endif
    ;

static volatile int fatalSignal = 0
#ifdef CRASH_NAME
                                  + SIGSEGV
#endif
    ;

int main(void) {
  for (int i = 0; i < rounds; i++) {
  }
  usleep(sleepMicroseconds);
  raise(fatalSignal);
  printf("sum %d\n", sum);
  return 0;
}
