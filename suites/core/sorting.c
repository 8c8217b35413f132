// Sorting algorithms on integers, records and suffixes, over inputs of several shapes.
//
// Stresses the choice between branches and conditional moves, induction variables, recursion,
// struct copies and comparison callbacks.
#include "common.h"

enum { COUNT = 20000, SMALL_RUN = 12, RECORDS = 24000, TEXT_SIZE = 30000 };
enum { SHAPE_RANDOM, SHAPE_FEW_VALUES, SHAPE_NEARLY_SORTED, SHAPE_DESCENDING, SHAPE_PEAK, SHAPES };

static int32_t spare[COUNT];

static void exchange(int32_t* left, int32_t* right) {
  int32_t saved = *left;
  *left = *right;
  *right = saved;
}

static void insertion_pass(int32_t* values, int count, int gap) {
  for (int i = gap; i < count; i++) {
    int32_t value = values[i];
    int place = i;
    for (; place >= gap && values[place - gap] > value; place -= gap) {
      values[place] = values[place - gap];
    }
    values[place] = value;
  }
}

static void shell_sort(int32_t* values, int count) {
  for (int gap = count / 3; gap > 1; gap = gap * 5 / 11) {
    insertion_pass(values, count, gap);
  }
  insertion_pass(values, count, 1);
}

static void sift_down(int32_t* values, int root, int count) {
  int32_t value = values[root];
  for (int child = (2 * root) + 1; child < count; child = (2 * root) + 1) {
    child += child + 1 < count && values[child + 1] > values[child];
    if (values[child] <= value) {
      break;
    }
    values[root] = values[child];
    root = child;
  }
  values[root] = value;
}

static void heap_sort(int32_t* values, int count) {
  for (int root = (count / 2) - 1; root >= 0; root--) {
    sift_down(values, root, count);
  }
  for (int end = count - 1; end > 0; end--) {
    exchange(&values[0], &values[end]);
    sift_down(values, 0, end);
  }
}

static void order_pair(int32_t* left, int32_t* right) {
  int32_t least = *left < *right ? *left : *right;
  *right = *left < *right ? *right : *left;
  *left = least;
}

// Returns the size of the lower part. There must be at least three values.
static int partition(int32_t* values, int count) {
  int low = 0;
  int high = count - 1;
  order_pair(&values[low], &values[count / 2]);
  order_pair(&values[count / 2], &values[high]);
  order_pair(&values[low], &values[count / 2]);
  int32_t pivot = values[count / 2];
  for (;;) {
    while (values[++low] < pivot) {
    }
    while (values[--high] > pivot) {
    }
    if (low >= high) {
      return low;
    }
    exchange(&values[low], &values[high]);
  }
}

static void quick_sort_within(int32_t* values, int count, int depth) {
  for (; count > SMALL_RUN; depth--) {
    if (depth == 0) {
      heap_sort(values, count);
      return;
    }
    int lower = partition(values, count);
    quick_sort_within(values + lower, count - lower, depth - 1);
    count = lower;
  }
  insertion_pass(values, count, 1);
}

static void quick_sort(int32_t* values, int count) {
  quick_sort_within(values, count, 24);
}

static void merge_sort(int32_t* values, int count) {
  if (count <= SMALL_RUN) {
    insertion_pass(values, count, 1);
    return;
  }
  int half = count / 2;
  merge_sort(values, half);
  merge_sort(values + half, count - half);
  memcpy(spare, values, (size_t)half * sizeof *values);
  int left = 0;
  for (int right = half; left < half && right < count;) {
    bool take_right = values[right] < spare[left];
    values[left + right - half] = take_right ? values[right] : spare[left];
    right += take_right;
    left += !take_right;
  }
  for (; left < half; left++) {
    values[count - half + left] = spare[left];
  }
}

static uint32_t radix_digit(int32_t value, int shift) {
  return (((uint32_t)value ^ 0x80000000U) >> shift) & 255;
}

static void radix_pass(const int32_t* source, int32_t* target, int count, int shift) {
  int starts[257] = {0};
  for (int i = 0; i < count; i++) {
    starts[radix_digit(source[i], shift) + 1]++;
  }
  for (int digit = 1; digit < 256; digit++) {
    starts[digit] += starts[digit - 1];
  }
  for (int i = 0; i < count; i++) {
    target[starts[radix_digit(source[i], shift)]++] = source[i];
  }
}

static void radix_sort(int32_t* values, int count) {
  for (int shift = 0; shift < 32; shift += 16) {
    radix_pass(values, spare, count, shift);
    radix_pass(spare, values, count, shift + 8);
  }
}

static int32_t draw_value(Random* random, int shape, int index) {
  switch (shape) {
  case SHAPE_RANDOM:
    return (int32_t)random_u32(random);
  case SHAPE_FEW_VALUES:
    return random_below(random, 9) - 4;
  case SHAPE_NEARLY_SORTED:
    return index + random_below(random, 40);
  case SHAPE_DESCENDING:
    return -3 * index;
  default:
    return index < COUNT / 2 ? index : COUNT - index;
  }
}

