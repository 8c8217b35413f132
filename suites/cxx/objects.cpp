// Virtual calls, virtual bases, dynamic_cast, and exceptions that unwind through destructors:
// random expression trees are evaluated, simplified, and evaluated again.
#include "common.h"

#include <memory>
#include <utility>

namespace {

using Word = std::uint32_t;

struct Overflow {
  Word value;
};

// Counts the objects that are alive, so that a missed destructor shows.
struct Counted {
  static inline int alive = 0;
  Counted() { ++alive; }
  Counted(const Counted&) = delete;
  Counted& operator=(const Counted&) = delete;
  virtual ~Counted() { --alive; }
};

struct Node;
using Tree = std::unique_ptr<Node>;

struct Node : virtual Counted {
  virtual Word evaluate(Word x) const = 0;
  virtual Tree simplified() const = 0;
};

struct Known : virtual Counted {
  explicit Known(Word known) : value(known) {}
  Word value;
};

struct Constant final : Known, Node {
  using Known::Known;
  Word evaluate(Word) const override { return value; }
  Tree simplified() const override { return std::make_unique<Constant>(value); }
};

struct Argument final : Node {
  Word evaluate(Word x) const override { return x; }
  Tree simplified() const override { return std::make_unique<Argument>(); }
};

template <typename Operation>
struct Binary final : Node {
  Binary(Tree first, Tree second) : left(std::move(first)), right(std::move(second)) {}

  Word evaluate(Word x) const override {
    const Counted frame;
    const Word first = left->evaluate(x);
    return Operation::apply(first, right->evaluate(x));
  }

  Tree simplified() const override {
    Tree first = left->simplified();
    Tree second = right->simplified();
    const auto* a = dynamic_cast<const Known*>(first.get());
    const auto* b = dynamic_cast<const Known*>(second.get());
    if (a == nullptr || b == nullptr || Operation::mayThrow)
      return std::make_unique<Binary>(std::move(first), std::move(second));
    return std::make_unique<Constant>(Operation::apply(a->value, b->value));
  }

  Tree left;
  Tree right;
};

struct Multiply {
  static constexpr bool mayThrow = false;
  static Word apply(Word a, Word b) { return (a | 1) * (b | 1); }
};
struct Mix {
  static constexpr bool mayThrow = false;
  static Word apply(Word a, Word b) { return a ^ (b >> 7) ^ (b << 25); }
};
struct CheckedAdd {
  static constexpr bool mayThrow = true;
  static Word apply(Word a, Word b) {
    if ((a + b) >> 22 == 0)
      throw Overflow{a};
    return a + b;
  }
};

struct Rescue final : Node {
  explicit Rescue(Tree inner) : body(std::move(inner)) {}

  Word evaluate(Word x) const override {
    try {
      return body->evaluate(x);
    } catch (const Overflow& overflow) {
      if (overflow.value % 4 == 0)
        throw;
      return ~overflow.value;
    }
  }
  Tree simplified() const override { return std::make_unique<Rescue>(body->simplified()); }

  Tree body;
};

Tree grow(Random& random, int depth) {
  if (depth == 0)
    return random.below(3) == 0 ? Tree(std::make_unique<Argument>())
                                : std::make_unique<Constant>(random.next());
  Tree left = grow(random, depth - 1);
  const Word kind = random.below(7);
  if (kind == 0)
    return std::make_unique<Rescue>(std::move(left));
  Tree right = grow(random, depth - 1);
  if (kind < 3)
    return std::make_unique<Binary<Multiply>>(std::move(left), std::move(right));
  if (kind < 5)
    return std::make_unique<Binary<Mix>>(std::move(left), std::move(right));
  return std::make_unique<Binary<CheckedAdd>>(std::move(left), std::move(right));
}

Word valueOf(const Node& tree, Word x, int& escaped) {
  try {
    return tree.evaluate(x);
  } catch (const Overflow& overflow) {
    ++escaped;
    return overflow.value;
  }
}

} // namespace

int main() {
  Random random(3);
  Checksum checksum;
  int escaped = 0;
  for (int round = 0; round < 100; ++round) {
    const Tree tree = grow(random, 8);
    const Tree simple = tree->simplified();
    for (int i = 0; i < 50; ++i) {
      const Word x = random.next();
      const Word value = valueOf(*tree, x, escaped);
      CHECK(value == valueOf(*simple, x, escaped));
      checksum.add(value);
    }
  }
  CHECK(Counted::alive == 0);
  std::printf("%d exceptions escaped\n", escaped);
  checksum.print("values");
}
