#include "compiler/mc/elf_writer.h"

#include "compiler/mc/call_frames.h"
#include "compiler/mc/elf_records.h"
#include "compiler/mc/layout.h"
#include "compiler/mc/line_table.h"
#include "compiler/mc/relocations.h"
#include "compiler/support/error.h"

namespace nj {
namespace {

void appendWord(std::string& bytes, std::uint32_t word) {
  bytes.append(reinterpret_cast<const char*>(&word), sizeof word);
}

/// Layout gives this type to a subsection when it moves the contents elsewhere.
bool isWritten(const Section& section) {
  return section.type != SHT_NULL;
}

class ElfWriter {
public:
  explicit ElfWriter(Object& object) : object_(object), records_(object.emitter.format()) {}

  std::string write() {
    numberSections();
    makeSymbolTable();
    for (SectionId id = 0; id < object_.sections.size(); ++id)
      if (isWritten(object_.sections[id]))
        makeSection(id);
    makeTables();
    return join();
  }

private:
  struct Output {
    Elf64_Shdr entry{};
    std::string bytes;
  };

  /// A group comes before its members, and a section's relocations follow it.
  void numberSections() {
    std::uint32_t next = symbolTableIndex + 1;
    for (const Section& section : object_.sections) {
      if (section.group != noSymbol && groupIndices_.try_emplace(section.group, next).second)
        ++next;
      sectionIndices_.push_back(next);
      if (isWritten(section))
        next += section.fixups.empty() ? 1 : 2;
    }
    needsWideIndices_ = next > SHN_LORESERVE;
    outputs_.resize(next + (needsWideIndices_ ? 1 : 0));
  }

  std::uint32_t addString(std::string_view text) {
    if (text.empty())
      return 0;
    const auto offset = static_cast<std::uint32_t>(strings_.size());
    strings_.append(text).push_back('\0');
    return offset;
  }

  std::uint32_t addSymbolEntry(const Symbol& symbol) {
    Elf64_Sym entry{};
    entry.st_name = addString(symbol.name);
    entry.st_value = symbol.value;
    entry.st_size = symbol.size;
    entry.st_info = static_cast<unsigned char>(symbol.binding << 4 | symbol.type);
    entry.st_other = symbol.visibility;
    entry.st_shndx = symbol.isCommon ? SHN_COMMON : symbol.isAbsolute ? SHN_ABS : SHN_UNDEF;
    std::uint32_t wideIndex = 0;
    if (symbol.section != noSection) {
      const std::uint32_t index = sectionIndices_[symbol.section];
      entry.st_shndx = static_cast<std::uint16_t>(index < SHN_LORESERVE ? index : SHN_XINDEX);
      wideIndex = index < SHN_LORESERVE ? 0 : index;
    }
    usesGnuExtensions_ |= symbol.type == STT_GNU_IFUNC || symbol.binding == STB_GNU_UNIQUE;
    records_.append(outputs_[symbolTableIndex].bytes, entry);
    if (needsWideIndices_)
      appendWord(outputs_.back().bytes, wideIndex);
    return symbolCount_++;
  }

  void makeSymbolTable() {
    std::vector<bool> used(object_.symbols.size());
    for (const Section& section : object_.sections) {
      if (section.group != noSymbol)
        used[section.group] = true;
      for (const Fixup& fixup : section.fixups)
        if (fixup.symbol != noSymbol)
          used[fixup.symbol] = true;
    }
    symbolIndices_.resize(used.size());
    const auto addAll = [&](bool local) {
      SymbolId id = 0;
      for (const Symbol& symbol : object_.symbols) {
        const bool isListed = symbol.formula == noFormula && !symbol.isTemporary &&
                              (symbol.isDefined() || symbol.isKept);
        if ((symbol.binding == STB_LOCAL) == local && (used[id] || isListed))
          symbolIndices_[id] = addSymbolEntry(symbol);
        ++id;
      }
    };
    addSymbolEntry({.binding = STB_LOCAL});
    if (!object_.sourceName.empty())
      addSymbolEntry(
          {.name = object_.sourceName, .binding = STB_LOCAL, .type = STT_FILE, .isAbsolute = true});
    addAll(true);
    outputs_[symbolTableIndex].entry.sh_info = symbolCount_;
    addAll(false);
  }

  Output& describe(std::uint32_t index, std::uint32_t name, std::uint32_t type,
                   std::uint64_t alignment, std::uint32_t entryBytes, std::uint32_t link = 0) {
    Elf64_Shdr& entry = outputs_[index].entry;
    entry.sh_name = name;
    entry.sh_type = type;
    entry.sh_addralign = alignment;
    entry.sh_entsize = entryBytes;
    entry.sh_link = link;
    return outputs_[index];
  }

  void addToGroup(const Section& section, std::uint32_t member) {
    if (section.group == noSymbol)
      return;
    const std::uint32_t index = groupIndices_.at(section.group);
    Output& group = outputs_[index];
    if (group.bytes.empty()) {
      describe(index, addString(".group"), SHT_GROUP, 4, 4, symbolTableIndex);
      group.entry.sh_info = symbolIndices_[section.group];
      appendWord(group.bytes, section.isComdat ? GRP_COMDAT : 0);
    }
    appendWord(group.bytes, member);
    outputs_[member].entry.sh_flags |= SHF_GROUP;
  }

