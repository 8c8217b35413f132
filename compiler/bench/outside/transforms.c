// Takes a signal there and back through transforms whose lengths use every radix.
#include <stdio.h>
#include <stdlib.h>

// Declared here, so that this file can be linted without the package.
typedef struct {
  float r, i;
} kiss_fft_cpx;
typedef struct kiss_fftr_state* kiss_fftr_cfg;
kiss_fftr_cfg kiss_fftr_alloc(int length, int inverse, void* memory, size_t* bytes);
void kiss_fftr(kiss_fftr_cfg plan, const float* signal, kiss_fft_cpx* spectrum);
void kiss_fftri(kiss_fftr_cfg plan, const kiss_fft_cpx* spectrum, float* signal);

enum { longest = 1024, rounds = 100 };

int main(void) {
  static const int lengths[] = {1024, 1000, 486, 308};
  static float signal[longest];
  static kiss_fft_cpx spectrum[longest / 2 + 1];
  for (int which = 0; which < 4; ++which) {
    const int length = lengths[which];
    kiss_fftr_cfg there = kiss_fftr_alloc(length, 0, NULL, NULL);
    kiss_fftr_cfg back = kiss_fftr_alloc(length, 1, NULL, NULL);
    for (int i = 0; i < length; ++i)
      signal[i] = (float)(i * i % 31 - 15);
    for (int round = 0; round < rounds; ++round) {
      kiss_fftr(there, signal, spectrum);
      kiss_fftri(back, spectrum, signal);
      for (int i = 0; i < length; ++i)
        signal[i] /= (float)length;
    }
    printf("%d: %.1f %.0f\n", length, signal[5], spectrum[7].r);
    free(there);
    free(back);
  }
  return 0;
}
