// SHA-256, ChaCha20, AES-128, CRC-32 and SipHash, each checked against a published test vector.
//
// Stresses register pressure in long straight-line rounds, constant rotates of 32 and 64 bits,
// table look-ups, and words assembled from bytes. Not for protecting anything.
#include "common.h"

enum { MESSAGE_SIZE = 1 << 16 };

static uint8_t message[MESSAGE_SIZE];

static uint32_t rotate_left(uint32_t value, int count) {
  return (value << count) | (value >> (32 - count));
}

static uint32_t rotate_right(uint32_t value, int count) {
  return rotate_left(value, 32 - count);
}

static uint32_t load_little(const uint8_t* bytes) {
  return bytes[0] | ((uint32_t)bytes[1] << 8) | ((uint32_t)bytes[2] << 16) |
         ((uint32_t)bytes[3] << 24);
}

static uint32_t load_big(const uint8_t* bytes) {
  return bytes[3] | ((uint32_t)bytes[2] << 8) | ((uint32_t)bytes[1] << 16) |
         ((uint32_t)bytes[0] << 24);
}

// The result lasts until the next call.
static const char* hex(const uint8_t* bytes, int count) {
  static char text[65];
  char* next = text;
  for (int i = 0; i < count; i++) {
    *next++ = "0123456789abcdef"[bytes[i] >> 4];
    *next++ = "0123456789abcdef"[bytes[i] & 15];
  }
  *next = '\0';
  return text;
}

static void fill_counting(uint8_t* bytes, int count, int step) {
  for (int i = 0; i < count; i++) {
    bytes[i] = (uint8_t)(i * opaque(step));
  }
}

static uint32_t sha_initial[8];
static uint32_t sha_constants[64];

// The first 32 bits of the fraction of a square or cube root, found bit by bit. The power is kept
// in 16-bit digits, and the root is right when the power's whole part stays below the prime.
static uint32_t root_fraction(uint32_t prime, int degree) {
  uint64_t root = 0;
  for (int bit = 35; bit >= 0; bit--) {
    uint64_t trial = root | (1ULL << bit);
    uint16_t power[8] = {1};
    for (int factor = 0; factor < degree; factor++) {
      uint64_t carry = 0;
      for (int i = 0; i < 8; i++) {
        carry += power[i] * trial;
        power[i] = (uint16_t)carry;
        carry >>= 16;
      }
    }
    root = power[degree + degree] < prime ? trial : root;
  }
  return (uint32_t)root;
}

static void initialise_sha(void) {
  uint32_t primes[64];
  int count = 0;
  for (uint32_t candidate = 2; count < 64; candidate++) {
    int tried = 0;
    while (tried < count && candidate % primes[tried] != 0) {
      tried++;
    }
    if (tried == count) {
      sha_constants[count] = root_fraction(candidate, 3);
      primes[count++] = candidate;
    }
  }
  for (int i = 0; i < 8; i++) {
    sha_initial[i] = root_fraction(primes[i], 2);
  }
}

// The working variables have the standard's names.
static void sha_block(uint32_t* state, const uint8_t* block) {
  uint32_t schedule[64];
  for (int i = 0; i < 16; i++, block += 4) {
    schedule[i] = load_big(block);
  }
  for (int i = 16; i < 64; i++) {
    uint32_t early = schedule[i - 15];
    uint32_t late = schedule[i - 2];
    schedule[i] = schedule[i - 16] + schedule[i - 7] +
                  (rotate_right(early, 7) ^ rotate_right(early, 18) ^ (early >> 3)) +
                  (rotate_right(late, 17) ^ rotate_right(late, 19) ^ (late >> 10));
  }
  uint32_t a = state[0];
  uint32_t b = state[1];
  uint32_t c = state[2];
  uint32_t d = state[3];
  uint32_t e = state[4];
  uint32_t f = state[5];
  uint32_t g = state[6];
  uint32_t h = state[7];
  for (int i = 0; i < 64; i++) {
    uint32_t first = h + (rotate_right(e, 6) ^ rotate_right(e, 11) ^ rotate_right(e, 25)) +
                     ((e & f) ^ (~e & g)) + sha_constants[i] + schedule[i];
    uint32_t second = (rotate_right(a, 2) ^ rotate_right(a, 13) ^ rotate_right(a, 22)) +
                      ((a & b) ^ (a & c) ^ (b & c));
    h = g;
    g = f;
    f = e;
    e = d + first;
    d = c;
    c = b;
    b = a;
    a = first + second;
  }
  const uint32_t results[8] = {a, b, c, d, e, f, g, h};
  for (int i = 0; i < 8; i++) {
    state[i] += results[i];
  }
}

