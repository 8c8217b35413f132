#include "compiler/mc/formulas.h"

namespace nj {
namespace {

constexpr unsigned deepest = 1000;
constexpr const char* notLinkable =
    "the expression is neither a number, nor a symbol plus a number, nor a distance that is known";

bool isComparison(Operator operation) {
  return operation >= Operator::Equal && operation <= Operator::GreaterOrEqual;
}

/// As in GNU as: a comparison that holds is -1, and a right shift brings in zeros.
std::int64_t apply(std::int64_t left, Operator operation, std::int64_t right) {
  const auto a = static_cast<std::uint64_t>(left);
  const auto b = static_cast<std::uint64_t>(right);
  const auto truth = [](bool holds) { return holds ? -1 : 0; };
  switch (operation) {
  case Operator::Add:
    return a + b;
  case Operator::Subtract:
    return a - b;
  case Operator::Multiply:
    return a * b;
  case Operator::Divide:
  case Operator::Remainder:
    if (right == 0)
      throw Unsupported("division by zero");
    if (right == -1)
      return operation == Operator::Divide ? -a : 0;
    return operation == Operator::Divide ? left / right : left % right;
  case Operator::ShiftLeft:
    return b < 64 ? a << b : 0;
  case Operator::ShiftRight:
    return b < 64 ? a >> b : 0;
  case Operator::And:
    return left & right;
  case Operator::Or:
    return left | right;
  case Operator::OrNot:
    return left | ~right;
  case Operator::Xor:
    return left ^ right;
  case Operator::Equal:
    return truth(left == right);
  case Operator::NotEqual:
    return truth(left != right);
  case Operator::Less:
    return truth(left < right);
  case Operator::LessOrEqual:
    return truth(left <= right);
  case Operator::Greater:
    return truth(left > right);
  case Operator::GreaterOrEqual:
    return truth(left >= right);
  case Operator::LogicalAnd:
    return left != 0 && right != 0 ? 1 : 0;
  case Operator::LogicalOr:
    return left != 0 || right != 0 ? 1 : 0;
  }
  return 0;
}

} // namespace

bool fitsSigned(std::int64_t value, unsigned bytes) {
  return bytes >= 8 ||
         (bytes > 0 && (value >> (8 * bytes - 1) == 0 || value >> (8 * bytes - 1) == -1));
}

bool fitsEitherWay(std::int64_t value, unsigned bytes) {
  return fitsSigned(value, bytes) || value >> 8 * bytes == 0;
}

std::optional<std::int64_t> Evaluator::distance(SymbolId to, SymbolId from) const {
  if (to == noSymbol || from == noSymbol)
    return std::nullopt;
  if (to == from)
    return 0;
  const Symbol& end = object_.symbols[to];
  const Symbol& start = object_.symbols[from];
  if (end.section == noSection || end.section != start.section)
    return std::nullopt;
  return distance_ ? distance_(end, start) : static_cast<std::int64_t>(end.value - start.value);
}

std::optional<Sum> Evaluator::add(Sum left, Sum right) const {
  Sum sum{.addend = wrappingAdd(left.addend, right.addend)};
  for (Sum* positive : {&left, &right}) {
    for (Sum* negative : {&left, &right}) {
      if (positive->kind != Fixup::Absolute)
        continue;
      if (const auto known = distance(positive->symbol, negative->minus)) {
        sum.addend = wrappingAdd(sum.addend, *known);
        positive->symbol = negative->minus = noSymbol;
      }
    }
  }
  if (std::max(left.symbol, right.symbol) != noSymbol ||
      std::max(left.minus, right.minus) != noSymbol ||
      std::min(left.kind, right.kind) != Fixup::Absolute)
    return std::nullopt;
  sum.symbol = std::min(left.symbol, right.symbol);
  sum.minus = std::min(left.minus, right.minus);
  sum.kind = std::max(left.kind, right.kind);
  return sum;
}

std::optional<Sum> Evaluator::combine(const Sum& left, Operator operation, const Sum& right) const {
  if (operation == Operator::Add)
    return add(left, right);
  if (right.kind != Fixup::Absolute)
    return std::nullopt;
  const Sum negated{right.minus, right.symbol, apply(0, Operator::Subtract, right.addend)};
  if (operation == Operator::Subtract)
    return add(left, negated);
  if (left.kind != Fixup::Absolute)
    return std::nullopt;
  if (left.isConstant() && right.isConstant())
    return Sum{.addend = apply(left.addend, operation, right.addend)};
  if (const auto difference = add(left, negated);
      isComparison(operation) && difference && difference->isConstant())
    return Sum{.addend = apply(difference->addend, operation, 0)};
  return std::nullopt;
}

Sum Evaluator::valueOf(SymbolId id) {
  if (id == noSymbol)
    return {};
  const Symbol& symbol = object_.symbols[id];
  if (symbol.isAbsolute)
    return {.addend = static_cast<std::int64_t>(symbol.value)};
  if (symbol.formula == noFormula)
    return {id};
  const Formula& formula = object_.formulas[symbol.formula];
  const auto [entry, isNew] = known_.try_emplace(symbol.formula);
  std::optional<Sum>& value = entry->second;
  if (value)
    return *value;
  if (!isNew)
    throw LateError(formula.origin, "a symbol is defined in terms of itself");
  if (++depth_ > deepest)
    throw LateError(formula.origin, "symbols are defined by one another too deeply");
  blaming(formula.origin, [&] {
    const Sum left = evaluate(formula.left);
    value = combine(left, formula.operation, evaluate(formula.right));
    if (!value)
      throw Unsupported(notLinkable);
  });
  --depth_;
  return *value;
}

Sum Evaluator::evaluate(const Sum& value) {
  Sum positive = valueOf(value.symbol);
  positive.addend = wrappingAdd(positive.addend, value.addend);
  if (value.kind != Fixup::Absolute)
    positive.kind = value.kind;
  if (const auto result = combine(positive, Operator::Subtract, valueOf(value.minus)))
    return *result;
  throw Unsupported(notLinkable);
}

std::size_t Evaluator::forget() {
  depth_ = 0;
  const std::size_t count = known_.size();
  if (count != 0)
    known_ = decltype(known_)();
  return count;
}

} // namespace nj
