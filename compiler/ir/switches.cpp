// Lowers a switch in three steps. Neighbouring cases with one destination become ranges. Runs of
// ranges that lie close together become jump tables or bit tests. A search tree, balanced by
// weight, picks among the resulting clusters. All of it takes O(n log n).
#include "compiler/ir/passes.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/IRBuilder.h>

namespace nj {
namespace {

using namespace llvm;

/// Below four ranges, comparisons are as fast. A sparser table is mostly holes.
bool worthJumpTable(std::uint64_t ranges, std::uint64_t cases, std::uint64_t entries) {
  return ranges >= 4 && entries <= 10 * cases;
}

/// Each destination costs a mask and a test, and the range check costs one comparison more.
bool worthBitTests(std::size_t ranges, std::size_t destinations) {
  return destinations <= 3 && ranges > 2 * destinations;
}

/// Values are ordered as signed numbers, and both ends are included.
struct Range {
  APInt low;
  APInt high;
  BasicBlock* destination;
  double weight;
};

enum class Method { Compare, JumpTable, BitTests };

struct Cluster {
  Method method;
  ArrayRef<Range> ranges;
  APInt low;
  APInt high;
  double weight;
};

/// Clusters that are still to be told apart in `block`, where the value is in [low, high].
struct Subtree {
  BasicBlock* block;
  std::size_t first;
  std::size_t end;
  APInt low;
  APInt high;
  double defaultWeight;
};

std::uint64_t distance(const APInt& low, const APInt& high) {
  return (high - low).getLimitedValue(std::uint64_t{1} << 48);
}

class SwitchLowering {
public:
  SwitchLowering(SwitchInst& original, const IrTraits& traits, SwitchOptions options,
                 PhiUpdater& phis)
      : original_(original), traits_(traits), options_(options), phis_(phis),
        origin_(original.getParent()), following_(origin_->getNextNode()),
        default_(original.getDefaultDest()),
        exhaustive_(isa<UnreachableInst>(default_->getFirstNonPHIOrDbg())), builder_(&original) {}

  void run() {
    const unsigned givenBits = original_.getCondition()->getType()->getIntegerBitWidth();
    const unsigned bits = traits_.legalBits(givenBits);
    value_ = builder_.CreateZExt(original_.getCondition(), builder_.getIntNTy(bits));
    const double defaultWeight = findRanges(bits);
    findClusters();
    phis_.removeEdges(origin_);
    original_.eraseFromParent();

    const bool extended = givenBits < bits;
    SmallVector<Subtree, 4> work;
    work.push_back(
        {origin_, 0, clusters_.size(), extended ? APInt(bits, 0) : APInt::getSignedMinValue(bits),
         extended ? APInt::getLowBitsSet(bits, givenBits) : APInt::getSignedMaxValue(bits),
         defaultWeight});
    while (!work.empty()) {
      const Subtree tree = work.pop_back_val();
      builder_.SetInsertPoint(tree.block);
      if (tree.end - tree.first <= longestChain)
        emitChain(tree);
      else
        emitFork(tree, work);
    }
  }

private:
  static constexpr std::size_t longestChain = 3;

  /// Returns the weight of the default.
  double findRanges(unsigned bits) {
    const SmallVector<double, 2> weights = branchWeights(original_);
    const auto weightOf = [&](unsigned edge) { return weights.empty() ? 1 : weights[edge]; };
    double defaultWeight = exhaustive_ ? 0 : weightOf(0);
    std::vector<Range> cases;
    cases.reserve(original_.getNumCases());
    for (const auto& entry : original_.cases()) {
      const APInt value = entry.getCaseValue()->getValue().zext(bits);
      const double weight = weightOf(entry.getSuccessorIndex());
      if (entry.getCaseSuccessor() == default_)
        defaultWeight += weight;
      else
        cases.push_back({value, value, entry.getCaseSuccessor(), weight});
    }
    std::ranges::sort(cases, [](const Range& a, const Range& b) { return a.low.slt(b.low); });
    for (const Range& next : cases)
      if (!ranges_.empty() && ranges_.back().destination == next.destination &&
          ranges_.back().high + 1 == next.low) {
        ranges_.back().high = next.high;
        ranges_.back().weight += next.weight;
      } else {
        ranges_.push_back(next);
      }
    return defaultWeight;
  }

