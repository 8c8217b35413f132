// A clause-learning SAT solver on pigeonhole, queens, Sudoku and random formulas.
//
// Stresses irregular control flow, loops with several exits, signed bytes, and fields at large
// offsets in one big struct.
#include "common.h"

enum { MAX_VARIABLES = 768, MAX_LITERALS = 2 * MAX_VARIABLES, ARENA_SIZE = 1 << 19 };
enum { NO_CLAUSE = 0, RESTART_UNIT = 64, RANDOM_VARIABLES = 120, RANDOM_FORMULAS = 10 };

// A clause is a run of words in the arena. Its first two literals are watched, and each has a
// link to the next clause that watches the same literal.
enum { CLAUSE_SIZE, CLAUSE_LINKS, CLAUSE_LITERALS = CLAUSE_LINKS + 2 };

// Literal 2v says that variable v is true, and literal 2v + 1 that it is false.
typedef struct {
  int variable_count;
  int arena_size;
  int trail_size;
  int propagated;
  int level;
  int conflicts;
  uint32_t bump;
  int8_t values[MAX_LITERALS]; // 1 for true, -1 for false, 0 for unassigned.
  int watchers[MAX_LITERALS];
  int reasons[MAX_VARIABLES];
  int16_t levels[MAX_VARIABLES];
  int16_t trail[MAX_VARIABLES];
  uint32_t activities[MAX_VARIABLES];
  bool was_true[MAX_VARIABLES];
  bool seen[MAX_VARIABLES];
  int* arena;
} Solver;

static int positive(int variable) {
  return 2 * variable;
}

static int negative(int variable) {
  return (2 * variable) + 1;
}

static void reset(Solver* solver, int variable_count) {
  static int arena[ARENA_SIZE];
  CHECK(variable_count <= MAX_VARIABLES);
  memset(solver, 0, sizeof *solver);
  solver->variable_count = variable_count;
  solver->arena = arena;
  solver->arena_size = NO_CLAUSE + 1;
  solver->bump = 1 << 10;
}

static void assign(Solver* solver, int literal, int reason) {
  solver->values[literal] = 1;
  solver->values[literal ^ 1] = -1;
  solver->levels[literal >> 1] = (int16_t)solver->level;
  solver->reasons[literal >> 1] = reason;
  solver->trail[solver->trail_size++] = (int16_t)literal;
}

static void watch(Solver* solver, int clause, int slot) {
  int literal = solver->arena[clause + CLAUSE_LITERALS + slot];
  solver->arena[clause + CLAUSE_LINKS + slot] = solver->watchers[literal];
  solver->watchers[literal] = clause;
}

// A clause needs at least two literals, all different.
static int add_clause(Solver* solver, const int* literals, int count) {
  int clause = solver->arena_size;
  solver->arena_size += CLAUSE_LITERALS + count;
  CHECK(count >= 2 && solver->arena_size <= ARENA_SIZE);
  solver->arena[clause + CLAUSE_SIZE] = count;
  for (int i = 0; i < count; i++) {
    solver->arena[clause + CLAUSE_LITERALS + i] = literals[i];
  }
  watch(solver, clause, 0);
  watch(solver, clause, 1);
  return clause;
}

// Visits the clauses that watch a literal which has become false. Returns one that is violated.
static int visit_watchers(Solver* solver, int falsified) {
  for (int* link = &solver->watchers[falsified]; *link != NO_CLAUSE;) {
    int clause = *link;
    int size = solver->arena[clause + CLAUSE_SIZE];
    int* literals = &solver->arena[clause + CLAUSE_LITERALS];
    int slot = literals[1] == falsified;
    int other = literals[!slot];
    int* next = &solver->arena[clause + CLAUSE_LINKS + slot];
    if (solver->values[other] > 0) {
      link = next;
      continue;
    }
    int candidate = 2;
    while (candidate < size && solver->values[literals[candidate]] < 0) {
      candidate++;
    }
    if (candidate < size) {
      literals[slot] = literals[candidate];
      literals[candidate] = falsified;
      *link = *next;
      watch(solver, clause, slot);
    } else if (solver->values[other] < 0) {
      return clause;
    } else {
      assign(solver, other, clause);
      link = next;
    }
  }
  return NO_CLAUSE;
}

static int propagate(Solver* solver) {
  int conflict = NO_CLAUSE;
  while (conflict == NO_CLAUSE && solver->propagated < solver->trail_size) {
    conflict = visit_watchers(solver, solver->trail[solver->propagated++] ^ 1);
  }
  return conflict;
}

