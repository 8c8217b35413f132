// Builds each expression with and without the combiner and evaluates both: on every input and
// constant at small widths, and on seeded random ones at full width.

#include "compiler/test/dag_interpreter.h"

#include <map>
#include <sstream>

namespace nj::dag {
namespace {

/// Rules in postfix. x and y are inputs; a, b, c and d any constants; s and t amounts below the
/// width; w the width; `half` truncates; each comparison gives one bit.
const char* const rules[] = {
    // clang-format off
    "x 0 +", "a x +", "x a + b +", "a x - b +", "x 0 y - +", "0 x - y +", "x a -", "x x -", "x 0 y - -",
    "x y + y -", "x y + x -", "x a *", "x a * b *",
    "x a & b &", "x a | b |", "x a ^ b ^", "x a | b &", "x a & b |", "x a ^ b &", "x s << y | a &",
    "x s >>s a &", "x x &", "x x |", "x x ^", "x ~ y ~ &", "x ~ y ~ |", "x ~ y ~ ^", "x a & x b & |",
    "x a & x b & ^", "x s << y s << &", "x s >> y s >> |", "x s >>s y s >>s ^",
    "x half zext y half zext &", "x half sext y half sext |", "x half zext", "x half sext", "x a & half",
    "x half zext half", "x 1 >> half sext", "x s << s >>s half sext", "x a & s << s >>s", "x s >> s << s >>s",
    "x s << t <<", "x s >> t >>", "x s >>s t >>s", "x s >>s t >>", "x s << t >>", "x s << t >>s",
    "x a & s >> s <<", "x s >> a & t >>", "x a & s <<", "x a | s >>", "x 1 >> y >>s", "x w 1 - >>s y >>s",
    "x s << x w s - >> |", "x a ror b ror", "x y a & ror", "x reverse reverse",
    "x a /", "x a /s", "x a %", "x a %s", "x s >> a /", "x 1 >> y 1 >> /s", "x 1 y << /", "x 1 y << %",
    "a x <", "x x <=s", "x a & b <", "x a | b >s", "x a & b ==", "x a >s", "x a <", "x a <=", "x y - 0 ==",
    "x y ^ 0 !=", "x y < zext 0 ==", "x s >> a & 0 !=", "x y < ~", "x count a ==", "x count a !=", "x count a <", "x count a >",
    "x a & b == x c & d == &", "x a & b != x c & d != |", "x 0 == y 0 == &", "x a == x b == |",
    "x a != x b != &", "x a >= x b < &", "x a >s x b <=s &", "x a <s x b >=s |", "x a <= x b > |",
    "x y < 1 0 ?", "x y < x x ?", "x y < x a < x x != ?", "x y < x x == x a < ?",
    // clang-format on
};
/// These need whole bytes.
const char* const byteRules[] = {"x swap swap", "x swap y swap ^", "x 8 ror 8 ror",
                                 "x 24 << x 65280 & 8 << | x 8 >> 65280 & | x 24 >> |"};

struct Constants {
  std::array<std::uint64_t, 4> any;
  std::array<std::uint64_t, 2> amounts;
};

Value build(Dag& dag, const std::string& rule, unsigned bits, const Constants& constants) {
  static const std::map<std::string, Op> binaries = {
      {"+", Op::Add},   {"-", Op::Sub},  {"*", Op::Mul},   {"&", Op::And},          {"|", Op::Or},
      {"^", Op::Xor},   {"<<", Op::Shl}, {">>", Op::LShr}, {">>s", Op::AShr},       {"/", Op::UDiv},
      {"/s", Op::SDiv}, {"%", Op::URem}, {"%s", Op::SRem}, {"ror", Op::RotateRight}};
  static const std::vector<std::string> relations = {
      "==", "!=", "<", ">=", "<=", ">", "<s", ">=s", "<=s", ">s"};
  const Type type = Type::integer(bits);
  dag.reset();
  std::vector<Value> stack;
  const auto pop = [&] {
    const Value top = stack.back();
    stack.pop_back();
    return top;
  };
  std::istringstream words(rule);
  for (std::string word; words >> word;) {
    Value made;
    const auto relation = std::ranges::find(relations, word);
    if (word == "x" || word == "y") {
      made = dag.leaf(Op::ReadRegister, type, word == "x" ? 1000 : 2000);
    } else if (std::isdigit(word[0]) != 0 || word == "w") {
      made = dag.constant(type, word == "w" ? bits : std::stoull(word));
    } else if (word.size() == 1 && std::isalpha(word[0]) != 0) {
      made = dag.constant(type, word[0] < 's' ? constants.any.at(word[0] - 'a')
                                              : constants.amounts.at(word[0] - 's'));
    } else if (const Value last = pop(); binaries.contains(word)) {
      made = dag.binary(binaries.at(word), pop(), last);
    } else if (relation != relations.end()) {
      made = dag.compare(static_cast<Relation>(relation - relations.begin()), pop(), last);
    } else if (word == "?") {
      const Value ifTrue = pop();
      made = dag.select(pop(), ifTrue, last);
    } else if (word == "swap" || word == "reverse") {
      made = dag.unary(word == "swap" ? Op::ByteSwap : Op::BitReverse, type, last);
    } else if (word == "count") {
      made = dag.unary(Op::PopCount, type, last);
    } else {
      made = word == "~" ? dag.invert(last)
                         : dag.resize(last, word == "half" ? Type::integer(bits / 2) : type,
                                      word == "sext");
    }
    stack.push_back(made);
  }
  return stack.at(0);
}

class Combiner : public testing::Test {
protected:
  Combiner() { plain_.combines = false; }