  Method methodFor(ArrayRef<Range> run, std::uint64_t cases) const {
    const std::uint64_t entries = distance(run.front().low, run.back().high) + 1;
    const bool table = options_.jumpTables && worthJumpTable(run.size(), cases, entries);
    if (options_.bitTests && entries <= traits_.wordBits) {
      SmallPtrSet<BasicBlock*, 8> destinations;
      for (const Range& range : run)
        destinations.insert(range.destination);
      if (worthBitTests(run.size(), destinations.size()) && (destinations.size() == 1 || !table))
        return Method::BitTests;
    }
    return table ? Method::JumpTable : Method::Compare;
  }

  /// Joins runs of ranges across ever wider gaps, and keeps the longest that have a method.
  void findClusters() {
    struct Run {
      /// Up to date at both ends of a run.
      std::size_t otherEnd;
      /// Up to date at its start, like the rest.
      std::uint64_t cases;
      std::size_t clusterSize = 1;
      Method method = Method::Compare;
    };
    std::vector<Run> runs;
    std::vector<std::pair<std::uint64_t, std::size_t>> gaps;
    for (std::size_t i = 0; i < ranges_.size(); ++i) {
      runs.push_back({i, distance(ranges_[i].low, ranges_[i].high) + 1});
      if (i > 0)
        gaps.emplace_back(distance(ranges_[i - 1].high, ranges_[i].low), i);
    }
    std::ranges::sort(gaps);
    for (const auto& [width, right] : gaps) {
      const std::size_t first = runs[right - 1].otherEnd;
      const std::size_t last = runs[right].otherEnd;
      Run& run = runs[first];
      run.cases += runs[right].cases;
      run.otherEnd = last;
      runs[last].otherEnd = first;
      const ArrayRef<Range> joined = ArrayRef(ranges_).slice(first, last - first + 1);
      if (const Method method = methodFor(joined, run.cases); method != Method::Compare) {
        run.method = method;
        run.clusterSize = joined.size();
      }
    }
    weightBefore_.push_back(0);
    for (std::size_t i = 0; i < ranges_.size(); i += runs[i].clusterSize)
      addCluster(runs[i].method, ArrayRef(ranges_).slice(i, runs[i].clusterSize));
  }

  void addCluster(Method method, ArrayRef<Range> ranges) {
    constexpr unsigned mostPadding = 4;
    Cluster cluster{method, ranges, ranges.front().low, ranges.back().high, 0};
    for (const Range& range : ranges)
      cluster.weight += range.weight;
    // Starting at zero saves the subtraction.
    if ((clusters_.empty() || clusters_.back().high.isNegative()) && cluster.low.isNonNegative() &&
        ((method == Method::JumpTable && cluster.low.ule(mostPadding)) ||
         (method == Method::BitTests && cluster.high.ult(traits_.wordBits))))
      cluster.low = 0;
    weightBefore_.push_back(weightBefore_.back() + cluster.weight);
    clusters_.push_back(std::move(cluster));
  }

  BasicBlock* newBlock() {
    return BasicBlock::Create(origin_->getContext(), "", origin_->getParent(), following_);
  }

  void finish(Instruction* terminator, ArrayRef<double> weights) {
    for (BasicBlock* successor : successors(terminator))
      phis_.addEdge(origin_, terminator->getParent(), successor);
    if (weights.size() > 1)
      setBranchWeights(*terminator, weights);
  }
  void jump(BasicBlock* to) { finish(builder_.CreateBr(to), {}); }
  void branch(Value* condition, BasicBlock* yes, double yesWeight, BasicBlock* no,
              double noWeight) {
    finish(builder_.CreateCondBr(condition, yes, no), {yesWeight, noWeight});
  }

