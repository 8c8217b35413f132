// An image pipeline in fixed point: colour conversion, a DCT codec, filters, motion search,
// scaling and dithering.
//
// Stresses 8- and 16-bit loads, stores and extensions, multiply-accumulate, clamping,
// two-dimensional addressing, and loops that can be unrolled or vectorised.
#include "common.h"

enum { WIDTH = 256, HEIGHT = 192, PIXELS = WIDTH * HEIGHT, BLOCK = 8, FRAMES = 4 };

typedef struct {
  uint8_t red;
  uint8_t green;
  uint8_t blue;
} Pixel;

typedef struct {
  uint8_t at[HEIGHT][WIDTH];
} Plane;

static Pixel picture[HEIGHT][WIDTH];
static int16_t basis[BLOCK][BLOCK];

static int clamp(int value, int low, int high) {
  value = value < low ? low : value;
  return value > high ? high : value;
}

static uint8_t to_byte(int value) {
  return (uint8_t)clamp(value, 0, 255);
}

static uint32_t mix_plane(uint32_t checksum, const Plane* plane) {
  for (int y = 0; y < HEIGHT; y++) {
    checksum = mix_bytes(checksum, plane->at[y], WIDTH);
  }
  return checksum;
}

// Gradients, rings and tiles, with noise.
static void paint(Random* random) {
  int centre_x = random_below(random, WIDTH);
  int centre_y = random_below(random, HEIGHT);
  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++) {
      int squared = ((x - centre_x) * (x - centre_x)) + ((y - centre_y) * (y - centre_y));
      int noise = random_below(random, 17) - 8;
      picture[y][x] =
          (Pixel){to_byte(x + noise), to_byte((2 * abs(((squared >> 4) & 255) - 128)) + noise),
                  to_byte((((x / 24) ^ (y / 20)) & 1) != 0 ? 230 - noise : y)};
    }
  }
}

// Also converts back, and returns the worst error in any channel.
static int extract_luma(Plane* luma) {
  int worst = 0;
  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++) {
      Pixel pixel = picture[y][x];
      int light = ((19595 * pixel.red) + (38470 * pixel.green) + (7471 * pixel.blue) + 32768) >> 16;
      int8_t blueness = (int8_t)clamp((((pixel.blue - light) * 36984) + 32768) >> 16, -128, 127);
      int8_t redness = (int8_t)clamp((((pixel.red - light) * 46745) + 32768) >> 16, -128, 127);
      luma->at[y][x] = (uint8_t)light;
      int red = to_byte(light + (((91881 * redness) + 32768) >> 16));
      int green = to_byte(light - (((22554 * blueness) + (46802 * redness) + 32768) >> 16));
      int blue = to_byte(light + (((116130 * blueness) + 32768) >> 16));
      worst = clamp(abs(red - pixel.red), worst, 255);
      worst = clamp(abs(green - pixel.green), worst, 255);
      worst = clamp(abs(blue - pixel.blue), worst, 255);
    }
  }
  return worst;
}

// The orthonormal DCT-II matrix, scaled by 2^13.
static void initialise_basis(void) {
  // 4096 cos(k pi / 16)
  static const int16_t cosines[9] = {4096, 4017, 3784, 3406, 2896, 2276, 1567, 799, 0};
  for (int frequency = 0; frequency < BLOCK; frequency++) {
    for (int i = 0; i < BLOCK; i++) {
      int angle = frequency == 0 ? 4 : ((2 * i) + 1) * frequency % 32;
      angle = angle > 16 ? 32 - angle : angle;
      basis[frequency][i] = (int16_t)(angle > 8 ? -cosines[16 - angle] : cosines[angle]);
    }
  }
}

// Transforms rows and stores them as columns, so two passes transform a block.
static void transform_pass(int16_t input[BLOCK][BLOCK], int16_t output[BLOCK][BLOCK], bool inverse,
                           int shift) {
  for (int row = 0; row < BLOCK; row++) {
    for (int column = 0; column < BLOCK; column++) {
      int32_t sum = 1 << (shift - 1);
      for (int i = 0; i < BLOCK; i++) {
        sum += input[row][i] * (inverse ? basis[i][column] : basis[column][i]);
      }
      output[column][row] = (int16_t)(sum >> shift);
    }
  }
}