  static std::string show(Dag& dag, Value value) {
    dag.writeRegister(1, value);
    dag.countUses();
    return print(dag);
  }

  bool agree(Value before, Value after, std::uint64_t x, std::uint64_t y) {
    const auto input = [&](Register reg) { return reg == 1000 ? x : y; };
    expected_.run(plain_, input);
    if (!expected_[before])
      return true;
    actual_.run(combined_, input);
    EXPECT_EQ(actual_[after], expected_[before]) << "x = " << x << ", y = " << y << "\n"
                                                 << show(plain_, before) << "became\n"
                                                 << show(combined_, after);
    return !HasFailure();
  }

  /// On all inputs at small widths, else on some.
  bool agreeEverywhere(Value before, Value after, unsigned bits, bool usesY) {
    if (bits * (usesY ? 2 : 1) > 8) {
      for (int i = 0; i < 24; ++i)
        if (const std::uint64_t x = awkwardNumber(random_, bits);
            !agree(before, after, x, awkwardNumber(random_, bits)))
          return false;
      return true;
    }
    for (std::uint64_t both = 0; both >> bits * (usesY ? 2 : 1) == 0; ++both)
      if (!agree(before, after, both & lowBits(bits), both >> bits))
        return false;
    return true;
  }

  /// Returns whether the combiner changed anything, if the caller wants to know.
  bool check(const std::string& rule, unsigned bits, const Constants& constants,
             bool wantsToKnow = true) {
    const Value before = build(plain_, rule, bits, constants);
    const Value after = build(combined_, rule, bits, constants);
    EXPECT_TRUE(agreeEverywhere(before, after, bits, rule.find('y') != std::string::npos)) << rule;
    return wantsToKnow && show(plain_, before) != show(combined_, after);
  }

  Constants randomConstants(unsigned bits) {
    Constants constants{};
    for (std::uint64_t& constant : constants.any)
      constant = awkwardNumber(random_, bits);
    constants.amounts = {random_() % bits, random_() % bits};
    return constants;
  }

