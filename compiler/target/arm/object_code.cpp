// Emits a function in one pass, after one that only adds up sizes.
//
// Literals go after the function. If they cannot wait that long they go after the last block that
// does not fall through, and failing that into an island with a branch round it. A branch that
// might not reach its block, 32 MB away, loads the program counter from the pool instead.
//
// Only here does position-independent code differ: a symbol's literal is a distance to which the
// next instruction adds the program counter, and a jump table is a row of branches.
//
// Inline assembly gets as much room as it can take. If that is unknown, no load reaches across it.
#include "compiler/target/arm/object_code.h"

#include "compiler/mc/assembly_writer.h"
#include "compiler/mc/inline_assembly.h"
#include "compiler/support/error.h"
#include "compiler/target/arm/encoder.h"
#include "compiler/target/arm/inline_assembly.h"
#include "compiler/target/arm/literal_pool.h"
#include "compiler/target/arm/target.h"

namespace nj::arm {
namespace {

bool isLiteralLoad(const Instruction& instruction) {
  return instruction.row->operands[1].role == OperandRow::Role::Literal;
}

bool hasNoCode(const Instruction& instruction) {
  return instruction.opcode == generic::Undefined || instruction.opcode == generic::EmptyAsm ||
         instruction.opcode == generic::Unreachable || instruction.opcode == generic::CallFrame;
}

bool fallsThrough(const Block& block) {
  const Instruction* last = block.last;
  while (last != nullptr && last->opcode == generic::CallFrame)
    last = last->previous;
  return last == nullptr || !last->endsFlow();
}

class CodeWriter {
public:
  CodeWriter(const Function& function, unsigned number, Object& object, SectionId section)
      : function_(function), number_(number), object_(object), sectionId_(section),
        section_(object.sections[section]), pool_(object, section, number),
        blocks_(function.blocks.size()) {}

  void write() {
    measure();
    const std::uint64_t start = here();
    for (const Block* block : function_.layout) {
      writeBlock(*block);
      const BlockPlace& place = blocks_[block->id];
      if (!fallsThrough(*block) && !pool_.canWait(place.codeAhead, place.literalsAhead + 8))
        placePool();
    }
    // No two functions may share an address.
    if (here() == start)
      writeTrap();
    pool_.place();
    for (const auto& [offset, block] : branches_) {
      const std::int64_t distance = blocks_[block].offset - static_cast<std::int64_t>(offset);
      require(blocks_[block].offset >= 0 && branchReaches(distance), "a branch misses its block");
      setBits(&section_.bytes[offset], branchBits(distance - pcAhead));
    }
    for (const BlockPlace& place : blocks_) {
      if (place.symbol != noSymbol) {
        require(place.offset >= 0, "a jump table names a deleted block");
        object_.symbols[place.symbol].section = sectionId_;
        object_.symbols[place.symbol].value = place.offset;
      }
    }
  }

private:
  struct BlockPlace {
    std::int64_t offset = -1;
    /// Where it would start, from the function's end, if every literal needed an island.
    std::int64_t worstOffset = 0;
    /// Code and literals from its end up to the end of the next block that does not fall through.
    std::uint64_t codeAhead = 0;
    std::uint64_t literalsAhead = 0;
    SymbolId symbol = noSymbol;
  };

  std::uint64_t here() const { return section_.bytes.size(); }

  std::uint64_t sizeOf(const Instruction& instruction) const {
    if (instruction.opcode == JUMPTABLE)
      return 8 + 4 * function_.jumpTables[instruction.operand(1).id].size();
    // At most a load, a step from the program counter, and an addend in four pieces.
    if (loadsDistance(instruction))
      return 24;
    return hasNoCode(instruction) ? 0 : 4;
  }

