#include "bisect/explain/object_file.h"

#include "bisect/explain/obstacle.h"

#include <elf.h>

namespace nightjar::explain {
namespace {

void require(bool wellFormed) {
  if (!wellFormed)
    throw Obstacle("an object file is damaged, or has more sections than can be read");
}

/// Reads numbers from bytes or appends them, so that each record's layout is written down once.
class Codec {
public:
  Codec(const ObjectFile& file, std::string_view input) : file_(file), input_(input) {}
  explicit Codec(const ObjectFile& file) : file_(file), writing_(true) {}

  template <typename Number>
  void field(Number& value, std::size_t size = sizeof(Number)) {
    require(writing_ || size <= input_.size());
    std::uint64_t read = 0;
    for (std::size_t i = 0; i < size; ++i) {
      const std::size_t shift = 8 * (file_.bigEndian ? size - 1 - i : i);
      if (writing_)
        output += static_cast<char>(static_cast<std::uint64_t>(value) >> shift);
      else
        read |= std::uint64_t{static_cast<unsigned char>(input_[i])} << shift;
    }
    if (!writing_) {
      value = static_cast<Number>(read);
      input_.remove_prefix(size);
    }
  }

  template <typename Number>
  void address(Number& value) {
    field(value, file_.wide ? 8 : 4);
  }

  void section(ObjectFile::Section& section, std::uint32_t& name, std::uint64_t& offset) {
    std::uint64_t loadAddress = 0;
    field(name);
    field(section.type);
    for (std::uint64_t* value : {&section.flags, &loadAddress, &offset, &section.size})
      address(*value);
    field(section.link);
    field(section.info);
    address(section.alignment);
    address(section.entrySize);
  }

  void symbol(ObjectFile::Symbol& symbol, std::uint32_t& name) {
    const auto extent = [&] {
      address(symbol.value);
      address(symbol.size);
    };
    std::uint8_t kind = ELF64_ST_INFO(symbol.binding, symbol.type);
    field(name);
    if (!file_.wide)
      extent();
    field(kind);
    field(symbol.other);
    field(symbol.section);
    if (file_.wide)
      extent();
    symbol.binding = ELF64_ST_BIND(kind);
    symbol.type = ELF64_ST_TYPE(kind);
  }

  void relocation(ObjectFile::Relocation& relocation, bool hasAddend) {
    address(relocation.offset);
    // MIPS64 has the symbol first in either byte order.
    const bool symbolFirst = file_.bigEndian || (file_.wide && file_.machine == EM_MIPS);
    if (symbolFirst)
      field(relocation.symbol, file_.wide ? 4 : 3);
    field(relocation.type, file_.wide ? 4 : 1);
    if (!symbolFirst)
      field(relocation.symbol, file_.wide ? 4 : 3);
    if (hasAddend)
      address(relocation.addend);
  }

  bool atEnd() const { return input_.empty(); }