  void emitFork(const Subtree& tree, SmallVectorImpl<Subtree>& work) {
    const double* sums = weightBefore_.data();
    const std::size_t middle = std::lower_bound(sums + tree.first + 1, sums + tree.end - 1,
                                                (sums[tree.first] + sums[tree.end]) / 2) -
                               sums;
    const APInt& pivot = clusters_[middle].low;
    const double half = tree.defaultWeight / 2;
    const auto enter = [&](Subtree side) {
      const Cluster& only = clusters_[side.first];
      if (side.end - side.first == 1 && only.method == Method::Compare &&
          (exhaustive_ || (only.low == side.low && only.high == side.high)))
        return only.ranges.front().destination;
      side.block = newBlock();
      work.push_back(side);
      return side.block;
    };
    BasicBlock* below = enter({nullptr, tree.first, middle, tree.low, pivot - 1, half});
    BasicBlock* above = enter({nullptr, middle, tree.end, pivot, tree.high, half});
    branch(builder_.CreateICmpSLT(value_, builder_.getInt(pivot)), below,
           sums[middle] - sums[tree.first] + half, above, sums[tree.end] - sums[middle] + half);
  }

  /// Tries the clusters one after another, the likeliest first.
  void emitChain(const Subtree& tree) {
    if (tree.first == tree.end) {
      jump(default_);
      return;
    }
    SmallVector<const Cluster*, longestChain> chain;
    bool gapless = clusters_[tree.end - 1].high == tree.high;
    for (std::size_t i = tree.first; i < tree.end; ++i) {
      chain.push_back(&clusters_[i]);
      gapless &= clusters_[i].low == (i == tree.first ? tree.low : clusters_[i - 1].high + 1);
    }
    std::ranges::sort(chain, [](const Cluster* a, const Cluster* b) {
      return a->weight != b->weight ? a->weight > b->weight : a < b;
    });
    double rest = weightBefore_[tree.end] - weightBefore_[tree.first] + tree.defaultWeight;
    for (const Cluster* cluster : chain) {
      const bool last = cluster == chain.back();
      rest -= cluster->weight;
      BasicBlock* next = last ? default_ : newBlock();
      emitCluster(*cluster, tree, last && (exhaustive_ || gapless) ? nullptr : next, rest);
      if (!last)
        builder_.SetInsertPoint(next);
    }
  }

  Value* offsetIn(const Cluster& cluster) {
    return cluster.low.isZero() ? value_
                                : builder_.CreateAdd(value_, builder_.getInt(-cluster.low));
  }
  Value* isWithin(const Cluster& cluster, Value* offset) {
    return builder_.CreateICmpULE(offset, builder_.getInt(cluster.high - cluster.low));
  }

  Value* matches(const Cluster& cluster, const Subtree& tree) {
    if (cluster.low == cluster.high)
      return builder_.CreateICmpEQ(value_, builder_.getInt(cluster.low));
    if (cluster.low == tree.low)
      return builder_.CreateICmpSLE(value_, builder_.getInt(cluster.high));
    if (cluster.high == tree.high)
      return builder_.CreateICmpSGE(value_, builder_.getInt(cluster.low));
    return isWithin(cluster, offsetIn(cluster));
  }

