// Feeds a target's disassembler, from numbers in a text or from the code in an ELF file.
#include "compiler/assembler/assemble.h"
#include "compiler/assembler/encoding_comment.h"
#include "compiler/assembler/input.h"
#include "compiler/assembler/numbers.h"
#include "compiler/assembler/syntax.h"
#include "compiler/support/error.h"

#include <cstring>

namespace nj::assembler {
namespace {

class Disassembler {
public:
  Disassembler(const Emitter& emitter, const Options& options)
      : options_(options), syntax_(syntaxOf(emitter)), nothing_(emitter, false) {}

  /// `onInvalid` gets the offset and the bytes that are skipped.
  template <typename OnInvalid>
  void decode(std::string_view bytes, const OnInvalid& onInvalid) {
    for (std::size_t at = 0; at < bytes.size();) {
      const std::optional<Disassembled> found = syntax_.disassemble(bytes.substr(at), options_.cpu);
      const std::string_view taken =
          bytes.substr(at, found ? found->bytes : syntax_.dialect().leastInstructionBytes);
      if (found) {
        std::string line = "\t" + found->text;
        if (options_.showsEncoding)
          appendEncoding(line, syntax_.dialect().comment, taken, {}, nothing_);
        text.append(line).push_back('\n');
      } else {
        onInvalid(at, taken);
      }
      at += taken.size();
    }
  }

  std::string text = "\t.text\n";

private:
  const Options& options_;
  const Syntax& syntax_;
  Object nothing_;
};

class NumberReader {
public:
  NumberReader(Disassembler& disassembler, const Options& options)
      : disassembler_(disassembler), input_('#', options) {}

  void read(std::string text, const std::string& name) {
    input_.allow(32 * text.size());
    input_.pushFile(name, std::move(text));
    while (std::optional<Cursor> cursor = input_.next())
      readLine(*cursor);
    if (bracket_ != 0)
      input_.error(bracket_, "this has no ']'");
    flush();
    input_.report();
  }

private:
  void readLine(Cursor& cursor) {
    while (!cursor.atEnd()) {
      const Origin origin = input_.origin(cursor.position());
      if (cursor.accept(','))
        continue;
      if (cursor.accept(bracket_ != 0 ? ']' : '[')) {
        flush();
        bracket_ = bracket_ != 0 ? 0 : origin;
        continue;
      }
      const std::optional<WideInteger> value = integerOf(cursor.word());
      if (!value || *value > 0xFF)
        return input_.error(origin, "expected a byte, such as 0x90");
      bytes_ += static_cast<char>(*value);
      origins_.push_back(origin);
    }
  }

  void flush() {
    disassembler_.decode(bytes_, [&](std::size_t offset, std::string_view /*skipped*/) {
      constexpr std::string_view message = "invalid instruction encoding";
      bracket_ != 0 ? input_.error(origins_[offset], message)
                    : input_.warn(origins_[offset], message);
    });
    bytes_.clear();
    origins_.clear();
  }

  Disassembler& disassembler_;
  Input input_;
  std::string bytes_;
  std::vector<Origin> origins_;
  /// Where the open bracket is.
  Origin bracket_ = 0;
};

template <typename Header, typename SectionEntry>
void readElf(Disassembler& disassembler, std::string_view file, const std::string& name,
             std::uint16_t machine) {
  const auto part = [&](std::uint64_t offset, std::uint64_t size) {
    if (offset > file.size() || size > file.size() - offset)
      throw Unsupported(name + " is a damaged ELF file");
    return file.substr(offset, size);
  };
  Header header;
  std::memcpy(&header, part(0, sizeof header).data(), sizeof header);
  if (header.e_machine != machine || header.e_ident[EI_DATA] != ELFDATA2LSB)
    throw Unsupported(name + " is an ELF file for another target");
  const std::string_view table = part(header.e_shoff, header.e_shnum * sizeof(SectionEntry));
  std::uint64_t total = 0;
  for (std::size_t at = 0; at < table.size(); at += sizeof(SectionEntry)) {
    SectionEntry section;
    std::memcpy(&section, &table[at], sizeof section);
    if (section.sh_type != SHT_PROGBITS || (section.sh_flags & SHF_EXECINSTR) == 0)
      continue;
    const std::string_view code = part(section.sh_offset, section.sh_size);
    // Sections do not overlap.
    part(0, total += code.size());
    disassembler.decode(code, [&](std::size_t /*offset*/, std::string_view skipped) {
      for (const unsigned char byte : skipped)
        disassembler.text += "\t.byte\t" + std::to_string(byte) + "\n";
    });
  }
}

} // namespace

std::string disassemble(std::string text, const std::string& name, const Emitter& emitter,
                        const Options& options) {
  Disassembler disassembler(emitter, options);
  const ObjectFormat& format = emitter.format();
  if (!text.starts_with(ELFMAG))
    NumberReader(disassembler, options).read(std::move(text), name);
  else if (format.addressBytes == 8)
    readElf<Elf64_Ehdr, Elf64_Shdr>(disassembler, text, name, format.machine);
  else
    readElf<Elf32_Ehdr, Elf32_Shdr>(disassembler, text, name, format.machine);
  return std::move(disassembler.text);
}

} // namespace nj::assembler