static void sha256(const uint8_t* bytes, int count, uint8_t* digest) {
  uint32_t state[8];
  uint8_t tail[128] = {0};
  memcpy(state, sha_initial, sizeof state);
  int rest = count;
  for (; rest >= 64; rest -= 64, bytes += 64) {
    sha_block(state, bytes);
  }
  memcpy(tail, bytes, (size_t)rest);
  tail[rest] = 0x80;
  int tail_size = rest < 56 ? 64 : 128;
  for (int i = 0; i < 8; i++) {
    tail[tail_size - 1 - i] = (uint8_t)(((uint64_t)count * 8) >> (8 * i));
  }
  for (int done = 0; done < tail_size; done += 64) {
    sha_block(state, tail + done);
  }
  for (int i = 0; i < 32; i++) {
    digest[i] = (uint8_t)(state[i / 4] >> (24 - (8 * (i % 4))));
  }
}

static void test_sha(void) {
  uint8_t digest[32];
  initialise_sha();
  sha256((const uint8_t*)"abc", opaque(3), digest);
  // FIPS 180, the one-block example.
  CHECK(strcmp(hex(digest, 32),
               "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad") == 0);
  for (int round = 0; round < 16; round++) {
    sha256(message, MESSAGE_SIZE - round, digest);
    memcpy(message, digest, sizeof digest);
  }
  printf("SHA-256: %s\n", hex(digest, 32));
}

static inline void quarter_round(uint32_t* words, int a, int b, int c, int d) {
  words[a] += words[b];
  words[d] = rotate_left(words[d] ^ words[a], 16);
  words[c] += words[d];
  words[b] = rotate_left(words[b] ^ words[c], 12);
  words[a] += words[b];
  words[d] = rotate_left(words[d] ^ words[a], 8);
  words[c] += words[d];
  words[b] = rotate_left(words[b] ^ words[c], 7);
}

// Enciphers whole 64-byte blocks in place, counting them from one.
static void chacha20(uint8_t* bytes, int count, const uint8_t* key, const uint32_t* nonce) {
  uint32_t state[16] = {0x61707865, 0x3320646E, 0x79622D32, 0x6B206574};
  for (int i = 0; i < 8; i++, key += 4) {
    state[4 + i] = load_little(key);
  }
  memcpy(state + 13, nonce, 3 * sizeof *nonce);
  for (int done = 0; done < count; done += 64) {
    uint32_t words[16];
    state[12]++;
    memcpy(words, state, sizeof words);
    for (int round = 0; round < 20; round += 2) {
      quarter_round(words, 0, 4, 8, 12);
      quarter_round(words, 1, 5, 9, 13);
      quarter_round(words, 2, 6, 10, 14);
      quarter_round(words, 3, 7, 11, 15);
      quarter_round(words, 0, 5, 10, 15);
      quarter_round(words, 1, 6, 11, 12);
      quarter_round(words, 2, 7, 8, 13);
      quarter_round(words, 3, 4, 9, 14);
    }
    for (int i = 0; i < 16; i++) {
      for (int shift = 0; shift < 32; shift += 8) {
        *bytes++ ^= (uint8_t)((words[i] + state[i]) >> shift);
      }
    }
  }
}

static void test_chacha(void) {
  uint8_t key[32];
  uint8_t block[64] = {0};
  uint32_t nonce[3] = {0x09000000, 0x4A000000, 0};
  fill_counting(key, 32, 1);
  chacha20(block, 64, key, nonce);
  // RFC 8439, section 2.3.2.
  CHECK(strcmp(hex(block, 16), "10f1e7e4d13b5915500fdd1fa32071c4") == 0);
  for (nonce[2] = 1; nonce[2] <= 24; nonce[2]++) {
    chacha20(message, MESSAGE_SIZE, key, nonce);
  }
  printf("ChaCha20: %08" PRIx32 "\n", mix_bytes(0, message, MESSAGE_SIZE));
}