  /// What the literal of a symbol holds.
  std::uint8_t literalKind(const Operand& symbol) const {
    if (symbol.reference == Operand::Reference::Address)
      return object_.symbols[symbol.id].isIndirect ? Fixup::AddressEntry
             : object_.isPositionIndependent       ? Fixup::Relative
                                                   : Fixup::Absolute;
    if (symbol.reference == Operand::Reference::ThreadOffset)
      return Fixup::ThreadOffset;
    if (symbol.reference == reference::threadOffsetEntry)
      return Fixup::ThreadOffsetEntry;
    return symbol.reference == reference::threadDescriptor   ? fixup::ThreadDescriptor
           : symbol.reference == reference::moduleDescriptor ? fixup::ModuleDescriptor
                                                             : fixup::InThreadBlock;
  }

  bool loadsDistance(const Instruction& load) const {
    if (load.opcode != LDRlit || load.operand(1).kind != Operand::Kind::Symbol)
      return false;
    const std::uint8_t kind = literalKind(load.operand(1));
    return kind != Fixup::Absolute && kind != Fixup::ThreadOffset && kind != fixup::InThreadBlock;
  }

  void measure() {
    std::uint64_t code = 0;
    std::uint64_t literals = 0;
    std::int64_t worst = 0;
    for (std::size_t i = function_.layout.size(); i-- > 0;) {
      const Block& block = *function_.layout[i];
      BlockPlace& place = blocks_[block.id];
      place.codeAhead = code;
      place.literalsAhead = literals;
      if (!fallsThrough(block))
        code = literals = 0;
      for (const Instruction* at = block.first; at != nullptr; at = at->next) {
        const std::uint64_t size = sizeOf(*at);
        code += size;
        literals += isLiteralLoad(*at) ? 8 : 0;
        worst -= static_cast<std::int64_t>(size) + (size > 4 || isLiteralLoad(*at) ? 12 : 0) +
                 (at->opcode == B ? 8 : 0);
      }
      place.worstOffset = worst;
    }
  }

  /// Counts the whole of the branch's own block, and a margin for the one island that literals from
  /// before the branch's span can add.
  bool isFar(const Instruction& branch) const {
    constexpr std::int64_t margin = 1 << 14;
    const std::int64_t from = blocks_[branch.block->id].worstOffset;
    const std::int64_t to = blocks_[branch.operand(0).id].worstOffset;
    const std::int64_t behind = blocks_[branch.operand(0).id].offset;
    if (behind >= 0)
      return !branchReaches(behind - static_cast<std::int64_t>(here()) - margin);
    return !branchReaches(to - from + margin);
  }

  std::string blockLabel(std::uint32_t block) const {
    if (!object_.keepsListing)
      return {};
    return ".LBB" + std::to_string(number_) + "_" + std::to_string(block);
  }

  SymbolId blockSymbol(std::uint32_t block) {
    if (blocks_[block].symbol == noSymbol)
      blocks_[block].symbol = object_.addTemporary(blockLabel(block));
    return blocks_[block].symbol;
  }

  void writeLabel(const std::string& label) {
    if (object_.keepsListing)
      section_.listing.push_back({here(), 0, label + ":"});
  }

  void append(const Instruction& instruction) {
    if (!inCode_)
      object_.mark(sectionId_, codeMarker);
    inCode_ = true;
    appendWord(section_, encode(instruction));
  }

  /// Lists the instruction that was appended last.
  void list(const Instruction& instruction, std::string_view label = {}) {
    if (object_.keepsListing)
      section_.listing.push_back({here() - 4, 4, "\t" + printAssembly(instruction, label)});
  }

  static Instruction ownInstruction(Opcode opcode, Condition condition,
                                    std::span<Operand> operands) {
    return {.first = operands.data(),
            .row = &description.instructions[opcode],
            .operandCount = static_cast<std::uint32_t>(operands.size()),
            .opcode = opcode,
            .condition = condition};
  }

  /// Writes `data` with a branch round it.
  template <typename Data>
  void jumpOver(Data&& data) {
    const std::string label =
        ".Lresume" + std::to_string(number_) + "_" + std::to_string(resumeCount_++);
    const std::uint64_t offset = here();
    Operand target = blockOperand(0);
    const Instruction branch = ownInstruction(B, always, {&target, 1});
    append(branch);
    list(branch, label);
    data();
    setBits(&section_.bytes[offset],
            branchBits(static_cast<std::int64_t>(here() - offset) - pcAhead));
    writeLabel(label);
  }

