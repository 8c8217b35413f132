// A ray tracer with spheres, triangles, a bounding-volume hierarchy, shadows, mirrors and glass.
//
// Stresses single-precision arithmetic on small structs passed by value, inlining, and branches
// on floating-point comparisons. The checksum covers exact pixels, so this needs
// -ffp-contract=off.
#include "common.h"

#include <math.h>

enum { WIDTH = 192, HEIGHT = 144, SPHERES = 48, TRIANGLES = 24, SHAPES = SPHERES + TRIANGLES };
enum { MAX_BOUNCES = 4, LEAF_SIZE = 2 };

#define FAR_AWAY 1e9F
#define NEARBY 1e-3F

typedef struct {
  float x;
  float y;
  float z;
} Vector;

typedef struct {
  Vector origin;
  Vector direction;
} Ray;

typedef struct {
  Vector low;
  Vector high;
} Box;

typedef enum { MATTE, MIRROR, GLASS } Finish;

// A triangle has radius zero, a corner at the anchor and two edges leaving it.
typedef struct {
  Vector anchor;
  Vector edges[2];
  float radius;
  Vector colour;
  Finish finish;
} Shape;

// A node with no children holds the shapes from first up to last.
typedef struct Node {
  Box box;
  const struct Node* children[2];
  int first;
  int last;
} Node;

typedef struct {
  float distance;
  const Shape* shape;
} Hit;

static Shape shapes[SHAPES];
static Node nodes[2 * SHAPES];
static int node_count;
static uint32_t rays_traced;