static void backjump(Solver* solver, int level) {
  while (solver->trail_size > 0) {
    int literal = solver->trail[solver->trail_size - 1];
    if (solver->levels[literal >> 1] <= level) {
      break;
    }
    solver->values[literal] = solver->values[literal ^ 1] = 0;
    solver->was_true[literal >> 1] = (literal & 1) == 0;
    solver->trail_size--;
  }
  solver->propagated = solver->trail_size;
  solver->level = level;
}

// Later conflicts count for more. Everything is scaled down before it can overflow.
static void decay_activities(Solver* solver) {
  solver->bump += solver->bump / 16;
  if (solver->bump > 1U << 24) {
    solver->bump >>= 14;
    for (int variable = 0; variable < solver->variable_count; variable++) {
      solver->activities[variable] >>= 14;
    }
  }
}

// Resolves back to the first unique implication point, whose negation is put first.
static int analyse(Solver* solver, int clause, int* learnt) {
  int count = 1;
  int unresolved = 0;
  int pivot = -1;
  int place = solver->trail_size;
  do {
    const int* literals = &solver->arena[clause + CLAUSE_LITERALS];
    for (int i = 0; i < solver->arena[clause + CLAUSE_SIZE]; i++) {
      int variable = literals[i] >> 1;
      if (literals[i] == pivot || solver->seen[variable] || solver->levels[variable] == 0) {
        continue;
      }
      solver->seen[variable] = true;
      solver->activities[variable] += solver->bump;
      if (solver->levels[variable] == solver->level) {
        unresolved++;
      } else {
        learnt[count++] = literals[i];
      }
    }
    do {
      pivot = solver->trail[--place];
    } while (!solver->seen[pivot >> 1]);
    solver->seen[pivot >> 1] = false;
    clause = solver->reasons[pivot >> 1];
  } while (--unresolved > 0);
  learnt[0] = pivot ^ 1;
  return count;
}

static void learn(Solver* solver, int conflict) {
  int learnt[MAX_VARIABLES];
  int count = analyse(solver, conflict, learnt);
  // The second watch must be the literal that was assigned last.
  for (int i = 1; i < count; i++) {
    int literal = learnt[i];
    solver->seen[literal >> 1] = false;
    if (solver->levels[literal >> 1] > solver->levels[learnt[1] >> 1]) {
      learnt[i] = learnt[1];
      learnt[1] = literal;
    }
  }
  backjump(solver, count == 1 ? 0 : solver->levels[learnt[1] >> 1]);
  assign(solver, learnt[0], count == 1 ? NO_CLAUSE : add_clause(solver, learnt, count));
  decay_activities(solver);
}

// Returns false when every variable has a value.
static bool decide(Solver* solver) {
  int best = -1;
  for (int variable = 0; variable < solver->variable_count; variable++) {
    if (solver->values[positive(variable)] == 0 &&
        (best < 0 || solver->activities[variable] > solver->activities[best])) {
      best = variable;
    }
  }
  if (best < 0) {
    return false;
  }
  solver->level++;
  assign(solver, solver->was_true[best] ? positive(best) : negative(best), NO_CLAUSE);
  return true;
}

// Luby's sequence 1, 1, 2, 1, 1, 2, 4, ..., indexed from one.
static int luby(int index) {
  int span = 1;
  while (span < index) {
    span = (2 * span) + 1;
  }
  return span == index ? (span + 1) / 2 : luby(index - (span / 2));
}

// The model must satisfy the learnt clauses too.
static void check_model(const Solver* solver) {
  for (int clause = NO_CLAUSE + 1; clause < solver->arena_size;) {
    int size = solver->arena[clause + CLAUSE_SIZE];
    bool satisfied = false;
    for (int i = 0; i < size; i++) {
      satisfied |= solver->values[solver->arena[clause + CLAUSE_LITERALS + i]] > 0;
    }
    CHECK(satisfied);
    clause += CLAUSE_LITERALS + size;
  }
}

static bool solve(Solver* solver) {
  int restarts = 1;
  int budget = RESTART_UNIT;
  for (;;) {
    int conflict = propagate(solver);
    if (conflict != NO_CLAUSE) {
      if (solver->level == 0) {
        return false;
      }
      solver->conflicts++;
      budget--;
      learn(solver, conflict);
    } else if (budget <= 0) {
      budget = RESTART_UNIT * luby(++restarts);
      backjump(solver, 0);
    } else if (!decide(solver)) {
      check_model(solver);
      return true;
    }
  }
}

