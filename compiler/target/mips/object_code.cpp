// Writes a function's Sequence and its jump tables into the object.
//
// A branch reaches 128 kB. One that may not becomes its opposite, round a jump to an address that
// is worked out from the program counter. That works in any kind of code, and needs only $at and
// LO.
#include "compiler/target/mips/object_code.h"

#include "compiler/mc/assembly_writer.h"
#include "compiler/mc/inline_assembly.h"
#include "compiler/support/error.h"
#include "compiler/target/mips/sequence.h"
#include "compiler/target/mips/target.h"

namespace nj::mips {
namespace {

/// Branches and their opposites are neighbours in the table.
Opcode oppositeOf(Opcode branch) {
  return BEQ + ((branch - BEQ) ^ 1);
}

bool isUnconditional(const Word& branch) {
  return branch.opcode == BEQ && branch.operands[0] == branch.operands[1];
}

class CodeWriter {
public:
  CodeWriter(const Function& function, unsigned number, Object& object, SectionId section)
      : function_(function), number_(number), object_(object), sectionId_(section),
        section_(object.sections[section]), sequence_(unfold(function, number, object, section)),
        items_(sequence_.items), start_(section_.size()) {}

  void write() {
    // No two functions may share an address, and a return address must lie within its function.
    if (items_.empty() || function_.layout.back()->last == nullptr ||
        function_.layout.back()->last->opcode == generic::Unreachable)
      items_.push_back({{BREAK, {0, 0}}});
    markFarBranches();
    fillSlotsFromSuccessors(sequence_, function_);
    measure();
    findLabels();
    directive("\t.set\tpush\n\t.set\tnoreorder\n\t.set\tnomacro\n\t.set\tnoat");
    if (sequence_.start != noSymbol)
      object_.define(sequence_.start, sectionId_);
    auto block = function_.layout.begin();
    for (std::uint32_t index = 0; index <= items_.size(); ++index) {
      for (; block != function_.layout.end() && sequence_.blocks[(*block)->id].start == index;
           ++block)
        if ((*block)->addressSymbol != noSymbol)
          object_.define((*block)->addressSymbol, sectionId_);
      if (object_.keepsListing && isLabelled_[index])
        directive(label(index) + ":");
      if (index < items_.size())
        writeItem(index);
    }
    directive("\t.set\tpop");
    writeTables();
  }

private:
  /// The extra words of a far branch count as part of its delay slot.
  void measure() {
    offsets_.assign(items_.size() + 1, 0);
    for (std::size_t i = 0; i < items_.size(); ++i)
      offsets_[i + 1] =
          offsets_[i] + items_[i].bytes + (i != 0 && items_[i - 1].isFar ? farBranchBytes : 0);
  }

  std::int64_t distance(std::uint32_t branch) const {
    return offsets_[items_[branch].target] - offsets_[branch] - 4;
  }

  /// Filling slots only shortens the code, but may move a target on by a word. Each far branch may
  /// push out one more, so after a few rounds all are taken for as long as they can be.
  void markFarBranches() {
    constexpr int exactRounds = 4;
    bool grew = true;
    for (int round = 0; grew; ++round) {
      measure();
      grew = false;
      const std::int64_t reach =
          (fields[NearTarget].most - 4) / (round < exactRounds ? 1 : 2 + farBranchBytes / 8);
      for (const Sequence::Edge& edge : sequence_.edges)
        if (Item& branch = items_[edge.item];
            !branch.isFar && std::abs(distance(edge.item)) > reach)
          grew = branch.isFar = true;
      grew = grew && round < exactRounds;
    }
  }

  void findLabels() {
    if (!object_.keepsListing)
      return;
    isLabelled_.resize(items_.size() + 1);
    for (const Item& item : items_)
      if (item.target != Item::none)
        isLabelled_[item.target] = true;
    for (const Sequence::Span& span : sequence_.blocks)
      if (span.start != Item::none && span.entrances > 1)
        isLabelled_[span.start] = true;
  }

  std::string label(std::uint32_t index, std::string_view suffix = {}) const {
    if (!object_.keepsListing)
      return {};
    return (".LBB" + std::to_string(number_) + "_" + std::to_string(index)).append(suffix);
  }

  void directive(std::string_view text) {
    if (object_.keepsListing)
      object_.list(sectionId_, section_.size(), std::string(text));
  }

  /// `shown` is listed, with `expression` for its literal operand.
  void append(const Word& encoded, const Word& shown, std::string_view expression) {
    section_.appendInteger(encode(encoded), 4);
    if (object_.keepsListing)
      object_.list(sectionId_, section_.size() - 4, "\t" + printAssembly(shown, expression));
  }
  void append(const Word& word) { append(word, word, {}); }

  void appendBranch(Word branch, std::int64_t distance, std::string_view target) {
    branch.operands[literalIndex(branch.opcode)] = distance;
    append(branch, branch, target);
  }

