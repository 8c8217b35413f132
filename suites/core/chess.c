// A bitboard chess engine: legal move generation checked by perft, and an alpha-beta search.
//
// Stresses 64-bit logic, bit scans and variable 64-bit shifts, which on a 32-bit target need
// register pairs and flag-setting sequences, often with a comparison live across them.
#include "common.h"

// Bit 0 is a1, bit 7 is h1 and bit 63 is h8.
typedef uint64_t Bitboard;

enum { WHITE, BLACK };
enum { PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, NO_PIECE };
// The first four run towards higher squares; adding four gives the opposite direction.
enum { NORTH, EAST, NORTH_EAST, NORTH_WEST, SOUTH, WEST, SOUTH_WEST, SOUTH_EAST };
enum { CASTLE_SHORT = 1, CASTLE_LONG = 2 };
enum { NO_SQUARE = 64, MAX_MOVES = 256, TABLE_SIZE = 1 << 14, MATE = 30000, MAX_PLY = 64 };
enum { BOUND_EXACT, BOUND_LOWER, BOUND_UPPER };

#define FILE_A 0x0101010101010101ULL
#define LAST_RANKS 0xFF000000000000FFULL

typedef struct {
  Bitboard pieces[6];
  Bitboard colours[2];
  uint64_t key; // Covers the pieces only; see full_key.
  uint8_t side;
  uint8_t castling; // Two bits a side, White's lowest.
  uint8_t en_passant;
} Position;

typedef struct {
  uint8_t from;
  uint8_t to;
  uint8_t piece;
  uint8_t becomes; // Differs from piece in a promotion.
} Move;

typedef struct {
  Move moves[MAX_MOVES];
  int count;
} MoveList;

typedef struct {
  uint64_t key;
  Move move;
  int16_t score;
  int8_t depth;
  uint8_t bound;
} TableEntry;

static const int piece_values[7] = {100, 320, 330, 500, 900, 0, 0};
static const char piece_letters[] = "PNBRQKpnbrqk";

static Bitboard rays[8][64];
static Bitboard between[64][64];
static Bitboard line_through[64][64];
static Bitboard knight_attacks[64];
static Bitboard king_attacks[64];
static Bitboard pawn_attacks[2][64];
static uint64_t piece_keys[2][6][64];
static uint64_t state_keys[2 + 16 + 65];
static uint8_t castling_lost[64];
static TableEntry table[TABLE_SIZE];
static int history[6][64];
static uint32_t nodes_searched;

static Bitboard bit(int square) {
  return (Bitboard)1 << square;
}

static int count_bits(Bitboard board) {
  board -= (board >> 1) & 0x5555555555555555ULL;
  board = (board & 0x3333333333333333ULL) + ((board >> 2) & 0x3333333333333333ULL);
  board = (board + (board >> 4)) & 0x0F0F0F0F0F0F0F0FULL;
  return (int)((board * 0x0101010101010101ULL) >> 56);
}

// The board must not be empty.
static int highest_square(Bitboard board) {
#ifdef __GNUC__
  return 63 - __builtin_clzll(board);
#else
  for (int shift = 1; shift < 64; shift *= 2) {
    board |= board >> shift;
  }
  return count_bits(board) - 1;
#endif
}

// The board must not be empty.
static int lowest_square(Bitboard board) {
  return highest_square(board & (0 - board));
}

static int pop_square(Bitboard* board) {
  int square = lowest_square(*board);
  *board &= *board - 1;
  return square;
}

static Bitboard step(int square, int files, int ranks) {
  int file = (square & 7) + files;
  int rank = (square >> 3) + ranks;
  return file >= 0 && file < 8 && rank >= 0 && rank < 8 ? bit((rank * 8) + file) : 0;
}