  std::string output;

private:
  const ObjectFile& file_;
  std::string_view input_;
  bool writing_ = false;
};

std::string_view from(std::string_view bytes, std::uint64_t offset) {
  require(offset <= bytes.size());
  return bytes.substr(offset);
}

std::string nameAt(const std::string& table, std::uint32_t offset) {
  const std::string_view rest = from(table, offset);
  return std::string(rest.substr(0, rest.find('\0')));
}

std::uint32_t addName(std::string& table, const std::string& name) {
  if (name.empty())
    return 0;
  table += name + '\0';
  return static_cast<std::uint32_t>(table.size() - name.size() - 1);
}

bool holdsRelocations(const ObjectFile::Section& section) {
  return section.type == SHT_REL || section.type == SHT_RELA;
}

} // namespace

ObjectFile::ObjectFile(std::string_view file) {
  if (!file.starts_with(ELFMAG) || file.size() < sizeof(Elf64_Ehdr))
    throw Obstacle("the objects are not ELF files; with link-time optimisation they hold no code");
  wide = file[EI_CLASS] == ELFCLASS64;
  bigEndian = file[EI_DATA] == ELFDATA2MSB;
  identity_ = file.substr(0, wide ? offsetof(Elf64_Ehdr, e_shoff) : offsetof(Elf32_Ehdr, e_shoff));
  std::uint16_t kind = 0;
  Codec start(*this, file.substr(EI_NIDENT));
  start.field(kind);
  start.field(machine);

  std::uint64_t headers = 0;
  std::uint64_t sizes = 0;
  std::uint16_t count = 0;
  Codec rest(*this, file.substr(identity_.size()));
  rest.address(headers);
  rest.field(flags_);
  rest.field(sizes);
  rest.field(count);
  rest.field(nameTable_, 2);
  require(kind == ET_REL && nameTable_ < count);

  sections.resize(count);
  std::vector<std::uint32_t> names;
  Codec table(*this, from(file, headers));
  for (Section& section : sections) {
    std::uint64_t offset = 0;
    table.section(section, names.emplace_back(), offset);
    if (section.type != SHT_NOBITS)
      section.bytes = from(file, offset).substr(0, section.size);
    if (section.type == SHT_SYMTAB)
      symbolTable = static_cast<std::uint32_t>(names.size() - 1);
  }
  require(symbolTable != 0 && sections[symbolTable].link < count);
  for (Codec entries(*this, sections[symbolTable].bytes); !entries.atEnd();) {
    std::uint32_t name = 0;
    entries.symbol(symbols.emplace_back(), name);
    symbols.back().name = nameAt(sections[sections[symbolTable].link].bytes, name);
    require(symbols.back().section < count || !isDefined(symbols.back()));
  }
  for (std::size_t i = 0; i < count; ++i) {
    Section& section = sections[i];
    section.name = nameAt(sections[nameTable_].bytes, names[i]);
    for (Codec entries(*this, section.bytes); holdsRelocations(section) && !entries.atEnd();) {
      entries.relocation(section.relocations.emplace_back(), section.type == SHT_RELA);
      require(section.info < count && section.relocations.back().symbol < symbols.size());
    }
  }
}

std::string ObjectFile::bytes() const {
  std::vector<Section> written = sections;
  // The two tables of names may be one.
  std::string& symbolNames = written[written[symbolTable].link].bytes;
  symbolNames = written[nameTable_].bytes = std::string(1, '\0');
  Codec entries(*this);
  for (Symbol symbol : symbols) {
    std::uint32_t name = addName(symbolNames, symbol.name);
    entries.symbol(symbol, name);
  }
  written[symbolTable].bytes = entries.output;
  std::vector<std::uint32_t> names;
  for (Section& section : written) {
    names.push_back(addName(written[nameTable_].bytes, section.name));
    Codec relocations(*this);
    for (Relocation& relocation : section.relocations)
      relocations.relocation(relocation, section.type == SHT_RELA);
    if (holdsRelocations(section))
      section.bytes = relocations.output;
  }

  constexpr std::size_t granule = 16;
  std::string file(sizeof(Elf64_Ehdr), '\0');
  Codec table(*this);
  for (std::size_t i = 0; i < written.size(); ++i) {
    std::uint64_t offset = i == 0 ? 0 : file.size();
    if (written[i].type != SHT_NOBITS)
      written[i].size = written[i].bytes.size();
    table.section(written[i], names[i], offset);
    file += written[i].bytes;
    file.resize((file.size() + granule - 1) / granule * granule);
  }

  Codec rest(*this);
  std::uint64_t headers = file.size();
  std::uint32_t flags = flags_;
  rest.address(headers);
  rest.field(flags);
  for (std::size_t value :
       {wide ? sizeof(Elf64_Ehdr) : sizeof(Elf32_Ehdr), std::size_t{0}, std::size_t{0},
        wide ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr), written.size(), std::size_t{nameTable_}})
    rest.field(value, 2);
  const std::string header = identity_ + rest.output;
  return file.replace(0, header.size(), header) + table.output;
}

std::uint32_t ObjectFile::wordAt(const Section& section, std::uint64_t offset) const {
  std::uint32_t word = 0;
  Codec(*this, from(section.bytes, offset)).field(word);
  return word;
}

bool ObjectFile::isDefined(const Symbol& symbol) {
  return symbol.section != SHN_UNDEF && symbol.section < SHN_LORESERVE;
}

} // namespace nightjar::explain
