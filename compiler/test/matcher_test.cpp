// The matcher on a small table of its own.
#include "compiler/assembler/match_encoding.h"
#include "compiler/assembler/matcher.h"
#include "compiler/target/generic_rows.h"

#include <gtest/gtest.h>

#include <charconv>

namespace nj {
namespace {

enum : std::uint32_t { Wide = 1, Narrow = 2, Divides = 4 };
constexpr std::string_view featureNames[] = {"wide mode", "narrow mode", "division"};
constexpr std::string_view conditionNames[] = {"", "", "eq", "ne"};
constexpr OperandRow reg{OperandRow::Role::Use};
constexpr OperandRow digit{OperandRow::Role::Immediate};

constexpr auto rows = withGenericRows({
    {"ADDr", "add{s} $0, $1, $2", 0, 0, {reg, reg, reg}},
    {"ADDi", "add{s} $0, $1, $2", 0, 0, {reg, reg, digit}},
    {"LOAD", "load $0, $1($2)", 0, 0, {reg, digit, reg}},
    {"JUMP", "j{c} $0", 0, 0, {reg}},
    {"POPQ", "popq $0", 0, 0, {reg}},
    {"POPL", "popl $0", 0, 0, {reg}},
    {"DIV", "div $0, $1", 0, 0, {reg, reg}, Divides},
});
constexpr ConditionAlias conditionAliases[] = {{"z", 2}};
constexpr MnemonicAlias mnemonicAliases[] = {
    {"pop", "popq", Wide}, {"pop", "popl", Narrow}, {"b{c}", "j{c}"}};
constexpr InstructionAlias instructionAliases[] = {{"add{s} $0, $1", "add{s} $0, $0, $1"},
                                                   {"move $0, $1", "add $0, $1, 0", 0, true},
                                                   {"double $0", "add $0, $0"},
                                                   {"ping $0", "pong $0"},
                                                   {"pong $0", "ping $0"}};
static_assert(aliasesAreDistinct<mnemonicAliases>() && aliasesAreDistinct<instructionAliases>() &&
              realInstructionsHaveSyntax<rows>());

constexpr MatchTables tables = {
    rows, conditionNames, conditionAliases, mnemonicAliases, instructionAliases, featureNames};

/// A register is a letter, and a number is one digit.
class Binder final : public SyntaxBinder {
public:
  std::optional<Miss> bind(const Candidate& candidate, std::string_view operands) override {
    row_ = &rows[candidate.opcode];
    read.clear();
    return followSyntax(row_->syntax, operands);
  }

  std::string read;

private:
  std::optional<Miss> readOperand(std::string_view placeholder, std::string_view& text) override {
    unsigned number = 0;
    const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
    if (row_->operands[placeholder[0] - '0'].role == digit.role) {
      if (end != text.data() + 1)
        return Miss{startOf(text), "a digit", end != text.data()};
    } else if (text.empty() || text[0] < 'a') {
      return Miss{startOf(text), "a register"};
    }
    read += text[0];
    text.remove_prefix(1);
    return std::nullopt;
  }

  const InstructionRow* row_ = nullptr;
};

/// The row with its suffixes and operands, or the column and message of the failure.
std::string match(std::string_view line, std::uint32_t features = 0) {
  const std::size_t blank = std::min(line.find(' '), line.size());
  Binder binder;
  const Match found = Matcher(tables).match(
      line.substr(0, blank), line.substr(std::min(blank + 1, line.size())), features, binder);
  if (!found)
    return std::to_string(found.at - line.data()) + ": " + found.message;
  return std::string(rows[found.candidate.opcode].name) + (found.candidate.setsFlags ? ".s" : "") +
         std::string(conditionNames[found.candidate.condition]) + " " + binder.read;
}

TEST(Matcher, TakesTheFirstRowThatFits) {
  EXPECT_EQ(match("add a, b, c"), "ADDr abc");
  EXPECT_EQ(match("ADDS a ,b,  7"), "ADDi.s ab7");
  EXPECT_EQ(match("load a, 4 ( b )"), "LOAD a4b");
}

TEST(Matcher, NeedsAConditionUnlessARowLetsItBeLeftOut) {
  EXPECT_EQ(match("jne a"), "JUMPne a");
  EXPECT_EQ(match("bz a"), "JUMPeq a");
  EXPECT_EQ(match("j a"), "0: unknown instruction \"j\"");
}

TEST(Matcher, ChoosesAnAliasByMode) {
  EXPECT_EQ(match("pop a", Wide), "POPQ a");
  EXPECT_EQ(match("pop a", Narrow), "POPL a");
  EXPECT_EQ(match("pop a"), "0: this instruction requires wide mode");
}

TEST(Matcher, FollowsAliasesToAliasesButNotInCircles) {
  EXPECT_EQ(match("adds a, 3"), "ADDi.s aa3");
  EXPECT_EQ(match("double b"), "ADDr bbb");
  EXPECT_EQ(match("ping a"), "5: \"ping\" does not take these operands");
}

TEST(Matcher, NamesTheMissingFeature) {
  EXPECT_EQ(match("div a, b", Divides), "DIV ab");
  EXPECT_EQ(match("div a, b"), "0: this instruction requires division");
  EXPECT_EQ(match("div a"), "0: this instruction requires division");
}

TEST(Matcher, BlamesTheOperandAtWhichTheBestRowsStopped) {
  EXPECT_EQ(match("add a, b, ?"), "10: expected a register or a digit");
  EXPECT_EQ(match("add a, b, 12"), "10: expected a digit");
  EXPECT_EQ(match("add a, b, c, d"), "11: expected the end of the instruction");
  EXPECT_EQ(match("load a"), "6: expected another operand");
  EXPECT_EQ(match("load a, 4 b"), "10: expected '('");
  EXPECT_EQ(match("move a, 5"), "8: expected a register");
}

TEST(Matcher, SuggestsAndPrefersSpellings) {
  EXPECT_EQ(Matcher(tables).similarMnemonic("laod"), "load");
  EXPECT_EQ(Matcher(tables).similarMnemonic("store"), "");
  EXPECT_EQ(preferredSpelling(tables, "add a, b, 0"), "move a, b");
  EXPECT_EQ(preferredSpelling(tables, "add a, b, 1"), "add a, b, 1");
}

TEST(EncodingMatcher, OffersTheMoreSpecialRowFirst) {
  const EncodingMatcher matcher({{1, 0x1000, 0xF000}, {2, 0x1200, 0xFF00}, {3, 0x2000, 0xF000}}, 8);
  std::vector<Opcode> offered;
  EXPECT_FALSE(matcher.find(0x1234, [&](Opcode opcode) {
    offered.push_back(opcode);
    return false;
  }));
  EXPECT_EQ(offered, (std::vector<Opcode>{2, 1}));
}

} // namespace
} // namespace nj
