// Regular expressions matched three ways that must agree: by backtracking, by simulating the
// automaton on sets of states, and by a deterministic automaton built on demand.
//
// Stresses recursive descent, deep recursion with early exits, bit sets and table-driven loops.
// The syntax is literals, ".", "[a-z]", "[^a-z]", "\x", "(...)", "|", "*", "+" and "?".
#include "common.h"

enum { MAX_STATES = 128, MAX_SUBSETS = 1024, LINES = 900, LINE_SIZE = 96, ALPHABET = 128 };

// Both characters and states are below 128.
typedef struct {
  uint32_t words[4];
} Set;

typedef enum { STATE_CONSUME, STATE_FORK, STATE_PASS, STATE_ACCEPT } StateKind;

typedef struct {
  StateKind kind;
  uint8_t next;
  uint8_t other;
  Set characters;
} State;

typedef struct {
  State states[MAX_STATES];
  int count;
  int start;
  int accept;
  const char* cursor;
} Automaton;

// A piece of the automaton. The last state's successor is still to be filled in.
typedef struct {
  int first;
  int last;
} Fragment;

static bool contains(const Set* set, unsigned member) {
  return (set->words[member / 32] >> (member % 32)) & 1;
}

static void insert(Set* set, unsigned member) {
  set->words[member / 32] |= 1U << (member % 32);
}

static int add_state(Automaton* automaton, StateKind kind, int next, int other) {
  CHECK(automaton->count < MAX_STATES);
  automaton->states[automaton->count] = (State){kind, (uint8_t)next, (uint8_t)other, {{0}}};
  return automaton->count++;
}

static void connect(Automaton* automaton, int from, int to) {
  automaton->states[from].next = (uint8_t)to;
}

static bool consume(Automaton* automaton, char wanted) {
  bool found = *automaton->cursor == wanted;
  automaton->cursor += found;
  return found;
}

static unsigned take_character(Automaton* automaton) {
  consume(automaton, '\\');
  CHECK(*automaton->cursor != '\0');
  return (uint8_t)*automaton->cursor++;
}

static Set parse_characters(Automaton* automaton) {
  Set set = {{0}};
  bool negated = false;
  if (consume(automaton, '.')) {
    negated = true;
  } else if (consume(automaton, '[')) {
    negated = consume(automaton, '^');
    while (!consume(automaton, ']')) {
      unsigned low = take_character(automaton);
      unsigned high = consume(automaton, '-') ? take_character(automaton) : low;
      for (; low <= high; low++) {
        insert(&set, low);
      }
    }
  } else {
    insert(&set, take_character(automaton));
  }
  for (int i = 0; negated && i < COUNT_OF(set.words); i++) {
    set.words[i] = ~set.words[i];
  }
  // Nothing matches the end of a line.
  set.words[0] &= ~1U;
  return set;
}

static Fragment parse_alternatives(Automaton* automaton);

static Fragment parse_atom(Automaton* automaton) {
  if (consume(automaton, '(')) {
    Fragment inner = parse_alternatives(automaton);
    CHECK(consume(automaton, ')'));
    return inner;
  }
  int state = add_state(automaton, STATE_CONSUME, 0, 0);
  automaton->states[state].characters = parse_characters(automaton);
  return (Fragment){state, state};
}

// What is repeated must not match the empty string.
static Fragment parse_repetition(Automaton* automaton) {
  Fragment body = parse_atom(automaton);
  char suffix = *automaton->cursor;
  if (suffix != '*' && suffix != '+' && suffix != '?') {
    return body;
  }
  automaton->cursor++;
  int done = add_state(automaton, STATE_PASS, 0, 0);
  int fork = add_state(automaton, STATE_FORK, body.first, done);
  connect(automaton, body.last, suffix == '?' ? done : fork);
  return (Fragment){suffix == '+' ? body.first : fork, done};
}

static Fragment parse_sequence(Automaton* automaton) {
  Fragment whole = parse_repetition(automaton);
  while (*automaton->cursor != '\0' && *automaton->cursor != '|' && *automaton->cursor != ')') {
    Fragment part = parse_repetition(automaton);
    connect(automaton, whole.last, part.first);
    whole.last = part.last;
  }
  return whole;
}