static void initialise_geometry(void) {
  static const int file_steps[8] = {0, 1, 1, -1, 0, -1, -1, 1};
  static const int rank_steps[8] = {1, 0, 1, 1, -1, 0, -1, -1};
  static const int jumps[8] = {1, 2, 2, 1, -1, -2, -2, -1};
  for (int square = 0; square < 64; square++) {
    for (int direction = 0; direction < 8; direction++) {
      int files = file_steps[direction];
      int ranks = rank_steps[direction];
      king_attacks[square] |= step(square, files, ranks);
      knight_attacks[square] |= step(square, jumps[direction], jumps[(direction + 2) & 7]);
      for (int distance = 1; distance < 8; distance++) {
        rays[direction][square] |= step(square, files * distance, ranks * distance);
      }
    }
    pawn_attacks[WHITE][square] = step(square, -1, 1) | step(square, 1, 1);
    pawn_attacks[BLACK][square] = step(square, -1, -1) | step(square, 1, -1);
    for (int direction = 0; direction < 8; direction++) {
      Bitboard ray = rays[direction][square];
      for (Bitboard rest = ray; rest != 0;) {
        int other = pop_square(&rest);
        line_through[square][other] = ray | rays[direction ^ 4][square];
        Bitboard low = bit(square < other ? square : other);
        Bitboard high = bit(square < other ? other : square);
        between[square][other] = ray & (high - (low << 1));
      }
    }
  }
  for (int side = WHITE; side <= BLACK; side++) {
    int corner = side * 56;
    castling_lost[corner] = (uint8_t)(CASTLE_LONG << (2 * side));
    castling_lost[corner + 7] = (uint8_t)(CASTLE_SHORT << (2 * side));
    castling_lost[corner + 4] = castling_lost[corner] | castling_lost[corner + 7];
  }
}

static void initialise_keys(void) {
  Random random = random_seeded(1);
  for (int piece = PAWN; piece <= KING; piece++) {
    for (int square = 0; square < 64; square++) {
      piece_keys[WHITE][piece][square] = random_u64(&random);
      piece_keys[BLACK][piece][square] = random_u64(&random);
    }
  }
  for (int i = 0; i < COUNT_OF(state_keys); i++) {
    state_keys[i] = random_u64(&random);
  }
}

// Attacks along a direction and its opposite. Subtracting the nearest blocker below the square
// from the blockers above it flips exactly the bits between the two.
static Bitboard line_attacks(int direction, int square, Bitboard occupied) {
  Bitboard upper = rays[direction][square];
  Bitboard lower = rays[direction + 4][square];
  Bitboard above = upper & occupied;
  Bitboard nearest_below = bit(highest_square((lower & occupied) | 1));
  return (upper | lower) & (above ^ (above - nearest_below));
}

static Bitboard bishop_attacks(int square, Bitboard occupied) {
  return line_attacks(NORTH_EAST, square, occupied) | line_attacks(NORTH_WEST, square, occupied);
}

static Bitboard rook_attacks(int square, Bitboard occupied) {
  return line_attacks(NORTH, square, occupied) | line_attacks(EAST, square, occupied);
}

static Bitboard piece_attacks(int piece, int square, Bitboard occupied) {
  switch (piece) {
  case KNIGHT:
    return knight_attacks[square];
  case BISHOP:
    return bishop_attacks(square, occupied);
  case ROOK:
    return rook_attacks(square, occupied);
  case QUEEN:
    return bishop_attacks(square, occupied) | rook_attacks(square, occupied);
  default:
    return king_attacks[square];
  }
}

static Bitboard occupancy(const Position* position) {
  return position->colours[WHITE] | position->colours[BLACK];
}

static int king_square(const Position* position, int side) {
  return lowest_square(position->pieces[KING] & position->colours[side]);
}

static Bitboard enemy_sliders_seeing(const Position* position, int square, Bitboard occupied) {
  const Bitboard* pieces = position->pieces;
  return position->colours[position->side ^ 1] &
         ((bishop_attacks(square, occupied) & (pieces[BISHOP] | pieces[QUEEN])) |
          (rook_attacks(square, occupied) & (pieces[ROOK] | pieces[QUEEN])));
}

