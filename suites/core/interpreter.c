// A compiler from a small Forth-like language to bytecode, and the stack machine that runs it.
//
// Stresses switch lowering: a dense switch (instruction dispatch), sparse ones (keywords and
// services), ones that suit bit tests (character classes) and one that suits a lookup table.
#include "common.h"

typedef enum {
  OP_HALT,
  OP_SMALL,
  OP_WORD,
  OP_GET,
  OP_SET,
  OP_LOAD,
  OP_STORE,
  OP_LOAD_BYTE,
  OP_STORE_BYTE,
  OP_DUP,
  OP_DROP,
  OP_SWAP,
  OP_OVER,
  OP_ROTATE,
  OP_ADD,
  OP_SUBTRACT,
  OP_MULTIPLY,
  OP_DIVIDE,
  OP_REMAINDER,
  OP_AND,
  OP_OR,
  OP_XOR,
  OP_SHIFT_LEFT,
  OP_SHIFT_RIGHT,
  OP_SHIFT_SIGNED,
  OP_EQUAL,
  OP_LESS,
  OP_GREATER,
  OP_NOT,
  OP_JUMP,
  OP_JUMP_IF_ZERO,
  OP_CALL,
  OP_RETURN,
  OP_SERVICE
} Opcode;

enum { CODE_SIZE = 1024, STACK_SIZE = 1024, MEMORY_SIZE = 1 << 14, LETTERS = 26 };

// A token of up to four characters, packed so that a switch can tell it.
#define TOKEN(a, b, c, d) ((a) | ((b) << 8) | ((c) << 16) | ((d) << 24))

typedef struct {
  uint8_t code[CODE_SIZE];
  int length;
  int functions[LETTERS];
  int open_blocks[32];
  int depth;
} Compiler;

typedef struct {
  uint32_t stack[STACK_SIZE];
  uint16_t returns[STACK_SIZE];
  uint32_t variables[LETTERS];
  uint32_t words[MEMORY_SIZE];
  uint8_t bytes[MEMORY_SIZE];
  Random random;
  uint32_t checksum;
  uint32_t steps;
} Machine;

static bool ends_token(char character) {
  switch (character) {
  case '\0':
  case '\t':
  case '\n':
  case '\r':
  case ' ':
    return true;
  default:
    return false;
  }
}

static int operand_size(int opcode) {
  switch (opcode) {
  case OP_SMALL:
  case OP_GET:
  case OP_SET:
    return 1;
  case OP_JUMP:
  case OP_JUMP_IF_ZERO:
  case OP_CALL:
    return 2;
  case OP_WORD:
    return 4;
  default:
    return 0;
  }
}

// Returns where the operand went.
static int emit(Compiler* compiler, int opcode, uint32_t operand) {
  CHECK(compiler->length + 5 <= CODE_SIZE);
  compiler->code[compiler->length++] = (uint8_t)opcode;
  int place = compiler->length;
  for (int i = 0; i < operand_size(opcode); i++) {
    compiler->code[compiler->length++] = (uint8_t)(operand >> (8 * i));
  }
  return place;
}

static void open_block(Compiler* compiler, int place) {
  CHECK(compiler->depth < COUNT_OF(compiler->open_blocks));
  compiler->open_blocks[compiler->depth++] = place;
}

static int close_block(Compiler* compiler) {
  CHECK(compiler->depth > 0);
  return compiler->open_blocks[--compiler->depth];
}

static void land_jump(Compiler* compiler, int place) {
  compiler->code[place] = (uint8_t)compiler->length;
  compiler->code[place + 1] = (uint8_t)(compiler->length >> 8);
}