static void test_integers(Random* random, int shape) {
  static const char* const names[SHAPES] = {"random", "few values", "nearly sorted", "descending",
                                            "peak"};
  static void (*const sorts[])(int32_t*, int) = {radix_sort, quick_sort, merge_sort, heap_sort,
                                                 shell_sort};
  static int32_t input[COUNT];
  static int32_t values[COUNT];
  for (int i = 0; i < COUNT; i++) {
    input[i] = draw_value(random, shape, i);
  }
  uint32_t agreed = 0;
  for (int sort = 0; sort < COUNT_OF(sorts); sort++) {
    memcpy(values, input, sizeof values);
    sorts[sort](values, COUNT);
    uint32_t checksum = 0;
    for (int i = 0; i < COUNT; i++) {
      CHECK(i == 0 || values[i - 1] <= values[i]);
      checksum = mix(checksum, (uint32_t)values[i]);
    }
    CHECK(sort == 0 || checksum == agreed);
    agreed = checksum;
  }
  printf("%s: median %" PRId32 ", checksum %08" PRIx32 "\n", names[shape], values[COUNT / 2],
         agreed);
}

typedef struct {
  int64_t balance;
  uint16_t serial;
  int8_t region;
  uint8_t name[9];
} Record;

typedef int Comparison(const Record* left, const Record* right);

static int by_balance(const Record* left, const Record* right) {
  return (left->balance > right->balance) - (left->balance < right->balance);
}

static int by_region_and_name(const Record* left, const Record* right) {
  int order = left->region - right->region;
  for (int i = 0; order == 0 && i < COUNT_OF(left->name); i++) {
    order = left->name[i] - right->name[i];
  }
  return order;
}

// A stable bottom-up merge sort. Returns whichever of the two arrays holds the result.
static Record* sort_records(Record* source, Record* target, Comparison* compare) {
  for (int width = 1; width < RECORDS; width *= 2) {
    for (int start = 0; start < RECORDS; start += 2 * width) {
      int middle = start + width < RECORDS ? start + width : RECORDS;
      int end = middle + width < RECORDS ? middle + width : RECORDS;
      for (int left = start, right = middle, out = start; out < end; out++) {
        bool take_left =
            left < middle && (right == end || compare(&source[left], &source[right]) <= 0);
        target[out] = source[take_left ? left++ : right++];
      }
    }
    Record* sorted = target;
    target = source;
    source = sorted;
  }
  return source;
}

static void test_records(Random* random, const char* name, Comparison* compare) {
  static Record records[2][RECORDS];
  for (int i = 0; i < RECORDS; i++) {
    Record* record = &records[0][i];
    record->balance = (int64_t)(random_below(random, 5000) - 2500) * 1000000007;
    record->serial = (uint16_t)i;
    record->region = (int8_t)(random_below(random, 7) - 3);
    for (int letter = 0; letter < COUNT_OF(record->name); letter++) {
      record->name[letter] = (uint8_t)('a' + random_below(random, 2));
    }
  }
  const Record* sorted = sort_records(records[0], records[1], compare);
  uint32_t checksum = sorted[0].serial;
  for (int i = 1; i < RECORDS; i++) {
    int order = compare(&sorted[i - 1], &sorted[i]);
    CHECK(order < 0 || (order == 0 && sorted[i - 1].serial < sorted[i].serial));
    checksum = mix(checksum, sorted[i].serial);
  }
  printf("records by %s: %08" PRIx32 "\n", name, checksum);
}

// Three-way quicksort on the character at the given depth. The text ends in its only zero.
static void sort_suffixes(const uint8_t* text, int32_t* suffixes, int count, int depth) {
  for (; count > 1; depth++) {
    uint8_t pivot = text[suffixes[count / 2] + depth];
    int lower = 0;
    int upper = count;
    for (int i = 0; i < upper;) {
      uint8_t character = text[suffixes[i] + depth];
      if (character < pivot) {
        exchange(&suffixes[lower++], &suffixes[i++]);
      } else if (character > pivot) {
        exchange(&suffixes[--upper], &suffixes[i]);
      } else {
        i++;
      }
    }
    sort_suffixes(text, suffixes, lower, depth);
    sort_suffixes(text, suffixes + upper, count - upper, depth);
    suffixes += lower;
    count = upper - lower;
  }
}

static void test_suffixes(Random* random) {
  static uint8_t text[TEXT_SIZE + 1];
  static int32_t suffixes[TEXT_SIZE];
  for (int i = 0; i < TEXT_SIZE; i++) {
    text[i] = i >= 50 && random_below(random, 8) != 0 ? text[i - 50]
                                                      : (uint8_t)"acgt"[random_below(random, 4)];
    suffixes[i] = i;
  }
  sort_suffixes(text, suffixes, TEXT_SIZE, 0);
  uint32_t checksum = 0;
  int longest = 0;
  for (int i = 1; i < TEXT_SIZE; i++) {
    int shared = 0;
    while (text[suffixes[i - 1] + shared] == text[suffixes[i] + shared]) {
      shared++;
    }
    CHECK(text[suffixes[i - 1] + shared] < text[suffixes[i] + shared]);
    longest = shared > longest ? shared : longest;
    checksum = mix(checksum, (uint32_t)suffixes[i]);
  }
  printf("suffixes: longest repeat %d, checksum %08" PRIx32 "\n", longest, checksum);
}

int main(void) {
  Random random = random_seeded(9);
  for (int shape = 0; shape < SHAPES; shape++) {
    test_integers(&random, shape);
  }
  test_records(&random, "balance", by_balance);
  test_records(&random, "region and name", by_region_and_name);
  test_suffixes(&random);
  return 0;
}