static Vector add(Vector a, Vector b) {
  return (Vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static Vector subtract(Vector a, Vector b) {
  return (Vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static Vector multiply(Vector a, Vector b) {
  return (Vector){a.x * b.x, a.y * b.y, a.z * b.z};
}

static Vector scale(Vector a, float factor) {
  return (Vector){a.x * factor, a.y * factor, a.z * factor};
}

static float dot(Vector a, Vector b) {
  return (a.x * b.x) + (a.y * b.y) + (a.z * b.z);
}

static Vector cross(Vector a, Vector b) {
  return (Vector){(a.y * b.z) - (a.z * b.y), (a.z * b.x) - (a.x * b.z), (a.x * b.y) - (a.y * b.x)};
}

static Vector normalise(Vector a) {
  return scale(a, 1 / sqrtf(dot(a, a)));
}

static Ray aim(Vector origin, Vector towards) {
  Vector direction = normalise(towards);
  return (Ray){origin, direction};
}

static float smaller(float a, float b) {
  return a < b ? a : b;
}

static float larger(float a, float b) {
  return a > b ? a : b;
}

static Vector lowest(Vector a, Vector b) {
  return (Vector){smaller(a.x, b.x), smaller(a.y, b.y), smaller(a.z, b.z)};
}

static Vector highest(Vector a, Vector b) {
  return (Vector){larger(a.x, b.x), larger(a.y, b.y), larger(a.z, b.z)};
}

static Vector random_vector(Random* random) {
  Vector result;
  result.x = (float)random_signed_unit(random);
  result.y = (float)random_signed_unit(random);
  result.z = (float)random_signed_unit(random);
  return result;
}

static void generate_scene(Random* random) {
  for (int i = 0; i < SHAPES; i++) {
    Shape* shape = &shapes[i];
    shape->anchor = add(multiply(random_vector(random), (Vector){6, 1.5F, 4}), (Vector){0, 2, 10});
    shape->colour = add(scale(random_vector(random), 0.4F), (Vector){0.6F, 0.6F, 0.6F});
    if (i < SPHERES) {
      shape->radius = 0.3F + ((float)random_below(random, 32) / 64);
      shape->finish = (Finish)(i % 3);
    } else {
      shape->edges[0] = scale(random_vector(random), 1.5F);
      shape->edges[1] = scale(random_vector(random), 1.5F);
      shape->finish = (Finish)(i % 2);
    }
  }
}

static Box enclose(Box box, const Shape* shape) {
  Vector margin = {shape->radius + NEARBY, shape->radius + NEARBY, shape->radius + NEARBY};
  for (int corner = 0; corner < 3; corner++) {
    Vector point = corner == 2 ? shape->anchor : add(shape->anchor, shape->edges[corner]);
    box.low = lowest(box.low, subtract(point, margin));
    box.high = highest(box.high, add(point, margin));
  }
  return box;
}

static const Node* build_hierarchy(int first, int last) {
  Node* node = &nodes[node_count++];
  *node = (Node){{shapes[first].anchor, shapes[first].anchor}, {NULL, NULL}, first, last};
  for (int i = first; i < last; i++) {
    node->box = enclose(node->box, &shapes[i]);
  }
  if (last - first <= LEAF_SIZE) {
    return node;
  }
  Vector size = subtract(node->box.high, node->box.low);
  Vector axis = size.x > size.z ? (Vector){1, 0, 0} : (Vector){0, 0, 1};
  for (int i = first + 1; i < last; i++) {
    Shape moving = shapes[i];
    int place = i;
    for (; place > first && dot(shapes[place - 1].anchor, axis) > dot(moving.anchor, axis);
         place--) {
      shapes[place] = shapes[place - 1];
    }
    shapes[place] = moving;
  }
  node->children[0] = build_hierarchy(first, (first + last) / 2);
  node->children[1] = build_hierarchy((first + last) / 2, last);
  return node;
}

static float sphere_distance(const Shape* sphere, Ray ray) {
  Vector to_centre = subtract(sphere->anchor, ray.origin);
  float along = dot(to_centre, ray.direction);
  float squared = (along * along) - dot(to_centre, to_centre) + (sphere->radius * sphere->radius);
  if (squared < 0) {
    return FAR_AWAY;
  }
  float half_chord = sqrtf(squared);
  return along - half_chord > NEARBY ? along - half_chord : along + half_chord;
}

// Solves for the distance and the two barycentric coordinates by Cramer's rule.
static float triangle_distance(const Shape* triangle, Ray ray) {
  Vector across = cross(ray.direction, triangle->edges[1]);
  float determinant = dot(triangle->edges[0], across);
  if (fabsf(determinant) < 1e-6F) {
    return FAR_AWAY;
  }
  Vector offset = scale(subtract(ray.origin, triangle->anchor), 1 / determinant);
  Vector upward = cross(offset, triangle->edges[0]);
  float first = dot(offset, across);
  float second = dot(ray.direction, upward);
  return first < 0 || second < 0 || first + second > 1 ? FAR_AWAY : dot(triangle->edges[1], upward);
}

static Hit hit_shapes(int first, int last, Ray ray, Hit best) {
  for (int i = first; i < last; i++) {
    const Shape* shape = &shapes[i];
    float distance =
        shape->radius > 0 ? sphere_distance(shape, ray) : triangle_distance(shape, ray);
    if (distance > NEARBY && distance < best.distance) {
      best = (Hit){distance, shape};
    }
  }
  return best;
}

static bool crosses_box(const Box* box, Vector origin, Vector inverse, float limit) {
  Vector to_low = multiply(subtract(box->low, origin), inverse);
  Vector to_high = multiply(subtract(box->high, origin), inverse);
  Vector entries = lowest(to_low, to_high);
  Vector exits = highest(to_low, to_high);
  return larger(larger(entries.x, entries.y), larger(entries.z, 0)) <=
         smaller(smaller(exits.x, exits.y), smaller(exits.z, limit));
}

static float reciprocal(float value) {
  return value == 0 ? FAR_AWAY : 1 / value;
}

static Hit hit_scene(Ray ray) {
  Vector inverse = {reciprocal(ray.direction.x), reciprocal(ray.direction.y),
                    reciprocal(ray.direction.z)};
  const Node* pending[16] = {&nodes[0]};
  Hit best = {FAR_AWAY, NULL};
  rays_traced++;
  for (int count = 1; count > 0;) {
    const Node* node = pending[--count];
    if (!crosses_box(&node->box, ray.origin, inverse, best.distance)) {
      continue;
    }
    if (node->children[0] == NULL) {
      best = hit_shapes(node->first, node->last, ray, best);
    } else {
      pending[count++] = node->children[1];
      pending[count++] = node->children[0];
    }
  }
  return best;
}

static Vector reflect(Vector direction, Vector normal) {
  return subtract(direction, scale(normal, 2 * dot(direction, normal)));
}

// The normal must face the incoming ray.
static Vector refract(Vector direction, Vector normal, float ratio) {
  float cosine = -dot(direction, normal);
  float squared = 1 - (ratio * ratio * (1 - (cosine * cosine)));
  if (squared < 0) {
    return reflect(direction, normal);
  }
  return add(scale(direction, ratio), scale(normal, (ratio * cosine) - sqrtf(squared)));
}

static Vector illuminate(Vector point, Vector normal, Vector view, Vector colour) {
  const Vector to_sun = {0.48F, 0.8F, -0.36F};
  float facing = dot(normal, to_sun);
  if (facing <= 0 || hit_scene((Ray){point, to_sun}).shape != NULL) {
    return scale(colour, 0.15F);
  }
  float shine = larger(0, dot(reflect(view, normal), to_sun));
  for (int i = 0; i < 5; i++) {
    shine *= shine;
  }
  return add(scale(colour, 0.15F + (0.85F * facing)), (Vector){shine, shine, shine});
}

// The sky, or a chequered floor at height zero.
static Vector background(Ray ray) {
  if (ray.direction.y > -0.01F) {
    return (Vector){0.5F - (0.4F * ray.direction.y), 0.7F - (0.3F * ray.direction.y), 1};
  }
  Vector point = add(ray.origin, scale(ray.direction, -ray.origin.y / ray.direction.y));
  float shade = (((int)(point.x + 4096) ^ (int)(point.z + 4096)) & 1) != 0 ? 0.9F : 0.2F;
  return illuminate(point, (Vector){0, 1, 0}, ray.direction, (Vector){shade, shade, shade});
}

static Vector trace(Ray ray, int bounces) {
  Hit hit = hit_scene(ray);
  const Shape* shape = hit.shape;
  if (shape == NULL) {
    return background(ray);
  }
  Vector point = add(ray.origin, scale(ray.direction, hit.distance));
  Vector normal = normalise(shape->radius > 0 ? subtract(point, shape->anchor)
                                              : cross(shape->edges[0], shape->edges[1]));
  bool inside = dot(normal, ray.direction) > 0;
  normal = inside ? scale(normal, -1) : normal;
  if (shape->finish == MATTE || bounces == 0) {
    return illuminate(point, normal, ray.direction, shape->colour);
  }
  Vector mirrored = trace(aim(point, reflect(ray.direction, normal)), bounces - 1);
  if (shape->finish == MIRROR) {
    return multiply(mirrored, shape->colour);
  }
  Vector bent = normalise(refract(ray.direction, normal, inside ? 1.5F : 0.6667F));
  return add(scale(mirrored, 0.1F), scale(trace((Ray){point, bent}, bounces - 1), 0.9F));
}

static Ray camera_ray(int column, int row) {
  Vector direction = {((float)column / WIDTH) - 0.5F, 0.3F - ((float)row / WIDTH), 0.8F};
  return aim((Vector){0, 3, 0}, direction);
}

static uint32_t quantise(float intensity) {
  return (uint32_t)(255 * sqrtf(smaller(larger(intensity, 0), 1)));
}

int main(void) {
  Random random = random_seeded(13);
  generate_scene(&random);
  build_hierarchy(0, SHAPES);
  uint32_t checksum = 0;
  for (int row = 0; row < HEIGHT; row++) {
    char preview[(WIDTH / 2) + 1] = {0};
    for (int column = 0; column < WIDTH; column++) {
      Vector colour = trace(camera_ray(column, row), MAX_BOUNCES);
      uint32_t green = quantise(colour.y);
      checksum = mix(checksum, (quantise(colour.x) << 16) | (green << 8) | quantise(colour.z));
      preview[column / 2] = "@#%*+=-."[green / 32];
    }
    if (row % 8 == 4) {
      puts(preview);
    }
    // The hierarchy must find what trying every shape finds.
    Ray probe = camera_ray(random_below(&random, WIDTH), row);
    CHECK(hit_scene(probe).shape == hit_shapes(0, SHAPES, probe, (Hit){FAR_AWAY, NULL}).shape);
  }
  printf("%d nodes, %" PRIu32 " rays, checksum %08" PRIx32 "\n", node_count, rays_traced, checksum);
  return 0;
}