// Returns how many coefficients survive quantisation.
static int code_block(const Plane* source, Plane* decoded, int top, int left) {
  int16_t block[BLOCK][BLOCK];
  int16_t half_done[BLOCK][BLOCK];
  int kept = 0;
  for (int y = 0; y < BLOCK; y++) {
    for (int x = 0; x < BLOCK; x++) {
      block[y][x] = (int16_t)(source->at[top + y][left + x] - 128);
    }
  }
  transform_pass(block, half_done, false, 10);
  transform_pass(half_done, block, false, 16);
  for (int y = 0; y < BLOCK; y++) {
    for (int x = 0; x < BLOCK; x++) {
      int shift = 2 + ((x + y) / 4);
      int level = (abs(block[y][x]) + (1 << (shift - 1))) >> shift;
      block[y][x] = (int16_t)(block[y][x] < 0 ? -(level << shift) : level << shift);
      kept += level != 0;
    }
  }
  transform_pass(block, half_done, true, 10);
  transform_pass(half_done, block, true, 16);
  for (int y = 0; y < BLOCK; y++) {
    for (int x = 0; x < BLOCK; x++) {
      decoded->at[top + y][left + x] = to_byte(block[y][x] + 128);
    }
  }
  return kept;
}

static void test_codec(const Plane* source, Plane* decoded) {
  int kept = 0;
  for (int top = 0; top < HEIGHT; top += BLOCK) {
    for (int left = 0; left < WIDTH; left += BLOCK) {
      kept += code_block(source, decoded, top, left);
    }
  }
  int squared_error = 0;
  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++) {
      int error = source->at[y][x] - decoded->at[y][x];
      squared_error += error * error;
    }
  }
  printf("  DCT: %d coefficients, squared error %d, checksum %08" PRIx32 "\n", kept, squared_error,
         mix_plane(0, decoded));
  CHECK(squared_error < 25 * PIXELS);
}

// A separable binomial filter, with a 16-bit image between the passes.
static void blur(const Plane* source, Plane* target) {
  static const uint8_t taps[5] = {1, 4, 6, 4, 1};
  static uint16_t across[HEIGHT][WIDTH];
  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++) {
      int sum = 0;
      for (int i = 0; i < 5; i++) {
        sum += taps[i] * source->at[y][clamp(x + i - 2, 0, WIDTH - 1)];
      }
      across[y][x] = (uint16_t)sum;
    }
  }
  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++) {
      int sum = 128;
      for (int i = 0; i < 5; i++) {
        sum += taps[i] * across[clamp(y + i - 2, 0, HEIGHT - 1)][x];
      }
      target->at[y][x] = (uint8_t)(sum >> 8);
    }
  }
}

// The Sobel operator. Like the median filter, it leaves the target's border as it was.
static void find_edges(const Plane* source, Plane* target) {
  for (int y = 1; y < HEIGHT - 1; y++) {
    const uint8_t* above = source->at[y - 1];
    const uint8_t* level = source->at[y];
    const uint8_t* below = source->at[y + 1];
    for (int x = 1; x < WIDTH - 1; x++) {
      int rising = above[x + 1] - below[x - 1];
      int falling = below[x + 1] - above[x - 1];
      int horizontal = rising + falling + (2 * (level[x + 1] - level[x - 1]));
      int vertical = falling - rising + (2 * (below[x] - above[x]));
      target->at[y][x] = to_byte(abs(horizontal) + abs(vertical));
    }
  }
}

static int median_of_three(int first, int second, int third) {
  return first < second ? clamp(third, first, second) : clamp(third, second, first);
}

// The median of the three rows' medians.
static void remove_speckles(const Plane* source, Plane* target) {
  for (int y = 1; y < HEIGHT - 1; y++) {
    for (int x = 1; x < WIDTH - 1; x++) {
      int medians[3];
      for (int i = 0; i < 3; i++) {
        const uint8_t* row = source->at[y + i - 1];
        medians[i] = median_of_three(row[x - 1], row[x], row[x + 1]);
      }
      target->at[y][x] = (uint8_t)median_of_three(medians[0], medians[1], medians[2]);
    }
  }
}

