#include "compiler/mc/elf_writer.h"

#include "compiler/support/error.h"

#include <bit>
#include <cstring>
#include <limits>

namespace nj {
namespace {

static_assert(std::endian::native == std::endian::little,
              "records and addends are copied as they lie in memory");

struct Elf32Rel {
  using Word = Elf32_Word;
  using FileHeader = Elf32_Ehdr;
  using SectionEntry = Elf32_Shdr;
  using SymbolEntry = Elf32_Sym;
  using Relocation = Elf32_Rel;
  static constexpr unsigned char fileClass = ELFCLASS32;
  static constexpr std::uint32_t relocationSection = SHT_REL;
  static constexpr std::string_view relocationPrefix = ".rel";

  static Relocation relocation(const Fixup& fixup, std::uint32_t symbol, std::uint32_t type) {
    if (symbol >= 1U << 24)
      throw Unsupported("more than 16,777,215 symbols");
    return {static_cast<Word>(fixup.offset), ELF32_R_INFO(symbol, type)};
  }
};

template <typename Record>
void append(std::string& bytes, const Record& record) {
  bytes.append(reinterpret_cast<const char*>(&record), sizeof record);
}

template <typename Elf>
class ElfWriter {
public:
  ElfWriter(Object& object, const Emitter& emitter)
      : object_(object), emitter_(emitter), sectionSymbols_(object.sections.size(), noSymbol) {}

  std::string write() {
    for (SectionId id = 0; id < object_.sections.size(); ++id)
      resolveFixups(id);
    numberSections();
    makeSymbolTable();
    makeSections();
    return layOut();
  }

private:
  using Word = typename Elf::Word;

  struct Output {
    typename Elf::SectionEntry entry{};
    std::string bytes;
  };

  SymbolId sectionSymbol(SectionId section) {
    if (sectionSymbols_[section] == noSymbol)
      sectionSymbols_[section] =
          object_.addSymbol({.section = section, .binding = STB_LOCAL, .type = STT_SECTION});
    return sectionSymbols_[section];
  }

  /// Removes `minus`. Afterwards the fixup has no symbol at all if its value is known.
  void resolveDifference(Fixup& fixup, SectionId section) const {
    const Symbol& plus = object_.symbols[fixup.symbol];
    const Symbol& minus = object_.symbols[fixup.minus];
    if (plus.section != noSection && plus.section == minus.section && plus.binding != STB_WEAK) {
      fixup.addend += static_cast<std::int64_t>(plus.value - minus.value);
      fixup.symbol = noSymbol;
    } else if (minus.section == section) {
      fixup.addend += static_cast<std::int64_t>(fixup.offset - minus.value);
      fixup.kind = Fixup::Relative;
    } else {
      throw Unsupported("the difference of " + plus.name + " and " + minus.name +
                        ", which lie in different sections");
    }
    fixup.minus = noSymbol;
  }

  /// The linker needs the symbol itself to see a function's instruction set, to lay out
  /// thread-local data, and to tell which merged string an address with an addend belongs to.
  void replaceTemporary(Fixup& fixup) {
    const Symbol& symbol = object_.symbols[fixup.symbol];
    if (!symbol.isTemporary)
      return;
    require(symbol.section != noSection, "a label is used but not defined");
    const std::uint64_t flags = object_.sections[symbol.section].flags;
    if (symbol.type == STT_FUNC || fixup.kind >= Fixup::ThreadOffset ||
        ((flags & SHF_MERGE) != 0 && fixup.addend != 0))
      return;
    fixup.addend += static_cast<std::int64_t>(symbol.value);
    fixup.symbol = sectionSymbol(symbol.section);
  }

  void resolveFixups(SectionId id) {
    Section& section = object_.sections[id];
    for (Fixup& fixup : section.fixups) {
      if (fixup.minus != noSymbol)
        resolveDifference(fixup, id);
      if (fixup.symbol != noSymbol)
        replaceTemporary(fixup);
      char* place = &section.bytes[fixup.offset];
      if (fixup.kind >= Fixup::FirstOfTarget)
        emitter_.storeAddend(fixup, place);
      else if (fixup.symbol == noSymbol || Elf::relocationSection == SHT_REL)
        std::memcpy(place, &fixup.addend, fixup.bytes);
    }
    std::erase_if(section.fixups, [](const Fixup& fixup) { return fixup.symbol == noSymbol; });
  }

