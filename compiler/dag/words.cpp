#include "compiler/dag/words.h"

#include "compiler/dag/known_bits.h"

#include <algorithm>
#include <ranges>

namespace nj::dag {
namespace {

bool isZero(Value word) {
  return word.isConstant(0);
}

} // namespace

Words WordMath::extend(Words number, unsigned bits, bool isSigned, unsigned count) {
  if (const unsigned top = bits % size_; top != 0)
    number.back() = isSigned ? dag_.unary(Op::SignExtendLow, word_, number.back(), top)
                             : dag_.binary(Op::And, number.back(), lowBits(top));
  if (count > number.size())
    number.resize(count, isSigned ? signOf(number.back()) : constant(0));
  return number;
}

bool WordMath::fitsOneWord(const Words& number, bool isSigned) {
  const Value fill = isSigned ? signOf(number[0]) : constant(0);
  return std::all_of(number.begin() + 1, number.end(), [&](Value word) { return word == fill; });
}

Words WordMath::carryChain(Op plain, const Words& a, const Words& b) {
  const bool adds = plain == Op::Add;
  Words result;
  // Low words that cannot carry stand alone.
  while (result.size() < a.size()) {
    const Value x = a[result.size()];
    const Value y = b[result.size()];
    const bool noCarry = isZero(y) || (adds && x.possible() <= lowBits(size_) - y.possible());
    if (!noCarry && result.size() + 1 < a.size())
      break;
    result.push_back(dag_.binary(plain, x, y));
  }
  if (!has(Op::AddFirst))
    compareCarries(plain, a, b, result);
  for (Value carry; result.size() < a.size(); carry = result.back().withResult(1)) {
    const std::array operands = {a[result.size()], b[result.size()], carry};
    result.push_back(carry ? dag_.glued(adds ? Op::AddNext : Op::SubNext, operands)
                           : dag_.glued(adds ? Op::AddFirst : Op::SubFirst, {operands.data(), 2}));
  }
  return result;
}

/// Completes `result` without flags: a sum that has carried is less than its operands.
void WordMath::compareCarries(Op plain, const Words& a, const Words& b, Words& result) {
  const auto step = [&](Value x, Value y) {
    const Value word = dag_.binary(plain, x, y);
    const Value carries = isZero(y)          ? dag_.constant(dag_.booleanType, 0)
                          : plain == Op::Add ? dag_.compare(Relation::Ult, word, x)
                                             : dag_.compare(Relation::Ult, x, y);
    return std::pair(word, carries);
  };
  for (Value carry = constant(0); result.size() < a.size();) {
    const auto [partial, first] = step(a[result.size()], b[result.size()]);
    const auto [word, second] = step(partial, carry);
    result.push_back(word);
    carry = dag_.resize(dag_.binary(Op::Or, first, second), word_);
  }
}

Words WordMath::add(const Words& a, const Words& b) {
  return carryChain(Op::Add, a, b);
}

Words WordMath::subtract(const Words& a, const Words& b) {
  return carryChain(Op::Sub, a, b);
}

Words WordMath::wideProduct(Op op, Value a, Value b) {
  if (isZero(a) || isZero(b) ||
      static_cast<unsigned>(std::bit_width(a.possible()) + std::bit_width(b.possible())) < size_)
    return {dag_.binary(Op::Mul, a, b), constant(0)};
  const Value product = dag_.pure(op, std::array{word_, word_}, std::array{a, b});
  return {product, product.withResult(1)};
}

std::optional<Words> WordMath::addToProduct(const Words& product, Words addend) {
  const Value low = product[0];
  if (!has(Op::MulAddWideUnsigned) || low.result() != 0 || product[1] != low.withResult(1))
    return std::nullopt;
  if (low.is(Op::MulAddWideUnsigned) && isZero(low[3]) && isZero(addend[1]))
    addend = add({low[2], low[3]}, addend);
  else if (!low.is(Op::MulWideUnsigned) && !low.is(Op::MulWideSigned))
    return std::nullopt;
  const Value both =
      dag_.pure(low.is(Op::MulWideSigned) ? Op::MulAddWideSigned : Op::MulAddWideUnsigned,
                std::array{word_, word_}, std::array{low[0], low[1], addend[0], addend[1]});
  return Words{both, both.withResult(1)};
}

Words WordMath::multiply(const Words& a, const Words& b) {
  const std::size_t count = a.size();
  if (count == 1)
    return {dag_.binary(Op::Mul, a[0], b[0])};
  if (count == 2) {
    if (!(fitsOneWord(a, false) && fitsOneWord(b, false)) && fitsOneWord(a, true) &&
        fitsOneWord(b, true))
      return wideProduct(Op::MulWideSigned, a[0], b[0]);
    Words product = wideProduct(Op::MulWideUnsigned, a[0], b[0]);
    product[1] = dag_.binary(Op::Add, product[1], dag_.binary(Op::Mul, a[0], b[1]));
    product[1] = dag_.binary(Op::Add, product[1], dag_.binary(Op::Mul, a[1], b[0]));
    return product;
  }
  // As on paper. A product of two words plus two more words still fits two words.
  const Value zero = constant(0);
  Words sum(count, zero);
  for (std::size_t i = 0; i < count; ++i) {
    Value carry = zero;
    for (std::size_t j = 0; i + j < count && !isZero(a[i]); ++j) {
      Words part = wideProduct(Op::MulWideUnsigned, a[i], b[j]);
      if (const Words addend = add({sum[i + j], zero}, {carry, zero}); !isZero(addend[0])) {
        const std::optional<Words> both = addToProduct(part, addend);
        part = both ? *both : add(part, addend);
      }
      sum[i + j] = part[0];
      carry = part[1];
    }
  }
  return sum;
}

Words WordMath::shift(Op op, const Words& number, unsigned amount) {
  const auto count = static_cast<int>(number.size());
  const auto whole = static_cast<int>(std::min<unsigned>(amount / size_, count));
  const unsigned part = amount % size_;
  const Value fill = op == Op::AShr ? signOf(number.back()) : constant(0);
  const auto at = [&](int index) { return index >= 0 && index < count ? number[index] : fill; };
  Words result;
  for (int i = 0; i < count; ++i) {
    const int from = op == Op::Shl ? i - whole : i + whole;
    const int neighbour = op == Op::Shl ? from - 1 : from + 1;
    if (part == 0 || neighbour < 0 || neighbour >= count) {
      result.push_back(part == 0 ? at(from) : dag_.binary(op, at(from), part));
      continue;
    }
    const Op inwards = op == Op::Shl ? Op::Shl : Op::LShr;
    const Value own = dag_.binary(inwards, at(from), part);
    result.push_back(dag_.binary(
        Op::Or, own, dag_.binary(op == Op::Shl ? Op::LShr : Op::Shl, at(neighbour), size_ - part)));
  }
  return result;
}

Words WordMath::shiftPair(Op op, const Words& number, Value amount) {
  const bool left = op == Op::Shl;
  const Op own = left ? Op::ShlFar : op == Op::LShr ? Op::LShrFar : Op::AShrFar;
  // Bits move from the `source` word into the `target` word.
  const Value source = number[left ? 0 : 1];
  const Value target = number[left ? 1 : 0];
  const Value back = dag_.binary(Op::Sub, constant(size_), amount);
  const Value kept = dag_.binary(left ? Op::ShlFar : Op::LShrFar, target, amount);
  const Value near =
      dag_.binary(Op::Or, kept, dag_.binary(left ? Op::LShrFar : Op::ShlFar, source, back));
  const Value beyond = dag_.binary(Op::Sub, amount, size_);
  const Value isFar = dag_.compare(Relation::Sge, beyond, 0);
  const Value mixed = dag_.select(isFar, dag_.binary(own, source, beyond), near);
  const Value plain = dag_.binary(own, source, amount);
  return left ? Words{plain, mixed} : Words{mixed, plain};
}

Words WordMath::shift(Op op, const Words& number, Value amount) {
  if (amount.isConstant())
    return shift(op, number, static_cast<unsigned>(amount.constant()));
  if (number.size() == 1)
    return {dag_.binary(op, number[0], amount)};
  if (number.size() == 2 && has(Op::ShlFar))
    return shiftPair(op, number, amount);
  // Whole words by each bit of the amount in turn, and then the rest.
  Words moved = number;
  for (unsigned step = size_; step < number.size() * size_; step *= 2) {
    const Value isSet = dag_.compare(Relation::Ne, dag_.binary(Op::And, amount, step), 0);
    moved = select(isSet, shift(op, moved, step), moved);
  }
  const bool left = op == Op::Shl;
  const Value part = dag_.binary(Op::And, amount, size_ - 1);
  Words result;
  for (std::size_t i = 0; i < moved.size(); ++i)
    result.push_back(i == (left ? 0 : moved.size() - 1)
                         ? dag_.binary(op, moved[i], part)
                         : funnel(left, moved[i], moved[left ? i - 1 : i + 1], part));
  return result;
}

Value WordMath::funnel(bool left, Value own, Value neighbour, Value amount) {
  if (has(Op::FunnelLeft) && !isZero(neighbour))
    return dag_.pure(left ? Op::FunnelLeft : Op::FunnelRight, {&word_, 1},
                     std::array{left ? own : neighbour, left ? neighbour : own, amount});
  const Value back = dag_.binary(Op::Sub, constant(size_), amount);
  const Value kept = dag_.binary(left ? Op::Shl : Op::LShr, own, amount);
  if (has(Op::ShlFar))
    return dag_.binary(Op::Or, kept, dag_.binary(left ? Op::LShrFar : Op::ShlFar, neighbour, back));
  // In two steps, since by a whole word at once would not be defined.
  const Op away = left ? Op::LShr : Op::Shl;
  const Value rest = dag_.binary(Op::Xor, amount, size_ - 1);
  return dag_.binary(Op::Or, kept, dag_.binary(away, dag_.binary(away, neighbour, 1), rest));
}

Words WordMath::bitwise(Op op, const Words& a, const Words& b) {
  Words result;
  for (std::size_t i = 0; i < a.size(); ++i)
    result.push_back(dag_.binary(op, a[i], b[i]));
  return result;
}

Words WordMath::select(Value condition, const Words& a, const Words& b) {
  Words result;
  for (std::size_t i = 0; i < a.size(); ++i)
    result.push_back(dag_.select(condition, a[i], b[i]));
  return result;
}

Value WordMath::compare(Relation relation, Words a, Words b) {
  using enum Relation;
  if (a.size() > 1 && fitsOneWord(a, true) && fitsOneWord(b, true))
    return dag_.compare(relation, a[0], b[0]);
  while (a.size() > 1 && a.back() == b.back()) {
    a.pop_back();
    b.pop_back();
    relation = withoutSign(relation);
  }
  if (isEquality(relation) && a.size() > 1 && !repertoire_.chainsEqualities) {
    Value differences = constant(0);
    for (const Value word : bitwise(Op::Xor, a, b))
      differences = dag_.binary(Op::Or, differences, word);
    return dag_.compare(relation, differences, 0);
  }
  if (isEquality(relation) || a.size() == 1) {
    Value result = dag_.compare(relation, a[0], b[0]);
    for (std::size_t i = 1; i < a.size(); ++i)
      result = dag_.binary(relation == Eq ? Op::And : Op::Or, result,
                           dag_.compare(relation, a[i], b[i]));
    return result;
  }
  // A subtraction tells only "less" and "not less".
  const bool direct = relation == Ult || relation == Uge || relation == Slt || relation == Sge;
  if (std::all_of(b.begin(), b.end() - 1,
                  [&](Value word) { return direct ? isZero(word) : word.isAllOnes(); }))
    return dag_.compare(relation, a.back(), b.back());
  if (!has(Op::AddFirst))
    return compareByWord(relation, a, b);
  if (!direct) {
    std::swap(a, b);
    relation = mirrored(relation);
  }
  a.append(b);
  const Value result =
      dag_.pure(Op::CompareWords, {&dag_.booleanType, 1}, a, static_cast<unsigned>(relation));
  result->known = knownExtension(1, result.bits(), false);
  return result;
}

/// The highest words that differ decide.
Value WordMath::compareByWord(Relation relation, const Words& a, const Words& b) {
  Value result;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const Value own =
        dag_.compare(i + 1 == a.size() ? relation : withoutSign(relation), a[i], b[i]);
    result = i == 0 ? own : dag_.select(dag_.compare(Relation::Eq, a[i], b[i]), result, own);
  }
  return result;
}