  Dag plain_;
  Dag combined_;
  Interpreter expected_{true};
  Interpreter actual_{false};
  std::mt19937_64 random_{1};
};

TEST_F(Combiner, EveryRuleFiresAndHoldsForAllConstantsAtSmallWidths) {
  for (const std::string rule : rules) {
    const auto has = [&](char name) {
      return (" " + rule + " ").find({' ', name, ' '}) != std::string::npos;
    };
    const auto used = std::ranges::count_if(std::string_view("abcdy"), has);
    const unsigned bits = used > 2 ? 3 : used == 1 && !has('y') && !has('s') ? 7 : 4;
    std::array<std::uint64_t, 6> limits{};
    std::uint64_t combinations = 1;
    for (std::size_t i = 0; i < limits.size(); ++i)
      combinations *= limits.at(i) = !has("abcdst"[i]) ? 1 : i < 4 ? 1U << bits : bits;
    bool fired = false;
    for (std::uint64_t index = 0; index < combinations && !HasFailure(); ++index) {
      Constants constants{};
      for (std::uint64_t i = 0, rest = index; i < limits.size(); rest /= limits.at(i++))
        (i < 4 ? constants.any.at(i) : constants.amounts.at(i - 4)) = rest % limits.at(i);
      fired = check(rule, bits, constants, !fired) || fired;
    }
    ASSERT_TRUE(fired) << rule;
  }
}

TEST_F(Combiner, EveryRuleHoldsAtFullWidth) {
  for (const unsigned bits : {16, 32, 33, 64})
    for (const std::string rule : rules)
      for (int i = 0;
           i < (rule.find_first_of("/%") == std::string::npos ? 20 : 200) && !HasFailure(); ++i)
        check(rule, bits, randomConstants(bits), false);
  for (const std::string rule : byteRules)
    EXPECT_TRUE(check(rule, 32, {})) << rule;
  EXPECT_TRUE(build(combined_, byteRules[3], 32, {}).is(Op::ByteSwap));
  EXPECT_TRUE(check("x 8 << x 8 >> |", 16, {}));
  EXPECT_TRUE(check("x 8 ror", 16, {}));
}

TEST_F(Combiner, RulesHoldTogetherInRandomExpressions) {
  for (std::uint64_t seed = 0; seed < 12000; ++seed) {
    const unsigned bits = std::array{1, 2, 3, 3, 8, 16, 32, 32, 47, 64}.at(seed % 10);
    plain_.reset();
    combined_.reset();
    const Value before = RandomExpression(plain_, seed, bits, seed % 3 != 0).make(3);
    const Value after = RandomExpression(combined_, seed, bits, seed % 3 != 0).make(3);
    ASSERT_TRUE(agreeEverywhere(before, after, bits, true)) << "seed " << seed;
  }
}

TEST_F(Combiner, MergesFloatComparisonsByTheirOutcomes) {
  const Value x = combined_.leaf(Op::ReadRegister, Type::floating(64), 1000);
  const Value y = combined_.leaf(Op::ReadRegister, Type::floating(64), 2000);
  using namespace outcome;
  const Value less = combined_.floatCompare(Less, x, y);
  EXPECT_EQ(combined_.binary(Op::Or, less, combined_.floatCompare(Equal | Less, y, x)),
            combined_.floatCompare(Less | Equal | Greater, x, y));
  EXPECT_EQ(combined_.invert(less), combined_.floatCompare(Unordered | Greater | Equal, x, y));
  EXPECT_TRUE(
      combined_.binary(Op::And, less, combined_.floatCompare(Unordered, x, y)).isConstant(0));
}

TEST(Dag, SharesEqualNodesAndTypeListsButNotLoadsAcrossAStore) {
  Dag dag;
  const Type word = Type::integer(32);
  const Value x = dag.leaf(Op::ReadRegister, word, 1000);
  std::vector<Value> sums;
  for (int round = 0; round < 2; ++round)
    for (std::uint64_t i = 0; i < 5000; ++i)
      if (const Value sum = dag.binary(Op::Add, x, i); round == 0)
        sums.push_back(sum);
      else
        ASSERT_EQ(sum, sums[i]);
  const Value halves = dag.pure(Op::MulWideUnsigned, std::array{word, word}, std::array{x, x});
  EXPECT_EQ(halves->results,
            dag.pure(Op::MulWideSigned, std::array{word, word}, std::array{x, x})->results);

  const Value loaded = dag.load(word, x, {.bits = 32});
  EXPECT_EQ(dag.load(word, x, {.bits = 32}), loaded);
  dag.store(x, sums[4], {.bits = 32});
  EXPECT_NE(dag.load(word, x, {.bits = 32}), loaded);
}

} // namespace
} // namespace nj::dag