  void appendWithSymbol(const Word& word) {
    const bool isHint = word.relocation == CallHint;
    const std::int64_t addend = isHint ? 0 : word.operands[literalIndex(word.opcode)];
    section_.fixups.push_back({section_.size(), word.symbol,
                               word.relocation == Branch16 ? addend - 4 : addend, word.relocation});
    const std::string name =
        object_.keepsListing ? symbolExpression(object_.symbols[word.symbol].name, addend) : "";
    if (isHint && object_.keepsListing)
      directive("\t.reloc\t., R_MIPS_JALR, " + name);
    // In position-independent mode, an assembler takes a jump for a macro.
    if (word.relocation == Jump26)
      directive("\t.option\tpic0");
    append(word, word, name);
    if (word.relocation == Jump26)
      directive("\t.option\tpic2");
  }

  /// It follows the branch's delay slot.
  void appendFarJump(std::uint32_t branch) {
    const std::uint32_t target = items_[branch].target;
    const std::int64_t reach = offsets_[target] - (offsets_[branch] + 20);
    if (reach != static_cast<std::int32_t>(reach + 0x8000) - std::int64_t{0x8000})
      throw Unsupported("a branch over 2 GB");
    const std::string difference = label(target) + "-" + label(branch, "_from");
    append({MTLO, {RA}});
    appendBranch({BGEZAL, {ZERO}}, 4, label(branch, "_from"));
    append({LUI, {AT, partOf(High, reach) & 0xFFFF}}, {LUI, {AT}, High}, difference);
    directive(label(branch, "_from:"));
    append({DADDIU, {AT, AT, partOf(Low, reach)}}, {DADDIU, {AT, AT}, Low}, difference);
    append({DADDU, {AT, AT, RA}});
    append({JR, {AT}});
    append({MFLO, {RA}});
    directive(label(branch, "_past:"));
  }

  void writeWord(std::uint32_t index) {
    const Item& item = items_[index];
    if (item.isFar && isUnconditional(item.word)) {
      append(nop);
    } else if (item.isFar) {
      Word skip = item.word;
      skip.opcode = oppositeOf(skip.opcode);
      appendBranch(skip, 4 + farBranchBytes, label(index, "_past"));
    } else if (item.target != Item::none) {
      appendBranch(item.word, distance(index), label(item.target));
    } else if (item.word.symbol != noSymbol) {
      appendWithSymbol(item.word);
    } else {
      append(item.word);
    }
    if (index != 0 && items_[index - 1].isFar)
      appendFarJump(index - 1);
  }

  /// Zeros stand in for it, so that distances here are at least what they will be.
  void writeAssembly(const Item& item) {
    const std::uint64_t start = section_.size();
    section_.appendZeros(item.bytes);
    const std::string text =
        expandAssembly(function_, *item.source, number_, object_, inlineAssembly(),
                       [&](std::uint32_t block) { return label(sequence_.blocks[block].start); });
    object_.list(sectionId_, start,
                 "\t.set\tpush\n\t.set\tat\n\t.set\tmacro\n\t.set\treorder\n" + text +
                     "\n\t.set\tpop");
  }

  void writeItem(std::uint32_t index) {
    const Item& item = items_[index];
    object_.noteLocation(sectionId_, item.location);
    if (item.kind == Item::Kind::Word)
      writeWord(index);
    else if (item.kind == Item::Kind::Assembly)
      writeAssembly(item);
    else if (item.kind == Item::Kind::CallFrame)
      object_.addFrameStep(sectionId_, frameStepOf(*item.source));
  }

  /// A table holds addresses, so in position-independent code the dynamic linker fills it in.
  void writeTables() {
    if (sequence_.tables.empty())
      return;
    const bool isWritten = object_.isPositionIndependent;
    const SectionId id = object_.section(
        {.name = (isWritten ? ".data.rel.ro" : ".rodata") +
                 (section_.name == ".text" ? "" : "." + function_.name),
         .flags = SHF_ALLOC | (isWritten ? SHF_WRITE : 0U) | (section_.flags & SHF_GROUP),
         .group = section_.group});
    Section& data = object_.sections[id];
    std::vector<SymbolId> labels(items_.size() + 1, noSymbol);
    object_.align(id, 8);
    for (const auto [symbol, table] : sequence_.tables) {
      object_.define(symbol, id);
      for (const std::uint32_t block : function_.jumpTables[table]) {
        const std::uint32_t index = sequence_.blocks[block].start;
        require(index != Item::none, "a jump table names a deleted block");
        if (labels[index] == noSymbol) {
          labels[index] = object_.addTemporary(label(index));
          object_.symbols[labels[index]].section = sectionId_;
          object_.symbols[labels[index]].value = start_ + offsets_[index];
        }
        data.fixups.push_back({data.size(), labels[index], 0, Fixup::Absolute, 8});
        data.appendZeros(8);
      }
    }
  }

  const Function& function_;
  unsigned number_;
  Object& object_;
  SectionId sectionId_;
  Section& section_;
  Sequence sequence_;
  std::vector<Item>& items_;
  std::uint64_t start_;
  /// By item, and for the end.
  std::vector<std::int64_t> offsets_;
  std::vector<bool> isLabelled_;
};

} // namespace

void emitCode(const Function& function, unsigned number, Object& object, SectionId section) {
  CodeWriter(function, number, object, section).write();
}

} // namespace nj::mips