static Opcode plain_opcode(uint32_t token) {
  switch (token) {
  case '+':
    return OP_ADD;
  case '-':
    return OP_SUBTRACT;
  case '*':
    return OP_MULTIPLY;
  case '/':
    return OP_DIVIDE;
  case '%':
    return OP_REMAINDER;
  case '&':
    return OP_AND;
  case '|':
    return OP_OR;
  case '^':
    return OP_XOR;
  case '=':
    return OP_EQUAL;
  case '<':
    return OP_LESS;
  case '>':
    return OP_GREATER;
  case '@':
    return OP_LOAD;
  case '!':
    return OP_STORE;
  case TOKEN('c', '@', 0, 0):
    return OP_LOAD_BYTE;
  case TOKEN('c', '!', 0, 0):
    return OP_STORE_BYTE;
  case TOKEN('s', 'h', 'l', 0):
    return OP_SHIFT_LEFT;
  case TOKEN('s', 'h', 'r', 0):
    return OP_SHIFT_RIGHT;
  case TOKEN('s', 'a', 'r', 0):
    return OP_SHIFT_SIGNED;
  case TOKEN('n', 'o', 't', 0):
    return OP_NOT;
  case TOKEN('d', 'u', 'p', 0):
    return OP_DUP;
  case TOKEN('r', 'o', 't', 0):
    return OP_ROTATE;
  case TOKEN('s', 'y', 's', 0):
    return OP_SERVICE;
  case TOKEN('d', 'r', 'o', 'p'):
    return OP_DROP;
  case TOKEN('s', 'w', 'a', 'p'):
    return OP_SWAP;
  case TOKEN('o', 'v', 'e', 'r'):
    return OP_OVER;
  default:
    fail("unknown word", __LINE__);
  }
}

// "x" reads a variable and "=x" writes it; ":F ... ;" defines a function and "F" calls it.
static bool compile_name(Compiler* compiler, uint32_t token) {
  uint32_t second = token >> 8;
  if (token >= 'a' && token <= 'z') {
    emit(compiler, OP_GET, token - 'a');
  } else if (token >= 'A' && token <= 'Z') {
    emit(compiler, OP_CALL, (uint32_t)compiler->functions[token - 'A']);
  } else if ((token & 0xFF) == '=' && second >= 'a' && second <= 'z') {
    emit(compiler, OP_SET, second - 'a');
  } else if ((token & 0xFF) == ':' && second >= 'A' && second <= 'Z') {
    open_block(compiler, emit(compiler, OP_JUMP, 0));
    compiler->functions[second - 'A'] = compiler->length;
  } else {
    return false;
  }
  return true;
}

// Control flow is "TEST if ... else ... then" and "loop TEST do ... end".
static void compile_word(Compiler* compiler, uint32_t token) {
  switch (token) {
  case TOKEN('i', 'f', 0, 0):
  case TOKEN('d', 'o', 0, 0):
    open_block(compiler, emit(compiler, OP_JUMP_IF_ZERO, 0));
    break;
  case TOKEN('e', 'l', 's', 'e'): {
    int test = close_block(compiler);
    open_block(compiler, emit(compiler, OP_JUMP, 0));
    land_jump(compiler, test);
    break;
  }
  case TOKEN('t', 'h', 'e', 'n'):
    land_jump(compiler, close_block(compiler));
    break;
  case TOKEN('l', 'o', 'o', 'p'):
    open_block(compiler, compiler->length);
    break;
  case TOKEN('e', 'n', 'd', 0): {
    int test = close_block(compiler);
    emit(compiler, OP_JUMP, (uint32_t)close_block(compiler));
    land_jump(compiler, test);
    break;
  }
  case ';':
    emit(compiler, OP_RETURN, 0);
    land_jump(compiler, close_block(compiler));
    break;
  default:
    if (!compile_name(compiler, token)) {
      emit(compiler, plain_opcode(token), 0);
    }
  }
}

static void compile(Compiler* compiler, const char* source) {
  memset(compiler, 0, sizeof *compiler);
  while (*source != '\0') {
    uint32_t value = 0;
    if (ends_token(*source)) {
      source++;
    } else if (*source >= '0' && *source <= '9') {
      while (!ends_token(*source)) {
        value = (value * 10) + (uint32_t)(*source++ - '0');
      }
      emit(compiler, value < 256 ? OP_SMALL : OP_WORD, value);
    } else {
      for (int shift = 0; !ends_token(*source); shift += 8) {
        CHECK(shift < 32);
        value |= (uint32_t)*source++ << shift;
      }
      compile_word(compiler, value);
    }
  }
  CHECK(compiler->depth == 0);
  emit(compiler, OP_HALT, 0);
}

static uint32_t classify_character(uint32_t character) {
  switch (character) {
  case 'a':
  case 'e':
  case 'i':
  case 'o':
  case 'u':
    return 1;
  case 'g':
  case 'j':
  case 'p':
  case 'q':
  case 'y':
    return 2;
  case '(':
  case ')':
  case '<':
  case '>':
  case '[':
  case ']':
  case '{':
  case '}':
    return 3;
  default:
    return ends_token((char)(character & 127)) ? 4 : 0;
  }
}

