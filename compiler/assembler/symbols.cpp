#include "compiler/assembler/symbols.h"

#include "compiler/mc/formulas.h"

#include <algorithm>

namespace nj::assembler {
namespace {

/// With its entry in the table of names.
constexpr std::size_t symbolCost = sizeof(Symbol) + 64;

} // namespace

SymbolId Symbols::named(std::string_view name) {
  if (const SymbolId known = object_.find(name); known != noSymbol)
    return known;
  input_.spend(symbolCost);
  const SymbolId id = object_.named(name);
  object_.symbols[id].isTemporary =
      name.starts_with(".L") || name.starts_with(dialect_.temporaryPrefix);
  return id;
}

Sum Symbols::use(SymbolId symbol) {
  if (object_.symbols[symbol].isAbsolute)
    return {.addend = static_cast<std::int64_t>(object_.symbols[symbol].value)};
  if (symbol >= isUsed_.size())
    isUsed_.resize(2 * object_.symbols.size());
  isUsed_[symbol] = true;
  return {symbol};
}

SymbolId Symbols::addTemporary() {
  input_.spend(symbolCost);
  return object_.addTemporary(".Ltemporary" + std::to_string(temporaryCount_++));
}

SymbolId Symbols::addLabel(SectionId section) {
  const SymbolId label = addTemporary();
  object_.define(label, section);
  return label;
}

Symbols::NumericLabel& Symbols::numericLabel(std::string_view digits) {
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
  const auto [entry, isNew] = numericLabels_.try_emplace(std::string(digits));
  input_.spend(isNew ? symbolCost : 0);
  return entry->second;
}

SymbolId Symbols::numeric(std::string_view digits, bool isForward) {
  NumericLabel& label = numericLabel(digits);
  if (!isForward && label.last == noSymbol)
    throw SyntaxError(digits.begin(), "there is no label " + std::string(digits) + " before this");
  if (isForward && label.next == noSymbol) {
    label.next = addTemporary();
    // Until it is defined, its name is only for the message that it never was.
    object_.symbols[label.next].name = std::string(digits) + "f";
  }
  return isForward ? label.next : label.last;
}

Symbol& Symbols::beginDefinition(SymbolId symbol) {
  Symbol& defined = object_.symbols[symbol];
  if (defined.isDefined())
    throw SyntaxError(nullptr, "the symbol " + defined.name + " is defined already");
  if (!defined.hasStatedBinding)
    defined.binding = STB_LOCAL;
  return defined;
}

void Symbols::defineLabel(std::string_view name, bool isNumeric, SectionId section) {
  if (!isNumeric) {
    const SymbolId id = named(name);
    Symbol& symbol = beginDefinition(id);
    if ((object_.sections[section].flags & SHF_TLS) != 0)
      symbol.type = STT_TLS;
    return object_.define(id, section);
  }
  NumericLabel& label = numericLabel(name);
  if (label.next == noSymbol) {
    label.last = addLabel(section);
    return;
  }
  object_.symbols[label.next].name = ".Ltemporary" + std::to_string(temporaryCount_++);
  object_.define(label.next, section);
  label = {.last = label.next};
}

std::uint32_t Symbols::addFormula(const Formula& formula) {
  input_.spend(2 * sizeof(Formula) + symbolCost);
  object_.formulas.push_back(formula);
  return object_.formulas.size() - 1;
}

void Symbols::assign(std::string_view name, const Sum& value, bool mayRepeat) {
  SymbolId id = named(name);
  Symbol& old = object_.symbols[id];
  if (mayRepeat && (old.isAbsolute || old.formula != noFormula)) {
    if (isUsed(id)) {
      const Symbol attributes = old;
      object_.forgetName(id);
      old.isTemporary = true;
      old.binding = STB_LOCAL;
      id = named(name);
      object_.symbols[id].copyAttributes(attributes);
    }
    object_.symbols[id].isAbsolute = false;
    object_.symbols[id].formula = noFormula;
  }
  Symbol& symbol = beginDefinition(id);
  symbol.isAbsolute = value.isConstant() && value.kind == Fixup::Absolute;
  symbol.value = symbol.isAbsolute ? value.addend : 0;
  if (!symbol.isAbsolute)
    symbol.formula = addFormula({.left = value, .origin = input_.origin()});
}

std::optional<std::int64_t> Symbols::distance(const Symbol& to, const Symbol& from) const {
  const std::deque<Stretch>& stretches = object_.sections[to.section].stretches;
  const auto [low, high] = std::minmax(to.value, from.value);
  const auto first = std::ranges::lower_bound(stretches, low, {}, &Stretch::offset);
  if (first != stretches.end() && first->offset < high)
    return std::nullopt;
  return static_cast<std::int64_t>(to.value - from.value);
}

Sum Symbols::combine(const Sum& left, Operator operation, const Sum& right, const char* where) {
  const Evaluator evaluator(object_, std::bind_front(&Symbols::distance, this));
  try {
    if (const std::optional<Sum> known = evaluator.combine(left, operation, right))
      return *known;
  } catch (const Unsupported& error) {
    throw SyntaxError(where, error.what());
  }
  const std::uint32_t formula = addFormula({left, operation, right, input_.origin(where)});
  return {.symbol =
              object_.addSymbol({.binding = STB_LOCAL, .isTemporary = true, .formula = formula}),
          .kind = std::max(left.kind, right.kind)};
}

std::optional<std::int64_t> Symbols::knownValue(const Sum& value) {
  Evaluator evaluator(object_, std::bind_front(&Symbols::distance, this));
  std::optional<std::int64_t> known;
  try {
    if (const Sum result = evaluator.evaluate(value);
        result.isConstant() && result.kind == Fixup::Absolute)
      known = result.addend;
  } catch (const Unsupported&) {
    known = std::nullopt; // Layout may know more, and else it will say what is wrong.
  }
  input_.spend(symbolCost * evaluator.forget());
  return known;
}

} // namespace nj::assembler
