#include "compiler/target/x86/object_code.h"

#include "compiler/mc/assembly_writer.h"
#include "compiler/mc/emitter.h"
#include "compiler/mc/inline_assembly.h"
#include "compiler/support/error.h"
#include "compiler/target/x86/assembly.h"
#include "compiler/target/x86/encoder.h"
#include "compiler/target/x86/fixups.h"
#include "compiler/target/x86/printer.h"

namespace nj::x86 {
namespace {

constexpr Operand::Reference generalDynamic = reference::nth(3);
constexpr Operand::Reference localDynamic = reference::nth(4);
constexpr Operand::Reference throughPlt = reference::nth(5);

/// By Operand::Reference.
constexpr std::uint8_t kindsOfReferences[] = {
    Fixup::Absolute,   Fixup::ThreadOffset, Fixup::AddressEntry, Fixup::ThreadOffsetEntry,
    ModuleOffsetFixup, GeneralDynamicFixup, LocalDynamicFixup,   PltFixup};

std::uint8_t kindOf(const Operand& operand) {
  return kindsOfReferences[static_cast<unsigned>(operand.reference)];
}

/// The shortest of the three rows that can load a 64-bit register with it.
Opcode moveOf(const Operand& value) {
  if (!value.isImmediate())
    return MOV64ri;
  return value.value >> 32 == 0 ? MOV32ri : fitsSigned(value.value, 4) ? MOV64ri : MOVABS;
}

/// A place in the buffer.
struct Event {
  enum class Kind : std::uint8_t { BlockStart, Branch, Fixup, Location, FrameStep, Text };

  Kind kind;
  /// Of a branch.
  bool isLong = false;
  Condition condition = always;
  std::uint32_t at;
  /// A block, a location, or an index into the list of its kind.
  std::uint32_t subject;

  unsigned branchBytes() const { return !isLong ? 2 : condition == always ? 5 : 6; }
};

class CodeWriter {
public:
  CodeWriter(const Function& function, unsigned number, Object& object, SectionId section)
      : function_(function), number_(number), object_(object), sectionId_(section),
        section_(object.sections[section]), blockOffsets_(function.blocks.size()),
        isSpelled_(function.blocks.size()), blockSymbols_(function.blocks.size(), noSymbol),
        tableSymbols_(function.jumpTables.size(), noSymbol),
        spell_([this](const Operand& operand) { return spell(operand); }) {}

  void write() {
    for (const Block* block : function_.layout) {
      note(Event::Kind::BlockStart, block->id);
      for (const Instruction* at = block->first; at != nullptr; at = at->next)
        add(*at);
    }
    relax();
    copyToSection();
    writeJumpTables();
  }

private:
  std::string label(std::string_view kind, std::uint32_t id) const {
    return ".L" + std::string(kind) + std::to_string(number_) + "_" + std::to_string(id);
  }

  SymbolId labelSymbol(SymbolId& known, std::string_view kind, std::uint32_t id) {
    if (known == noSymbol)
      known = object_.addTemporary(label(kind, id));
    return known;
  }
  SymbolId blockSymbol(std::uint32_t id) { return labelSymbol(blockSymbols_[id], "BB", id); }

  SymbolId symbolOf(const Operand& operand) {
    switch (operand.kind) {
    case Operand::Kind::Symbol:
      return operand.id;
    case Operand::Kind::Block:
      return blockSymbol(operand.id);
    case Operand::Kind::JumpTable:
      if (tableSymbols_[operand.id] == noSymbol)
        for (const std::uint32_t block : function_.jumpTables[operand.id])
          blockSymbol(block);
      return labelSymbol(tableSymbols_[operand.id], "JTI", operand.id);
    default:
      require(operand.kind == Operand::Kind::Constant, "an operand has no value");
      const PooledConstant& constant = function_.constants[operand.id];
      return object_.constant(
          {reinterpret_cast<const char*>(constant.words.data()), constant.bytes}, constant.bytes);
    }
  }

  std::string spell(const Operand& operand) {
    // A listing must add no symbol: passes order things by the ids of those that come later.
    if (operand.kind == Operand::Kind::Block) {
      isSpelled_[operand.id] = true;
      return label("BB", operand.id);
    }
    std::string text = symbolExpression(object_.symbols[symbolOf(operand)].name, 0);
    text += object_.emitter.format().suffixOf(kindOf(operand));
    if (operand.value != 0)
      text.append(operand.value > 0 ? "+" : "").append(std::to_string(operand.value));
    return text;
  }