  /// `outside` is null if the value is known to lie within the cluster.
  void emitCluster(const Cluster& cluster, const Subtree& tree, BasicBlock* outside,
                   double outsideWeight) {
    if (cluster.method == Method::Compare) {
      BasicBlock* destination = cluster.ranges.front().destination;
      if (outside)
        branch(matches(cluster, tree), destination, cluster.weight, outside, outsideWeight);
      else
        jump(destination);
      return;
    }
    Value* offset = offsetIn(cluster);
    if (outside) {
      BasicBlock* inside = newBlock();
      branch(isWithin(cluster, offset), inside, cluster.weight, outside, outsideWeight);
      builder_.SetInsertPoint(inside);
    }
    const unsigned indexBits = cluster.method == Method::JumpTable
                                   ? traits_.wordBits
                                   : traits_.legalBits(distance(cluster.low, cluster.high) + 1);
    Value* index = builder_.CreateZExtOrTrunc(offset, builder_.getIntNTy(indexBits));
    if (auto* widened = dyn_cast<ZExtInst>(index); widened && index != offset)
      widened->setNonNeg();
    if (cluster.method == Method::JumpTable)
      emitJumpTable(cluster, index, tree.defaultWeight / 2);
    else
      emitBitTests(cluster, index, tree.defaultWeight / 2);
  }

  static std::uint64_t countCases(const Cluster& cluster) {
    std::uint64_t cases = 0;
    for (const Range& range : cluster.ranges)
      cases += distance(range.low, range.high) + 1;
    return cases;
  }
  bool hasHoles(const Cluster& cluster) const {
    return !exhaustive_ && countCases(cluster) <= distance(cluster.low, cluster.high);
  }

  void emitJumpTable(const Cluster& cluster, Value* index, double holeWeight) {
    const bool holes = hasHoles(cluster);
    SwitchInst* table = builder_.CreateSwitch(
        index, holes ? default_ : cluster.ranges.front().destination, countCases(cluster));
    SmallVector<double> weights{holes ? holeWeight : 0};
    for (const Range& range : cluster.ranges) {
      const std::uint64_t first = distance(cluster.low, range.low);
      const std::uint64_t count = distance(range.low, range.high) + 1;
      for (std::uint64_t entry = first; entry < first + count; ++entry)
        table->addCase(builder_.getIntN(traits_.wordBits, entry), range.destination);
      weights.append(count, range.weight / count);
    }
    finish(table, weights);
  }

  void emitBitTests(const Cluster& cluster, Value* index, double holeWeight) {
    struct Test {
      std::uint64_t mask = 0;
      double weight = 0;
    };
    SmallMapVector<BasicBlock*, Test, 4> tests;
    for (const Range& range : cluster.ranges) {
      Test& test = tests[range.destination];
      test.mask |= maskTrailingOnes<std::uint64_t>(distance(range.low, range.high) + 1)
                   << distance(cluster.low, range.low);
      test.weight += range.weight;
    }
    Value* bit = builder_.CreateShl(ConstantInt::get(index->getType(), 1), index);
    double rest = cluster.weight + holeWeight;
    for (const auto& [destination, test] : tests) {
      const bool last = destination == tests.back().first;
      if (last && !hasHoles(cluster)) {
        jump(destination);
        return;
      }
      rest -= test.weight;
      BasicBlock* next = last ? default_ : newBlock();
      branch(builder_.CreateIsNotNull(builder_.CreateAnd(bit, test.mask)), destination, test.weight,
             next, rest);
      builder_.SetInsertPoint(next);
    }
  }

  SwitchInst& original_;
  const IrTraits& traits_;
  SwitchOptions options_;
  PhiUpdater& phis_;
  BasicBlock* origin_;
  BasicBlock* following_;
  BasicBlock* default_;
  /// The default cannot be reached.
  bool exhaustive_;
  IRBuilder<> builder_;
  Value* value_ = nullptr;
  std::vector<Range> ranges_;
  std::vector<Cluster> clusters_;
  std::vector<double> weightBefore_;
};

} // namespace

void lowerSwitches(ArrayRef<SwitchInst*> switches, const IrTraits& traits, SwitchOptions options) {
  PhiUpdater phis;
  for (SwitchInst* original : switches)
    SwitchLowering(*original, traits, options, phis).run();
  phis.apply();
}

} // namespace nj
