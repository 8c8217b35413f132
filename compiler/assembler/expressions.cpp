// Expressions, with GNU as's operators and their precedence, which is not C's.
#include "compiler/assembler/assembler.h"
#include "compiler/assembler/numbers.h"

#include <algorithm>

namespace nj::assembler {
namespace {

struct BinaryOperator {
  std::string_view spelling;
  Operator operation;
  unsigned precedence;
};

/// A spelling comes before any that it starts with.
constexpr BinaryOperator binaryOperators[] = {
    {"+", Operator::Add, 4},          {"-", Operator::Subtract, 4},
    {"*", Operator::Multiply, 6},     {"/", Operator::Divide, 6},
    {"%", Operator::Remainder, 6},    {"<<", Operator::ShiftLeft, 6},
    {">>", Operator::ShiftRight, 6},  {"||", Operator::LogicalOr, 1},
    {"&&", Operator::LogicalAnd, 2},  {"==", Operator::Equal, 3},
    {"!=", Operator::NotEqual, 3},    {"<>", Operator::NotEqual, 3},
    {"<=", Operator::LessOrEqual, 3}, {">=", Operator::GreaterOrEqual, 3},
    {"<", Operator::Less, 3},         {">", Operator::Greater, 3},
    {"|", Operator::Or, 5},           {"&", Operator::And, 5},
    {"^", Operator::Xor, 5},          {"!", Operator::OrNot, 5},
};

constexpr unsigned deepest = 200;

bool startsOperand(char c) {
  return isWordPart(c) || std::string_view("(-+~!'\"").find(c) != std::string_view::npos;
}

class ExpressionReader {
public:
  ExpressionReader(Assembler& assembler, Cursor& cursor)
      : assembler_(assembler), symbols_(assembler.symbols), cursor_(cursor) {}

  Sum read(unsigned leastPrecedence = 1) {
    Sum left = operand();
    for (const BinaryOperator* next = nextOperator();
         next != nullptr && next->precedence >= leastPrecedence; next = nextOperator()) {
      const char* where = cursor_.position();
      cursor_.skip(next->spelling.size());
      const Sum right = read(next->precedence + 1);
      left = symbols_.combine(left, next->operation, right, where);
    }
    return left;
  }

private:
  const BinaryOperator* nextOperator() {
    const std::string_view text = cursor_.rest();
    if (text.empty() || text[0] == ',')
      return nullptr;
    for (const BinaryOperator& known : binaryOperators) {
      if (text[0] != known.spelling[0] || !text.starts_with(known.spelling))
        continue;
      // After an operand, these two can belong to the target's syntax.
      const bool mayStandAlone = known.spelling == "!" || known.spelling == "^";
      return mayStandAlone && !startsOperand(Cursor(text.substr(1)).peek()) ? nullptr : &known;
    }
    return nullptr;
  }

  Sum operand() {
    // The count is the assembler's, because a target's operand may call it again.
    struct Nesting {
      unsigned& depth;
      ~Nesting() { --depth; }
    } const nesting{++assembler_.expressionDepth};
    if (nesting.depth > deepest)
      cursor_.fail("the expression is nested too deeply");
    const char* where = cursor_.position();
    if (cursor_.accept('+'))
      return operand();
    if (cursor_.accept('-'))
      return symbols_.combine({}, Operator::Subtract, operand(), where);
    if (cursor_.accept('~'))
      return symbols_.combine(operand(), Operator::Xor, {.addend = -1}, where);
    if (cursor_.accept('!'))
      return symbols_.combine(symbols_.combine(operand(), Operator::Equal, {}, where),
                              Operator::And, {.addend = 1}, where);
    Sum value = primary();
    readSuffix(value);
    return value;
  }

