#include "compiler/target/x86/encoder.h"

#include "compiler/support/error.h"
#include "compiler/target/x86/fixups.h"

#include <algorithm>
#include <cstring>

namespace nj::x86 {
namespace {

using namespace encoding;

/// The psABI lets a linker rewrite mov, test, call, jmp and the eight rows of arithmetic.
bool isRelaxableLoad(const InstructionRow& row) {
  const std::uint64_t bits = row.bits & ~std::uint64_t{RexW | Twin};
  return bits == 0x8B || bits == 0x85 || bits == 0x2FF || bits == 0x4FF || (bits & ~0x38U) == 0x03;
}

class Encoder {
public:
  Encoder(const Operation& operation, Encoded& out)
      : operation_(operation), row_(operation.row()), bits_(row_.bits), out_(out) {}

  void run() {
    gatherOperands();
    writePrefixes();
    writeOpcode();
    if (address_ != none && placeOf(row_.operands[address_]) == Place::Absolute)
      writeValue(address_ + displacementOperand, 8, Fixup::Absolute);
    else if (address_ != none)
      writeAddress(AddressView(operation_.operands + address_));
    else if (hasModRm_)
      put(0xC0 | (reg_ & 7) << 3 | (rm_ & 7));
    for (unsigned i = 0; i < trailingCount_; ++i)
      writeImmediate(trailing_[i]);
    for (unsigned i = 0; i < out_.holeCount; ++i)
      if (Hole& hole = out_.allHoles[i]; hole.kind == Fixup::Relative || hole.kind == BranchFixup)
        hole.bias = static_cast<std::int8_t>(hole.offset - out_.size);
    if (out_.size > Encoded::mostBytes)
      throw Unsupported("an instruction of more than 15 bytes");
  }

private:
  static constexpr unsigned none = ~0U;

  void put(std::uint64_t byte) { out_.data[out_.size++] = static_cast<char>(byte); }

  unsigned numberOf(unsigned index) {
    const Operand& operand = operation_.operands[index];
    require(operand.isRegister() && operand.id < FP0, "an operand is no register of the processor");
    const unsigned number = registers[operand.id].encoding;
    // The numbers of ah to bh mean spl to dil after any REX prefix.
    if (bankOf(row_.operands[index]) == Byte && number >= 4)
      (isHighByte(operand.id) ? forbidsRex_ : needsRex_) = true;
    return number;
  }

  void gatherOperands() {
    reg_ = bits_ >> 8 & 7;
    for (unsigned i = 0;
         i < row_.operands.size() && row_.operands[i].role != OperandRow::Role::None; ++i) {
      switch (placeOf(row_.operands[i])) {
      case Place::Reg:
        reg_ = numberOf(i);
        break;
      case Place::RegAndRm:
        reg_ = numberOf(i);
        [[fallthrough]];
      case Place::Rm:
        rm_ = numberOf(i);
        hasModRm_ = true;
        break;
      case Place::InOpcode:
        rm_ = numberOf(i);
        inOpcode_ = rm_ & 7;
        break;
      case Place::Vvvv:
        vvvv_ = numberOf(i);
        break;
      case Place::Memory:
      case Place::Absolute:
        gatherAddress(i);
        i += addressOperands - 1;
        break;
      case Place::Immediate:
      case Place::SmallImmediate:
      case Place::WideImmediate:
      case Place::Relative:
        trailing_[trailingCount_++] = i;
        break;
      case Place::Nowhere:
      case Place::Accumulator:
      case Place::One:
        break;
      }
    }
  }

  void gatherAddress(unsigned first) {
    require(operation_.operands[first].kind != Operand::Kind::Slot, "a slot has no address");
    const AddressView address(operation_.operands + first);
    require(address.index != RSP, "the stack pointer is an index");
    address_ = first;
    segment_ = address.segment;
    rm_ = registers[address.base].encoding;
    index_ = registers[address.index].encoding;
    if (isIn(address.base, Long) || isIn(address.index, Long) || address.base == EIP)
      bits_ |= Address32;
  }

