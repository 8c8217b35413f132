#include "compiler/target/x86/disassembler.h"

#include "compiler/target/x86/encoder.h"
#include "compiler/target/x86/printer.h"

#include <algorithm>

namespace nj::x86 {
namespace {

using namespace encoding;
using assembler::Disassembled;

/// Gives zeros past the end, and remembers that it did.
struct Reader {
  std::string_view bytes;
  unsigned at = 0;

  unsigned peek() const { return at < bytes.size() ? static_cast<unsigned char>(bytes[at]) : 0; }
  unsigned take() {
    const unsigned byte = peek();
    ++at;
    return byte;
  }
  std::int64_t takeSigned(unsigned count) {
    std::uint64_t value = 0;
    for (unsigned i = 0; i < count; ++i)
      value |= std::uint64_t{take()} << 8 * i;
    return signExtended(static_cast<std::int64_t>(value), count);
  }
  bool overran() const { return at > bytes.size(); }
};

/// All up to and with the opcode.
struct Head {
  /// Map, PF2 or PF3 (with Vex also P66), RexW, Vex and Address32, as in a row.
  std::uint32_t bits = 0;
  unsigned opcode = 0;
  unsigned sizePrefixes = 0;
  bool isLocked = false;
  Register segment = noRegister;
  bool hasRex = false;
  /// The fourth bits of the three register fields, as 8 or 0.
  unsigned highReg = 0, highIndex = 0, highRm = 0;
  unsigned vvvv = 0;

  void setRex(unsigned rex) {
    bits |= (rex & 8) != 0 ? std::uint32_t{RexW} : 0;
    highReg = (rex & 4) << 1;
    highIndex = (rex & 2) << 2;
    highRm = (rex & 1) << 3;
  }
};

bool takePrefix(Reader& reader, Head& head) {
  const unsigned byte = reader.peek();
  if (byte == 0x66)
    ++head.sizePrefixes;
  else if (byte == 0x67)
    head.bits |= Address32;
  else if (byte == 0xF0)
    head.isLocked = true;
  else if (byte == 0xF2 || byte == 0xF3)
    head.bits = (head.bits & ~PrefixMask) | (byte == 0xF2 ? PF2 : PF3);
  else if (const auto* found = std::ranges::find(segmentPrefixes, byte);
           found != segmentPrefixes.end())
    head.segment = ES + static_cast<Register>(found - segmentPrefixes.begin());
  else
    return false;
  reader.take();
  return true;
}

std::optional<Head> readHead(Reader& reader) {
  Head head;
  while (takePrefix(reader, head)) {
  }
  unsigned byte = reader.take();
  if (byte == 0xC4 || byte == 0xC5) {
    const unsigned first = reader.take();
    const bool isLong = byte == 0xC4;
    const unsigned last = isLong ? reader.take() : first;
    const unsigned map = isLong ? first & 31 : 1;
    // No row is for 256 bits.
    if (map > 3 || (last & 4) != 0 || head.sizePrefixes != 0 || (head.bits & PrefixMask) != 0)
      return std::nullopt;
    head.setRex(isLong ? (~first >> 5 & 7) | (last >> 4 & 8) : ~first >> 5 & 4);
    head.vvvv = ~last >> 3 & 15;
    head.bits |= Vex | map * M0F | (last & 3) * P66;
    head.opcode = reader.take();
    return head;
  }
  if (byte >> 4 == 4) {
    head.hasRex = true;
    head.setRex(byte);
    byte = reader.take();
  }
  if (byte == 0x0F) {
    byte = reader.take();
    head.bits |= byte == 0x38 ? M38 : byte == 0x3A ? M3A : M0F;
    if (byte == 0x38 || byte == 0x3A)
      byte = reader.take();
  }
  head.opcode = byte;
  return head;
}

bool hasPlace(const InstructionRow& row, Place place) {
  return std::ranges::find(row.operands, place, placeOf) != row.operands.end();
}

/// Reads what follows the opcode as the operands of one row.
class Reading {
public:
  /// `form` gives the encoding; it is the opcode's own row but for one with two.
  Reading(Opcode opcode, const InstructionRow& form, const Head& head, Reader reader)
      : form_(form), head_(head), reader_(reader), opcode_(opcode) {}

  bool fits() { return fitsOpcode() && fitsPrefixes() && readOperands() && !reader_.overran(); }

  /// How many prefixes the row does not account for.
  unsigned strayCount() const { return straySizes_ + (strayRepeat_ ? 1 : 0) + (strayRex_ ? 1 : 0); }