static Bitboard enemy_attackers(const Position* position, int square, Bitboard occupied) {
  Bitboard leapers = (pawn_attacks[position->side][square] & position->pieces[PAWN]) |
                     (knight_attacks[square] & position->pieces[KNIGHT]) |
                     (king_attacks[square] & position->pieces[KING]);
  return (leapers & position->colours[position->side ^ 1]) |
         enemy_sliders_seeing(position, square, occupied);
}

static Bitboard checkers_of(const Position* position) {
  return enemy_attackers(position, king_square(position, position->side), occupancy(position));
}

static int piece_on(const Position* position, int square) {
  int piece = PAWN;
  while (piece < NO_PIECE && ((position->pieces[piece] >> square) & 1) == 0) {
    piece++;
  }
  return piece;
}

static void toggle(Position* position, int side, int piece, int square) {
  position->pieces[piece] ^= bit(square);
  position->colours[side] ^= bit(square);
  position->key ^= piece_keys[side][piece][square];
}

static uint64_t full_key(const Position* position) {
  return position->key ^ state_keys[position->side] ^ state_keys[2 + position->castling] ^
         state_keys[18 + position->en_passant];
}

// Reads the first three fields of Forsyth-Edwards notation.
static Position parse_position(const char* text) {
  Position position = {.en_passant = NO_SQUARE};
  for (int square = 56; *text != ' '; text++) {
    if (*text == '/') {
      square -= 16;
    } else if (*text >= '1' && *text <= '8') {
      square += *text - '0';
    } else {
      int index = (int)(strchr(piece_letters, *text) - piece_letters);
      CHECK(square >= 0 && square < 64);
      toggle(&position, index / 6, index % 6, square++);
    }
  }
  position.side = text[1] == 'w' ? WHITE : BLACK;
  for (int right = 0; right < 4; right++) {
    if (strchr(text + 3, "KQkq"[right]) != NULL) {
      position.castling |= (uint8_t)(1 << right);
    }
  }
  return position;
}

static Position play(const Position* before, Move move) {
  Position after = *before;
  int side = before->side;
  int captured = (before->colours[side ^ 1] & bit(move.to)) ? piece_on(before, move.to) : NO_PIECE;
  if (captured != NO_PIECE) {
    toggle(&after, side ^ 1, captured, move.to);
  }
  toggle(&after, side, move.piece, move.from);
  toggle(&after, side, move.becomes, move.to);
  after.en_passant = NO_SQUARE;
  if (move.piece == PAWN && move.to == before->en_passant) {
    toggle(&after, side ^ 1, PAWN, move.to ^ 8);
  } else if (move.piece == PAWN && (move.from ^ move.to) == 16) {
    after.en_passant = move.to ^ 8;
  } else if (move.piece == KING && abs(move.to - move.from) == 2) {
    toggle(&after, side, ROOK, move.to > move.from ? move.from + 3 : move.from - 4);
    toggle(&after, side, ROOK, (move.from + move.to) / 2);
  }
  after.castling &= (uint8_t)~(castling_lost[move.from] | castling_lost[move.to]);
  after.side ^= 1;
  return after;
}

static void add_moves(MoveList* list, int piece, int from, Bitboard targets) {
  while (targets != 0) {
    int to = pop_square(&targets);
    Move move = {(uint8_t)from, (uint8_t)to, (uint8_t)piece, (uint8_t)piece};
    if (piece == PAWN && (bit(to) & LAST_RANKS) != 0) {
      for (move.becomes = QUEEN; move.becomes > KNIGHT; move.becomes--) {
        list->moves[list->count++] = move;
      }
    }
    list->moves[list->count++] = move;
  }
}

static Bitboard pinned_pieces(const Position* position, int king) {
  Bitboard pinned = 0;
  Bitboard snipers = enemy_sliders_seeing(position, king, position->colours[position->side ^ 1]);
  while (snipers != 0) {
    Bitboard blockers = between[king][pop_square(&snipers)] & position->colours[position->side];
    if ((blockers & (blockers - 1)) == 0) {
      pinned |= blockers;
    }
  }
  return pinned;
}