static uint8_t substitution[256];
// One column of MixColumns applied to a substituted byte; rotations give the other three.
static uint32_t column_table[256];

static uint8_t times_two(uint8_t value) {
  return (uint8_t)((value << 1) ^ ((value >> 7) * 0x1B));
}

// The powers of three run through the field, and the inverse of 3^i is 3^(255 - i).
static void initialise_aes(void) {
  uint8_t powers[256] = {1};
  for (int i = 1; i < 256; i++) {
    powers[i] = powers[i - 1] ^ times_two(powers[i - 1]);
  }
  substitution[0] = 0x63;
  for (int i = 0; i < 255; i++) {
    uint32_t inverse = powers[255 - i];
    uint32_t spread = inverse ^ (inverse << 1) ^ (inverse << 2) ^ (inverse << 3) ^ (inverse << 4);
    substitution[powers[i]] = (uint8_t)(spread ^ (spread >> 8) ^ 0x63);
  }
  for (int i = 0; i < 256; i++) {
    uint32_t once = substitution[i];
    uint32_t twice = times_two(substitution[i]);
    column_table[i] = twice | (once << 8) | (once << 16) | ((once ^ twice) << 24);
  }
}

static void expand_key(const uint8_t* key, uint32_t* round_keys) {
  uint8_t round_constant = 1;
  for (int i = 0; i < 4; i++, key += 4) {
    round_keys[i] = load_little(key);
  }
  for (int i = 4; i < 44; i++) {
    uint32_t word = round_keys[i - 1];
    if (i % 4 == 0) {
      const uint8_t bytes[4] = {substitution[(word >> 8) & 255], substitution[(word >> 16) & 255],
                                substitution[word >> 24], substitution[word & 255]};
      word = load_little(bytes) ^ round_constant;
      round_constant = times_two(round_constant);
    }
    round_keys[i] = round_keys[i - 4] ^ word;
  }
}

static void aes_block(uint8_t* block, const uint32_t* round_keys) {
  uint32_t columns[4];
  for (int i = 0, offset = 0; i < 4; i++, offset += 4) {
    columns[i] = load_little(block + offset) ^ *round_keys++;
  }
  for (int round = 1; round < 10; round++) {
    uint32_t next[4];
    for (int i = 0; i < 4; i++) {
      next[i] = column_table[columns[i] & 255] ^
                rotate_left(column_table[(columns[(i + 1) & 3] >> 8) & 255], 8) ^
                rotate_left(column_table[(columns[(i + 2) & 3] >> 16) & 255], 16) ^
                rotate_left(column_table[columns[(i + 3) & 3] >> 24], 24) ^ *round_keys++;
    }
    memcpy(columns, next, sizeof columns);
  }
  for (int i = 0; i < 4; i++) {
    for (int row = 0; row < 4; row++) {
      *block++ = substitution[(columns[(i + row) & 3] >> (8 * row)) & 255] ^
                 (uint8_t)(round_keys[i] >> (8 * row));
    }
  }
}

static void test_aes(void) {
  uint8_t key[16];
  uint8_t block[16];
  uint32_t round_keys[44];
  initialise_aes();
  fill_counting(key, 16, 1);
  fill_counting(block, 16, 0x11);
  expand_key(key, round_keys);
  aes_block(block, round_keys);
  // FIPS 197, appendix C.1.
  CHECK(strcmp(hex(block, 16), "69c4e0d86a7b0430d8cdb78070b4c55a") == 0);
  for (int done = 0; done < 8 * MESSAGE_SIZE; done += 16) {
    for (int i = 0; i < 16; i++) {
      block[i] ^= message[(done + i) % MESSAGE_SIZE];
    }
    aes_block(block, round_keys);
  }
  printf("AES-128 CBC-MAC: %s\n", hex(block, 16));
}

