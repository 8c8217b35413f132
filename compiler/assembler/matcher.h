// Finds the row of a target's instruction table that a statement spells.
//
// The matcher knows mnemonics, aliases and features, and the target knows operands: it is asked to
// bind the operands' text to each row that the mnemonic can mean. If none fits, the rows that got
// furthest say what they expected there. Nothing is indexed ahead, since a file uses few of the
// mnemonics: each is looked for once, and remembered.
#pragma once

#include "compiler/assembler/aliases.h"

#include <deque>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace nj {

struct MatchTables {
  std::span<const InstructionRow> rows;
  std::span<const std::string_view> conditionNames = {};
  std::span<const ConditionAlias> conditionAliases = {};
  std::span<const MnemonicAlias> mnemonicAliases = {};
  std::span<const InstructionAlias> instructionAliases = {};
  /// By bit, for messages.
  std::span<const std::string_view> featureNames = {};
};

/// A row, and what the mnemonic says besides.
struct Candidate {
  Opcode opcode = 0;
  Condition condition = always;
  bool setsFlags = false;
};

/// The place where a piece of text starts.
constexpr const char* startOf(std::string_view text) {
  return text.data();
}

/// Why operands do not fit a row.
struct Miss {
  /// A place in the operands' text.
  const char* at = nullptr;
  /// Completes "expected …": "a register", "an offset from -255 to 255". It must outlive the match.
  std::string_view expected;
  /// The operand is of the right kind and has the wrong value, which outranks other misses there.
  bool isClose = false;
};

class OperandBinder {
public:
  virtual ~OperandBinder() = default;

  /// Gives nothing if the operands fit, and keeps what it has read: the last call of a successful
  /// match is the one that counts. A Miss without a place means that the row is not for the
  /// assembler. `operands` is the statement's own text, or what an alias made of it, which lives
  /// until the next match.
  virtual std::optional<Miss> bind(const Candidate& candidate, std::string_view operands) = 0;
};

/// A binder that follows the row's syntax from left to right. Letter case and blanks do not matter,
/// and a # may be left out.
class SyntaxBinder : public OperandBinder {
protected:
  std::optional<Miss> followSyntax(std::string_view syntax, std::string_view operands);

  /// Takes an operand off the front of `text`, which starts with no blank. `placeholder` is the
  /// digit of a $0, or the word of a {list}.
  virtual std::optional<Miss> readOperand(std::string_view placeholder, std::string_view& text) = 0;
  /// Takes a word that the syntax spells out, such as "lsl" or "$zero". A target whose registers
  /// have several names overrides it.
  virtual bool readWord(std::string_view word, std::string_view& text);
  /// Asked at a comma with a $0 after it: whether `text` leaves both out. The target then gives the
  /// operand its default.
  virtual bool omitOperand(std::string_view /*placeholder*/, std::string_view /*text*/) {
    return false;
  }
};

struct Match {
  enum class Outcome : std::uint8_t { Matched, UnknownMnemonic, BadOperands, MissingFeatures };

  Outcome outcome = Outcome::Matched;
  Candidate candidate = {};
  /// Of a failure: a place in the mnemonic or operands that were given, and what to tell the user.
  const char* at = nullptr;
  std::string message = {};

  explicit operator bool() const { return outcome == Outcome::Matched; }
};

class Matcher {
public:
  explicit Matcher(const MatchTables& tables) : tables_(tables) {}

  /// The first row in table order that fits and that a CPU with `features` has, and failing that
  /// the first such instruction alias. The mnemonic may be in any letter case.
  Match match(std::string_view mnemonic, std::string_view operands, std::uint32_t features,
              OperandBinder& binder);
  bool knows(std::string_view mnemonic) { return !formsOf(mnemonic).empty(); }
  /// A known mnemonic that is one slip of the hand away, or nothing.
  std::string similarMnemonic(std::string_view mnemonic);

private:
  /// One meaning of a mnemonic: a row, or else an instruction alias.
  struct Form {
    Candidate candidate;
    const InstructionAlias* alias;
    std::uint32_t features;
  };
  class Search;

  const std::vector<Form>& formsOf(std::string_view mnemonic);
  void collectForms(std::string_view mnemonic, std::uint32_t features, unsigned depth,
                    std::vector<Form>& forms) const;

  MatchTables tables_;
  std::unordered_map<std::string, std::vector<Form>> forms_;
  /// The operands that aliases have made during the last match.
  std::deque<std::string> expansions_;
};

/// An instruction's text, with a blank after the mnemonic, as the first alias with `isPrinted` that
/// stands for it spells it.
std::string preferredSpelling(const MatchTables& tables, std::string text);

} // namespace nj