static Bitboard pawn_targets(const Position* position, int from) {
  int side = position->side;
  Bitboard empty = ~occupancy(position);
  // Eight bits up and then none or sixteen down is one rank forward for either side.
  Bitboard single = (bit(from + 8) >> (16 * side)) & empty;
  Bitboard third_rank = (Bitboard)0xFF << (16 + (24 * side));
  Bitboard twice = (((single & third_rank) << 8) >> (16 * side)) & empty;
  return single | twice | (pawn_attacks[side][from] & position->colours[side ^ 1]);
}

// Two pawns leave one rank at once, which pin detection misses, so the result is tested directly.
static void add_en_passant(const Position* position, int king, MoveList* list) {
  int to = position->en_passant;
  Bitboard capturers = pawn_attacks[position->side ^ 1][to] & position->pieces[PAWN] &
                       position->colours[position->side];
  while (capturers != 0) {
    int from = pop_square(&capturers);
    Bitboard occupied = occupancy(position) ^ bit(from) ^ bit(to) ^ bit(to ^ 8);
    if ((enemy_attackers(position, king, occupied) & ~bit(to ^ 8)) == 0) {
      add_moves(list, PAWN, from, bit(to));
    }
  }
}

// The king must not be in check.
static void add_castling(const Position* position, int king, MoveList* list) {
  Bitboard occupied = occupancy(position);
  for (int right = CASTLE_SHORT; right <= CASTLE_LONG; right++) {
    int towards = right == CASTLE_SHORT ? 1 : -1;
    int rook = right == CASTLE_SHORT ? king + 3 : king - 4;
    if (((position->castling >> (2 * position->side)) & right) != 0 &&
        (between[king][rook] & occupied) == 0 &&
        enemy_attackers(position, king + towards, occupied) == 0 &&
        enemy_attackers(position, king + (2 * towards), occupied) == 0) {
      add_moves(list, KING, king, bit(king + (2 * towards)));
    }
  }
}

static void generate_moves(const Position* position, bool captures_only, MoveList* list) {
  Bitboard own = position->colours[position->side];
  Bitboard occupied = occupancy(position);
  Bitboard allowed = captures_only ? occupied ^ own : ~own;
  Bitboard checkers = checkers_of(position);
  int king = king_square(position, position->side);
  list->count = 0;
  for (Bitboard steps = king_attacks[king] & allowed; steps != 0;) {
    int to = pop_square(&steps);
    if (enemy_attackers(position, to, occupied ^ bit(king)) == 0) {
      add_moves(list, KING, king, bit(to));
    }
  }
  if ((checkers & (checkers - 1)) != 0) {
    return;
  }
  if (checkers != 0) {
    allowed &= checkers | between[king][lowest_square(checkers)];
  } else if (!captures_only) {
    add_castling(position, king, list);
  }
  if (position->en_passant != NO_SQUARE) {
    add_en_passant(position, king, list);
  }
  Bitboard pinned = pinned_pieces(position, king);
  for (int piece = PAWN; piece < KING; piece++) {
    for (Bitboard movers = position->pieces[piece] & own; movers != 0;) {
      int from = pop_square(&movers);
      Bitboard targets =
          piece == PAWN ? pawn_targets(position, from) : piece_attacks(piece, from, occupied);
      if (((pinned >> from) & 1) != 0) {
        targets &= line_through[king][from];
      }
      add_moves(list, piece, from, targets & allowed);
    }
  }
}

static uint64_t perft(const Position* position, int depth) {
  MoveList list;
  generate_moves(position, false, &list);
  if (depth == 1) {
    return (uint64_t)list.count;
  }
  uint64_t leaves = 0;
  for (int i = 0; i < list.count; i++) {
    Position next = play(position, list.moves[i]);
    leaves += perft(&next, depth - 1);
  }
  return leaves;
}