  Disassembled result() const {
    Operation operation{opcode_, always, 0, operands_.data()};
    if ((form_.bits & Conditional) != 0)
      operation.condition = static_cast<Condition>(O + (head_.opcode & 15));
    if (head_.isLocked)
      operation.prefixes |= prefix::Locked;
    if (strayRepeat_)
      operation.prefixes |=
          (head_.bits & PrefixMask) == PF3 ? prefix::Repeat : prefix::RepeatUnequal;
    std::string text;
    if (head_.segment == DS && (opcode_ == JMPr || opcode_ == CALLr))
      operation.prefixes |= prefix::NoTrack;
    else if (head_.segment != noRegister && !hasAddress_)
      text.append(registerNames[head_.segment]).append(" ");
    if ((head_.bits & ~form_.bits & Address32) != 0 && !usesAddressSize_)
      text += "addr32 ";
    for (unsigned i = 0; i < straySizes_; ++i)
      text += "data16 ";
    if (strayRex_ && (head_.highReg | head_.highIndex | head_.highRm) == 0)
      text += "rex64 ";
    return {reader_.at, text + printOperation(operation, [&](const Operand& target) {
                          const std::int64_t distance = target.value + reader_.at;
                          return (distance < 0 ? "." : ".+") + std::to_string(distance);
                        })};
  }

private:
  bool fitsOpcode() {
    const unsigned variable = (form_.bits & Conditional) != 0    ? 15
                              : hasPlace(form_, Place::InOpcode) ? 7
                                                                 : 0;
    if ((head_.opcode & ~variable) != (form_.bits & 0xFF))
      return false;
    // 0x90 is an exchange only with a prefix that makes it more than eax with itself.
    const bool isNop = head_.opcode == 0x90 && head_.highRm == 0;
    if ((opcode_ == XCHG32ar && isNop) || ((opcode_ == NOP || opcode_ == PAUSE) && !isNop))
      return false;
    return (form_.bits & SecondByte) == 0 || reader_.take() == (form_.bits >> 8 & 0xFF);
  }

  bool fitsPrefixes() {
    const std::uint64_t bits = form_.bits;
    const std::uint64_t wanted = bits & PrefixMask;
    const std::uint64_t given = head_.bits & PrefixMask;
    if ((bits & ~head_.bits & (RexW | Address32)) != 0)
      return false;
    strayRex_ = (head_.bits & ~bits & RexW) != 0;
    if ((bits & Vex) != 0)
      return wanted == given && !strayRex_ && (head_.vvvv == 0 || hasPlace(form_, Place::Vvvv));
    const unsigned sizes = (bits & Operand16) != 0 || wanted == P66 ? 1 : 0;
    if (head_.sizePrefixes < sizes || (wanted > P66 && wanted != given) ||
        (strayRex_ && (form_.features & feature::Mode64) == 0))
      return false;
    straySizes_ = head_.sizePrefixes - sizes;
    strayRepeat_ = wanted <= P66 && given != 0;
    // Elsewhere these prefixes make another instruction, which the table lacks.
    const bool isScan = (bits & (MapMask | 0xFE)) == (M0F | 0xBC);
    return (!strayRepeat_ || (bits & MapMask) == 0 || isScan) &&
           (straySizes_ == 0 || sizes != 0 || (head_.bits & RexW) != 0);
  }

  bool readOperands() {
    const bool hasMemory = hasPlace(form_, Place::Memory);
    unsigned modRm = 0;
    if (hasMemory || hasPlace(form_, Place::Rm)) {
      modRm = reader_.take();
      if ((modRm >> 6 != 3) != hasMemory ||
          (!hasPlace(form_, Place::Reg) && (modRm >> 3 & 7) != (form_.bits >> 8 & 7)))
        return false;
    }
    for (unsigned i = 0; i < form_.operandCount(); ++i) {
      const OperandRow& row = form_.operands[i];
      std::optional<unsigned> number;
      switch (placeOf(row)) {
      case Place::Reg:
        number = (modRm >> 3 & 7) | head_.highReg;
        break;
      case Place::Rm:
        number = (modRm & 7) | head_.highRm;
        break;
      case Place::InOpcode:
        number = (head_.opcode & 7) | head_.highRm;
        break;
      case Place::Vvvv:
        number = head_.vvvv;
        break;
      case Place::Accumulator:
        number = 0;
        break;
      case Place::Memory:
        readAddress(modRm, &operands_[i]);
        break;
      case Place::Absolute:
        if ((head_.bits & Address32) != 0)
          return false;
        setAddress(&operands_[i], noRegister, noRegister, 1, reader_.takeSigned(8));
        break;
      default:
        if (const unsigned bytes = trailingBytes(row); bytes != 0)
          operands_[i] = immediate(readImmediate(row, bytes));
      }
      if (number && !setRegister(i, *number))
        return false;
    }
    return true;
  }

