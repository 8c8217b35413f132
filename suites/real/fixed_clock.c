/* A clock that advances by the same step at every reading, for programs that are compiled with
 * -Dgettimeofday=fixed_gettimeofday.
 *
 * Ethereal and SQLite's speedtest1 print how long they took, and the instructions spent on
 * formatting a number depend on its value. With this clock every run executes the same ones.
 */
#include <sys/time.h>

/* Not zero, because Ethereal divides by the elapsed time. */
enum { STEP_MICROSECONDS = 100 };

int fixed_gettimeofday(struct timeval* restrict now, void* restrict zone) {
  static long microseconds;

  (void)zone;
  microseconds += STEP_MICROSECONDS;
  now->tv_sec = microseconds / 1000000;
  now->tv_usec = microseconds % 1000000;
  return 0;
}