static uint32_t crc_tables[4][256];

static uint32_t crc_shift_byte(uint32_t crc) {
  for (int bit = 0; bit < 8; bit++) {
    crc = (crc >> 1) ^ (0xEDB88320U & (0 - (crc & 1)));
  }
  return crc;
}

// Four bytes at a time by table, and the rest bit by bit.
static uint32_t crc32(uint32_t crc, const uint8_t* bytes, int count) {
  crc = ~crc;
  for (; count >= 4; count -= 4, bytes += 4) {
    crc ^= load_little(bytes);
    crc = crc_tables[3][crc & 255] ^ crc_tables[2][(crc >> 8) & 255] ^
          crc_tables[1][(crc >> 16) & 255] ^ crc_tables[0][crc >> 24];
  }
  for (; count > 0; count--) {
    crc = crc_shift_byte(crc ^ *bytes++);
  }
  return ~crc;
}

static void test_crc(void) {
  for (uint32_t byte = 0; byte < 256; byte++) {
    uint32_t crc = byte;
    for (int table = 0; table < 4; table++) {
      crc_tables[table][byte] = crc = crc_shift_byte(crc);
    }
  }
  CHECK(crc32(0, (const uint8_t*)"123456789", opaque(9)) == 0xCBF43926U);
  uint32_t crc = 0;
  for (int offset = 0; offset < 32; offset++) {
    crc = crc32(crc, message + offset, MESSAGE_SIZE - offset);
  }
  printf("CRC-32: %08" PRIx32 "\n", crc);
}

static uint64_t rotate_wide(uint64_t value, int count) {
  return (value << count) | (value >> (64 - count));
}

static inline void sip_rounds(uint64_t* state, int count) {
  for (int round = 0; round < count; round++) {
    state[0] += state[1];
    state[2] += state[3];
    state[1] = rotate_wide(state[1], 13) ^ state[0];
    state[3] = rotate_wide(state[3], 16) ^ state[2];
    state[0] = rotate_wide(state[0], 32) + state[3];
    state[2] += state[1];
    state[1] = rotate_wide(state[1], 17) ^ state[2];
    state[3] = rotate_wide(state[3], 21) ^ state[0];
    state[2] = rotate_wide(state[2], 32);
  }
}

static inline void sip_absorb(uint64_t* state, uint64_t word) {
  state[3] ^= word;
  sip_rounds(state, 2);
  state[0] ^= word;
}

static uint64_t siphash(uint64_t low_key, uint64_t high_key, const uint8_t* bytes, int count) {
  uint64_t state[4] = {low_key ^ 0x736F6D6570736575ULL, high_key ^ 0x646F72616E646F6DULL,
                       low_key ^ 0x6C7967656E657261ULL, high_key ^ 0x7465646279746573ULL};
  uint64_t last = (uint64_t)count << 56;
  for (; count >= 8; count -= 8, bytes += 8) {
    sip_absorb(state, load_little(bytes) | ((uint64_t)load_little(bytes + 4) << 32));
  }
  for (int i = 0; i < count; i++) {
    last |= (uint64_t)bytes[i] << (8 * i);
  }
  sip_absorb(state, last);
  state[2] ^= 255;
  sip_rounds(state, 4);
  return state[0] ^ state[1] ^ state[2] ^ state[3];
}

static void test_siphash(void) {
  uint8_t bytes[15];
  fill_counting(bytes, 15, 1);
  uint64_t hash = siphash(0x0706050403020100ULL, 0x0F0E0D0C0B0A0908ULL, bytes, 15);
  // The example in the SipHash paper.
  CHECK(hash == 0xA129CA6149BE45E5ULL);
  for (int i = 0; i < 12000; i++) {
    hash = siphash(hash, (uint64_t)i, message + i, i % 200);
  }
  printf("SipHash-2-4: %016" PRIx64 "\n", hash);
}

int main(void) {
  Random random = random_seeded(8);
  for (int i = 0; i < MESSAGE_SIZE; i++) {
    message[i] = (uint8_t)random_u32(&random);
  }
  test_sha();
  test_chacha();
  test_aes();
  test_crc();
  test_siphash();
  return 0;
}
