#include "compiler/mc/assembly_writer.h"

#include "compiler/mc/section_names.h"

#include <algorithm>
#include <cctype>
#include <cstring>

namespace nj {
namespace {

bool isPrintable(char c) {
  return c >= ' ' && c <= '~';
}

std::string stringLiteral(std::string_view text) {
  std::string out = "\"";
  for (const char c : text) {
    const auto code = static_cast<unsigned char>(c);
    if (c == '"' || c == '\\')
      out += {'\\', c};
    else if (c == '\n')
      out += "\\n";
    else if (isPrintable(c))
      out += c;
    else
      out += {'\\', static_cast<char>('0' + (code >> 6)), static_cast<char>('0' + (code >> 3 & 7)),
              static_cast<char>('0' + (code & 7))};
  }
  return out + '"';
}

std::string_view dataDirective(unsigned bytes) {
  return bytes == 1 ? ".byte" : bytes == 2 ? ".short" : bytes == 4 ? ".long" : ".quad";
}

std::string typeName(std::uint32_t sectionType) {
  const auto* known = std::ranges::find(sectionTypeNames, sectionType, &SectionTypeName::type);
  return known != std::end(sectionTypeNames) ? std::string(known->name)
                                             : std::to_string(sectionType);
}

class AssemblyWriter {
public:
  explicit AssemblyWriter(const Object& object)
      : object_(object), format_(object.emitter.format()), out_(object.emitter.assemblyHeader()) {}

  std::string write(std::string_view preamble) {
    if (!object_.sourceName.empty())
      directive(".file", stringLiteral(object_.sourceName));
    for (const auto& [number, file] : object_.debug.files)
      directive(".file", std::to_string(number) + " " + stringLiteral(file.folder) + " " +
                             stringLiteral(file.name));
    if (object_.debug.wantsDebugFrame)
      directive(".cfi_sections", ".debug_frame");
    out_ += preamble;
    for (const Section& section : object_.sections)
      printSection(section);
    for (const Alias& alias : object_.aliases) {
      printAttributes(object_.symbols[alias.symbol]);
      directive(".set", name(alias.symbol) + ", " + name(alias.target, alias.offset));
    }
    for (const Symbol& symbol : object_.symbols) {
      if (symbol.section == noSection)
        printAttributes(symbol);
      if (symbol.isCommon)
        directive(".comm", symbolExpression(symbol.name) + ", " + std::to_string(symbol.size) +
                               ", " + std::to_string(symbol.value));
    }
    return std::move(out_);
  }

private:
  void directive(std::string_view word, std::string_view operands) {
    out_.append("\t").append(word).append("\t").append(operands).append("\n");
  }

  std::string name(SymbolId symbol, std::int64_t addend = 0) const {
    return symbolExpression(object_.symbols[symbol].name, addend);
  }

  void printAttributes(const Symbol& symbol) {
    const std::string spelled = symbolExpression(symbol.name);
    if (symbol.binding == STB_WEAK)
      directive(".weak", spelled);
    else if (symbol.binding == STB_GLOBAL && symbol.section != noSection)
      directive(".globl", spelled);
    if (symbol.visibility != STV_DEFAULT)
      directive(symbol.visibility == STV_HIDDEN ? ".hidden" : ".protected", spelled);
    if (symbol.section == noSection || symbol.type == STT_NOTYPE)
      return;
    directive(".type", spelled + (symbol.type == STT_FUNC ? ", %function" : ", %object"));
    // The size of code is the assembler's to find, and an alias takes it over.
    if (symbol.type != STT_FUNC)
      directive(".size", spelled + ", " + std::to_string(symbol.size));
  }

  void printHeader(const Section& section) {
    std::string text = symbolExpression(section.name) + ",\"";
    for (const auto& [flag, letter] : sectionLetters)
      if ((section.flags & flag) != 0)
        text += letter;
    text.append("\",%").append(typeName(section.type));
    if ((section.flags & SHF_MERGE) != 0)
      text += "," + std::to_string(section.entryBytes);
    if (section.group != noSymbol)
      text += "," + name(section.group) + ",comdat";
    out_ += '\n';
    directive(".section", text);
  }

  void printFixup(const Fixup& fixup) {
    std::string text = name(fixup.symbol);
    text += format_.suffixOf(fixup.kind);
    if (fixup.minus != noSymbol)
      text += "-" + name(fixup.minus);
    if (fixup.addend != 0)
      text += (fixup.addend > 0 ? "+" : "") + std::to_string(fixup.addend);
    directive(dataDirective(fixup.bytes), text);
  }

  void printBytes(std::string_view bytes) {
    const std::string_view text = bytes.substr(0, bytes.size() - 1);
    if (!text.empty() && bytes.back() == '\0' &&
        std::ranges::all_of(text, [](char c) { return isPrintable(c) || c == '\n'; })) {
      directive(".asciz", stringLiteral(text));
      return;
    }
    while (!bytes.empty()) {
      std::size_t count = std::min(bytes.find_first_not_of('\0'), bytes.size()) & ~std::size_t{3};
      if (count > 4) {
        directive(".zero", std::to_string(count));
      } else {
        count = bytes.size() >= 4 ? 4 : bytes.size() >= 2 ? 2 : 1;
        std::uint32_t value = 0;
        std::memcpy(&value, bytes.data(), count);
        directive(dataDirective(count), std::to_string(value));
      }
      bytes.remove_prefix(count);
    }
  }

  void printSection(const Section& section) {
    printHeader(section);
    std::uint64_t at = 0;
    auto fixup = section.fixups.begin();
    const auto printDataUpTo = [&](std::uint64_t end) {
      if (section.type == SHT_NOBITS) {
        if (end > at)
          directive(".zero", std::to_string(end - at));
        return;
      }
      const std::string_view bytes = section.bytes;
      for (; fixup != section.fixups.end() && fixup->offset < end; ++fixup) {
        if (fixup->offset < at)
          continue; // It is part of an instruction.
        printBytes(bytes.substr(at, fixup->offset - at));
        printFixup(*fixup);
        at = fixup->offset + fixup->bytes;
      }
      printBytes(bytes.substr(at, end - at));
    };
    for (const ListingLine& line : section.listing) {
      printDataUpTo(line.offset);
      at = line.offset + line.bytes;
      if (line.symbol == noSymbol) {
        out_.append(line.text).append("\n");
      } else {
        printAttributes(object_.symbols[line.symbol]);
        out_.append(name(line.symbol)).append(":\n");
      }
    }
    printDataUpTo(section.size());
  }

  const Object& object_;
  const ObjectFormat& format_;
  std::string out_;
};

} // namespace

std::string symbolExpression(std::string_view name, std::int64_t addend) {
  const bool isPlain = !name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) == 0 &&
                       std::ranges::all_of(name, [](unsigned char c) {
                         return std::isalnum(c) != 0 || c == '_' || c == '.';
                       });
  std::string text;
  for (const char c : name)
    text.append(c == '"' || c == '\\' ? "\\" : "").push_back(c);
  if (!isPlain || name == ".")
    text = '"' + text + '"';
  if (addend != 0)
    text += (addend > 0 ? "+" : "") + std::to_string(addend);
  return text;
}

std::string writeAssembly(const Object& object, std::string_view preamble) {
  return AssemblyWriter(object).write(preamble);
}

} // namespace nj
