// Heavy on templates, and on no library: it gives the compiler instantiation, overload
// resolution and inlining to do. A merge sort over lists of types, symbolic derivatives as types,
// and a sorting network unrolled by recursion, each checked against a plain version at run time.
#include "common.h"

namespace {

using Word = std::uint32_t;

template <bool Condition, typename Then, typename Else>
struct Choose {
  using Type = Then;
};
template <typename Then, typename Else>
struct Choose<false, Then, Else> {
  using Type = Else;
};

// Lists of types.

template <Word Value>
struct Number {
  static constexpr Word value = Value;
  static Word at(Word) { return Value; }
};

template <typename... Items>
struct List {};

template <typename Head, typename... Items>
List<Head, Items...> prepend(List<Items...>);

template <int Count, Word Seed>
struct Generate {
  static constexpr Word next = (Seed * 1664525U) + 1013904223U;
  using Type = decltype(prepend<Number<(next >> 16)>>(typename Generate<Count - 1, next>::Type{}));
};
template <Word Seed>
struct Generate<0, Seed> {
  using Type = List<>;
};

template <typename Rest, typename Left = List<>, typename Right = List<>>
struct Deal {
  using First = Left;
  using Second = Right;
};
template <typename Head, typename... Rest, typename... Left, typename Right>
struct Deal<List<Head, Rest...>, List<Left...>, Right>
    : Deal<List<Rest...>, Right, List<Head, Left...>> {};

template <typename Done, typename Left, typename Right>
struct Merge;
template <typename... Done, typename... Left, typename... Right>
struct Merge<List<Done...>, List<Left...>, List<Right...>> {
  using Type = List<Done..., Left..., Right...>;
};
template <typename... Done, typename A, typename... Left, typename B, typename... Right>
struct Merge<List<Done...>, List<A, Left...>, List<B, Right...>>
    : Choose<(A::value <= B::value), Merge<List<Done..., A>, List<Left...>, List<B, Right...>>,
             Merge<List<Done..., B>, List<A, Left...>, List<Right...>>>::Type {};

template <typename Items>
struct Sort {
  using Type = Items;
};
template <typename A, typename B, typename... Rest>
struct Sort<List<A, B, Rest...>>
    : Merge<List<>, typename Sort<typename Deal<List<A, B, Rest...>>::First>::Type,
            typename Sort<typename Deal<List<A, B, Rest...>>::Second>::Type> {};

void insertionSort(Word* values, int count) {
  for (int i = 1; i < count; ++i) {
    const Word value = values[i];
    int place = i;
    for (; place > 0 && values[place - 1] > value; --place)
      values[place] = values[place - 1];
    values[place] = value;
  }
}

template <typename... Given, typename... Sorted>
void checkSorted(List<Given...>, List<Sorted...>, Checksum& checksum) {
  Word values[] = {Given::value...};
  insertionSort(values, sizeof...(Given));
  const Word* value = values;
  CHECK(((*value++ == Sorted::value) && ...));
  (checksum.add(Sorted::value), ...);
}

template <Word... Seeds>
void sortTypes() {
  Checksum checksum;
  (checkSorted(typename Generate<96, Seeds>::Type{},
               typename Sort<typename Generate<96, Seeds>::Type>::Type{}, checksum),
   ...);
  checksum.print("sorted types");
}

// Polynomials as types, modulo 2^32.

struct Variable {
  static Word at(Word x) { return x; }
};
template <typename Left, typename Right>
struct Sum {
  static Word at(Word x) { return Left::at(x) + Right::at(x); }
};
template <typename Left, typename Right>
struct Product {
  static Word at(Word x) { return Left::at(x) * Right::at(x); }
};

template <typename Term>
constexpr bool isZero = false;
template <>
constexpr bool isZero<Number<0>> = true;

template <typename Left, typename Right>
auto add(Left left, Right right) {
  if constexpr (isZero<Left>)
    return right;
  else if constexpr (isZero<Right>)
    return left;
  else
    return Sum<Left, Right>{};
}

template <typename Left, typename Right>
auto multiply(Left, Right) {
  return typename Choose < isZero<Left> || isZero<Right>, Number<0>, Product < Left,
         Right >> ::Type{};
}

template <Word Value>
auto derive(Number<Value>) {
  return Number<0>{};
}
auto derive(Variable) {
  return Number<1>{};
}
template <typename Left, typename Right>
auto derive(Sum<Left, Right>) {
  return add(derive(Left{}), derive(Right{}));
}
template <typename Left, typename Right>
auto derive(Product<Left, Right>) {
  return add(multiply(derive(Left{}), Right{}), multiply(Left{}, derive(Right{})));
}

template <int Times, typename Term>
auto derivative(Term term) {
  if constexpr (Times == 0)
    return term;
  else
    return derivative<Times - 1>(derive(term));
}

// (x + Root) (x + 3 Root + 1) ..., with `Degree` factors.
template <int Degree, Word Root>
auto polynomial() {
  if constexpr (Degree == 0)
    return Number<1>{};
  else
    return multiply(Sum<Variable, Number<Root>>{}, polynomial<Degree - 1, (Root * 3) + 1>());
}

constexpr int degree = 8;

Word plainDerivative(Word root, int times, Word x) {
  Word coefficients[degree + 2] = {1};
  for (int factor = 0; factor < degree; ++factor, root = (root * 3) + 1)
    for (int power = degree; power >= 0; --power)
      coefficients[power] =
          (coefficients[power] * root) + (power > 0 ? coefficients[power - 1] : 0);
  for (; times > 0; --times)
    for (int power = 0; power <= degree; ++power)
      coefficients[power] = coefficients[power + 1] * (power + 1);
  Word value = 0;
  for (int power = degree; power >= 0; --power)
    value = (value * x) + coefficients[power];
  return value;
}

template <Word Root, int... Times>
void differentiate(Random& random, Checksum& checksum) {
  for (int round = 0; round < 20000; ++round) {
    const Word x = random.next();
    const auto evaluate = [&](auto term, int times) {
      const Word value = term.at(x);
      CHECK(round % 64 != 0 || value == plainDerivative(Root, times, x));
      checksum.add(value);
    };
    (evaluate(derivative<Times>(polynomial<degree, Root>()), Times), ...);
  }
}

// A bitonic sorting network.

template <int First, int Second, bool Rising>
void order(Word* values) {
  const Word a = values[First];
  const Word b = values[Second];
  values[First] = (a < b) == Rising ? a : b;
  values[Second] = (a < b) == Rising ? b : a;
}

template <int Start, int Count, int Distance, bool Rising>
void orderAll(Word* values) {
  if constexpr (Count > 0) {
    order<Start, Start + Distance, Rising>(values);
    orderAll<Start + 1, Count - 1, Distance, Rising>(values);
  }
}

template <int Start, int Count, bool Rising>
void mergeNetwork(Word* values) {
  if constexpr (Count > 1) {
    orderAll<Start, Count / 2, Count / 2, Rising>(values);
    mergeNetwork<Start, Count / 2, Rising>(values);
    mergeNetwork<Start + (Count / 2), Count / 2, Rising>(values);
  }
}

template <int Start, int Count, bool Rising>
void sortNetwork(Word* values) {
  if constexpr (Count > 1) {
    sortNetwork<Start, Count / 2, true>(values);
    sortNetwork<Start + (Count / 2), Count / 2, false>(values);
    mergeNetwork<Start, Count, Rising>(values);
  }
}

template <int Count>
void sortValues(Random& random, Checksum& checksum) {
  for (int round = 0; round < 4000; ++round) {
    Word values[Count];
    Word plain[Count];
    for (int i = 0; i < Count; ++i)
      values[i] = plain[i] = random.next();
    sortNetwork<0, Count, true>(values);
    insertionSort(plain, Count);
    for (int i = 0; i < Count; ++i)
      CHECK(values[i] == plain[i]);
    checksum.add(values[Count / 2]);
  }
}

} // namespace

int main() {
  sortTypes<1, 2, 3>();
  Random random(7);
  Checksum derivatives;
  differentiate<2, 0, 1, 2, 3>(random, derivatives);
  differentiate<5, 1, 4>(random, derivatives);
  derivatives.print("derivatives");
  Checksum networks;
  sortValues<8>(random, networks);
  sortValues<32>(random, networks);
  networks.print("networks");
}