  /// A group comes before its members, and a section's relocations follow it.
  void numberSections() {
    std::uint32_t next = symbolTableIndex + 1;
    for (const Section& section : object_.sections) {
      if (section.group != noSymbol && groupIndices_.try_emplace(section.group, next).second)
        ++next;
      sectionIndices_.push_back(next);
      next += section.fixups.empty() ? 1 : 2;
    }
    needsWideIndices_ = next > SHN_LORESERVE;
    outputs_.resize(next + (needsWideIndices_ ? 1 : 0));
  }

  Word addString(std::string_view text) {
    if (text.empty())
      return 0;
    const auto offset = static_cast<Word>(strings_.size());
    strings_.append(text).push_back('\0');
    return offset;
  }

  std::uint32_t addSymbolEntry(const Symbol& symbol, std::uint16_t specialSection) {
    typename Elf::SymbolEntry entry{};
    entry.st_name = addString(symbol.name);
    entry.st_value = static_cast<Word>(symbol.value);
    entry.st_size = static_cast<Word>(symbol.size);
    entry.st_info = static_cast<unsigned char>(symbol.binding << 4 | symbol.type);
    entry.st_other = symbol.visibility;
    entry.st_shndx = specialSection;
    std::uint32_t wideIndex = 0;
    if (symbol.section != noSection) {
      const std::uint32_t index = sectionIndices_[symbol.section];
      entry.st_shndx = static_cast<std::uint16_t>(index < SHN_LORESERVE ? index : SHN_XINDEX);
      wideIndex = index < SHN_LORESERVE ? 0 : index;
    }
    append(outputs_[symbolTableIndex].bytes, entry);
    if (needsWideIndices_)
      append(outputs_.back().bytes, wideIndex);
    return symbolCount_++;
  }

  void makeSymbolTable() {
    std::vector<bool> used(object_.symbols.size());
    for (const Section& section : object_.sections) {
      if (section.group != noSymbol)
        used[section.group] = true;
      for (const Fixup& fixup : section.fixups)
        used[fixup.symbol] = true;
    }
    symbolIndices_.resize(used.size());
    const auto addAll = [&](bool local) {
      for (SymbolId id = 0; id < used.size(); ++id) {
        const Symbol& symbol = object_.symbols[id];
        if ((symbol.binding == STB_LOCAL) == local &&
            (used[id] || (symbol.isDefined() && !symbol.isTemporary)))
          symbolIndices_[id] = addSymbolEntry(symbol, symbol.isCommon ? SHN_COMMON : SHN_UNDEF);
      }
    };
    addSymbolEntry({.binding = STB_LOCAL}, SHN_UNDEF);
    if (!object_.sourceName.empty())
      addSymbolEntry({.name = object_.sourceName, .binding = STB_LOCAL, .type = STT_FILE}, SHN_ABS);
    addAll(true);
    outputs_[symbolTableIndex].entry.sh_info = symbolCount_;
    addAll(false);
  }

  Output& describe(std::uint32_t index, Word name, std::uint32_t type, std::uint64_t alignment,
                   std::uint32_t entryBytes, std::uint32_t link = 0) {
    auto& entry = outputs_[index].entry;
    entry.sh_name = name;
    entry.sh_type = type;
    entry.sh_addralign = static_cast<Word>(alignment);
    entry.sh_entsize = entryBytes;
    entry.sh_link = link;
    return outputs_[index];
  }

  void addToGroup(SymbolId signature, std::uint32_t member) {
    const std::uint32_t index = groupIndices_.at(signature);
    Output& group = outputs_[index];
    if (group.bytes.empty()) {
      describe(index, addString(".group"), SHT_GROUP, 4, 4, symbolTableIndex);
      group.entry.sh_info = symbolIndices_[signature];
      append(group.bytes, std::uint32_t{GRP_COMDAT});
    }
    append(group.bytes, member);
    outputs_[member].entry.sh_flags |= SHF_GROUP;
  }

  void makeRelocations(const Section& section, std::uint32_t index, Word name) {
    Output& output = describe(index + 1, name, Elf::relocationSection, sizeof(Word),
                              sizeof(typename Elf::Relocation), symbolTableIndex);
    output.entry.sh_flags = SHF_INFO_LINK;
    output.entry.sh_info = index;
    for (const Fixup& fixup : section.fixups)
      append(output.bytes,
             Elf::relocation(fixup, symbolIndices_[fixup.symbol], emitter_.relocationType(fixup)));
    if (section.group != noSymbol)
      addToGroup(section.group, index + 1);
  }