// Rotates and enlarges with bilinear sampling, in 16.16 coordinates.
static void warp(const Plane* source, Plane* target) {
  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++) {
      int across = clamp((x * 50000) - (y * 14000) + (40 << 16), 0, ((WIDTH - 1) << 16) - 1);
      int down = clamp((x * 14000) + (y * 50000) - (9 << 16), 0, ((HEIGHT - 1) << 16) - 1);
      const uint8_t* upper = &source->at[down >> 16][across >> 16];
      const uint8_t* lower = &source->at[(down >> 16) + 1][across >> 16];
      int right = (across >> 8) & 255;
      int bottom = (down >> 8) & 255;
      int upper_blend = (upper[0] * (256 - right)) + (upper[1] * right);
      int lower_blend = (lower[0] * (256 - right)) + (lower[1] * right);
      target->at[y][x] = (uint8_t)(((upper_blend * (256 - bottom)) + (lower_blend * bottom)) >> 16);
    }
  }
}

static void equalise(const Plane* source, Plane* target) {
  uint32_t histogram[256] = {0};
  uint8_t levels[256];
  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++) {
      histogram[source->at[y][x]]++;
    }
  }
  uint32_t total = 0;
  for (int level = 0; level < 256; level++) {
    total += histogram[level];
    levels[level] = (uint8_t)(total * 255 / PIXELS);
  }
  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++) {
      target->at[y][x] = levels[source->at[y][x]];
    }
  }
}

// Floyd-Steinberg error diffusion. Errors are kept in sixteenths.
static void dither(const Plane* source, Plane* target) {
  int16_t errors[2][WIDTH + 2] = {{0}};
  for (int y = 0; y < HEIGHT; y++) {
    int16_t* current = errors[y & 1] + 1;
    int16_t* next = errors[~y & 1] + 1;
    next[-1] = next[0] = 0;
    for (int x = 0; x < WIDTH; x++) {
      int wanted = source->at[y][x] + (current[x] / 16);
      target->at[y][x] = wanted < 128 ? 0 : 255;
      int error = wanted - target->at[y][x];
      current[x + 1] = (int16_t)(current[x + 1] + (7 * error));
      next[x - 1] = (int16_t)(next[x - 1] + (3 * error));
      next[x] = (int16_t)(next[x] + (5 * error));
      next[x + 1] = (int16_t)error;
    }
  }
}

static int block_difference(const Plane* first, const Plane* second, int top, int left, int down,
                            int right) {
  int sum = 0;
  for (int y = top; y < top + 16; y++) {
    for (int x = left; x < left + 16; x++) {
      sum += abs(first->at[y][x] - second->at[y + down][x + right]);
    }
  }
  return sum;
}

// The decoded picture has not moved, so the search should mostly find no motion.
static void test_motion(const Plane* source, const Plane* decoded) {
  int still = 0;
  int blocks = 0;
  int residue = 0;
  for (int top = 8; top + 24 <= HEIGHT; top += 32) {
    for (int left = 8; left + 24 <= WIDTH; left += 32, blocks++) {
      int best = INT32_MAX;
      int best_offset = 0;
      for (int offset = 0; offset < 49; offset++) {
        int difference =
            block_difference(source, decoded, top, left, (offset / 7) - 3, (offset % 7) - 3);
        best_offset = difference < best ? offset : best_offset;
        best = difference < best ? difference : best;
      }
      still += best_offset == 24;
      residue += best;
    }
  }
  printf("  motion: %d of %d blocks still, residue %d\n", still, blocks, residue);
  CHECK(2 * still > blocks);
}

int main(void) {
  static const struct {
    const char* name;
    void (*apply)(const Plane* source, Plane* target);
  } filters[] = {{"median", remove_speckles}, {"blur", blur},         {"warp", warp},
                 {"edges", find_edges},       {"equalise", equalise}, {"dither", dither}};
  static Plane planes[2];
  Random random = random_seeded(14);
  initialise_basis();
  for (int frame = 0; frame < FRAMES; frame++) {
    paint(&random);
    int worst = extract_luma(&planes[0]);
    printf("frame %d: worst colour error %d\n", frame, worst);
    CHECK(worst <= 2);
    test_codec(&planes[0], &planes[1]);
    test_motion(&planes[0], &planes[1]);
    for (int i = 0; i < COUNT_OF(filters); i++) {
      filters[i].apply(&planes[i & 1], &planes[~i & 1]);
      printf("  %s: %08" PRIx32 "\n", filters[i].name, mix_plane(0, &planes[~i & 1]));
    }
  }
  return 0;
}