static Fragment parse_alternatives(Automaton* automaton) {
  Fragment left = parse_sequence(automaton);
  if (!consume(automaton, '|')) {
    return left;
  }
  Fragment right = parse_alternatives(automaton);
  int join = add_state(automaton, STATE_PASS, 0, 0);
  connect(automaton, left.last, join);
  connect(automaton, right.last, join);
  return (Fragment){add_state(automaton, STATE_FORK, left.first, right.first), join};
}

static void compile(Automaton* automaton, const char* pattern) {
  automaton->count = 0;
  automaton->cursor = pattern;
  Fragment whole = parse_alternatives(automaton);
  CHECK(*automaton->cursor == '\0');
  automaton->start = whole.first;
  automaton->accept = add_state(automaton, STATE_ACCEPT, 0, 0);
  connect(automaton, whole.last, automaton->accept);
}

// Returns the end of the greedy match that starts here, or null.
static const uint8_t* backtrack(const Automaton* automaton, int index, const uint8_t* text) {
  for (;;) {
    const State* state = &automaton->states[index];
    switch (state->kind) {
    case STATE_CONSUME:
      if (!contains(&state->characters, *text++)) {
        return NULL;
      }
      index = state->next;
      break;
    case STATE_FORK: {
      const uint8_t* end = backtrack(automaton, state->next, text);
      if (end != NULL) {
        return end;
      }
      index = state->other;
      break;
    }
    case STATE_PASS:
      index = state->next;
      break;
    case STATE_ACCEPT:
      return text;
    }
  }
}

// Returns the length of the leftmost match, or -1.
static int search_by_backtracking(const Automaton* automaton, const uint8_t* line) {
  for (; *line != 0; line++) {
    const uint8_t* end = backtrack(automaton, automaton->start, line);
    if (end != NULL) {
      return (int)(end - line);
    }
  }
  return -1;
}

// The set tells which states are reached; the list holds those that consume a character.
typedef struct {
  Set reached;
  uint8_t waiting[MAX_STATES];
  int count;
} Frontier;

static void reach(const Automaton* automaton, Frontier* frontier, unsigned index) {
  if (contains(&frontier->reached, index)) {
    return;
  }
  const State* state = &automaton->states[index];
  insert(&frontier->reached, index);
  if (state->kind == STATE_CONSUME) {
    frontier->waiting[frontier->count++] = (uint8_t)index;
  } else if (state->kind != STATE_ACCEPT) {
    reach(automaton, frontier, state->next);
    if (state->kind == STATE_FORK) {
      reach(automaton, frontier, state->other);
    }
  }
}

static void restart(const Automaton* automaton, Frontier* frontier) {
  frontier->reached = (Set){{0}};
  frontier->count = 0;
  reach(automaton, frontier, (unsigned)automaton->start);
}

// A match may begin anywhere, so each step also enters the start state.
static void advance(const Automaton* automaton, const Frontier* from, uint8_t character,
                    Frontier* to) {
  restart(automaton, to);
  for (int i = 0; i < from->count; i++) {
    const State* state = &automaton->states[from->waiting[i]];
    if (contains(&state->characters, character)) {
      reach(automaton, to, state->next);
    }
  }
}

static bool accepts(const Automaton* automaton, const Frontier* frontier) {
  return contains(&frontier->reached, (unsigned)automaton->accept);
}

// Returns where the first match to finish does so, or -1.
static int search_by_simulation(const Automaton* automaton, const uint8_t* line) {
  Frontier frontiers[2];
  restart(automaton, &frontiers[0]);
  for (int i = 0; line[i] != 0; i++) {
    advance(automaton, &frontiers[i & 1], line[i], &frontiers[~i & 1]);
    if (accepts(automaton, &frontiers[~i & 1])) {
      return i;
    }
  }
  return -1;
}

// Subset 0 stands for a transition that is not yet known, and subset 1 is the start.
typedef struct {
  Frontier frontiers[MAX_SUBSETS];
  uint16_t transitions[MAX_SUBSETS][ALPHABET];
  bool accepting[MAX_SUBSETS];
  int count;
} Subsets;

