#include "compiler/machine/parse.h"

#include "compiler/machine/print.h"

#include <bit>
#include <charconv>
#include <optional>
#include <stdexcept>

namespace nj {
namespace {

/// Numbers in the text size tables, so a slip must not ask for gigabytes.
constexpr std::uint32_t highestId = 1U << 24;

class Parser {
public:
  explicit Parser(Function& function) : function_(function), target_(function.target) {}

  void parseLine(std::string_view line) {
    line_ = rest_ = line;
    if (peek().empty())
      return;
    if (accept("function"))
      parseHeading();
    else if (acceptNumbered("slot"))
      parseSlot();
    else if (acceptNumbered("table"))
      parseTable();
    else if (const auto id = acceptNumbered("bb"))
      parseBlock(*id);
    else
      parseInstruction();
    if (!peek().empty())
      fail("unexpected word");
  }

private:
  [[noreturn]] void fail(std::string_view problem) const {
    throw std::invalid_argument(std::string(problem) + " in: " + std::string(line_));
  }

  /// Commas and colons only part words.
  std::string_view peek() {
    constexpr std::string_view blanks = " ,:";
    rest_.remove_prefix(std::min(rest_.find_first_not_of(blanks), rest_.size()));
    return rest_.substr(0, rest_.find_first_of(blanks));
  }
  std::string_view take() {
    const std::string_view word = peek();
    rest_.remove_prefix(word.size());
    return word;
  }
  bool accept(std::string_view word) { return peek() == word && !take().empty(); }

  template <typename Number, typename... Base>
  Number toNumber(std::string_view word, Base... base) const {
    Number number{};
    const auto [end, error] =
        std::from_chars(word.data(), word.data() + word.size(), number, base...);
    if (error != std::errc() || end != word.data() + word.size())
      fail("expected a number");
    return number;
  }
  std::optional<std::uint32_t> acceptNumbered(std::string_view prefix) {
    if (!peek().starts_with(prefix))
      return std::nullopt;
    const auto id = toNumber<std::uint32_t>(take().substr(prefix.size()));
    if (id > highestId)
      fail("too high a number");
    return id;
  }

  template <typename Table, typename Projection = std::identity>
  std::size_t takeName(const Table& table, std::string_view what, Projection projection = {}) {
    const std::string_view word = take();
    const auto found = std::ranges::find(table, word, projection);
    if (word.empty() || found == table.end())
      fail("expected " + std::string(what));
    return found - table.begin();
  }
  Register takePhysical() { return takeName(target_.registers, "a register", &RegisterRow::name); }

  Block* block(std::uint32_t id) {
    while (function_.blocks.size() <= id)
      function_.addBlock();
    return function_.blocks[id];
  }
  Block* takeBlock() {
    const auto id = acceptNumbered("bb");
    if (!id)
      fail("expected a block");
    return block(*id);
  }

  void parseHeading() {
    function_.name = take();
    function_.stage = static_cast<Function::Stage>(takeName(stageNames, "a stage"));
    function_.hasKillFlags = accept("kills");
    if (accept("arguments"))
      while (!peek().empty())
        function_.arguments |= target_.registers[takePhysical()].units;
  }

  void parseSlot() {
    Slot slot{static_cast<Slot::Kind>(takeName(slotKindNames, "a kind of slot")),
              toNumber<std::uint32_t>(take()), 1};
    accept("bytes");
    if (accept("aligned"))
      slot.alignment = toNumber<std::uint32_t>(take());
    if (accept("at"))
      slot.offset = toNumber<std::int64_t>(take());
    function_.frame.addSlot(slot);
  }

  void parseTable() {
    std::vector<std::uint32_t>& table = function_.jumpTables.emplace_back();
    while (!peek().empty())
      table.push_back(takeBlock()->id);
  }

  void parseBlock(std::uint32_t id) {
    Block& begun = *function_.layout.emplace_back(block(id));
    if (accept("frequency"))
      begun.frequency = toNumber<float>(take());
    if (accept("address"))
      begun.addressSymbol = symbol("bb" + std::to_string(id));
    if (accept("to"))
      while (!peek().empty()) {
        Block* successor = takeBlock();
        begun.addSuccessor(successor, toNumber<float>(take()));
      }
  }

