// Two compressors with their decoders: LZ77 with Huffman codes, and an adaptive range coder.
//
// Stresses byte loads and stores, hash chains, bit buffers, unpredictable branches, and state
// kept in structs that byte pointers may alias.
#include "common.h"

enum { TEXT_SIZE = 480000, RANGE_CODED_SIZE = 128000, VOCABULARY = 700 };
enum { WINDOW = 1 << 15, HASH_BITS = 13, MAX_CHAIN = 24, MIN_MATCH = 3, MAX_MATCH = 258 };
// Symbols from 256 up start a match and give the number of bits in its length.
enum { FIRST_MATCH_SYMBOL = 256, SYMBOLS = FIRST_MATCH_SYMBOL + 9, MAX_CODE_LENGTH = 31 };
enum { PROBABILITY_BITS = 12 };

// A literal has distance zero.
typedef struct {
  uint16_t value;
  uint16_t distance;
} Token;

typedef struct {
  uint8_t* bytes;
  int position;
  uint32_t pending;
  int pending_count;
} BitStream;

typedef struct {
  uint8_t lengths[SYMBOLS];
  uint32_t codes[SYMBOLS];
  uint16_t count_of_length[MAX_CODE_LENGTH + 1];
  uint16_t in_code_order[SYMBOLS];
} HuffmanCode;

static uint8_t text[TEXT_SIZE];
static uint8_t packed[2 * TEXT_SIZE];
static uint8_t unpacked[TEXT_SIZE];
static Token tokens[TEXT_SIZE];
static int hash_heads[1 << HASH_BITS];
static int hash_chains[WINDOW];

// Invented words with a skewed distribution, and now and then a repeated passage.
static void generate_text(Random* random) {
  static const char letters[] = "etaoinshrdlcumwfgypbvkjxqz";
  static char words[VOCABULARY][12];
  for (int word = 0; word < VOCABULARY; word++) {
    int length = 2 + random_below(random, 9);
    for (int i = 0; i < length; i++) {
      words[word][i] = letters[random_below(random, 1 + random_below(random, 26))];
    }
    words[word][length] = random_below(random, 12) == 0 ? '\n' : ' ';
  }
  int size = 0;
  while (size < TEXT_SIZE) {
    if (size > 4000 && random_below(random, 150) == 0) {
      int distance = 1 + random_below(random, 4000);
      for (int rest = random_below(random, 300); rest > 0 && size < TEXT_SIZE; rest--, size++) {
        text[size] = text[size - distance];
      }
    }
    const char* word = words[random_below(random, 1 + random_below(random, VOCABULARY))];
    while (*word != '\0' && size < TEXT_SIZE) {
      text[size++] = (uint8_t)*word++;
    }
  }
}

// Chains hold positions plus one, so that zero ends them.
static void remember(int position) {
  if (position + MIN_MATCH <= TEXT_SIZE) {
    const uint8_t* at = text + position;
    uint32_t prefix = at[0] | ((uint32_t)at[1] << 8) | ((uint32_t)at[2] << 16);
    uint32_t hash = (prefix * 0x9E3779B1U) >> (32 - HASH_BITS);
    hash_chains[position % WINDOW] = hash_heads[hash];
    hash_heads[hash] = position + 1;
  }
}

// The position must be the last one remembered.
static Token longest_match(int position) {
  Token best = {text[position], 0};
  int best_length = MIN_MATCH - 1;
  int limit = TEXT_SIZE - position < MAX_MATCH ? TEXT_SIZE - position : MAX_MATCH;
  int candidate = position;
  for (int tries = 0; tries < MAX_CHAIN && best_length < limit; tries++) {
    candidate = hash_chains[candidate % WINDOW] - 1;
    if (candidate < 0 || position - candidate >= WINDOW) {
      break;
    }
    if (text[candidate + best_length] != text[position + best_length]) {
      continue;
    }
    int length = 0;
    while (length < limit && text[candidate + length] == text[position + length]) {
      length++;
    }
    if (length > best_length) {
      best_length = length;
      best = (Token){(uint16_t)length, (uint16_t)(position - candidate)};
    }
  }
  return best;
}

static int tokenise(void) {
  int count = 0;
  for (int position = 0; position < TEXT_SIZE;) {
    remember(position);
    Token token = longest_match(position);
    int end = position + (token.distance == 0 ? 1 : token.value);
    while (++position < end) {
      remember(position);
    }
    tokens[count++] = token;
  }
  return count;
}

// At most 24 bits at a time, most significant first.
static void write_bits(BitStream* stream, uint32_t value, int count) {
  stream->pending = (stream->pending << count) | (value & ((1U << count) - 1));
  for (stream->pending_count += count; stream->pending_count >= 8;) {
    stream->pending_count -= 8;
    stream->bytes[stream->position++] = (uint8_t)(stream->pending >> stream->pending_count);
  }
}