  void writePrefixes() {
    const unsigned asked = operation_.prefixes;
    if ((bits_ & Wait) != 0)
      put(0x9B);
    if (segment_ != noRegister)
      put(segmentPrefixes[segment_ - ES]);
    if ((bits_ & Repeat) != 0 || (asked & prefix::Repeat) != 0)
      put(0xF3);
    if ((asked & prefix::RepeatUnequal) != 0)
      put(0xF2);
    if ((bits_ & Address32) != 0)
      put(0x67);
    if ((bits_ & Operand16) != 0)
      put(0x66);
    if ((bits_ & Lock) != 0 || (asked & prefix::Locked) != 0)
      put(0xF0);
    if ((asked & prefix::NoTrack) != 0)
      put(0x3E);
  }

  void writeOpcode() {
    const unsigned map = (bits_ & MapMask) / M0F;
    const unsigned mandatory = (bits_ & PrefixMask) / P66;
    const unsigned rex =
        ((bits_ & RexW) != 0 ? 8 : 0) | (reg_ >> 3) << 2 | (index_ >> 3) << 1 | rm_ >> 3;
    if ((bits_ & Vex) != 0) {
      const unsigned last = (~vvvv_ & 15) << 3 | mandatory;
      if (map == 1 && (rex & ~4U) == 0) {
        put(0xC5);
        put((~rex & 4) << 5 | last);
      } else {
        put(0xC4);
        put((~rex & 7) << 5 | map);
        put((rex & 8) << 4 | last);
      }
    } else {
      if (mandatory != 0)
        put(opcodePrefixes[mandatory]);
      hasRex_ = rex != 0 || needsRex_;
      if (hasRex_ && forbidsRex_)
        throw Unsupported("%ah, %bh, %ch or %dh in an instruction that needs a REX prefix");
      if (hasRex_)
        put(0x40 | rex);
      if (map != 0)
        put(0x0F);
      if (map > 1)
        put(map == 2 ? 0x38 : 0x3A);
    }
    const bool isConditional = (bits_ & Conditional) != 0;
    require(isConditional == (operation_.condition != always), "a condition is missing or stray");
    put(bits_ + inOpcode_ + (isConditional ? operation_.condition - O : 0));
    if ((bits_ & SecondByte) != 0)
      put(bits_ >> 8);
  }

  void writeAddress(const AddressView& address) {
    const unsigned operand = address_ + displacementOperand;
    const unsigned reg = (reg_ & 7) << 3;
    const bool isKnown = address.displacement.isImmediate();
    const std::int64_t value = address.displacement.value;
    if (isKnown && !fitsSigned(value, 4) && ((bits_ & Address32) == 0 || value >> 32 != 0))
      throw Unsupported("a displacement of more than 32 bits");
    if (isIn(address.base, Pointer)) {
      require(address.index == noRegister, "rip has an index");
      put(reg | 5);
      writeValue(operand, 4, Fixup::Relative);
      if (!isKnown && isRelaxableLoad(row_))
        out_.allHoles[0].gotKind = hasRex_ ? RexGotLoadFixup : GotLoadFixup;
      return;
    }
    // Base 5 without a displacement means no base, and base 4 that a SIB byte follows.
    const bool hasBase = address.base != noRegister;
    const unsigned base = hasBase ? rm_ & 7 : 5;
    const bool isLong = (operation_.prefixes & prefix::KeepLong) != 0;
    const unsigned bytes = isLong || !hasBase || !isKnown || !fitsSigned(value, 1) ? 4
                           : value != 0 || base == 5                               ? 1
                                                                                   : 0;
    const unsigned mod = !hasBase || bytes == 0 ? 0 : bytes == 1 ? 0x40 : 0x80;
    if (address.index != noRegister) {
      put(mod | reg | 4);
      put(std::countr_zero(address.scale) << 6 | (index_ & 7) << 3 | base);
    } else if (!hasBase || base == 4) {
      put(mod | reg | 4);
      put(4 << 3 | base);
    } else {
      put(mod | reg | base);
    }
    writeValue(operand, bytes, SignedFixup);
  }

