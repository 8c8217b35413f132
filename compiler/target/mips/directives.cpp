// The directives that only MIPS has.
#include "compiler/target/mips/parser.h"

#include <algorithm>
#include <utility>

namespace nj::mips {
namespace {

using assembler::Cursor;
using assembler::SyntaxError;

template <std::size_t Count>
bool isAmong(std::string_view word, const std::string_view (&list)[Count]) {
  return std::ranges::find(list, word) != std::end(list);
}

/// Options that ask for what holds anyway, or only allow what we never do.
constexpr std::string_view harmlessOptions[] = {
    "nomips16", "nomicromips", "oddspreg", "nooddspreg", "hardfloat", "doublefloat", "fp=64",
    "gp=64",    "nomsa",       "nodsp",    "nodspr2",    "nomt",      "nocrc",       "novirt",
    "noginv",   "nomips3d",    "volatile", "novolatile", "move",      "nomove",      "bopt",
    "nobopt",   "nosym32",     "insn32",   "noinsn32"};
constexpr std::string_view refusedOptions[] = {
    "mips16", "micromips", "mips32r6", "mips64r6", "softfloat", "singlefloat", "fp=32",
    "fp=xx",  "gp=32",     "msa",      "dsp",      "dspr2",     "mt",          "sym32"};
/// For debuggers that read no DWARF, and for the ABI of 32 bits.
constexpr std::string_view ignoredDirectives[] = {
    ".frame", ".mask", ".fmask", ".cpload", ".cprestore", ".insn", ".gnu_attribute", ".livereg"};

struct DataDirective {
  std::string_view name;
  std::uint8_t bytes;
  std::uint8_t kind;
};
constexpr DataDirective dataDirectives[] = {
    {".half", 2, Fixup::Absolute}, {".dword", 8, Fixup::Absolute}, {".gpword", 4, FromGp32},
    {".gpdword", 8, FromGp64},     {".dtprelword", 4, InModule32}, {".dtpreldword", 8, InModule64},
    {".tprelword", 4, InThread32}, {".tpreldword", 8, InThread64},
};

/// For `.set`, which may name the 32-bit counterpart of a processor.
const Processor* processorLike(std::string_view name) {
  if (name.starts_with("arch="))
    name.remove_prefix(5);
  if (name == "mips1" || name == "mips2")
    return findProcessor("mips3");
  if (name.starts_with("mips32"))
    return findProcessor("mips64" + std::string(name.substr(6)));
  return name.empty() ? nullptr : findProcessor(name);
}

std::string withoutBlanks(std::string_view text) {
  std::string bare(text);
  std::erase_if(bare, assembler::isBlank);
  return bare;
}

} // namespace

Register AssemblyParser::generalRegister(Cursor& cursor) {
  const char* start = cursor.position();
  const std::optional<Register> reg = readRegister(cursor);
  if (!reg || *reg >= F0)
    throw SyntaxError(start, "expected a general register");
  return *reg;
}

/// With a comma, `.set` defines a symbol, which is not for us.
bool AssemblyParser::setOption(Cursor& cursor) {
  const char* start = cursor.position();
  if (cursor.rest().find(',') != std::string_view::npos)
    return false;
  if (Cursor ahead = cursor; ahead.acceptWord("at") && ahead.accept('=')) {
    cursor = ahead;
    options_.scratch = generalRegister(cursor);
    return true;
  }
  const std::string option = withoutBlanks(cursor.takeRest());
  if (option == "reorder" || option == "noreorder") {
    options_.reorders = option == "reorder";
    host_.object().flags |= options_.reorders ? 0 : EF_MIPS_NOREORDER;
  } else if (option == "macro" || option == "nomacro") {
    options_.hasMacros = option == "macro";
  } else if (option == "at" || option == "noat") {
    options_.scratch = option == "at" ? Register{AT} : noRegister;
  } else if (option == "push") {
    pushed_.push_back(options_);
  } else if (option == "pop") {
    if (pushed_.empty())
      throw SyntaxError(start, ".set pop has no .set push");
    options_ = pushed_.back();
    pushed_.pop_back();
  } else if (const Processor* processor = option == "mips0" ? processor_ : processorLike(option)) {
    options_.features = processor->features;
  } else if (isAmong(option, refusedOptions)) {
    throw SyntaxError(start, "cannot assemble for \"" + option + "\"");
  } else if (!isAmong(option, harmlessOptions)) {
    throw SyntaxError(start, "unknown option \"" + option + "\"");
  }
  return true;
}

void AssemblyParser::moduleOption(Cursor& cursor) {
  const char* start = cursor.position();
  const std::string option = withoutBlanks(cursor.takeRest());
  if (const Processor* processor = processorLike(option)) {
    processor_ = processor;
    options_.features = processor->features;
  } else if (!isAmong(option, harmlessOptions)) {
    throw SyntaxError(start, "cannot assemble for \"" + option + "\"");
  }
}

void AssemblyParser::setPositionIndependent(bool isIndependent) {
  isPositionIndependent_ = isIndependent;
  std::uint32_t& flags = host_.object().flags;
  flags = isIndependent ? flags | EF_MIPS_PIC : flags & ~std::uint32_t{EF_MIPS_PIC};
}

/// `.cpsetup $25, PLACE, function` saves $gp in a register or on the stack, and sets it.
void AssemblyParser::setUpGp(Cursor& cursor) {
  const Register address = generalRegister(cursor);
  cursor.expect(',');
  Word save;
  if (cursor.peek() == '$') {
    const Register keeper = generalRegister(cursor);
    save = {OR, {keeper, gp_, ZERO}};
    restoresGp_ = {OR, {gp_, keeper, ZERO}};
  } else {
    const char* start = cursor.position();
    const std::int64_t offset = host_.constant(cursor);
    if (!fitsSigned16(offset))
      throw SyntaxError(start, "expected " + std::string(fields[Signed16].expected));
    save = {SD, {gp_, SP, offset}};
    restoresGp_ = {LD, {gp_, SP, offset}};
  }
  cursor.expect(',');
  const Value function = host_.expression(cursor);
  if (!isPositionIndependent_)
    return;
  emit(save);
  emit(LUI, {gp_}, ToGpHigh, function);
  emit(ADDIU, {gp_, gp_}, ToGpLow, function);
  emit({DADDU, {gp_, gp_, address}});
}

void AssemblyParser::data(Cursor& cursor, unsigned bytes, std::uint8_t kind) {
  do {
    Value value = host_.expression(cursor);
    value.kind = kind;
    host_.emitData(value, bytes);
  } while (cursor.accept(','));
}

/// It gives the function its size, where that is known already.
void AssemblyParser::endFunction(Cursor& cursor) {
  if (!cursor.atEnd())
    function_ = host_.symbol(cursor);
  if (function_ == noSymbol)
    return;
  Symbol& symbol = host_.object().symbols[std::exchange(function_, noSymbol)];
  const Section& section = host_.object().sections[host_.section()];
  if (symbol.section == host_.section() &&
      (section.stretches.empty() || section.stretches.back().offset < symbol.value))
    symbol.size = section.size() - symbol.value;
}

bool AssemblyParser::directive(std::string_view name, Cursor& cursor) {
  if (name == ".set")
    return setOption(cursor);
  if (const auto* found = std::ranges::find(dataDirectives, name, &DataDirective::name);
      found != std::end(dataDirectives)) {
    data(cursor, found->bytes, found->kind);
  } else if (isAmong(name, ignoredDirectives)) {
    cursor.takeRest();
  } else if (name == ".module") {
    moduleOption(cursor);
  } else if (name == ".abicalls") {
    setPositionIndependent(true);
  } else if (name == ".option") {
    const bool isIndependent = cursor.acceptWord("pic2");
    if (!isIndependent && !cursor.acceptWord("pic0"))
      cursor.fail("expected pic0 or pic2");
    setPositionIndependent(isIndependent);
  } else if (name == ".nan") {
    if (!cursor.acceptWord("legacy"))
      cursor.fail("only the legacy encoding of NaNs is supported");
  } else if (name == ".ent" || name == ".aent") {
    function_ = host_.symbol(cursor);
    host_.object().symbols[function_].type = STT_FUNC;
    cursor.takeRest();
  } else if (name == ".end") {
    endFunction(cursor);
  } else if (name == ".cpsetup") {
    setUpGp(cursor);
  } else if (name == ".cpreturn") {
    if (restoresGp_ && isPositionIndependent_)
      emit(*restoresGp_);
  } else if (name == ".cplocal") {
    gp_ = generalRegister(cursor);
  } else if (name == ".cpadd") {
    if (const Register reg = generalRegister(cursor); isPositionIndependent_)
      emit({DADDU, {reg, reg, gp_}});
  } else if (name == ".rdata") {
    host_.switchTo(host_.object().section({".rodata", SHT_PROGBITS, SHF_ALLOC}));
  } else if (name == ".sdata" || name == ".sbss") {
    host_.switchTo(
        host_.object().section({std::string(name), name == ".sbss" ? SHT_NOBITS + 0U : SHT_PROGBITS,
                                SHF_ALLOC | SHF_WRITE | SHF_MIPS_GPREL}));
  } else {
    return false;
  }
  return true;
}

} // namespace nj::mips