Value WordMath::leadingZeros(const Words& number, unsigned bits, bool zeroIsUndefined) {
  const unsigned padding = number.size() * size_ - bits;
  if (number.size() == 1 && zeroIsUndefined)
    return dag_.unary(Op::LeadingZeros, word_, dag_.binary(Op::Shl, number[0], padding), 1);
  Value count;
  for (const Value word : extend(number, bits, false)) {
    const Value own = dag_.unary(Op::LeadingZeros, word_, word, count || zeroIsUndefined ? 1 : 0);
    count = count ? dag_.select(dag_.compare(Relation::Eq, word, 0),
                                dag_.binary(Op::Add, count, size_), own)
                  : own;
  }
  return dag_.binary(Op::Sub, count, padding);
}

Value WordMath::trailingZeros(Words number, unsigned bits, bool zeroIsUndefined) {
  if (bits % size_ != 0 && !zeroIsUndefined)
    number.back() = dag_.binary(Op::Or, number.back(), std::uint64_t{1} << bits % size_);
  // The lowest word that is not zero, and the number of bits up to its start or its end.
  const unsigned toEnd = has(Op::TrailingZeros) ? 0 : size_;
  Value word = number.back();
  Value position = constant((number.size() - 1) * size_ + toEnd);
  for (std::size_t i = number.size() - 1; i-- > 0;) {
    const Value isSet = dag_.compare(Relation::Ne, number[i], 0);
    word = dag_.select(isSet, number[i], word);
    position = dag_.select(isSet, constant(i * size_ + toEnd), position);
  }
  if (toEnd == 0)
    return dag_.binary(
        Op::Add, position,
        dag_.unary(Op::TrailingZeros, word_, word, zeroIsUndefined || bits % size_ != 0 ? 1 : 0));
  const Value below = dag_.binary(Op::And, dag_.binary(Op::Add, word, ~0ULL), dag_.invert(word));
  return dag_.binary(Op::Sub, position, dag_.unary(Op::LeadingZeros, word_, below));
}