  void writeImmediate(unsigned index) {
    const OperandRow& row = row_.operands[index];
    const Operand& operand = operation_.operands[index];
    const unsigned bytes = trailingBytes(row);
    if (placeOf(row) == Place::Relative)
      return writeValue(index, bytes,
                        bytes == 4 ? std::uint8_t{BranchFixup} : std::uint8_t{Fixup::Relative});
    require(!operand.isImmediate() || immediateFits(row, operand.value),
            "an immediate is too wide");
    const bool isExtended = bytes == 4 && bankOf(row) == Quad;
    writeValue(index, bytes,
               isExtended ? std::uint8_t{SignedFixup} : std::uint8_t{Fixup::Absolute});
  }

  void writeValue(unsigned index, unsigned bytes, std::uint8_t kind) {
    const Operand& operand = operation_.operands[index];
    const std::int64_t value = operand.isImmediate() ? operand.value : 0;
    if (!operand.isImmediate())
      out_.allHoles[out_.holeCount++] = {static_cast<std::uint8_t>(index),
                                         out_.size,
                                         static_cast<std::uint8_t>(bytes),
                                         kind,
                                         Fixup::AddressEntry,
                                         0};
    std::memcpy(&out_.data[out_.size], &value, sizeof value);
    out_.size += bytes;
  }

  const Operation& operation_;
  const InstructionRow& row_;
  std::uint64_t bits_;
  Encoded& out_;
  unsigned reg_ = 0, rm_ = 0, index_ = 0, vvvv_ = 0, inOpcode_ = 0;
  unsigned address_ = none;
  Register segment_ = noRegister;
  std::array<unsigned, 2> trailing_ = {};
  unsigned trailingCount_ = 0;
  bool hasModRm_ = false, needsRex_ = false, forbidsRex_ = false, hasRex_ = false;
};

} // namespace

std::uint8_t Hole::fixupKind(std::uint8_t written, std::int64_t addend) const {
  if (written == Fixup::AddressEntry && addend == 0)
    return gotKind;
  if (written != Fixup::Absolute)
    return written;
  // A place inside a function has no entry in the procedure linkage table.
  return kind == BranchFixup && addend != 0 ? std::uint8_t{Fixup::Relative} : kind;
}

Encoded encode(const Operation& operation) {
  Encoded out;
  Encoder(operation, out).run();
  return out;
}

void appendNops(std::string& bytes, std::uint64_t count) {
  // The forms that Intel's and AMD's manuals recommend; more prefixes make the longest up to 15.
  using namespace std::string_view_literals;
  static constexpr std::string_view nops[] = {
      "\x90"sv,
      "\x66\x90"sv,
      "\x0F\x1F\x00"sv,
      "\x0F\x1F\x40\x00"sv,
      "\x0F\x1F\x44\x00\x00"sv,
      "\x66\x0F\x1F\x44\x00\x00"sv,
      "\x0F\x1F\x80\x00\x00\x00\x00"sv,
      "\x0F\x1F\x84\x00\x00\x00\x00\x00"sv,
      "\x66\x0F\x1F\x84\x00\x00\x00\x00\x00"sv,
      "\x66\x2E\x0F\x1F\x84\x00\x00\x00\x00\x00"sv,
  };
  while (count > 0) {
    const std::uint64_t size = std::min<std::uint64_t>(count, Encoded::mostBytes);
    const std::string_view nop = nops[std::min<std::uint64_t>(size, std::size(nops)) - 1];
    bytes.append(size - nop.size(), '\x66').append(nop);
    count -= size;
  }
}

} // namespace nj::x86