  void note(Event::Kind kind, std::size_t subject) {
    events_.push_back({.kind = kind,
                       .at = static_cast<std::uint32_t>(buffer_.size()),
                       .subject = static_cast<std::uint32_t>(subject)});
  }

  /// The text stands for all since the last event that was no fixup or branch.
  void list(std::string text) {
    note(Event::Kind::Text, texts_.size());
    texts_.push_back(std::move(text));
  }

  void add(const Instruction& instruction) {
    switch (instruction.opcode) {
    case generic::Undefined:
    case generic::EmptyAsm:
    case generic::Unreachable:
      return;
    case generic::CallFrame:
      note(Event::Kind::FrameStep, steps_.size());
      steps_.push_back(frameStepOf(instruction));
      return;
    default:
      break;
    }
    if (instruction.location != 0)
      note(Event::Kind::Location, instruction.location);
    if (instruction.isInlineAssembly()) {
      list(expandAssembly(function_, instruction, number_, object_, inlineAssembly(),
                          [this](std::uint32_t block) { return spell(blockOperand(block)); }));
    } else if (instruction.opcode == JMP || instruction.opcode == JCC) {
      addBranch(instruction);
    } else if (instruction.has(Sequence)) {
      addThreadCall(instruction);
    } else {
      require(!instruction.has(property::Pseudo), "a pseudo-instruction is left");
      Operation operation{instruction.opcode, instruction.condition, 0, instruction.first};
      if (operation.opcode == MOV64ri)
        operation.opcode = moveOf(instruction.operand(1));
      // An assembler would shorten the jump to a local function that turns out to be near.
      if (operation.opcode == TAILJMP &&
          object_.symbols[instruction.operand(0).id].binding == STB_LOCAL)
        operation.prefixes = prefix::KeepLong;
      add(operation);
    }
  }

  void add(Operation operation) {
    operation.opcode = shortestForm(operation);
    const Encoded encoded = encode(operation);
    for (const Hole& hole : encoded.holes()) {
      const Operand& operand = operation.operands[hole.operand];
      note(Event::Kind::Fixup, fixups_.size());
      fixups_.push_back({hole.offset, symbolOf(operand), operand.value + hole.bias,
                         hole.fixupKind(kindOf(operand), operand.value), hole.bytes});
    }
    buffer_ += encoded.bytes();
    if (object_.keepsListing)
      list('\t' + printOperation(operation, spell_));
  }

  void addBranch(const Instruction& branch) {
    note(Event::Kind::Branch, branch.operand(0).id);
    events_.back().condition = branch.condition;
    if (object_.keepsListing)
      list('\t' + printOperation(
                      {branch.condition == always ? JMP : JCC, branch.condition, 0, branch.first},
                      spell_));
  }

  void addPrefixes(std::string_view bytes, std::string_view text) {
    buffer_ += bytes;
    if (object_.keepsListing)
      list(std::string(text));
  }

  /// A linker may replace the general form with 16 other bytes, so it is padded to that size.
  void addThreadCall(const Instruction& instruction) {
    const bool isGeneral = instruction.opcode == TLS_GD;
    Operand variable = symbolOperand(instruction.operand(0).id);
    variable.reference = isGeneral ? generalDynamic : localDynamic;
    Operand resolver = symbolOperand(object_.named("__tls_get_addr"));
    resolver.reference = throughPlt;
    const Operand address[] = {def(RDI), use(RIP), immediate(0), immediate(1), variable};
    if (isGeneral)
      addPrefixes("\x66", "\tdata16");
    add({.opcode = LEA64, .operands = address});
    if (isGeneral)
      addPrefixes("\x66\x66\x48", "\tdata16\n\tdata16\n\trex64");
    add({.opcode = CALL, .operands = &resolver});
  }

  /// Calls `visit` with each branch and the offset of its end, and places the blocks.
  template <typename Visit>
  void walk(Visit visit) {
    std::uint64_t added = section_.size();
    for (Event* event : sized_) {
      if (event->kind == Event::Kind::Branch) {
        added += event->branchBytes();
        visit(*event, added + event->at);
      } else {
        const unsigned alignmentLog = function_.blocks[event->subject]->alignmentLog;
        added += -(added + event->at) & ((std::uint64_t{1} << alignmentLog) - 1);
        blockOffsets_[event->subject] = added + event->at;
      }
    }
  }