static uint32_t days_in_month(uint32_t month) {
  switch (month) {
  case 2:
    return 28;
  case 4:
  case 6:
  case 9:
  case 11:
    return 30;
  default:
    return month >= 1 && month <= 12 ? 31 : 0;
  }
}

// "ARGUMENT NUMBER sys" leaves one result.
static uint32_t call_service(Machine* machine, uint32_t number, uint32_t argument) {
  switch (number) {
  case 1:
    machine->checksum = mix(machine->checksum, argument);
    return machine->checksum;
  case 17:
    return (uint32_t)random_below(&machine->random, (int)argument);
  case 250:
    return classify_character(argument);
  case 365:
    return days_in_month(argument);
  case 1582:
    return argument % 4 == 0 && (argument % 100 != 0 || argument % 400 == 0);
  case 70000:
    return (int32_t)argument < 0 ? 0 - argument : argument;
  case 16777216:
    return argument * argument;
  default:
    fail("unknown service", __LINE__);
  }
}

static uint32_t read_u16(const uint8_t* code) {
  return code[0] | ((uint32_t)code[1] << 8);
}

// The top of the stack lives in a variable. The bytecode is trusted to balance its stacks.
static uint32_t run(Machine* machine, const uint8_t* code) {
  const uint8_t* next = code;
  uint32_t* below = machine->stack;
  uint16_t* returns = machine->returns;
  uint32_t top = 0;
  for (uint32_t steps = 1;; steps++) {
    uint32_t saved = top;
    switch (*next++) {
    case OP_HALT:
      CHECK(below == machine->stack + 1);
      machine->steps = steps;
      return top;
    case OP_SMALL:
      *++below = top;
      top = *next++;
      break;
    case OP_WORD:
      *++below = top;
      top = read_u16(next) | (read_u16(next + 2) << 16);
      next += 4;
      break;
    case OP_GET:
      *++below = top;
      top = machine->variables[*next++];
      break;
    case OP_SET:
      machine->variables[*next++] = top;
      top = *below--;
      break;
    case OP_LOAD:
      top = machine->words[top % MEMORY_SIZE];
      break;
    case OP_STORE:
      machine->words[top % MEMORY_SIZE] = *below--;
      top = *below--;
      break;
    case OP_LOAD_BYTE:
      top = machine->bytes[top % MEMORY_SIZE];
      break;
    case OP_STORE_BYTE:
      machine->bytes[top % MEMORY_SIZE] = (uint8_t)*below--;
      top = *below--;
      break;
    case OP_DUP:
      *++below = top;
      break;
    case OP_DROP:
      top = *below--;
      break;
    case OP_SWAP:
      top = *below;
      *below = saved;
      break;
    case OP_OVER:
      top = *below;
      *++below = saved;
      break;
    case OP_ROTATE:
      top = below[-1];
      below[-1] = *below;
      *below = saved;
      break;
    case OP_ADD:
      top += *below--;
      break;
    case OP_SUBTRACT:
      top = *below-- - top;
      break;
    case OP_MULTIPLY:
      top *= *below--;
      break;
    case OP_DIVIDE:
      CHECK(top != 0);
      top = *below-- / top;
      break;
    case OP_REMAINDER:
      CHECK(top != 0);
      top = *below-- % top;
      break;
    case OP_AND:
      top &= *below--;
      break;
    case OP_OR:
      top |= *below--;
      break;
    case OP_XOR:
      top ^= *below--;
      break;
    case OP_SHIFT_LEFT:
      top = *below-- << (top & 31);
      break;
    case OP_SHIFT_RIGHT:
      top = *below-- >> (top & 31);
      break;
    case OP_SHIFT_SIGNED:
      top = (uint32_t)((int32_t)*below-- >> (top & 31));
      break;
    case OP_EQUAL:
      top = *below-- == top;
      break;
    case OP_LESS:
      top = (int32_t)*below-- < (int32_t)top;
      break;
    case OP_GREATER:
      top = (int32_t)*below-- > (int32_t)top;
      break;
    case OP_NOT:
      top = top == 0;
      break;
    case OP_JUMP:
      next = code + read_u16(next);
      break;
    case OP_JUMP_IF_ZERO:
      next = top == 0 ? code + read_u16(next) : next + 2;
      top = *below--;
      break;
    case OP_CALL:
      *returns++ = (uint16_t)(next + 2 - code);
      next = code + read_u16(next);
      break;
    case OP_RETURN:
      next = code + *--returns;
      break;
    case OP_SERVICE:
      top = call_service(machine, top, *below--);
      break;
    default:
      fail("unknown opcode", __LINE__);
    }
  }
}