  SymbolId symbol(std::string_view name) {
    auto found = std::ranges::find(symbols_, name);
    if (found == symbols_.end())
      found = symbols_.emplace(found, name);
    return found - symbols_.begin();
  }

  Operand parseSymbol(Operand::Reference reference) {
    const std::string_view word = take();
    const std::size_t sign = std::min(word.find_first_of("+-"), word.size());
    if (!word.starts_with('@'))
      fail("expected a symbol");
    Operand operand = symbolOperand(symbol(word.substr(1, sign - 1)));
    if (sign != word.size())
      operand.value = toNumber<std::int64_t>(word.substr(word[sign] == '+' ? sign + 1 : sign));
    operand.reference = reference;
    return operand;
  }

  Operand parseRegister(bool isDef) {
    Operand operand{.kind = Operand::Kind::Reg, .isDef = isDef};
    operand.isEarly = accept("early");
    operand.isKill = accept("kill");
    operand.isDead = accept("dead");
    if (const auto index = acceptNumbered("tied"))
      operand.tiedTo = static_cast<std::int8_t>(*index);
    const auto index = acceptNumbered("%");
    if (!index) {
      operand.id = takePhysical();
      return operand;
    }
    operand.id = firstVirtual + *index;
    while (function_.registerLimit() <= operand.id)
      function_.addRegister(0);
    if (rest_.starts_with(':'))
      function_.registerClasses[*index] =
          takeName(target_.classes, "a class", &RegisterClass::name);
    return operand;
  }

  Operand parseOperand() {
    if (accept("clobbers"))
      return clobbers(accept("call") ? target_.callClobbered : takeMask());
    if (accept("thread"))
      return parseSymbol(Operand::Reference::ThreadOffset);
    if (const auto number = acceptNumbered("reference"))
      return parseSymbol(static_cast<Operand::Reference>(*number));
    if (peek().starts_with('@'))
      return parseSymbol(Operand::Reference::Address);
    if (peek().starts_with("bb"))
      return blockOperand(takeBlock()->id);
    if (const auto id = acceptNumbered("slot"))
      return slotOperand(*id);
    if (const auto id = acceptNumbered("table"))
      return jumpTableOperand(*id);
    if (peek().find_first_of("-0123456789") == 0)
      return immediate(toNumber<std::int64_t>(take()));
    return parseRegister(accept("def"));
  }

  UnitMask takeMask() {
    if (!peek().starts_with("0x"))
      fail("expected a mask");
    return toNumber<UnitMask>(take().substr(2), 16);
  }

  void parseInstruction() {
    if (function_.layout.empty())
      fail("an instruction outside a block");
    std::vector<Operand> operands;
    if (line_.find(" = ") != std::string_view::npos)
      while (!accept("="))
        operands.push_back(parseRegister(true));
    const Opcode opcode = takeName(target_.instructions, "an opcode", &InstructionRow::name);
    const Condition condition =
        accept("if") ? takeName(target_.conditionNames, "a condition") : always;
    const bool setsFlags = accept("flags");
    const bool isVolatile = accept("volatile");
    const bool isInvariant = accept("invariant");
    const std::uint32_t alignment = accept("aligned") ? toNumber<std::uint32_t>(take()) : 1;
    while (!peek().empty())
      operands.push_back(parseOperand());

    Instruction& made = *function_.layout.back()->append(function_.make(opcode, operands));
    made.condition = condition;
    made.setsFlags = setsFlags;
    made.isVolatile = isVolatile;
    made.isInvariant = isInvariant;
    made.alignmentLog = std::countr_zero(alignment);
  }

  Function& function_;
  const TargetDescription& target_;
  std::string_view line_;
  std::string_view rest_;
  std::vector<std::string> symbols_;
};

} // namespace

void parseFunction(std::string_view text, Function& function) {
  function.reset({});
  Parser parser(function);
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    parser.parseLine(line);
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
}

} // namespace nj
