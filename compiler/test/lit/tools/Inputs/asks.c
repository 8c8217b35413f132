__asm__(".pushsection .rodata\n"
        ".p2align 2\n"
        "table: .long 7, counter - .\n"
        "text: .incbin \"twice.h\", 0, 3\n"
        ".popsection");

extern const int table[2] __attribute__((visibility("hidden")));
extern const char text[3] __attribute__((visibility("hidden")));
int counter;
int answer(void);

int main(void) {
  const char* found = (const char*)&table[1] + table[1];
  return !(answer() == 42 && table[0] == 7 && (long)found == (long)&counter && text[2] == 't');
}