Value WordMath::popCount(const Words& number, unsigned bits) {
  constexpr std::uint64_t all = ~0ULL;
  const auto field = [&](Value word, unsigned from, std::uint64_t mask) {
    return dag_.binary(Op::And, dag_.binary(Op::LShr, word, from), mask);
  };
  const Words words = extend(number, bits, false);
  Value total = constant(0);
  if (has(Op::PopCount)) {
    for (const Value word : words)
      total = dag_.binary(Op::Add, total, dag_.unary(Op::PopCount, word_, word));
    return total;
  }
  Value bytes = total;
  for (std::size_t i = 0; i < words.size(); ++i) {
    // Sums of 2, 4 and 8 bits side by side.
    Value sums = dag_.binary(Op::Sub, words[i], field(words[i], 1, all / 3));
    sums = dag_.binary(Op::Add, field(sums, 0, all / 5), field(sums, 2, all / 5));
    sums = field(dag_.binary(Op::Add, sums, dag_.binary(Op::LShr, sums, 4)), 0, all / 17);
    bytes = dag_.binary(Op::Add, bytes, sums);
    // One multiplication adds up the bytes of two words; more could overflow a byte.
    if (i % 2 == 1 || i + 1 == words.size()) {
      total = dag_.binary(Op::Add, total,
                          dag_.binary(Op::LShr, dag_.binary(Op::Mul, bytes, all / 255), size_ - 8));
      bytes = constant(0);
    }
  }
  return total;
}

Words WordMath::reverse(const Words& number, unsigned bits, bool everyBit) {
  Words reversed;
  for (const Value word : std::views::reverse(number)) {
    Value swapped = has(Op::ByteSwap) ? dag_.unary(Op::ByteSwap, word_, word) : word;
    for (unsigned step = has(Op::ByteSwap) ? 4 : size_ / 2; step >= (everyBit ? 1 : 8); step /= 2) {
      const std::uint64_t mask = ~0ULL / ((1ULL << step) + 1);
      const Value down = dag_.binary(Op::And, dag_.binary(Op::LShr, swapped, step), mask);
      swapped = dag_.binary(Op::Or, down,
                            dag_.binary(Op::Shl, dag_.binary(Op::And, swapped, mask), step));
    }
    reversed.push_back(swapped);
  }
  return shift(Op::LShr, reversed, static_cast<unsigned>(number.size() * size_ - bits));
}

} // namespace nj::dag