  void placePool() {
    inCode_ = inCode_ && pool_.isEmpty();
    pool_.place();
  }

  void writeLoad(const Instruction& load, const Literal& literal) {
    append(load);
    const unsigned entry = pool_.addLoad(literal);
    if (!object_.keepsListing)
      return;
    list(load, pool_.label(entry));
    if (literal.origin)
      writeLabel(pool_.originLabel(entry));
  }

  void writeLiteralLoad(const Instruction& load) {
    const Operand& operand = load.operand(1);
    Literal literal{.value = operand.value, .isForVfp = load.opcode != LDRlit};
    if (load.opcode == VLDRDlit)
      literal.bytes = 8;
    else
      literal.value = static_cast<std::int32_t>(literal.value);
    if (operand.kind == Operand::Kind::Symbol) {
      literal.symbol = operand.id;
      literal.fixupKind = literalKind(operand);
    } else {
      require(operand.isImmediate(), "a literal is neither a number nor a symbol");
    }
    writeLoad(load, literal);
  }

  template <std::size_t Count>
  void writeOwn(Opcode opcode, Condition condition, std::array<Operand, Count> operands) {
    const Instruction instruction = ownInstruction(opcode, condition, operands);
    append(instruction);
    list(instruction);
  }

  void writeDistanceLoad(const Instruction& load) {
    const Register reg = load.operand(0).id;
    const Operand& symbol = load.operand(1);
    Literal literal{.value = 0,
                    .symbol = symbol.id,
                    .fixupKind = literalKind(symbol),
                    .origin = static_cast<std::int64_t>(here()) + 4 + pcAhead};
    if (literal.fixupKind != Fixup::AddressEntry && literal.fixupKind != Fixup::ThreadOffsetEntry) {
      literal.value = static_cast<std::int32_t>(symbol.value);
      writeLoad(load, literal);
      writeOwn(ADDrr, load.condition, std::array{def(reg), use(PC), use(reg)});
      return;
    }
    writeLoad(load, literal);
    writeOwn(LDRr, load.condition, std::array{def(reg), use(PC), use(reg), immediate(0)});
    for (auto left = static_cast<std::uint32_t>(std::abs(symbol.value)); left != 0;
         left -= lowestChunk(left))
      writeOwn(symbol.value < 0 ? SUBri : ADDri, load.condition,
               std::array{def(reg), use(reg), immediate(lowestChunk(left))});
  }

  void writeBranch(const Instruction& branch) {
    const std::uint32_t block = branch.operand(0).id;
    if (isFar(branch)) {
      if (object_.isPositionIndependent)
        throw Unsupported("a branch over 32 MB in position-independent code");
      std::array operands = {def(PC), immediate(0)};
      writeLoad(ownInstruction(LDRlit, branch.condition, operands), {0, blockSymbol(block)});
      return;
    }
    branches_.emplace_back(here(), block);
    append(branch);
    list(branch, blockLabel(block));
  }

  void writeCall(const Instruction& call) {
    const Operand& callee = call.operand(0);
    require(callee.kind == Operand::Kind::Symbol, "a direct call has no symbol");
    section_.fixups.push_back({here(), callee.id, callee.value, fixupKindOf(call, Branch24)});
    append(call);
    if (object_.keepsListing)
      list(call, symbolExpression(object_.symbols[callee.id].name, callee.value));
  }