static uint32_t read_bits(BitStream* stream, int count) {
  for (; stream->pending_count < count; stream->pending_count += 8) {
    stream->pending = (stream->pending << 8) | stream->bytes[stream->position++];
  }
  stream->pending_count -= count;
  return (stream->pending >> stream->pending_count) & ((1U << count) - 1);
}

// Returns -1 when no node with a weight is left without a parent.
static int lightest_root(const uint32_t* weights, const int* parents, int count, int except) {
  int best = -1;
  for (int node = 0; node < count; node++) {
    if (weights[node] != 0 && parents[node] == 0 && node != except &&
        (best < 0 || weights[node] < weights[best])) {
      best = node;
    }
  }
  return best;
}

// At least two symbols must occur.
static void choose_lengths(HuffmanCode* code, const uint32_t* frequencies) {
  uint32_t weights[2 * SYMBOLS] = {0};
  int parents[2 * SYMBOLS] = {0};
  memcpy(weights, frequencies, SYMBOLS * sizeof *frequencies);
  for (int count = SYMBOLS;; count++) {
    int first = lightest_root(weights, parents, count, -1);
    int second = lightest_root(weights, parents, count, first);
    if (first < 0 || second < 0) {
      break;
    }
    weights[count] = weights[first] + weights[second];
    parents[first] = parents[second] = count;
  }
  for (int symbol = 0; symbol < SYMBOLS; symbol++) {
    code->lengths[symbol] = 0;
    for (int node = symbol; parents[node] != 0; node = parents[node]) {
      code->lengths[symbol]++;
    }
    CHECK(code->lengths[symbol] <= 24);
  }
}

// Derives the canonical code from the lengths.
static void assign_codes(HuffmanCode* code) {
  uint32_t next = 0;
  int assigned = 0;
  for (int length = 1; length <= MAX_CODE_LENGTH; length++, next *= 2) {
    code->count_of_length[length] = 0;
    for (int symbol = 0; symbol < SYMBOLS; symbol++) {
      if (code->lengths[symbol] == length) {
        code->codes[symbol] = next++;
        code->count_of_length[length]++;
        code->in_code_order[assigned++] = (uint16_t)symbol;
      }
    }
  }
}

static void write_symbol(BitStream* stream, const HuffmanCode* code, int symbol) {
  write_bits(stream, code->codes[symbol], code->lengths[symbol]);
}

static int read_symbol(BitStream* stream, const HuffmanCode* code) {
  uint32_t offset = 0;
  uint32_t skipped = 0;
  for (int length = 1; length <= MAX_CODE_LENGTH; length++) {
    offset = (offset * 2) + read_bits(stream, 1);
    if (offset < code->count_of_length[length]) {
      return code->in_code_order[skipped + offset];
    }
    offset -= code->count_of_length[length];
    skipped += code->count_of_length[length];
  }
  fail("unknown code", __LINE__);
}

static int floor_log2(uint32_t value) {
  int result = 0;
  while ((value >>= 1) != 0) {
    result++;
  }
  return result;
}

static int first_symbol(Token token) {
  return token.distance == 0 ? token.value : FIRST_MATCH_SYMBOL + floor_log2(token.value);
}

// Code 0 is for literals and lengths, code 1 for distances. Returns the size in bytes.
static int pack_tokens(int count) {
  static HuffmanCode codes[2];
  uint32_t frequencies[2][SYMBOLS] = {{0}};
  BitStream stream = {packed, 0, 0, 0};
  for (int i = 0; i < count; i++) {
    frequencies[0][first_symbol(tokens[i])]++;
    frequencies[1][floor_log2(tokens[i].distance)] += tokens[i].distance != 0;
  }
  for (int which = 0; which < 2; which++) {
    choose_lengths(&codes[which], frequencies[which]);
    assign_codes(&codes[which]);
    for (int symbol = 0; symbol < SYMBOLS; symbol++) {
      write_bits(&stream, codes[which].lengths[symbol], 5);
    }
  }
  for (int i = 0; i < count; i++) {
    Token token = tokens[i];
    write_symbol(&stream, &codes[0], first_symbol(token));
    if (token.distance != 0) {
      write_bits(&stream, token.value, floor_log2(token.value));
      write_symbol(&stream, &codes[1], floor_log2(token.distance));
      write_bits(&stream, token.distance, floor_log2(token.distance));
    }
  }
  write_bits(&stream, 0, 7);
  return stream.position;
}

static int read_magnitude(BitStream* stream, int bits) {
  return (int)((1U << bits) | read_bits(stream, bits));
}