  void makeSections() {
    for (SectionId id = 0; id < object_.sections.size(); ++id) {
      Section& section = object_.sections[id];
      if (section.size() > std::numeric_limits<Word>::max())
        throw Unsupported("the section " + section.name + " is larger than the address space");
      // A section's name is the tail of that of its relocations.
      const std::string_view prefix = section.fixups.empty() ? "" : Elf::relocationPrefix;
      const Word name = addString(std::string(prefix) + section.name);
      const std::uint32_t index = sectionIndices_[id];
      Output& output = describe(index, static_cast<Word>(name + prefix.size()), section.type,
                                section.alignment, section.entryBytes);
      output.entry.sh_flags = static_cast<Word>(section.flags);
      output.entry.sh_size = static_cast<Word>(section.emptyBytes);
      output.bytes = std::move(section.bytes);
      usesGnuFlags_ |= (section.flags & SHF_GNU_RETAIN) != 0;
      if (section.group != noSymbol)
        addToGroup(section.group, index);
      if (!section.fixups.empty())
        makeRelocations(section, index, name);
    }
    if (needsWideIndices_)
      describe(outputs_.size() - 1, addString(".symtab_shndx"), SHT_SYMTAB_SHNDX, 4, 4,
               symbolTableIndex);
    describe(symbolTableIndex, addString(".symtab"), SHT_SYMTAB, sizeof(Word),
             sizeof(typename Elf::SymbolEntry), stringTableIndex);
    describe(stringTableIndex, addString(".strtab"), SHT_STRTAB, 1, 0);
    outputs_[stringTableIndex].bytes = std::move(strings_);
  }

  typename Elf::FileHeader fileHeader(std::uint64_t tableOffset) {
    typename Elf::FileHeader header{};
    std::memcpy(header.e_ident, ELFMAG, SELFMAG);
    header.e_ident[EI_CLASS] = Elf::fileClass;
    header.e_ident[EI_DATA] = ELFDATA2LSB;
    header.e_ident[EI_VERSION] = EV_CURRENT;
    header.e_ident[EI_OSABI] = usesGnuFlags_ ? ELFOSABI_GNU : ELFOSABI_NONE;
    header.e_type = ET_REL;
    header.e_machine = emitter_.format().machine;
    header.e_version = EV_CURRENT;
    header.e_flags = emitter_.format().flags;
    header.e_ehsize = sizeof header;
    header.e_shoff = static_cast<Word>(tableOffset);
    header.e_shentsize = sizeof(typename Elf::SectionEntry);
    header.e_shstrndx = stringTableIndex;
    // A count too large for the header is kept as the size of the null section.
    if (outputs_.size() < SHN_LORESERVE)
      header.e_shnum = static_cast<std::uint16_t>(outputs_.size());
    else
      outputs_[0].entry.sh_size = static_cast<Word>(outputs_.size());
    return header;
  }

  std::string layOut() {
    std::uint64_t end = sizeof(typename Elf::FileHeader);
    for (Output& output : std::span(outputs_).subspan(1)) {
      output.entry.sh_offset = static_cast<Word>(end);
      output.entry.sh_size += static_cast<Word>(output.bytes.size());
      end += output.bytes.size();
      end += -end % sizeof(Word);
    }
    const std::uint64_t size = end + outputs_.size() * sizeof(typename Elf::SectionEntry);
    if (size > std::numeric_limits<Word>::max())
      throw Unsupported("an object file larger than the address space");
    std::string file;
    file.reserve(size);
    append(file, fileHeader(end));
    for (const Output& output : outputs_)
      file.append(output.bytes).append(-output.bytes.size() % sizeof(Word), '\0');
    for (const Output& output : outputs_)
      append(file, output.entry);
    return file;
  }

  /// One string table holds the names of both sections and symbols.
  static constexpr std::uint32_t stringTableIndex = 1;
  static constexpr std::uint32_t symbolTableIndex = 2;

  Object& object_;
  const Emitter& emitter_;
  std::vector<SymbolId> sectionSymbols_;
  std::vector<std::uint32_t> sectionIndices_;
  std::vector<std::uint32_t> symbolIndices_;
  std::unordered_map<SymbolId, std::uint32_t> groupIndices_;
  std::vector<Output> outputs_;
  std::string strings_ = std::string(1, '\0');
  std::uint32_t symbolCount_ = 0;
  bool needsWideIndices_ = false;
  bool usesGnuFlags_ = false;
};

} // namespace

std::string writeElf(Object& object, const Emitter& emitter) {
  emitter.addAttributes(object);
  return ElfWriter<Elf32Rel>(object, emitter).write();
}

} // namespace nj
