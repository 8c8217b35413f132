// Legalizes random integer expressions for imaginary targets with the repertoires of the real ones,
// and evaluates both sides. With words of 8 to 32 bits, numbers of up to 64 bits take the paths
// that wider ones take on a real target.

#include "compiler/dag/legalize.h"
#include "compiler/target/target.h"
#include "compiler/test/dag_interpreter.h"

namespace nj::dag {
namespace {

/// Each optional operation that the legalizer or the combiner might make, and the one that stands
/// for it in a repertoire.
constexpr std::pair<Op, Op> optionalOps[] = {{Op::RotateRight, Op::RotateRight},
                                             {Op::ByteSwap, Op::ByteSwap},
                                             {Op::PopCount, Op::PopCount},
                                             {Op::TrailingZeros, Op::TrailingZeros},
                                             {Op::UDivRem, Op::UDivRem},
                                             {Op::SDivRem, Op::UDivRem},
                                             {Op::ShlFar, Op::ShlFar},
                                             {Op::LShrFar, Op::ShlFar},
                                             {Op::AShrFar, Op::ShlFar},
                                             {Op::FunnelLeft, Op::FunnelLeft},
                                             {Op::FunnelRight, Op::FunnelLeft},
                                             {Op::AddFirst, Op::AddFirst},
                                             {Op::SubFirst, Op::AddFirst},
                                             {Op::CompareWords, Op::AddFirst},
                                             {Op::MulAddWideUnsigned, Op::MulAddWideUnsigned},
                                             {Op::MulAddWideSigned, Op::MulAddWideUnsigned}};

constexpr Op removedOps[] = {
    Op::MulHighUnsigned, Op::MulHighSigned, Op::UDiv, Op::SDiv, Op::URem, Op::SRem, Op::BitReverse};

class ImaginaryLowering final : public Lowering {
public:
  /// Has for every width what the real one has for its words, or else just the opposite.
  ImaginaryLowering(const Target& real, bool isOpposite) : Lowering(tablesLike(real, isOpposite)) {}

  void select(Selector& /*selector*/, const Node& /*node*/) const override {}
  RuntimeFunction runtimeFunction(Op op, unsigned words, unsigned /*floatBits*/) const override {
    return {op == Op::UDiv || op == Op::URem ? "unsigned" : "signed",
            op == Op::URem || op == Op::SRem ? words : 0};
  }

private:
  static Tables tablesLike(const Target& real, bool isOpposite) {
    static constexpr std::array<Register, 4> results = {};
    static constexpr CallingConvention convention = {.results = {results}};
    Tables tables = {.standard = convention,
                     .internal = convention,
                     .hasHalfWords = real.lowering.tables.hasHalfWords};
    tables.repertoire.chainsEqualities = real.lowering.tables.repertoire.chainsEqualities;
    for (const auto& [op, listed] : optionalOps)
      if (real.lowering.has(listed, Type::integer(real.description.wordBytes * 8)) != isOpposite ||
          (listed == Op::UDivRem && tables.hasHalfWords))
        tables.repertoire.add({op, on::I8 | on::I16 | on::I32 | on::I64});
    return tables;
  }
};

void expectLegal(const Dag& dag, const Lowering& lowering, unsigned wordBits) {
  for (const Node* node : dag.nodes()) {
    if (!node->isLive() || !node->type().isInteger())
      continue;
    const unsigned bits = node->type().bits();
    const auto* optional = std::ranges::find(optionalOps, node->op, &std::pair<Op, Op>::first);
    EXPECT_TRUE((bits == wordBits || (lowering.tables.hasHalfWords && 2 * bits == wordBits)) &&
                std::ranges::count(removedOps, node->op) == 0 &&
                (optional == std::end(optionalOps) || lowering.has(node->op, node->type())))
        << "t" << node->id << " is not legal:\n"
        << print(dag);
  }
}

void checkRandomExpressions(const Lowering& lowering, unsigned wordBits, std::uint64_t seeds) {
  std::mt19937_64 random(wordBits);
  Dag plain;
  Dag combined;
  Dag legal;
  plain.combines = false;
  Interpreter expected(true);
  Interpreter actual(false);
  Legalizer legalizer(lowering, wordBits, legal, [](std::string_view name) {
    return SymbolUse{.id = name == "signed" ? 1U : 0U};
  });
  for (std::uint64_t seed = 0; seed < seeds && !testing::Test::HasFailure(); ++seed) {
    const unsigned bits =
        seed % 3 == 0 ? std::min(wordBits / 2 << random() % 3, 64U) : 1 + random() % 64;
    plain.reset();
    combined.reset();
    combined.combines = legal.combines = seed % 4 != 0;
    const bool divides = bits <= 2 * wordBits && seed % 5 != 0;
    const Value before = RandomExpression(plain, seed, bits, divides).make(2);
    const Value after = RandomExpression(combined, seed, bits, divides).make(2);
    combined.writeRegister(1, after);
    legalizer.run(combined);
    legal.countUses();
    expectLegal(legal, lowering, wordBits);
    for (int i = 0; i < 12; ++i) {
      // The bits above the width are rubbish, as they may be in a register.
      std::array<std::uint64_t, 2> inputs{};
      for (std::uint64_t& input : inputs)
        input = awkwardNumber(random, bits) | (random() & ~lowBits(bits));
      expected.run(plain, [&](Register reg) { return inputs.at(reg / 2000); });
      if (!expected[before])
        continue;
      actual.run(legal,
                 [&](Register reg) { return inputs.at(reg / 2000) >> reg % 1000 * wordBits; });
      std::uint64_t whole = 0;
      for (unsigned position = 0; const Value word : legalizer.wordsOf(after))
        whole |= actual[word].value_or(0x5A) << std::exchange(position, position + wordBits);
      ASSERT_EQ(whole & lowBits(bits), expected[before])
          << "x = " << inputs[0] << ", y = " << inputs[1] << "\n"
          << print(combined) << "became\n"
          << print(legal);
    }
  }
}

TEST(Legalizer, KeepsEveryValueAtEveryWidthWithWhatEachTargetHas) {
  for (const Target* target : allTargets()) {
    SCOPED_TRACE(target->name);
    const unsigned realBits = target->description.wordBytes * 8;
    for (const unsigned wordBits : {realBits / 4, realBits / 2, realBits})
      checkRandomExpressions(ImaginaryLowering(*target, false), wordBits, 2500);
  }
}

TEST(Legalizer, KeepsEveryValueWithJustWhatEachTargetLacks) {
  for (const Target* target : allTargets()) {
    SCOPED_TRACE(target->name);
    checkRandomExpressions(ImaginaryLowering(*target, true), 16, 1500);
  }
}

} // namespace
} // namespace nj::dag
