#include "twice.h"

#include <stdio.h>

#ifndef NUMBER
#define NUMBER 0
#endif

int main(void) {
  printf("%d\n", twice(NUMBER));
}