// Each term compares the results of two variable shifts, so their expansions interleave.
static int evaluate_pawn(int side, int square, Bitboard friends, Bitboard enemies) {
  int file = square & 7;
  int rank = square >> 3;
  Bitboard own_file = FILE_A << file;
  Bitboard neighbours = (file > 0 ? FILE_A << (file - 1) : 0) | (file < 7 ? own_file << 1 : 0);
  Bitboard ahead = side == WHITE ? ~0ULL << (8 * (rank + 1)) : ~0ULL >> (8 * (8 - rank));
  int advance = side == WHITE ? rank : 7 - rank;
  int score = advance * 3;
  score += (enemies & ahead & (own_file | neighbours)) == 0 ? advance * advance * 3 : 0;
  score -= (friends & ahead & own_file) != 0 ? 12 : 0;
  score -= (friends & neighbours) == 0 ? 10 : 0;
  score += ((friends >> (square - 1)) & 7) > ((enemies >> ((square - 1) ^ 8)) & 7) ? 2 : 0;
  score += (friends << (63 - square)) > (enemies << square) ? 1 : -1;
  return score;
}

// In king moves. Both differences are taken before either sign is tested.
static int king_distance(int from, int to) {
  int files = (from & 7) - (to & 7);
  int ranks = (from >> 3) - (to >> 3);
  return abs(files) > abs(ranks) ? abs(files) : abs(ranks);
}

static int evaluate_side(const Position* position, int side) {
  Bitboard own = position->colours[side];
  Bitboard own_pawns = position->pieces[PAWN] & own;
  int enemy_king = king_square(position, side ^ 1);
  Bitboard king_zone = king_attacks[enemy_king];
  int score = 8 * count_bits(king_attacks[king_square(position, side)] & own_pawns);
  for (Bitboard pawns = own_pawns; pawns != 0;) {
    score += piece_values[PAWN] +
             evaluate_pawn(side, pop_square(&pawns), own_pawns, position->pieces[PAWN] & ~own);
  }
  for (int piece = KNIGHT; piece < KING; piece++) {
    for (Bitboard rest = position->pieces[piece] & own; rest != 0;) {
      int square = pop_square(&rest);
      Bitboard attacks = piece_attacks(piece, square, occupancy(position));
      score -= 2 * king_distance(square, enemy_king);
      score += piece_values[piece] + ((KING - piece) * count_bits(attacks & ~own));
      score += (attacks & king_zone) != 0 ? 9 : 0;
    }
  }
  return score;
}

static int evaluate(const Position* position) {
  return evaluate_side(position, position->side) - evaluate_side(position, position->side ^ 1);
}

// The remembered move first, then captures of big pieces by small ones, then by history.
static void rank_moves(const Position* position, const MoveList* list, Move hint, int* ranks) {
  for (int i = 0; i < list->count; i++) {
    Move move = list->moves[i];
    if (move.from == hint.from && move.to == hint.to && move.becomes == hint.becomes) {
      ranks[i] = 1 << 30;
    } else if ((occupancy(position) & bit(move.to)) != 0) {
      ranks[i] = (1 << 24) + (8 * piece_on(position, move.to)) - move.piece;
    } else {
      ranks[i] = history[move.piece][move.to];
    }
  }
}

static Move take_best_move(MoveList* list, int* ranks) {
  int best = 0;
  for (int i = 1; i < list->count; i++) {
    best = ranks[i] > ranks[best] ? i : best;
  }
  Move move = list->moves[best];
  list->count--;
  list->moves[best] = list->moves[list->count];
  ranks[best] = ranks[list->count];
  return move;
}

static int quiesce(const Position* position, int alpha, int beta) {
  nodes_searched++;
  int best = evaluate(position);
  if (best >= beta) {
    return best;
  }
  MoveList list;
  int ranks[MAX_MOVES];
  generate_moves(position, true, &list);
  rank_moves(position, &list, (Move){0, 0, 0, 0}, ranks);
  while (list.count > 0 && best < beta) {
    alpha = best > alpha ? best : alpha;
    Position next = play(position, take_best_move(&list, ranks));
    int score = -quiesce(&next, -beta, -alpha);
    best = score > best ? score : best;
  }
  return best;
}