  void writeAssembly(const Instruction& instruction) {
    const std::string text =
        expandAssembly(function_, instruction, number_, object_, inlineAssembly(),
                       [&](std::uint32_t block) { return blockLabel(block); });
    const AssemblyExtent extent = extentOf(text);
    const bool isBounded = extent.bytes && !extent.poolsValues;
    if (!pool_.isEmpty() && !(isBounded && pool_.canWait(*extent.bytes, 8)))
      jumpOver([&] { placePool(); });
    const std::uint64_t start = here();
    section_.appendZeros(isBounded ? *extent.bytes : 4);
    object_.list(sectionId_, start,
                 withProcessor(text, function_.assemblies[instruction.operand(0).value].features));
    if (extent.poolsValues)
      jumpOver([&] { object_.list(sectionId_, here(), "\t.ltorg"); });
    if (!isBounded)
      pool_.forget();
  }

  void writeTrap() { writeOwn(UDF, always, std::array<Operand, 0>{}); }

  void writeBranchTable(const Instruction& jump) {
    for (const std::uint32_t block : function_.jumpTables[jump.operand(1).id]) {
      Operand target = blockOperand(block);
      Instruction branch = ownInstruction(B, always, {&target, 1});
      branch.block = jump.block;
      writeBranch(branch);
    }
  }

  /// The table starts two words on. The word between is where a conditional jump goes if it is not
  /// taken, so a branch that follows moves there. Returns the last instruction that it wrote.
  const Instruction* writeJumpTable(const Instruction& jump) {
    if (object_.isPositionIndependent) {
      writeOwn(ADDrsi, jump.condition,
               std::array{def(PC), use(PC), jump.operand(0), immediate(packShift(Lsl, 2))});
    } else {
      append(jump);
      list(jump);
    }
    const auto writeTable = [&] {
      if (object_.isPositionIndependent) {
        writeBranchTable(jump);
        return;
      }
      object_.mark(sectionId_, dataMarker);
      inCode_ = false;
      for (const std::uint32_t block : function_.jumpTables[jump.operand(1).id]) {
        section_.fixups.push_back({here(), blockSymbol(block)});
        appendWord(section_, 0);
      }
    };
    const Instruction* last = &jump;
    if (jump.condition == always) {
      writeTrap();
    } else if (const Instruction* next = jump.next;
               next != nullptr && next->opcode == B && next->condition == always && !isFar(*next)) {
      writeBranch(*next);
      last = next;
    } else {
      jumpOver(writeTable);
      return last;
    }
    writeTable();
    return last;
  }

  void writeBlock(const Block& block) {
    blocks_[block.id].offset = static_cast<std::int64_t>(here());
    if (&block != function_.layout.front() || !block.predecessors.empty())
      writeLabel(blockLabel(block.id));
    if (block.addressSymbol != noSymbol)
      object_.define(block.addressSymbol, sectionId_);
    for (const Instruction* at = block.first; at != nullptr; at = at->next) {
      if (at->opcode == generic::CallFrame)
        object_.addFrameStep(sectionId_, frameStepOf(*at));
      if (hasNoCode(*at))
        continue;
      if (!pool_.canWait(sizeOf(*at), 8))
        jumpOver([&] { placePool(); });
      object_.noteLocation(sectionId_, at->location);
      if (at->isInlineAssembly()) {
        writeAssembly(*at);
      } else if (at->opcode == B) {
        writeBranch(*at);
      } else if (at->opcode == BL || at->opcode == TAILB) {
        writeCall(*at);
      } else if (at->opcode == JUMPTABLE) {
        at = writeJumpTable(*at);
      } else if (loadsDistance(*at)) {
        writeDistanceLoad(*at);
      } else if (isLiteralLoad(*at)) {
        writeLiteralLoad(*at);
      } else {
        append(*at);
        list(*at);
      }
    }
  }

  const Function& function_;
  unsigned number_;
  Object& object_;
  SectionId sectionId_;
  Section& section_;
  LiteralPool pool_;
  std::vector<BlockPlace> blocks_;
  /// Each branch's offset and block.
  std::vector<std::pair<std::uint64_t, std::uint32_t>> branches_;
  unsigned resumeCount_ = 0;
  bool inCode_ = false;
};

} // namespace

void emitCode(const Function& function, unsigned number, Object& object, SectionId section) {
  CodeWriter(function, number, object, section).write();
}

} // namespace nj::arm
