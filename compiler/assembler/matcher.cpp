#include "compiler/assembler/matcher.h"

#include "compiler/assembler/match_text.h"

#include <algorithm>
#include <tuple>

namespace nj {

using namespace match_text;

namespace {

/// How many aliases may lead to one another.
constexpr unsigned mostSteps = 3;

std::string_view describeLiteral(std::string_view literal, bool atEnd) {
  if (literal == ",")
    return atEnd ? "another operand" : "a comma";
  static constexpr std::string_view quoted = "'[' ']' '(' ')' '{' '}' '!' '^' '*' '-' '='";
  const std::size_t at = literal.size() == 1 ? quoted.find(literal) : std::string_view::npos;
  return at != std::string_view::npos ? quoted.substr(at - 1, 3) : literal;
}

/// "a", "a or b", "a, b or c".
std::string listed(const std::vector<std::string_view>& items, std::string_view lastJoin) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i)
    text.append(i == 0 ? "" : i + 1 == items.size() ? lastJoin : ", ").append(items[i]);
  return text;
}

} // namespace

bool SyntaxBinder::readWord(std::string_view word, std::string_view& text) {
  return takeWord(word, text);
}

std::optional<Miss> SyntaxBinder::followSyntax(std::string_view syntax, std::string_view operands) {
  for (syntax = operandsOf(syntax); !syntax.empty(); skipBlanks(syntax)) {
    skipBlanks(operands);
    const bool isOperand = syntax[0] == '$' && isDigit(syntax[1]);
    if (isOperand || (syntax[0] == '{' && isWordLetter(syntax[1]))) {
      const std::string_view placeholder = syntax.substr(1, isOperand ? 1 : syntax.find('}') - 1);
      syntax.remove_prefix(placeholder.size() + (isOperand ? 1 : 2));
      if (const auto miss = readOperand(placeholder, operands))
        return miss;
      continue;
    }
    if (syntax.starts_with(", $") && isDigit(syntax[3]) &&
        omitOperand(syntax.substr(3, 1), operands)) {
      syntax.remove_prefix(4);
      continue;
    }
    const std::string_view literal = takeLiteral(syntax);
    const bool isWord = isWordLetter(literal.back());
    if (!(isWord ? readWord(literal, operands) : takeWord(literal, operands)) && literal != "#")
      return Miss{startOf(operands), describeLiteral(literal, operands.empty())};
  }
  skipBlanks(operands);
  if (!operands.empty())
    return Miss{startOf(operands), "the end of the instruction"};
  return std::nullopt;
}

class Matcher::Search {
public:
  Search(Matcher& matcher, std::uint32_t features, OperandBinder& binder)
      : matcher_(matcher), features_(features), binder_(binder) {}

  /// An alias that is being tried, and where its text came from.
  struct Step {
    const Step* outer;
    const InstructionAlias* alias;
    std::string_view text;
    std::vector<Copied> copies;
    unsigned depth;
  };

  std::optional<Candidate> run(const std::vector<Form>& forms, std::string_view operands,
                               std::uint32_t needed, const Step* step) {
    for (const Form& form : forms) {
      const std::uint32_t lacking = (needed | form.features) & ~features_;
      if (form.alias != nullptr) {
        if (const auto found = expand(form, operands, lacking, step))
          return found;
      } else if (const auto miss = binder_.bind(form.candidate, operands)) {
        note(*miss, lacking, step);
      } else if (lacking == 0) {
        return form.candidate;
      } else if (lacking_ == 0 || std::popcount(lacking) < std::popcount(lacking_)) {
        lacking_ = lacking;
      }
    }
    return std::nullopt;
  }

  Match failure(std::string_view mnemonic, std::string_view operands) const {
    const std::uint32_t lacking = lacking_ != 0 || anyAvailable_ ? lacking_ : lackingForMnemonic_;
    if (lacking != 0) {
      std::vector<std::string_view> names;
      const auto all = matcher_.tables_.featureNames;
      for (std::size_t bit = 0; bit < all.size(); ++bit)
        if ((lacking >> bit & 1) != 0)
          names.push_back(all[bit]);
      return {Match::Outcome::MissingFeatures,
              {},
              startOf(mnemonic),
              "this instruction requires " + listed(names, " and ")};
    }
    if (best_.at == nullptr)
      return {Match::Outcome::BadOperands,
              {},
              operands.empty() ? startOf(mnemonic) : startOf(operands),
              "\"" + std::string(mnemonic) + "\" does not take these operands"};
    return {Match::Outcome::BadOperands, {}, best_.at, "expected " + listed(expected_, " or ")};
  }

private:
  std::optional<Candidate> expand(const Form& form, std::string_view operands, std::uint32_t needed,
                                  const Step* outer) {
    for (const Step* step = outer; step != nullptr; step = step->outer)
      if (step->alias == form.alias || step->depth == mostSteps)
        return std::nullopt;
    Captures captures;
    if (!capture(operandsOf(form.alias->from), operands, captures))
      return std::nullopt;
    Step step{outer, form.alias, {}, {}, outer != nullptr ? outer->depth + 1 : 1};
    step.text = matcher_.expansions_.emplace_back(
        fillOperands(operandsOf(form.alias->to), captures, step.copies));
    return run(matcher_.formsOf(
                   fillMnemonic(matcher_.tables_, mnemonicOf(form.alias->to), form.candidate)),
               step.text, needed, &step);
  }

