// `.file` and `.loc`, and the lines of the input itself when that has none.
#include "compiler/assembler/assembler.h"
#include "compiler/assembler/numbers.h"
#include "compiler/mc/debug_info.h"

#include <filesystem>
#include <limits>
#include <utility>

namespace nj::assembler {
namespace {

constexpr std::int64_t largestFile = 1 << 16;
constexpr std::int64_t largestWord = std::numeric_limits<std::uint32_t>::max();
/// DW_LANG_Mips_Assembler, which every assembler uses.
constexpr std::uint16_t assemblyLanguage = 0x8001;

/// What the input says of its source is of more use than its own lines.
void forgetOwnLines(Assembler& assembler) {
  if (std::exchange(assembler.lines.ownFiles, {}).empty())
    return;
  assembler.object().debug.files.clear();
  for (Section& section : assembler.object().sections)
    section.lines.clear();
}

std::string readPath(Cursor& cursor) {
  const char* start = cursor.position();
  std::string path = cursor.string();
  if (path.find('\0') != std::string::npos)
    throw SyntaxError(start, "a file's name cannot hold a zero byte");
  return path;
}

/// .file "name", or .file number ["folder"] "name" [md5 sum] [source "text"]
void file(Assembler& assembler, Cursor& cursor, int /*variant*/) {
  if (cursor.peek() == '"') {
    assembler.object().sourceName = readPath(cursor);
    return;
  }
  const char* start = cursor.position();
  const std::uint32_t number = assembler.constantIn(cursor, 0, largestFile, "the file's number");
  SourceFile named{.name = readPath(cursor)};
  if (cursor.peek() == '"')
    named.folder = std::exchange(named.name, readPath(cursor));
  if (cursor.acceptWord("md5")) {
    const std::string_view digits = cursor.word();
    const std::optional<WideInteger> sum = integerOf(digits);
    if (!sum)
      throw SyntaxError(digits.begin(), "expected a number of 128 bits");
    for (int shift = 120; shift >= 0; shift -= 8)
      named.checksum += static_cast<char>(*sum >> shift);
  }
  if (cursor.acceptWord("source"))
    cursor.string();
  forgetOwnLines(assembler);
  assembler.input.spend(2 * sizeof named);
  const auto [entry, isNew] = assembler.object().debug.files.try_emplace(number, named);
  if (entry->second.name != named.name)
    throw SyntaxError(start, "this number is that of \"" + entry->second.name + "\" already");
}

void readLocationOption(Assembler& assembler, Cursor& cursor, LineRow& row) {
  if (cursor.acceptWord("basic_block")) {
    row.flags |= LineRow::BasicBlock;
  } else if (cursor.acceptWord("prologue_end")) {
    row.flags |= LineRow::PrologueEnd;
  } else if (cursor.acceptWord("epilogue_begin")) {
    row.flags |= LineRow::EpilogueBegin;
  } else if (cursor.acceptWord("is_stmt")) {
    row.flags &= ~LineRow::Statement;
    row.flags |= assembler.constantIn(cursor, 0, 1, "is_stmt") != 0 ? LineRow::Statement : 0;
  } else if (cursor.acceptWord("isa")) {
    row.instructionSet = assembler.constantIn(cursor, 0, 255, "the instruction set");
  } else if (cursor.acceptWord("discriminator")) {
    row.discriminator = assembler.constantIn(cursor, 0, largestWord, "the discriminator");
  } else if (cursor.acceptWord("view")) {
    // GCC numbers the rows at one address. Debuggers do without, so each is the first.
    if (cursor.peek() == '-' || isDigit(cursor.peek()))
      assembler.constant(cursor);
    else
      assembler.symbols.assign(cursor.name("a symbol"), {}, true);
  } else {
    cursor.fail("unknown option of .loc");
  }
}

/// .loc file line [column] [option...]
void location(Assembler& assembler, Cursor& cursor, int /*variant*/) {
  LineState& lines = assembler.lines;
  const char* start = cursor.position();
  LineRow row{.flags = static_cast<std::uint8_t>(lines.row.flags & LineRow::Statement)};
  row.file = assembler.constantIn(cursor, 0, largestFile, "the file's number");
  if (!assembler.object().debug.files.contains(row.file) || !lines.ownFiles.empty())
    throw SyntaxError(start, "no .file has given this number");
  row.line = assembler.constantIn(cursor, 0, largestWord, "the line");
  if (isDigit(cursor.peek()))
    row.column = assembler.constantIn(cursor, 0, largestWord, "the column");
  while (!cursor.atEnd())
    readLocationOption(assembler, cursor, row);
  recordLine(assembler, false);
  lines.row = row;
  lines.isWaiting = true;
}

constexpr Directive directives[] = {{".file", file}, {".loc", location}};

void addRow(Assembler& assembler, LineRow row) {
  assembler.input.spend(2 * sizeof row);
  row.offset = assembler.present().size();
  assembler.present().lines.push_back(row);
}

} // namespace

void recordLine(Assembler& assembler, bool isInstruction) {
  LineState& lines = assembler.lines;
  if (std::exchange(lines.isWaiting, false))
    return addRow(assembler, lines.row);
  auto& files = assembler.object().debug.files;
  if (!isInstruction || !assembler.options.describesSource || files.size() != lines.ownFiles.size())
    return;
  const Sources& sources = assembler.input.sources;
  const SourceLine place = sources.lineOf(sources.outermost(assembler.input.origin()));
  const auto [entry, isNew] = lines.ownFiles.try_emplace(place.file, files.size() + 1);
  if (isNew)
    files[entry->second] = {.name = std::string(place.file)};
  const std::vector<LineRow>& rows = assembler.present().lines;
  if (rows.empty() || rows.back().file != entry->second || rows.back().line != place.line)
    addRow(assembler, {.file = entry->second, .line = place.line});
}

void describeSource(Assembler& assembler, const std::string& name) {
  if (assembler.lines.ownFiles.empty())
    return;
  Object& object = assembler.object();
  std::error_code ignored;
  CompileUnit unit{name, std::filesystem::current_path(ignored), "Nightjar", assemblyLanguage};
  for (SectionId id = 0; id < object.sections.size(); ++id) {
    if (object.sections[id].lines.empty())
      continue;
    const SymbolId start = addDebugLabel(object, id);
    object.symbols[start].value = 0;
    unit.ranges.push_back({start, addDebugLabel(object, id)});
  }
  addDebugInfo(object, unit);
}

std::span<const Directive> lineDirectives() {
  return directives;
}

} // namespace nj::assembler
