// Four maps (an AVL tree, a skip list, a Robin Hood hash table and a radix trie) that must answer
// one stream of operations alike, and a least-recently-used cache.
//
// Stresses pointer chasing, loads and stores at small offsets, pointers to pointers, and short
// recursive functions. Nodes come from static pools, so the allocator plays no part.
#include "common.h"

enum { KEY_BITS = 14, KEYS = 1 << KEY_BITS, OPERATIONS = 150000, ABSENT = 0 };

// Values are never ABSENT. Putting and removing return the value that was there.
typedef struct {
  const char* name;
  uint32_t (*get)(uint32_t key);
  uint32_t (*put)(uint32_t key, uint32_t value);
  uint32_t (*remove)(uint32_t key);
} Map;

typedef struct TreeNode {
  struct TreeNode* children[2];
  uint32_t key;
  uint32_t value;
  int8_t height;
} TreeNode;

// Each key has its own slot in a pool, so no free list is needed.
static TreeNode tree_pool[KEYS];
static TreeNode* tree_root;

static int height_of(const TreeNode* node) {
  return node == NULL ? 0 : node->height;
}

static void update_height(TreeNode* node) {
  int left = height_of(node->children[0]);
  int right = height_of(node->children[1]);
  node->height = (int8_t)(1 + (left > right ? left : right));
}

static TreeNode* raise_child(TreeNode* node, int side) {
  TreeNode* child = node->children[side];
  CHECK(child != NULL);
  node->children[side] = child->children[!side];
  child->children[!side] = node;
  update_height(node);
  update_height(child);
  return child;
}

static TreeNode* rebalance(TreeNode* node) {
  int lean = height_of(node->children[1]) - height_of(node->children[0]);
  if (abs(lean) < 2) {
    update_height(node);
    return node;
  }
  int side = lean > 0;
  TreeNode* child = node->children[side];
  if (height_of(child->children[!side]) > height_of(child->children[side])) {
    node->children[side] = raise_child(child, !side);
  }
  return raise_child(node, side);
}

static TreeNode* tree_find(uint32_t key) {
  TreeNode* node = tree_root;
  while (node != NULL && node->key != key) {
    node = node->children[key > node->key];
  }
  return node;
}

static TreeNode* tree_attach(TreeNode* node, TreeNode* leaf) {
  if (node == NULL) {
    return leaf;
  }
  TreeNode** link = &node->children[leaf->key > node->key];
  *link = tree_attach(*link, leaf);
  return rebalance(node);
}

// The key must be in the tree.
static TreeNode* tree_detach(TreeNode* node, uint32_t key) {
  CHECK(node != NULL);
  if (node->key != key) {
    TreeNode** link = &node->children[key > node->key];
    *link = tree_detach(*link, key);
    return rebalance(node);
  }
  TreeNode* successor = node->children[1];
  if (successor == NULL) {
    return node->children[0];
  }
  while (successor->children[0] != NULL) {
    successor = successor->children[0];
  }
  successor->children[1] = tree_detach(node->children[1], successor->key);
  successor->children[0] = node->children[0];
  return rebalance(successor);
}

static uint32_t replace(uint32_t* place, uint32_t value) {
  uint32_t old = *place;
  *place = value;
  return old;
}

static uint32_t tree_get(uint32_t key) {
  const TreeNode* node = tree_find(key);
  return node == NULL ? ABSENT : node->value;
}

static uint32_t tree_put(uint32_t key, uint32_t value) {
  TreeNode* node = tree_find(key);
  if (node != NULL) {
    return replace(&node->value, value);
  }
  tree_pool[key] = (TreeNode){{NULL, NULL}, key, value, 1};
  tree_root = tree_attach(tree_root, &tree_pool[key]);
  return ABSENT;
}

static uint32_t tree_remove(uint32_t key) {
  uint32_t old = tree_get(key);
  if (old != ABSENT) {
    tree_root = tree_detach(tree_root, key);
  }
  return old;
}

// Checks order and balance, and returns the number of nodes. Keys must be in [low, high).
static int tree_verify(const TreeNode* node, uint32_t low, uint32_t high) {
  if (node == NULL) {
    return 0;
  }
  CHECK(node->key >= low && node->key < high);
  CHECK(abs(height_of(node->children[0]) - height_of(node->children[1])) < 2);
  return 1 + tree_verify(node->children[0], low, node->key) +
         tree_verify(node->children[1], node->key + 1, high);
}