  /// Null if the place is in text that an alias has added.
  static const char* inSource(const char* at, const Step* step) {
    for (; step != nullptr && at != nullptr; step = step->outer) {
      const auto offset = static_cast<std::size_t>(at - step->text.data());
      const auto copy = std::ranges::find_if(step->copies, [&](const Copied& piece) {
        const std::size_t end = piece.offset + piece.source.size();
        return offset >= piece.offset &&
               (offset < end || (offset == end && end == step->text.size()));
      });
      at = copy != step->copies.end() ? copy->source.data() + (offset - copy->offset) : nullptr;
    }
    return at;
  }

  void note(Miss miss, std::uint32_t lacking, const Step* step) {
    if (miss.at == nullptr)
      return;
    if (lacking != 0) {
      if (lackingForMnemonic_ == 0)
        lackingForMnemonic_ = lacking;
      return;
    }
    anyAvailable_ = true;
    miss.at = inSource(miss.at, step);
    if (miss.at == nullptr)
      return;
    // What the rows of the mnemonic say is easier to follow than what its aliases say.
    const auto rank = std::tuple(miss.at, miss.isClose, step == nullptr);
    const auto bestRank = std::tuple(best_.at, best_.isClose, bestIsDirect_);
    if (best_.at == nullptr || rank > bestRank) {
      best_ = miss;
      bestIsDirect_ = step == nullptr;
      expected_.assign(1, miss.expected);
    } else if (rank == bestRank && expected_.size() < 4 &&
               std::ranges::find(expected_, miss.expected) == expected_.end()) {
      expected_.push_back(miss.expected);
    }
  }

  Matcher& matcher_;
  std::uint32_t features_;
  OperandBinder& binder_;
  /// What the CPU lacks for a row that fits, and for any row of the mnemonic.
  std::uint32_t lacking_ = 0;
  std::uint32_t lackingForMnemonic_ = 0;
  bool anyAvailable_ = false;
  Miss best_;
  bool bestIsDirect_ = false;
  std::vector<std::string_view> expected_;
};

void Matcher::collectForms(std::string_view mnemonic, std::uint32_t features, unsigned depth,
                           std::vector<Form>& forms) const {
  const auto fits = [&](std::string_view syntax, Candidate& candidate) {
    return !syntax.empty() && syntax[0] == mnemonic[0] &&
           spells(tables_, mnemonicOf(syntax), mnemonic, candidate);
  };
  for (std::size_t opcode = generic::count; opcode < tables_.rows.size(); ++opcode)
    if (Candidate candidate{static_cast<Opcode>(opcode)};
        fits(tables_.rows[opcode].syntax, candidate))
      forms.push_back({candidate, nullptr, features | tables_.rows[opcode].features});
  for (const InstructionAlias& alias : tables_.instructionAliases)
    if (Candidate suffixes; fits(alias.from, suffixes))
      forms.push_back({suffixes, &alias, features | alias.features});
  for (const MnemonicAlias& alias : tables_.mnemonicAliases)
    if (Candidate suffixes; depth < mostSteps && fits(alias.from, suffixes))
      if (const std::string meant = fillMnemonic(tables_, alias.to, suffixes); meant != mnemonic)
        collectForms(meant, features | alias.features, depth + 1, forms);
}

const std::vector<Matcher::Form>& Matcher::formsOf(std::string_view mnemonic) {
  const auto [entry, isNew] = forms_.try_emplace(lowered(mnemonic));
  if (isNew && !mnemonic.empty())
    collectForms(entry->first, 0, 0, entry->second);
  return entry->second;
}

Match Matcher::match(std::string_view mnemonic, std::string_view operands, std::uint32_t features,
                     OperandBinder& binder) {
  const std::vector<Form>& forms = formsOf(mnemonic);
  if (forms.empty())
    return {Match::Outcome::UnknownMnemonic,
            {},
            startOf(mnemonic),
            "unknown instruction \"" + std::string(mnemonic) + "\""};
  // A miss needs a place, even among no operands.
  if (operands.data() == nullptr)
    operands = mnemonic.substr(mnemonic.size());
  expansions_.clear();
  Search search(*this, features, binder);
  if (const auto found = search.run(forms, operands, 0, nullptr))
    return {Match::Outcome::Matched, *found};
  return search.failure(mnemonic, operands);
}

std::string Matcher::similarMnemonic(std::string_view mnemonic) {
  constexpr std::size_t longest = 16;
  const std::string typed = lowered(mnemonic);
  std::vector<std::string> guesses;
  for (std::size_t at = 0; typed.size() > 2 && typed.size() <= longest && at < typed.size(); ++at) {
    if (at + 1 < typed.size()) {
      std::string swapped = typed;
      std::swap(swapped[at], swapped[at + 1]);
      guesses.insert(guesses.begin(), swapped);
    }
    guesses.push_back(std::string(typed).erase(at, 1));
  }
  const auto found =
      std::ranges::find_if(guesses, [&](const std::string& guess) { return knows(guess); });
  return found != guesses.end() ? *found : std::string();
}

std::string preferredSpelling(const MatchTables& tables, std::string text) {
  for (const InstructionAlias& alias : tables.instructionAliases) {
    Candidate suffixes;
    if (!alias.isPrinted || !spells(tables, mnemonicOf(alias.to), mnemonicOf(text), suffixes))
      continue;
    if (Captures captures; capture(operandsOf(alias.to), operandsOf(text), captures)) {
      std::vector<Copied> copies;
      const std::string operands = fillOperands(operandsOf(alias.from), captures, copies);
      return fillMnemonic(tables, mnemonicOf(alias.from), suffixes) +
             (operands.empty() ? "" : " ") + operands;
    }
  }
  return text;
}

} // namespace nj