  void relax() {
    for (Event& event : events_)
      if (event.kind == Event::Kind::Branch || event.kind == Event::Kind::BlockStart)
        sized_.push_back(&event);
    std::vector<std::pair<Event*, std::uint64_t>> shortOnes;
    for (bool grew = true; grew;) {
      shortOnes.clear();
      walk([&](Event& branch, std::uint64_t end) {
        if (!branch.isLong)
          shortOnes.emplace_back(&branch, end);
      });
      grew = false;
      for (const auto& [branch, end] : shortOnes) {
        const auto distance = static_cast<std::int64_t>(blockOffsets_[branch->subject] - end);
        branch->isLong = !fitsSigned(distance, 1);
        grew |= branch->isLong;
      }
    }
  }

  void copyToSection() {
    std::uint32_t copied = 0;
    std::uint64_t unlisted = section_.size();
    for (const Event& event : events_) {
      section_.bytes.append(buffer_, copied, event.at - copied);
      copied = event.at;
      switch (event.kind) {
      case Event::Kind::Branch:
        writeBranch(event);
        continue;
      case Event::Kind::Fixup:
        section_.fixups.push_back(fixups_[event.subject]);
        section_.fixups.back().offset += section_.size();
        continue;
      case Event::Kind::BlockStart:
        startBlock(*function_.blocks[event.subject]);
        break;
      case Event::Kind::Location:
        object_.noteLocation(sectionId_, event.subject);
        break;
      case Event::Kind::FrameStep:
        object_.addFrameStep(sectionId_, steps_[event.subject]);
        break;
      case Event::Kind::Text:
        object_.list(sectionId_, unlisted, std::move(texts_[event.subject]));
        break;
      }
      unlisted = section_.size();
    }
    section_.bytes.append(buffer_, copied);
  }

  void startBlock(const Block& block) {
    object_.align(sectionId_, std::uint64_t{1} << block.alignmentLog);
    require(section_.size() == blockOffsets_[block.id], "a block is not where it was planned");
    for (const SymbolId symbol : {block.addressSymbol, blockSymbols_[block.id]})
      if (symbol != noSymbol)
        object_.define(symbol, sectionId_);
    if (isSpelled_[block.id] && blockSymbols_[block.id] == noSymbol)
      object_.list(sectionId_, section_.size(), label("BB", block.id) + ':');
  }

  void writeBranch(const Event& branch) {
    const bool isConditional = branch.condition != always;
    const Opcode opcode =
        branch.isLong ? (isConditional ? JCC : JMP) : (isConditional ? JCC8 : JMP8);
    const Operand distance = immediate(static_cast<std::int64_t>(
        blockOffsets_[branch.subject] - section_.size() - branch.branchBytes()));
    section_.bytes += encode({opcode, branch.condition, 0, &distance}).bytes();
  }

  /// A function with a section of its own may be discarded, and its tables must go with it.
  SectionId tableSection() {
    const bool isApart = section_.name != ".text" || section_.group != noSymbol;
    return object_.section({.name = isApart ? ".rodata.tables." + function_.name : ".rodata",
                            .flags = SHF_ALLOC,
                            .group = section_.group});
  }

  void writeJumpTables() {
    const bool isRelative = object_.isPositionIndependent;
    const std::uint8_t bytes = isRelative ? 4 : 8;
    for (std::size_t table = 0; table < tableSymbols_.size(); ++table) {
      if (tableSymbols_[table] == noSymbol)
        continue;
      const SectionId id = tableSection();
      Section& data = object_.sections[id];
      object_.align(id, bytes);
      object_.define(tableSymbols_[table], id);
      for (const std::uint32_t block : function_.jumpTables[table]) {
        data.fixups.push_back({data.size(), blockSymbols_[block], 0, Fixup::Absolute, bytes,
                               isRelative ? tableSymbols_[table] : noSymbol});
        data.appendZeros(bytes);
      }
    }
  }

  const Function& function_;
  unsigned number_;
  Object& object_;
  SectionId sectionId_;
  Section& section_;
  std::string buffer_;
  std::vector<Event> events_;
  /// The branches and the starts of blocks.
  std::vector<Event*> sized_;
  /// Their offsets count from their events.
  std::vector<Fixup> fixups_;
  std::vector<FrameStep> steps_;
  std::vector<std::string> texts_;
  std::vector<std::uint64_t> blockOffsets_;
  /// Whether the listing names the block.
  std::vector<bool> isSpelled_;
  /// Made when something needs them.
  std::vector<SymbolId> blockSymbols_, tableSymbols_;
  SpellValue spell_;
};

} // namespace

void emitCode(const Function& function, unsigned number, Object& object, SectionId section) {
  CodeWriter(function, number, object, section).write();
}

} // namespace nj::x86