enum { SKIP_LEVELS = 7 };

typedef struct SkipNode {
  uint32_t key;
  uint32_t value;
  struct SkipNode* next[SKIP_LEVELS];
} SkipNode;

static SkipNode skip_pool[KEYS];
static SkipNode skip_head;

// Also finds, at each level, the link that leads to the key's place.
static SkipNode* skip_find(uint32_t key, SkipNode** links[SKIP_LEVELS]) {
  SkipNode* node = &skip_head;
  for (int level = SKIP_LEVELS - 1; level >= 0; level--) {
    while (node->next[level] != NULL && node->next[level]->key < key) {
      node = node->next[level];
    }
    links[level] = &node->next[level];
  }
  node = node->next[0];
  return node != NULL && node->key == key ? node : NULL;
}

static uint32_t skip_get(uint32_t key) {
  SkipNode** links[SKIP_LEVELS];
  const SkipNode* node = skip_find(key, links);
  return node == NULL ? ABSENT : node->value;
}

static uint32_t skip_put(uint32_t key, uint32_t value) {
  SkipNode** links[SKIP_LEVELS];
  SkipNode* node = skip_find(key, links);
  if (node != NULL) {
    return replace(&node->value, value);
  }
  node = &skip_pool[key];
  node->key = key;
  node->value = value;
  uint32_t coins = mix(key, value) << 2;
  for (int level = 0; level < SKIP_LEVELS && coins % 4 == 0; level++, coins /= 4) {
    node->next[level] = *links[level];
    *links[level] = node;
  }
  return ABSENT;
}

static uint32_t skip_remove(uint32_t key) {
  SkipNode** links[SKIP_LEVELS];
  const SkipNode* node = skip_find(key, links);
  if (node == NULL) {
    return ABSENT;
  }
  for (int level = 0; level < SKIP_LEVELS && *links[level] == node; level++) {
    *links[level] = node->next[level];
  }
  return node->value;
}

// Probes is one more than the distance from the key's home slot, or zero in an empty slot.
typedef struct {
  uint16_t key;
  uint16_t probes;
  uint32_t value;
} Slot;

// Not a power of two, and only a little more than the table will hold.
enum { SLOTS = 10007 };

static Slot slots[SLOTS];

static uint32_t home_slot(uint32_t key) {
  return mix(0, key) % SLOTS;
}

static uint32_t next_slot(uint32_t index) {
  return index + 1 == SLOTS ? 0 : index + 1;
}

static Slot* hash_find(uint32_t key) {
  uint32_t index = home_slot(key);
  for (int probes = 1; slots[index].probes >= probes; probes++, index = next_slot(index)) {
    if (slots[index].key == key) {
      return &slots[index];
    }
  }
  return NULL;
}

static uint32_t hash_get(uint32_t key) {
  const Slot* slot = hash_find(key);
  return slot == NULL ? ABSENT : slot->value;
}

static uint32_t hash_put(uint32_t key, uint32_t value) {
  Slot* slot = hash_find(key);
  if (slot != NULL) {
    return replace(&slot->value, value);
  }
  Slot carried = {(uint16_t)key, 1, value};
  uint32_t index = home_slot(key);
  for (; slots[index].probes != 0; index = next_slot(index), carried.probes++) {
    if (slots[index].probes < carried.probes) {
      Slot evicted = slots[index];
      slots[index] = carried;
      carried = evicted;
    }
  }
  slots[index] = carried;
  return ABSENT;
}

static uint32_t hash_remove(uint32_t key) {
  Slot* slot = hash_find(key);
  if (slot == NULL) {
    return ABSENT;
  }
  uint32_t old = slot->value;
  for (uint32_t index = next_slot((uint32_t)(slot - slots)); slots[index].probes > 1;
       index = next_slot(index)) {
    *slot = slots[index];
    slot->probes--;
    slot = &slots[index];
  }
  slot->probes = 0;
  return old;
}

// Two bits a level. Entries are node numbers, or values at the last level; node 0 is the root.
static uint32_t trie_nodes[KEYS / 2][4];
static uint32_t trie_size = 1;