static bool same_set(const Set* left, const Set* right) {
  uint32_t difference = 0;
  for (int i = 0; i < COUNT_OF(left->words); i++) {
    difference |= left->words[i] ^ right->words[i];
  }
  return difference == 0;
}

static uint16_t intern(const Automaton* automaton, Subsets* subsets, const Frontier* frontier) {
  for (int i = 1; i < subsets->count; i++) {
    if (same_set(&subsets->frontiers[i].reached, &frontier->reached)) {
      return (uint16_t)i;
    }
  }
  CHECK(subsets->count < MAX_SUBSETS);
  subsets->frontiers[subsets->count] = *frontier;
  subsets->accepting[subsets->count] = accepts(automaton, frontier);
  memset(subsets->transitions[subsets->count], 0, sizeof subsets->transitions[0]);
  return (uint16_t)subsets->count++;
}

static int search_by_table(const Automaton* automaton, Subsets* subsets, const uint8_t* line) {
  int current = 1;
  for (int i = 0; line[i] != 0; i++) {
    uint16_t* transition = &subsets->transitions[current][line[i]];
    if (*transition == 0) {
      Frontier next;
      advance(automaton, &subsets->frontiers[current], line[i], &next);
      *transition = intern(automaton, subsets, &next);
    }
    current = *transition;
    if (subsets->accepting[current]) {
      return i;
    }
  }
  return -1;
}

static uint8_t lines[LINES][LINE_SIZE];

// In a shape, "a" stands for a letter, "9" for a digit and "x" for a base of DNA.
static void generate_line(Random* random, uint8_t* line) {
  static const char* const shapes[] = {
      "aaaa", "aaaaaaa", "aa",        "aaaaing",     "aaaaa@aaa.org",  "999.99.9.999", "9999-99-99",
      "aaa",  "-9.99e9", "aaa(aa,9)", "\"aaa aaa\"", "xxxxxxxxxxxxxx", "aaaaaed",      "999"};
  int length = 0;
  while (length < LINE_SIZE - 40) {
    for (const char* shape = shapes[random_below(random, COUNT_OF(shapes))]; *shape != '\0';
         shape++) {
      int character = (uint8_t)*shape;
      if (character == 'a') {
        character += random_below(random, 26);
      } else if (character == '9') {
        character -= random_below(random, 10);
      } else if (character == 'x') {
        character = (uint8_t)"acgt"[random_below(random, 4)];
      }
      line[length++] = (uint8_t)character;
    }
    line[length++] = ' ';
  }
}

static void test_pattern(const char* pattern) {
  static Automaton automaton;
  static Subsets subsets;
  Frontier start;
  compile(&automaton, pattern);
  restart(&automaton, &start);
  subsets.count = 1;
  intern(&automaton, &subsets, &start);
  int matches = 0;
  uint32_t checksum = 0;
  for (int i = 0; i < LINES; i++) {
    int length = search_by_backtracking(&automaton, lines[i]);
    int end = search_by_simulation(&automaton, lines[i]);
    CHECK((length < 0) == (end < 0));
    CHECK(end == search_by_table(&automaton, &subsets, lines[i]));
    matches += length >= 0;
    checksum = mix(mix(checksum, (uint32_t)length), (uint32_t)end);
  }
  printf("%s: %d lines, %d states, %d subsets, checksum %08" PRIx32 "\n", pattern, matches,
         automaton.count, subsets.count - 1, checksum);
}

int main(void) {
  static const char* const patterns[] = {
      "[a-z]+@[a-m]+\\.(com|org|net)",
      "([0-9]+\\.)+2[0-5][0-9]",
      "(19|20)[0-9][0-9]-[0-9]+-[0-3][0-9]",
      "-?[0-9]+(\\.[0-9]+)?e[5-9]",
      "\"[^\"]*q[^\" ]*\"",
      "[a-z]+\\(([a-z]+,)*[0-4]\\)",
      "a[acgt][acgt][acgt][acgt][acgt](tt|gc)+a",
      "[aeiou].*z.*(ing|ed) ",
  };
  Random random = random_seeded(12);
  for (int i = 0; i < LINES; i++) {
    generate_line(&random, lines[i]);
  }
  for (int i = 0; i < COUNT_OF(patterns); i++) {
    test_pattern(patterns[i]);
  }
  return 0;
}
