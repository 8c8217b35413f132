// The names in assembly: labels, numeric labels and assignments, and the expressions made of them.
//
// A symbol that is set again gets a new identity, so what has used it keeps the value it had.
#pragma once

#include "compiler/assembler/input.h"
#include "compiler/assembler/syntax.h"

namespace nj::assembler {

class Symbols {
public:
  Symbols(Object& object, Input& input, const Dialect& dialect)
      : object_(object), input_(input), dialect_(dialect) {}

  /// Made if it is new.
  SymbolId named(std::string_view name);
  /// As an expression sees it: a number if it is one.
  Sum use(SymbolId symbol);
  bool isUsed(SymbolId symbol) const { return symbol < isUsed_.size() && isUsed_[symbol]; }
  /// `1b` or `1f`.
  SymbolId numeric(std::string_view digits, bool isForward);

  SymbolId addLabel(SectionId section);
  /// `name` may be a number.
  void defineLabel(std::string_view name, bool isNumeric, SectionId section);
  /// Throws if it has a definition already; else it is local unless something else was said.
  Symbol& beginDefinition(SymbolId symbol);
  void assign(std::string_view name, const Sum& value, bool mayRepeat);

  /// What cannot be worked out yet becomes a formula. `where` is the operator.
  Sum combine(const Sum& left, Operator operation, const Sum& right, const char* where);
  /// Looks into formulas too.
  std::optional<std::int64_t> knownValue(const Sum& value);

private:
  struct NumericLabel {
    SymbolId last = noSymbol;
    SymbolId next = noSymbol;
  };

  NumericLabel& numericLabel(std::string_view digits);
  SymbolId addTemporary();
  std::optional<std::int64_t> distance(const Symbol& to, const Symbol& from) const;
  std::uint32_t addFormula(const Formula& formula);

  Object& object_;
  Input& input_;
  const Dialect& dialect_;
  std::unordered_map<std::string, NumericLabel> numericLabels_;
  std::vector<bool> isUsed_;
  unsigned temporaryCount_ = 0;
};

} // namespace nj::assembler