static bool report(Solver* solver, const char* name) {
  bool satisfiable = solve(solver);
  uint32_t checksum = 0;
  for (int i = 0; i < solver->trail_size; i++) {
    checksum = mix(checksum, (uint32_t)solver->trail[i]);
  }
  printf("%s: %s after %d conflicts, checksum %08" PRIx32 "\n", name,
         satisfiable ? "satisfiable" : "unsatisfiable", solver->conflicts, checksum);
  return satisfiable;
}

static void forbid_both(Solver* solver, int first, int second) {
  const int literals[2] = {negative(first), negative(second)};
  add_clause(solver, literals, 2);
}

// At least one of a run of variables is true.
static void require_any(Solver* solver, int first, int count) {
  int literals[32];
  CHECK(count >= 2 && count <= COUNT_OF(literals));
  for (int i = 0; i < count; i++) {
    literals[i] = positive(first + i);
  }
  add_clause(solver, literals, count);
}

static void test_pigeonhole(Solver* solver, int holes) {
  reset(solver, (holes + 1) * holes);
  for (int pigeon = 0; pigeon <= holes; pigeon++) {
    require_any(solver, pigeon * holes, holes);
    for (int other = 0; other < pigeon; other++) {
      for (int hole = 0; hole < holes; hole++) {
        forbid_both(solver, (pigeon * holes) + hole, (other * holes) + hole);
      }
    }
  }
  CHECK(!report(solver, "pigeonhole"));
}

static void test_queens(Solver* solver) {
  enum { SIZE = 16 };
  reset(solver, SIZE * SIZE);
  for (int square = 0; square < SIZE * SIZE; square++) {
    if (square % SIZE == 0) {
      require_any(solver, square, SIZE);
    }
    for (int other = 0; other < square; other++) {
      int rows = (square / SIZE) - (other / SIZE);
      int columns = abs((square % SIZE) - (other % SIZE));
      if (rows == 0 || columns == 0 || rows == columns) {
        forbid_both(solver, square, other);
      }
    }
  }
  CHECK(report(solver, "queens"));
}

static bool cells_clash(int first, int second) {
  return first / 9 == second / 9 || first % 9 == second % 9 ||
         (first / 27 == second / 27 && first % 9 / 3 == second % 9 / 3);
}

// The clues come from a regular full grid, so there is a solution.
static void test_sudoku(Solver* solver, Random* random) {
  reset(solver, 81 * 9);
  for (int cell = 0; cell < 81; cell++) {
    require_any(solver, 9 * cell, 9);
    for (int other = 0; other < cell; other++) {
      for (int digit = 0; digit < 9 && cells_clash(cell, other); digit++) {
        forbid_both(solver, (9 * cell) + digit, (9 * other) + digit);
      }
    }
    if (random_below(random, 81) < 22) {
      int digit = ((cell / 9 * 3) + (cell / 27) + cell) % 9;
      assign(solver, positive((9 * cell) + digit), NO_CLAUSE);
    }
  }
  CHECK(report(solver, "Sudoku"));
  char grid[82] = {0};
  for (int variable = 0; variable < 81 * 9; variable++) {
    if (solver->values[positive(variable)] > 0) {
      grid[variable / 9] = (char)('1' + (variable % 9));
    }
  }
  printf("  %s\n", grid);
}

// Three literals a clause and 4.26 clauses a variable, where about half are satisfiable.
static void test_random_formula(Solver* solver, Random* random) {
  reset(solver, RANDOM_VARIABLES);
  for (int clauses = 0; clauses < RANDOM_VARIABLES * 426 / 100;) {
    int literals[3];
    for (int i = 0; i < 3; i++) {
      literals[i] = random_below(random, 2 * RANDOM_VARIABLES);
    }
    if ((literals[0] ^ literals[1]) > 1 && (literals[0] ^ literals[2]) > 1 &&
        (literals[1] ^ literals[2]) > 1) {
      add_clause(solver, literals, 3);
      clauses++;
    }
  }
  report(solver, "random 3-SAT");
}

int main(void) {
  static Solver solver;
  Random random = random_seeded(16);
  test_pigeonhole(&solver, opaque(6));
  test_queens(&solver);
  test_sudoku(&solver, &random);
  for (int i = 0; i < RANDOM_FORMULAS; i++) {
    test_random_formula(&solver, &random);
  }
  return 0;
}
