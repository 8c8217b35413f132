#include "compiler/mc/line_table.h"

#include "compiler/mc/dwarf.h"
#include "compiler/mc/emitter.h"

#include <algorithm>

namespace nj {
namespace {

/// DWARF 5, section 7.22.
enum Standard : std::uint8_t {
  Extended,
  Copy,
  AdvanceAddress,
  AdvanceLine,
  SetFile,
  SetColumn,
  NegateStatement,
  SetBasicBlock,
  AddConstantAddress,
  SetPrologueEnd = 10,
  SetEpilogueBegin,
  SetInstructionSet,
  FirstSpecial,
};
enum ExtendedOpcode : std::uint8_t { EndSequence = 1, SetAddress, SetDiscriminator = 4 };
constexpr std::string_view operandCounts{"\0\1\1\1\1\0\0\0\1\0\0\1", FirstSpecial - 1};

/// A special opcode advances both address and line. These are the usual bounds of the latter.
constexpr int lineBase = -5;
constexpr int lineRange = 14;
constexpr std::uint64_t constantAdvance = (255 - FirstSpecial) / lineRange;

/// Version 5 describes the fields of its folders and files: a count, then content and form.
constexpr std::string_view folderFields = "\x01\x01\x08";
constexpr std::string_view fileFields = "\x02\x01\x08\x02\x0F";
constexpr std::string_view fileFieldsWithChecksum = "\x03\x01\x08\x02\x0F\x05\x1E";

class LineWriter {
public:
  explicit LineWriter(Object& object)
      : object_(object), files_(object.debug.files),
        table_(object.sections[debugSection(object, ".debug_line")]),
        addressBytes_(object.emitter.format().addressBytes), isVersion5_(files_.contains(0)) {}

  void write() {
    const std::uint64_t start = beginLength(table_);
    writeHeader();
    for (SectionId id = 0; id < object_.sections.size(); ++id)
      if (!object_.sections[id].lines.empty())
        writeSequence(id);
    endLength(table_, start);
  }

private:
  void byte(std::uint64_t value) { table_.appendInteger(value, 1); }
  void number(std::uint64_t value) { appendUnsignedLeb(table_.bytes, value); }
  void withNumber(Standard opcode, std::uint64_t value) {
    byte(opcode);
    number(value);
  }
  void extended(ExtendedOpcode opcode, std::size_t operandBytes) {
    withNumber(Extended, 1 + operandBytes);
    byte(opcode);
  }

  void writeHeader() {
    table_.appendInteger(isVersion5_ ? 5 : 4, 2);
    if (isVersion5_) {
      byte(addressBytes_);
      byte(0); // The size of a segment selector.
    }
    const std::uint64_t start = beginLength(table_);
    // The unit of addresses, the operations in an instruction, and whether rows are statements.
    table_.bytes += "\1\1\1";
    byte(lineBase);
    byte(lineRange);
    byte(FirstSpecial);
    table_.bytes += operandCounts;
    writeFiles(writeFolders());
    endLength(table_, start);
  }

  /// Folder 0 is that of the compilation, which version 4 leaves out.
  std::map<std::string_view, std::size_t> writeFolders() {
    std::map<std::string_view, std::size_t> numbers = {{"", 0}};
    std::string names;
    if (isVersion5_) {
      numbers.emplace(files_.at(0).folder, 0);
      appendString(names, files_.at(0).folder);
    }
    std::size_t count = 1;
    for (const auto& [ignored, file] : files_) {
      if (numbers.emplace(file.folder, count).second) {
        appendString(names, file.folder);
        ++count;
      }
    }
    if (isVersion5_) {
      table_.bytes += folderFields;
      number(count);
    }
    table_.bytes.append(names).append(isVersion5_ ? 0 : 1, '\0');
    return numbers;
  }