static uint32_t* trie_place(uint32_t key, bool create) {
  uint32_t node = 0;
  for (int shift = KEY_BITS - 2; shift > 0; shift -= 2) {
    uint32_t* entry = &trie_nodes[node][(key >> shift) & 3];
    if (*entry == 0) {
      if (!create) {
        return NULL;
      }
      *entry = trie_size++;
    }
    node = *entry;
  }
  return &trie_nodes[node][key & 3];
}

static uint32_t trie_get(uint32_t key) {
  const uint32_t* place = trie_place(key, false);
  return place == NULL ? ABSENT : *place;
}

static uint32_t trie_put(uint32_t key, uint32_t value) {
  return replace(trie_place(key, true), value);
}

static uint32_t trie_remove(uint32_t key) {
  uint32_t* place = trie_place(key, false);
  return place == NULL ? ABSENT : replace(place, ABSENT);
}

static uint32_t exercise(const Map* map, int* size) {
  Random random = random_seeded(10);
  uint32_t checksum = 0;
  *size = 0;
  for (int i = 0; i < OPERATIONS; i++) {
    uint32_t key = (uint32_t)random_below(&random, KEYS);
    int choice = random_below(&random, 10);
    uint32_t answer = ABSENT;
    if (choice < 4) {
      answer = map->put(key, random_u32(&random) | 1);
      *size += answer == ABSENT;
    } else if (choice < 7) {
      answer = map->remove(key);
      *size -= answer != ABSENT;
    } else {
      answer = map->get(key);
    }
    checksum = mix(checksum, answer);
  }
  printf("%s: %d keys, checksum %08" PRIx32 "\n", map->name, *size, checksum);
  return checksum;
}

enum { CACHE_SIZE = 1024, BUCKETS = 256, CACHE_ACCESSES = 200000 };

typedef struct CacheEntry {
  struct CacheEntry* older;
  struct CacheEntry* newer;
  struct CacheEntry* next_in_bucket;
  uint32_t key;
} CacheEntry;

static CacheEntry cache_pool[CACHE_SIZE];
static CacheEntry* buckets[BUCKETS];
// The sentinel of a ring: the oldest entry follows it and the newest comes before it.
static CacheEntry ring = {&ring, &ring, NULL, 0};
static int cache_used;

static CacheEntry** bucket_link(uint32_t key) {
  CacheEntry** link = &buckets[mix(1, key) % BUCKETS];
  while (*link != NULL && (*link)->key != key) {
    link = &(*link)->next_in_bucket;
  }
  return link;
}

static void leave_ring(const CacheEntry* entry) {
  entry->older->newer = entry->newer;
  entry->newer->older = entry->older;
}

static bool cache_access(uint32_t key) {
  CacheEntry* entry = *bucket_link(key);
  bool hit = entry != NULL;
  if (hit) {
    leave_ring(entry);
  } else {
    if (cache_used < CACHE_SIZE) {
      entry = &cache_pool[cache_used++];
    } else {
      entry = ring.newer;
      leave_ring(entry);
      *bucket_link(entry->key) = entry->next_in_bucket;
    }
    entry->key = key;
    entry->next_in_bucket = NULL;
    *bucket_link(key) = entry;
  }
  entry->older = ring.older;
  entry->newer = &ring;
  ring.older->newer = entry;
  ring.older = entry;
  return hit;
}

int main(void) {
  static const Map maps[] = {
      {"AVL tree", tree_get, tree_put, tree_remove},
      {"skip list", skip_get, skip_put, skip_remove},
      {"hash table", hash_get, hash_put, hash_remove},
      {"trie", trie_get, trie_put, trie_remove},
  };
  int size = 0;
  uint32_t agreed = exercise(&maps[0], &size);
  CHECK(tree_verify(tree_root, 0, KEYS) == size);
  for (int i = 1; i < COUNT_OF(maps); i++) {
    CHECK(exercise(&maps[i], &size) == agreed);
  }
  Random random = random_seeded(11);
  int hits = 0;
  for (int i = 0; i < CACHE_ACCESSES; i++) {
    hits += cache_access((uint32_t)random_below(&random, 1 + random_below(&random, 4000)));
  }
  printf("cache: %d hits in %d accesses\n", hits, CACHE_ACCESSES);
  return 0;
}