  /// Masks, counts and port numbers read best without a sign.
  std::int64_t readImmediate(const OperandRow& row, unsigned bytes) {
    const std::int64_t value = reader_.takeSigned(bytes);
    return placeOf(row) == Place::Immediate && bytes == 1 ? value & 0xFF : value;
  }

  bool setRegister(unsigned index, unsigned number) {
    const Bank bank = bankOf(form_.operands[index]);
    if (bank == Stack || bank == Mmx || bank == Segment)
      number &= 7;
    const bool isHigh = bank == Byte && !head_.hasRex && number >= 4;
    operands_[index] = use(isHigh ? AH + number - 4 : banks[bank].first + number);
    return number < banks[bank].count;
  }

  void readAddress(unsigned modRm, Operand* into) {
    const bool isNarrow = (head_.bits & Address32) != 0;
    const Register first = isNarrow ? EAX : RAX;
    const unsigned mod = modRm >> 6;
    const bool hasSib = (modRm & 7) == 4;
    const unsigned sib = hasSib ? reader_.take() : 4 << 3 | (modRm & 7);
    const unsigned index = (sib >> 3 & 7) | (hasSib ? head_.highIndex : 0);
    const bool hasBase = mod != 0 || (sib & 7) != 5;
    const Register base = hasBase    ? first + ((sib & 7) | head_.highRm)
                          : hasSib   ? noRegister
                          : isNarrow ? EIP
                                     : RIP;
    const unsigned bytes = mod == 1 ? 1 : mod == 2 || !hasBase ? 4 : 0;
    setAddress(into, base, index == 4 ? noRegister : first + index, 1 << (sib >> 6),
               bytes != 0 ? reader_.takeSigned(bytes) : 0);
    usesAddressSize_ = base != noRegister || index != 4;
  }

  void setAddress(Operand* into, Register base, Register index, int scale,
                  std::int64_t displacement) {
    into[baseOperand] = use(base);
    into[indexOperand] = use(index);
    into[scaleOperand] = immediate(scale | inSegment(head_.segment));
    into[displacementOperand] = immediate(displacement);
    hasAddress_ = true;
  }

  const InstructionRow& form_;
  const Head& head_;
  Reader reader_;
  Opcode opcode_;
  std::array<Operand, 8> operands_;
  unsigned straySizes_ = 0;
  bool strayRepeat_ = false, strayRex_ = false, hasAddress_ = false, usesAddressSize_ = false;
};

/// Moves and arithmetic between registers have a second encoding, which is that of their load.
std::optional<InstructionRow> reversed(Opcode opcode) {
  const Opcode load = memoryForm(opcode);
  if (load == 0 || rows[load].bits == rows[opcode].bits)
    return std::nullopt;
  InstructionRow form = rows[opcode];
  form.bits = rows[load].bits;
  for (OperandRow& operand : form.operands)
    if (const Place place = placeOf(operand); place == Place::Reg || place == Place::Rm)
      operand.field = field(place == Place::Reg ? Place::Rm : Place::Reg, bankOf(operand));
  return form;
}

std::optional<Disassembled> bestReading(Reader reader, std::uint32_t features, std::uint32_t wait) {
  const std::optional<Head> head = readHead(reader);
  if (!head)
    return std::nullopt;
  std::optional<Disassembled> best;
  unsigned fewestStrays = ~0U;
  const auto attempt = [&](Opcode opcode, const InstructionRow& form) {
    Reading reading(opcode, form, *head, reader);
    if (reading.fits() && reading.strayCount() < fewestStrays) {
      fewestStrays = reading.strayCount();
      best = reading.result();
    }
  };
  for (Opcode opcode = generic::count; opcode < opcodeCount && fewestStrays != 0; ++opcode) {
    const InstructionRow& row = rows[opcode];
    if ((row.bits & (MapMask | Vex | Twin | Wait | 0xF0)) !=
            ((head->bits & (MapMask | Vex)) | wait | (head->opcode & 0xF0)) ||
        row.syntax.empty() || (row.features & ~features) != 0)
      continue;
    attempt(opcode, row);
    if (const auto form = reversed(opcode))
      attempt(opcode, *form);
  }
  return best;
}

} // namespace

std::optional<Disassembled> disassemble(std::string_view bytes, std::uint32_t features) {
  bytes = bytes.substr(0, Encoded::mostBytes);
  if (bytes.starts_with('\x9B'))
    if (auto waiting = bestReading({bytes, 1}, features, Wait))
      return waiting;
  return bestReading({bytes}, features, 0);
}

} // namespace nj::x86