static bool entry_decides(const TableEntry* entry, int depth, int alpha, int beta) {
  // Mate scores depend on the distance from the root, so they are not reused.
  if (entry->depth < depth || abs(entry->score) > MATE - MAX_PLY) {
    return false;
  }
  return entry->bound == BOUND_EXACT ||
         (entry->bound == BOUND_LOWER ? entry->score >= beta : entry->score <= alpha);
}

// Leaves the position's best move in the table.
static int search(const Position* position, int depth, int ply, int alpha, int beta) {
  if (depth == 0) {
    return quiesce(position, alpha, beta);
  }
  nodes_searched++;
  uint64_t key = full_key(position);
  TableEntry* entry = &table[(key >> 40) % TABLE_SIZE];
  Move best_move = {0, 0, 0, 0};
  if (entry->key == key) {
    if (entry_decides(entry, depth, alpha, beta)) {
      return entry->score;
    }
    best_move = entry->move;
  }
  MoveList list;
  int ranks[MAX_MOVES];
  generate_moves(position, false, &list);
  if (list.count == 0) {
    return checkers_of(position) != 0 ? ply - MATE : 0;
  }
  rank_moves(position, &list, best_move, ranks);
  int best = -MATE;
  while (list.count > 0 && best < beta) {
    Move move = take_best_move(&list, ranks);
    Position next = play(position, move);
    int score = -search(&next, depth - 1, ply + 1, -beta, best > alpha ? -best : -alpha);
    if (score > best) {
      best = score;
      best_move = move;
    }
  }
  uint8_t bound = best > alpha ? BOUND_EXACT : BOUND_UPPER;
  if (best >= beta) {
    bound = BOUND_LOWER;
    history[best_move.piece][best_move.to] += depth * depth;
  }
  *entry = (TableEntry){key, best_move, (int16_t)best, (int8_t)depth, bound};
  return best;
}

static int report_search(const char* name, const Position* position, int max_depth) {
  int score = 0;
  nodes_searched = 0;
  for (int depth = 1; depth <= max_depth; depth++) {
    score = search(position, depth, 0, -MATE, MATE);
  }
  Move move = table[(full_key(position) >> 40) % TABLE_SIZE].move;
  printf("search %s, depth %d: %c%c%d%c%d, score %d, %" PRIu32 " nodes\n", name, max_depth,
         piece_letters[move.piece], 'a' + (move.from & 7), 1 + (move.from >> 3),
         'a' + (move.to & 7), 1 + (move.to >> 3), score, nodes_searched);
  return score;
}

// The standard perft positions, with their published leaf counts.
static const struct {
  const char* name;
  const char* position;
  uint64_t leaves;
  int perft_depth;
  int search_depth;
} cases[] = {
    {"start", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq", 197281, 4, 4},
    {"kiwipete", "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq", 97862, 3, 2},
    {"position 3", "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w -", 674624, 5, 5},
    {"position 4", "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq", 422333, 4, 3},
    {"position 5", "rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ", 62379, 3, 3},
    {"position 6", "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w -", 89890, 3,
     2},
};

int main(void) {
  initialise_geometry();
  initialise_keys();
  for (int i = 0; i < COUNT_OF(cases); i++) {
    Position position = parse_position(cases[i].position);
    uint64_t leaves = perft(&position, opaque(cases[i].perft_depth));
    printf("perft %s, depth %d: %" PRIu64 "\n", cases[i].name, cases[i].perft_depth, leaves);
    CHECK(leaves == cases[i].leaves);
    report_search(cases[i].name, &position, cases[i].search_depth);
  }
  Position mate_in_two = parse_position("kbK5/pp6/1P6/8/8/8/8/R7 w -");
  CHECK(report_search("mate in two", &mate_in_two, 4) == MATE - 3);
  return 0;
}