  void makeRelocations(const Section& section, std::uint32_t index, std::uint32_t name) {
    Output& output = describe(index + 1, name, records_.hasAddends() ? SHT_RELA : SHT_REL,
                              records_.wordBytes(), records_.relocationBytes(), symbolTableIndex);
    output.entry.sh_flags = SHF_INFO_LINK;
    output.entry.sh_info = index;
    output.bytes.reserve(section.fixups.size() * records_.relocationBytes());
    for (const Fixup& fixup : section.fixups)
      records_.append(output.bytes, fixup,
                      fixup.symbol != noSymbol ? symbolIndices_[fixup.symbol] : 0);
    addToGroup(section, index + 1);
  }

  bool exceedsAddresses(std::uint64_t size) const {
    return records_.wordBytes() == 4 && size >> 32 != 0;
  }

  void makeSection(SectionId id) {
    Section& section = object_.sections[id];
    if (exceedsAddresses(section.size()))
      throw Unsupported("the section " + section.name + " is larger than the address space");
    // A section's name is the tail of that of its relocations.
    const std::string prefix = section.fixups.empty()  ? ""
                               : records_.hasAddends() ? ".rela"
                                                       : ".rel";
    const std::uint32_t name = addString(prefix + section.name);
    const std::uint32_t index = sectionIndices_[id];
    Output& output =
        describe(index, name + prefix.size(), section.type, section.alignment, section.entryBytes,
                 section.linkedTo != noSection ? sectionIndices_[section.linkedTo] : 0);
    output.entry.sh_flags = section.flags;
    output.entry.sh_size = section.emptyBytes;
    output.bytes = std::move(section.bytes);
    usesGnuExtensions_ |= (section.flags & SHF_GNU_RETAIN) != 0;
    addToGroup(section, index);
    if (!section.fixups.empty())
      makeRelocations(section, index, name);
  }

  void makeTables() {
    if (needsWideIndices_)
      describe(outputs_.size() - 1, addString(".symtab_shndx"), SHT_SYMTAB_SHNDX, 4, 4,
               symbolTableIndex);
    describe(symbolTableIndex, addString(".symtab"), SHT_SYMTAB, records_.wordBytes(),
             records_.symbolBytes(), stringTableIndex);
    describe(stringTableIndex, addString(".strtab"), SHT_STRTAB, 1, 0);
    outputs_[stringTableIndex].bytes = std::move(strings_);
  }

  Elf64_Ehdr fileHeader(std::uint64_t tableOffset) {
    Elf64_Ehdr header{};
    header.e_ident[EI_OSABI] = usesGnuExtensions_ ? ELFOSABI_GNU : ELFOSABI_NONE;
    header.e_type = ET_REL;
    header.e_machine = object_.emitter.format().machine;
    header.e_flags = object_.flags;
    header.e_shoff = tableOffset;
    header.e_shstrndx = stringTableIndex;
    // A count too large for the header is kept as the size of the null section.
    if (outputs_.size() < SHN_LORESERVE)
      header.e_shnum = static_cast<std::uint16_t>(outputs_.size());
    else
      outputs_[0].entry.sh_size = outputs_.size();
    return header;
  }

  std::string join() {
    const std::uint64_t word = records_.wordBytes();
    std::uint64_t end = records_.headerBytes();
    for (Output& output : std::span(outputs_).subspan(1)) {
      output.entry.sh_offset = end;
      output.entry.sh_size += output.bytes.size();
      end += output.bytes.size();
      end += -end % word;
    }
    const std::uint64_t size = end + outputs_.size() * records_.sectionBytes();
    if (exceedsAddresses(size))
      throw Unsupported("an object file larger than the address space");
    std::string file;
    file.reserve(size);
    records_.append(file, fileHeader(end));
    for (const Output& output : outputs_)
      file.append(output.bytes).append(-output.bytes.size() % word, '\0');
    for (const Output& output : outputs_)
      records_.append(file, output.entry);
    return file;
  }

  /// One string table holds the names of both sections and symbols.
  static constexpr std::uint32_t stringTableIndex = 1;
  static constexpr std::uint32_t symbolTableIndex = 2;

  Object& object_;
  ElfRecords records_;
  std::vector<std::uint32_t> sectionIndices_;
  std::vector<std::uint32_t> symbolIndices_;
  std::unordered_map<SymbolId, std::uint32_t> groupIndices_;
  std::vector<Output> outputs_;
  std::string strings_ = std::string(1, '\0');
  std::uint32_t symbolCount_ = 0;
  bool needsWideIndices_ = false;
  bool usesGnuExtensions_ = false;
};

} // namespace

std::string writeElf(Object& object) {
  layOut(object);
  addLineTable(object);
  addCallFrames(object);
  resolveFixups(object);
  return ElfWriter(object).write();
}

} // namespace nj