  Sum primary() {
    const char first = cursor_.peek();
    if (cursor_.accept('(')) {
      const Sum inside = read();
      cursor_.expect(')');
      return inside;
    }
    if (first == '\'')
      return {.addend = readCharacter(cursor_)};
    if (first == '"')
      return valueOf(assembler_.symbol(cursor_));
    if (isDigit(first))
      return number();
    if (const std::string_view word = cursor_.word(); !word.empty())
      return word == "." ? assembler_.here() : valueOf(symbols_.named(word));
    if (const std::optional<Sum> own = assembler_.parser->operand(cursor_))
      return *own;
    cursor_.fail("expected an expression");
  }

  Sum valueOf(SymbolId symbol) {
    const auto lazy = assembler_.lazySymbols.find(symbol);
    if (lazy == assembler_.lazySymbols.end())
      return symbols_.use(symbol);
    assembler_.input.spend(16 * lazy->second.size());
    Cursor text(lazy->second);
    return assembler_.expression(text);
  }

  Sum number() {
    const std::string_view word = cursor_.word();
    const std::string_view digits = word.substr(0, word.size() - 1);
    if ((word.back() == 'b' || word.back() == 'f') && std::ranges::all_of(digits, isDigit))
      return {symbols_.numeric(digits, word.back() == 'f')};
    const std::optional<WideInteger> value = integerOf(word);
    if (!value)
      throw SyntaxError(word.begin(), std::string(word) + " is not an integer");
    if (*value >> 64 != 0)
      throw SyntaxError(word.begin(), "the number does not fit in 64 bits");
    return {.addend = static_cast<std::int64_t>(*value)};
  }

  void readSuffix(Sum& value) {
    const std::string_view text = cursor_.rest();
    if (!text.starts_with('@') && !text.starts_with('('))
      return;
    Cursor after(text.substr(1));
    const bool isNamed = !after.word().empty() && (text[0] == '@' || after.accept(')'));
    const std::string_view spelled = after.since(text.begin());
    const ObjectFormat& format = assembler_.format;
    for (unsigned kind = 0; isNamed && kind < Fixup::FirstOfTarget + format.fixups.size(); ++kind) {
      if (equalsIgnoringCase(spelled, format.suffixOf(kind)) && value.kind == Fixup::Absolute) {
        value.kind = kind;
        return cursor_.skip(spelled.size());
      }
    }
    if (text[0] == '@')
      cursor_.fail("unknown suffix " + std::string(spelled));
  }

  Assembler& assembler_;
  Symbols& symbols_;
  Cursor& cursor_;
};

} // namespace

Sum Assembler::here() {
  if (section() == offsetSection)
    return {.addend = static_cast<std::int64_t>(present().size())};
  return {label()};
}

Value Assembler::expression(Cursor& cursor) {
  const char* start = cursor.position();
  const Sum value = ExpressionReader(*this, cursor).read();
  return {value, cursor.since(start)};
}

std::optional<Value> Assembler::tryExpression(Cursor& cursor) {
  // Most that fail do so at once, and throwing is slow.
  Cursor attempt = cursor;
  if (attempt.atEnd() || std::string_view("#[]{},=").find(attempt.peek()) != std::string_view::npos)
    return std::nullopt;
  try {
    const Value value = expression(attempt);
    cursor = attempt;
    return value;
  } catch (const SyntaxError&) {
    input.spend(1024);
    return std::nullopt;
  }
}

std::int64_t Assembler::constant(Cursor& cursor) {
  const Value value = expression(cursor);
  if (value.isConstant() && value.kind == Fixup::Absolute)
    return value.addend;
  if (const std::optional<std::int64_t> known = symbols.knownValue(value))
    return *known;
  throw SyntaxError(value.text.begin(), "expected a number that is known at this point");
}

std::int64_t Assembler::constantIn(Cursor& cursor, std::int64_t least, std::int64_t most,
                                   std::string_view what) {
  const char* start = cursor.position();
  const std::int64_t value = constant(cursor);
  if (value < least || value > most)
    throw SyntaxError(start, std::string(what) + " must be from " + std::to_string(least) + " to " +
                                 std::to_string(most) + ", not " + std::to_string(value));
  return value;
}

} // namespace nj::assembler