static void unpack_tokens(void) {
  static HuffmanCode codes[2];
  BitStream stream = {packed, 0, 0, 0};
  for (int which = 0; which < 2; which++) {
    for (int symbol = 0; symbol < SYMBOLS; symbol++) {
      codes[which].lengths[symbol] = (uint8_t)read_bits(&stream, 5);
    }
    assign_codes(&codes[which]);
  }
  for (int size = 0; size < TEXT_SIZE;) {
    int symbol = read_symbol(&stream, &codes[0]);
    if (symbol < FIRST_MATCH_SYMBOL) {
      unpacked[size++] = (uint8_t)symbol;
      continue;
    }
    int end = size + read_magnitude(&stream, symbol - FIRST_MATCH_SYMBOL);
    int distance = read_magnitude(&stream, read_symbol(&stream, &codes[1]));
    CHECK(distance <= size && end <= TEXT_SIZE);
    for (; size < end; size++) {
      unpacked[size] = unpacked[size - distance];
    }
  }
}

// A binary coder that narrows [low, high] and shifts out a byte when both ends agree on it. Each
// bit is predicted from the byte before and the bits of this byte so far.
typedef struct {
  uint32_t low;
  uint32_t high;
  uint32_t window;
  int position;
  uint16_t chance_of_one[256][256];
} RangeCoder;

static void start_coder(RangeCoder* coder) {
  coder->low = 0;
  coder->high = UINT32_MAX;
  coder->window = 0;
  coder->position = 0;
  for (int context = 0; context < 256; context++) {
    for (int prefix = 0; prefix < 256; prefix++) {
      coder->chance_of_one[context][prefix] = 1 << (PROBABILITY_BITS - 1);
    }
  }
}

static uint32_t split_point(const RangeCoder* coder, uint16_t chance) {
  return coder->low +
         (uint32_t)(((uint64_t)(coder->high - coder->low) * chance) >> PROBABILITY_BITS);
}

static void narrow(RangeCoder* coder, uint16_t* chance, uint32_t split, bool bit) {
  if (bit) {
    coder->high = split;
    *chance += ((1 << PROBABILITY_BITS) - *chance) >> 4;
  } else {
    coder->low = split + 1;
    *chance -= *chance >> 4;
  }
}

static uint8_t shift_out(RangeCoder* coder) {
  uint8_t byte = (uint8_t)(coder->high >> 24);
  coder->low <<= 8;
  coder->high = (coder->high << 8) | 255;
  return byte;
}

static int range_encode(RangeCoder* coder) {
  start_coder(coder);
  for (int i = 0; i < RANGE_CODED_SIZE; i++) {
    uint16_t* chances = coder->chance_of_one[i == 0 ? 0 : text[i - 1]];
    for (int place = 7; place >= 0; place--) {
      uint16_t* chance = &chances[(text[i] | 256) >> (place + 1)];
      narrow(coder, chance, split_point(coder, *chance), (text[i] >> place) & 1);
      while ((coder->low ^ coder->high) >> 24 == 0) {
        packed[coder->position++] = shift_out(coder);
      }
    }
  }
  for (int i = 0; i < 4; i++) {
    packed[coder->position++] = shift_out(coder);
  }
  return coder->position;
}

static void range_decode(RangeCoder* coder) {
  start_coder(coder);
  while (coder->position < 4) {
    coder->window = (coder->window << 8) | packed[coder->position++];
  }
  for (int i = 0; i < RANGE_CODED_SIZE; i++) {
    uint16_t* chances = coder->chance_of_one[i == 0 ? 0 : unpacked[i - 1]];
    int prefix = 1;
    while (prefix < 256) {
      uint32_t split = split_point(coder, chances[prefix]);
      bool bit = coder->window <= split;
      narrow(coder, &chances[prefix], split, bit);
      prefix = (prefix * 2) + bit;
      while ((coder->low ^ coder->high) >> 24 == 0) {
        shift_out(coder);
        coder->window = (coder->window << 8) | packed[coder->position++];
      }
    }
    unpacked[i] = (uint8_t)prefix;
  }
}

static void report(const char* method, int original_size, int packed_size) {
  printf("%s: %d bytes to %d, checksum %08" PRIx32 "\n", method, original_size, packed_size,
         mix_bytes(0, packed, packed_size));
  CHECK(memcmp(text, unpacked, (size_t)original_size) == 0);
  memset(unpacked, 0, sizeof unpacked);
}

int main(void) {
  static RangeCoder coder;
  Random random = random_seeded(6);
  generate_text(&random);
  int token_count = tokenise();
  printf("text: %d tokens, checksum %08" PRIx32 "\n", token_count, mix_bytes(0, text, TEXT_SIZE));
  int size = pack_tokens(token_count);
  unpack_tokens();
  report("LZ77 and Huffman", TEXT_SIZE, size);
  size = range_encode(&coder);
  range_decode(&coder);
  report("range coder", RANGE_CODED_SIZE, size);
  return 0;
}
