// Other spellings of instructions, as table rows, and the checks that make a mistake in a target's
// tables a build error.
//
// Aliases are text for text, so they need to know nothing of a target's operands. In a mnemonic,
// {c} stands for a condition and {s} for an optional "s". Among operands, $0 to $9 each stand for
// one operand, $* for all the rest, and $$ for a dollar sign. A mode, such as 64-bit code, is a
// feature like any other.
#pragma once

#include "compiler/target/description.h"

#include <bit>
#include <iterator>
#include <utility>

namespace nj {

/// {"sall", "shll"}, {"pop", "popq", Mode64}, {"ldr{c}b", "ldrb{c}"}. The instructions that have
/// the mnemonic as their own, if any, are tried first.
struct MnemonicAlias {
  std::string_view from;
  std::string_view to;
  std::uint32_t features = 0;
};

/// {"move $0, $1", "or $0, $1, $$zero"}. They are tried in order, after the rows of that mnemonic.
/// What one stands for may be an alias itself.
struct InstructionAlias {
  std::string_view from;
  std::string_view to;
  std::uint32_t features = 0;
  /// Whether preferredSpelling() turns `to` back into `from`.
  bool isPrinted = false;
};

/// A spelling of {c} besides the target's conditionNames. It may be left out only if there is a row
/// {"", always}.
struct ConditionAlias {
  std::string_view from;
  Condition to;
};

namespace table_checks {

/// Carries the row at fault into the compiler's message.
struct Culprit {
  char text[48] = {};

  constexpr Culprit() = default;
  constexpr explicit Culprit(std::string_view name) { name.copy(text, sizeof text - 1); }
  constexpr std::size_t size() const { return std::string_view(text).size(); }
};

/// Hashes, because compilers evaluate constants too slowly to compare all pairs.
template <std::size_t Count, typename Alias>
constexpr Culprit firstRepeated(const Alias* aliases) {
  constexpr std::size_t size = std::bit_ceil(2 * Count + 1);
  const Alias* seen[size] = {};
  for (const Alias* alias = aliases; alias != aliases + Count; ++alias) {
    std::size_t hash = alias->features;
    for (const char letter : alias->from)
      hash = hash * 131 + static_cast<unsigned char>(letter);
    for (hash %= size; seen[hash] != nullptr; hash = (hash + 1) % size)
      if (seen[hash]->features == alias->features && seen[hash]->from == alias->from)
        return Culprit(alias->from);
    seen[hash] = alias;
  }
  return {};
}

constexpr Culprit firstWithoutSyntax(std::span<const InstructionRow> rows, std::uint32_t exempt) {
  for (const InstructionRow& row : rows.subspan(generic::count))
    if (row.syntax.empty() && !row.has(exempt))
      return Culprit(row.name);
  return {};
}

/// Not every compiler shows a Culprit as text, but all show characters.
template <char... Alias>
constexpr bool isNotRepeated() {
  static_assert(sizeof...(Alias) == 0, "two aliases for one mnemonic under the same features");
  return true;
}

template <char... Row>
constexpr bool hasSyntax() {
  static_assert(sizeof...(Row) == 0, "a real instruction has no syntax");
  return true;
}

} // namespace table_checks

/// For a static_assert on an array of MnemonicAlias or of InstructionAlias.
template <const auto& Aliases>
constexpr bool aliasesAreDistinct() {
  using namespace table_checks;
  constexpr Culprit alias = firstRepeated<std::size(Aliases)>(std::data(Aliases));
  return [&]<std::size_t... At>(std::index_sequence<At...>) {
    return isNotRepeated<alias.text[At]...>();
  }(std::make_index_sequence<alias.size()>());
}

/// For a static_assert on an instruction table. Rows with an `Exempt` property are not real.
template <const auto& Rows, std::uint32_t Exempt = property::Pseudo>
constexpr bool realInstructionsHaveSyntax() {
  using namespace table_checks;
  constexpr Culprit row = firstWithoutSyntax(Rows, Exempt);
  return [&]<std::size_t... At>(std::index_sequence<At...>) {
    return hasSyntax<row.text[At]...>();
  }(std::make_index_sequence<row.size()>());
}

} // namespace nj
