#include "compiler/mc/inline_assembly.h"

#include "compiler/mc/assembly_writer.h"
#include "compiler/support/error.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <charconv>

namespace nj {
namespace {

using Kind = AssemblyOperand::Kind;

std::string inQuotes(std::string_view name) {
  std::string text = "\"";
  for (const char letter : name) {
    if (letter == '"' || letter == '\\')
      text += '\\';
    text += letter == '\n' ? ' ' : letter;
  }
  return text + '"';
}

class Expansion {
public:
  Expansion(const Function& function, const Instruction& instruction, unsigned functionNumber,
            const Object& object, const InlineAssemblyHooks& hooks,
            const std::function<std::string(std::uint32_t)>& blockLabel)
      : function_(function), instruction_(instruction),
        source_(function.assemblies[instruction.operand(0).value]), functionNumber_(functionNumber),
        object_(object), hooks_(hooks), blockLabel_(blockLabel) {}

  std::string run() {
    checkRegisters();
    const std::string file =
        source_.line != 0 ? source_.file : "<inline assembly in " + function_.name + ">";
    std::string text =
        "# " + std::to_string(std::max(source_.line, 1U)) + " " + inQuotes(file) + " 1\n\t";
    // Of the texts for several dialects, the first is ours.
    bool isOtherDialect = false;
    bool inDialects = false;
    for (std::string_view rest = source_.text; !rest.empty();) {
      const char letter = rest[0];
      rest.remove_prefix(1);
      const char next = rest.empty() ? '\0' : rest[0];
      std::string piece(1, letter);
      if (letter == '$' && std::string_view("$(|)").find(next) != std::string_view::npos) {
        rest.remove_prefix(1);
        piece = next == '$' || (next == '|' && !inDialects) ? std::string(1, next) : "";
        inDialects = next == '(' || (inDialects && next != ')');
        isOtherDialect = inDialects && (isOtherDialect || next == '|');
      } else if (letter == '$') {
        piece = reference(rest, isOtherDialect);
      }
      if (!isOtherDialect)
        text += piece;
    }
    return text + "\n# 0 \"\" 2";
  }

private:
  [[noreturn]] void refuse(const std::string& fault) const {
    throw Unsupported(source_.description() + " with " + fault);
  }

  void checkRegisters() const {
    const TargetDescription& target = function_.target;
    for (const Operand& operand : instruction_.operands())
      if (operand.isRegister() &&
          (target.registers[operand.id].units & function_.reserved & ~target.reserved) != 0)
        refuse("a use of " + std::string(target.registers[operand.id].name) +
               ", which this function needs for its frame");
  }

  /// Takes what follows a $: a number, or in braces a number, a modifier or both.
  std::string reference(std::string_view& rest, bool isSkipped) const {
    const bool hasBraces = rest.starts_with('{');
    const std::size_t end = hasBraces ? rest.find('}') : rest.find_first_not_of("0123456789");
    if (hasBraces && end == std::string_view::npos)
      refuse("a brace that is never closed");
    const std::string_view whole = hasBraces ? rest.substr(1, end - 1) : rest.substr(0, end);
    rest.remove_prefix(hasBraces ? end + 1 : whole.size());
    if (whole == ":uid")
      return std::to_string(uniqueNumber());
    if (whole == ":comment" || whole == ":private")
      return std::string(whole == ":comment" ? hooks_.commentStart() : ".L");
    std::size_t number = 0;
    const auto [next, error] = std::from_chars(whole.data(), whole.data() + whole.size(), number);
    const std::string_view modifier(next, whole.data() + whole.size());
    if (error != std::errc() || number >= source_.operands.size() ||
        (!modifier.empty() && (modifier.size() != 2 || modifier[0] != ':')))
      refuse("a reference to \"" + std::string(whole) + "\", which is none of its operands");
    const char letter = modifier.empty() ? '\0' : modifier[1];
    const auto text = isSkipped ? std::string() : print(source_.operands[number], letter);
    if (!text)
      refuse("%" + std::string(modifier.substr(modifier.empty() ? 0 : 1)) + std::to_string(number) +
             ", which is no way to write that operand");
    return *text;
  }

  /// Different for each statement of the module, and too great to meet a hand-written local label.
  std::uint64_t uniqueNumber() const {
    const auto index = static_cast<std::uint64_t>(instruction_.operand(0).value);
    const std::uint64_t sum = functionNumber_ + index;
    return 1000 + sum * (sum + 1) / 2 + index;
  }

  std::optional<std::string> print(const AssemblyOperand& operand, char modifier) const {
    const std::span<const Operand> parts =
        instruction_.operands().subspan(operand.first, operand.count);
    if (operand.kind == Kind::Flags)
      return std::nullopt;
    if (operand.kind == Kind::Label)
      return blockLabel_(parts[0].id);
    if (operand.kind != Kind::Constant)
      return hooks_.print(operand, parts, {}, modifier);
    const std::int64_t value = parts[0].value;
    const std::string plain = parts[0].isImmediate()
                                  ? std::to_string(value)
                                  : symbolExpression(object_.symbols[parts[0].id].name, value);
    if (auto text = hooks_.print(operand, parts, plain, modifier))
      return text;
    if (modifier == 'n' && parts[0].isImmediate())
      return std::to_string(static_cast<std::int64_t>(-static_cast<std::uint64_t>(value)));
    return modifier == 'c' || modifier == 'l' ? std::optional(plain) : std::nullopt;
  }

  const Function& function_;
  const Instruction& instruction_;
  const InlineAssembly& source_;
  unsigned functionNumber_;
  const Object& object_;
  const InlineAssemblyHooks& hooks_;
  const std::function<std::string(std::uint32_t)>& blockLabel_;
};

bool hasText(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  const auto* assembly =
      call != nullptr ? llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand()) : nullptr;
  return assembly != nullptr && (llvm::isa<llvm::CallBrInst>(call) ||
                                 !llvm::StringRef(assembly->getAsmString()).trim().empty());
}

} // namespace

bool hasAssemblyText(const llvm::Module& module) {
  return !llvm::StringRef(module.getModuleInlineAsm()).trim().empty() ||
         llvm::any_of(module, [](const llvm::Function& function) {
           return llvm::any_of(llvm::instructions(function), hasText);
         });
}

std::string expandAssembly(const Function& function, const Instruction& instruction,
                           unsigned functionNumber, const Object& object,
                           const InlineAssemblyHooks& hooks,
                           const std::function<std::string(std::uint32_t block)>& blockLabel) {
  return Expansion(function, instruction, functionNumber, object, hooks, blockLabel).run();
}

} // namespace nj