// Each script leaves one number. An expected value of zero means that none is known beforehand.
static const struct {
  const char* name;
  uint32_t expected;
  const char* source;
} scripts[] = {
    {"fibonacci", 121393, ":F dup 1 > if dup 1 - F swap 2 - F + then ; 26 F"},
    {"ackermann", 253,
     ":A over not if swap drop 1 + else"
     "   dup not if drop 1 - 1 A else over 1 - rot rot 1 - A A then then ; 3 5 A"},
    {"primes below 10000", 1229,
     "2 =i loop i 10000 < do"
     "  i c@ not if n 1 + =n i i * =j loop j 10000 < do 1 j c! j i + =j end then"
     "  i 1 + =i end n"},
    {"longest Collatz chain below 1000", 871,
     "1 =i loop i 1000 < do"
     "  0 =n i loop dup 1 > do dup 1 & if 3 * 1 + else 1 shr then n 1 + =n end drop"
     "  n m > if n =m i =b then i 1 + =i end b"},
    {"eight queens", 92,
     ":Q r 8 = if n 1 + =n else 0 loop dup 8 < do"
     "    1 over shl over r + 8 + 1 swap shl | over r - 15 + 1 swap shl"
     "    over a & over b & | if drop drop else"
     "      over a ^ =a dup b ^ =b r 1 + =r Q r 1 - =r b ^ =b a ^ =a then"
     "    1 + end drop then ; Q n"},
    {"coprime pairs up to 100", 6087,
     ":G loop dup do swap over % end drop ;"
     " 1 =i loop i 101 < do 1 =j loop j 101 < do i j G 1 = n + =n j 1 + =j end i 1 + =i end n"},
    {"days in 400 years", 146097,
     "1600 =y loop y 2000 < do"
     "  1 =m loop m 13 < do m 365 sys n + =n m 1 + =m end y 1582 sys n + =n y 1 + =y end n"},
    {"insertion sort", 0,
     "loop i 400 < do 100000 17 sys =v i =j"
     "  loop j 0 > j 1 - @ v > & do j 1 - @ j ! j 1 - =j end v j ! i 1 + =i end"
     " 0 =i loop i 400 < do i @ 1 sys drop i 1 + =i end 0 @ 399 @ + 2 /"},
    {"Mandelbrot set", 0,
     ":S 70000 sys 16777216 sys 12 shr ;"
     " loop p 900 < do p 30 % 400 * 8192 - =a p 30 / 300 * 4500 - =b 0 =x 0 =y 0 =k"
     "  loop x S y S + 16384 < k 48 < & do x S y S - a + x y * 11 sar b + =y =x k 1 + =k end"
     "  k 1 sys drop k 48 = n + =n p 1 + =p end n"},
    {"character classes", 0,
     "loop i 40000 < do 128 17 sys 250 sys dup @ 1 + swap ! i 1 + =i end"
     " 0 =i loop i 5 < do i @ 1 sys drop i 1 + =i end 1 @"},
};

int main(void) {
  static Compiler compiler;
  static Machine machine;
  for (int i = 0; i < opaque(COUNT_OF(scripts)); i++) {
    compile(&compiler, scripts[i].source);
    memset(&machine, 0, sizeof machine);
    machine.random = random_seeded(i + 1);
    uint32_t result = run(&machine, compiler.code);
    printf("%s: %" PRIu32 " (%d bytes, %" PRIu32 " steps, checksum %08" PRIx32 ")\n",
           scripts[i].name, result, compiler.length, machine.steps,
           mix_bytes(machine.checksum, compiler.code, compiler.length));
    CHECK(scripts[i].expected == 0 || result == scripts[i].expected);
  }
  return 0;
}