  void writeFiles(const std::map<std::string_view, std::size_t>& folders) {
    const SourceFile skipped{.name = "<unknown>"};
    const std::uint32_t last = files_.rbegin()->first;
    const bool hasChecksums =
        isVersion5_ && files_.size() == last + 1 &&
        std::ranges::all_of(files_, [](const auto& file) { return !file.second.checksum.empty(); });
    if (isVersion5_) {
      table_.bytes += hasChecksums ? fileFieldsWithChecksum : fileFields;
      number(last + 1);
    }
    for (std::uint32_t index = isVersion5_ ? 0 : 1; index <= last; ++index) {
      const SourceFile& file = files_.contains(index) ? files_.at(index) : skipped;
      appendString(table_.bytes, file.name.empty() ? skipped.name : file.name);
      number(folders.at(file.folder));
      if (hasChecksums)
        table_.bytes += file.checksum;
      else if (!isVersion5_)
        table_.appendZeros(2); // Its time and size.
    }
    if (!isVersion5_)
      byte(0);
  }

  void advanceAndCopy(std::int64_t lines, std::uint64_t bytes) {
    if (lines < lineBase || lines >= lineBase + lineRange) {
      byte(AdvanceLine);
      appendSignedLeb(table_.bytes, lines);
      lines = 0;
    }
    const std::uint64_t special = FirstSpecial + (lines - lineBase);
    const std::uint64_t reach = (255 - special) / lineRange;
    if (bytes > reach + constantAdvance) {
      withNumber(AdvanceAddress, bytes);
      bytes = 0;
    } else if (bytes > reach) {
      byte(AddConstantAddress);
      bytes -= constantAdvance;
    }
    byte(lines == 0 && bytes == 0 ? std::uint64_t{Copy} : special + bytes * lineRange);
  }

  void writeState(const LineRow& row, const LineRow& last) {
    if (row.file != last.file)
      withNumber(SetFile, row.file);
    if (row.column != last.column)
      withNumber(SetColumn, row.column);
    if (row.discriminator != 0) {
      std::string operand;
      appendUnsignedLeb(operand, row.discriminator);
      extended(SetDiscriminator, operand.size());
      table_.bytes += operand;
    }
    if (row.instructionSet != last.instructionSet)
      withNumber(SetInstructionSet, row.instructionSet);
    if (((row.flags ^ last.flags) & LineRow::Statement) != 0)
      byte(NegateStatement);
    if ((row.flags & LineRow::BasicBlock) != 0)
      byte(SetBasicBlock);
    if ((row.flags & LineRow::PrologueEnd) != 0)
      byte(SetPrologueEnd);
    if ((row.flags & LineRow::EpilogueBegin) != 0)
      byte(SetEpilogueBegin);
  }

  void writeSequence(SectionId id) {
    const Section& code = object_.sections[id];
    const std::uint64_t end = code.size();
    LineRow last{.offset = code.lines.front().offset};
    extended(SetAddress, addressBytes_);
    appendFixup(
        table_,
        {.symbol = object_.sectionSymbol(id), .addend = static_cast<std::int64_t>(last.offset)},
        addressBytes_);
    for (const LineRow& row : code.lines) {
      writeState(row, last);
      advanceAndCopy(std::int64_t{row.line} - last.line, row.offset - last.offset);
      last = row;
    }
    if (end != last.offset)
      withNumber(AdvanceAddress, end - last.offset);
    extended(EndSequence, 0);
  }

  Object& object_;
  const std::map<std::uint32_t, SourceFile>& files_;
  Section& table_;
  unsigned addressBytes_;
  bool isVersion5_;
};

} // namespace

std::string directiveFor(const LineRow& row, const LineRow& before) {
  std::string text = "\t.loc\t" + std::to_string(row.file) + " " + std::to_string(row.line) + " " +
                     std::to_string(row.column);
  if ((row.flags & LineRow::PrologueEnd) != 0)
    text += " prologue_end";
  if (((row.flags ^ before.flags) & LineRow::Statement) != 0)
    text += (row.flags & LineRow::Statement) != 0 ? " is_stmt 1" : " is_stmt 0";
  return text;
}

void addLineTable(Object& object) {
  if (!object.debug.files.empty())
    LineWriter(object).write();
}

} // namespace nj
