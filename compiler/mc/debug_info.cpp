#include "compiler/mc/debug_info.h"

#include "compiler/mc/dwarf.h"
#include "compiler/mc/emitter.h"

#include <llvm/BinaryFormat/Dwarf.h>

namespace nj {
namespace {

using namespace llvm::dwarf;

enum Shape : std::uint8_t { EndOfChildren, Unit, Declaration, Definition, InlinedCall };

struct Abbreviation {
  Shape shape;
  Tag tag;
  bool hasChildren;
  /// Pairs of attribute and form, then zeros.
  std::uint8_t fields[16];
};

// clang-format off
constexpr Abbreviation abbreviations[] = {
    {Unit, DW_TAG_compile_unit, true,
     {DW_AT_producer, DW_FORM_string, DW_AT_language, DW_FORM_data2, DW_AT_name, DW_FORM_string,
      DW_AT_comp_dir, DW_FORM_string, DW_AT_stmt_list, DW_FORM_sec_offset,
      DW_AT_low_pc, DW_FORM_addr, DW_AT_ranges, DW_FORM_sec_offset}},
    {Declaration, DW_TAG_subprogram, false,
     {DW_AT_name, DW_FORM_string, DW_AT_linkage_name, DW_FORM_string, DW_AT_decl_file, DW_FORM_udata,
      DW_AT_decl_line, DW_FORM_udata, DW_AT_external, DW_FORM_flag, DW_AT_inline, DW_FORM_data1}},
    {Definition, DW_TAG_subprogram, true,
     {DW_AT_abstract_origin, DW_FORM_ref4, DW_AT_low_pc, DW_FORM_addr, DW_AT_high_pc, DW_FORM_data4}},
    {InlinedCall, DW_TAG_inlined_subroutine, true,
     {DW_AT_abstract_origin, DW_FORM_ref4, DW_AT_ranges, DW_FORM_sec_offset,
      DW_AT_call_file, DW_FORM_udata, DW_AT_call_line, DW_FORM_udata,
      DW_AT_call_column, DW_FORM_udata}},
};
// clang-format on

class InfoWriter {
public:
  InfoWriter(Object& object, const CompileUnit& unit)
      : object_(object), unit_(unit), addressBytes_(object.emitter.format().addressBytes),
        info_(object.sections[debugSection(object, ".debug_info")]),
        ranges_(debugSection(object, ".debug_ranges")) {}

  void write() {
    const std::uint64_t origin = info_.size();
    const std::uint64_t start = beginLength(info_);
    info_.appendInteger(4, 2); // The version.
    appendFixup(info_, {writeAbbreviations()}, 4);
    info_.appendInteger(addressBytes_, 1);
    writeUnit();
    std::vector<bool> isInlined(unit_.functions.size());
    for (const CodeScope& scope : unit_.scopes)
      if (scope.depth != 0)
        isInlined[scope.function] = true;
    for (const SourceFunction& function : unit_.functions) {
      declarations_.push_back(info_.size() - origin);
      writeDeclaration(function, isInlined[declarations_.size() - 1]);
    }
    std::uint32_t open = 0;
    for (const CodeScope& scope : unit_.scopes) {
      info_.appendZeros(open - scope.depth);
      writeScope(scope);
      open = scope.depth + 1;
    }
    info_.appendZeros(open + 1);
    endLength(info_, start);
  }

private:
  void number(std::uint64_t value) { appendUnsignedLeb(info_.bytes, value); }

  SymbolId writeAbbreviations() {
    const SectionId id = debugSection(object_, ".debug_abbrev");
    const SymbolId start = addDebugLabel(object_, id);
    std::string& bytes = object_.sections[id].bytes;
    for (const Abbreviation& row : abbreviations) {
      bytes += {static_cast<char>(row.shape), static_cast<char>(row.tag), row.hasChildren};
      bytes.append(reinterpret_cast<const char*>(row.fields)).append(2, '\0');
    }
    bytes += '\0';
    return start;
  }

  void writeRanges(const std::vector<CodeRange>& ranges) {
    appendFixup(info_, {addDebugLabel(object_, ranges_)}, 4);
    Section& list = object_.sections[ranges_];
    for (const CodeRange& range : ranges) {
      appendFixup(list, {range.start}, addressBytes_);
      appendFixup(list, {range.end}, addressBytes_);
    }
    list.appendZeros(std::uint64_t{2} * addressBytes_);
  }

  void writeUnit() {
    number(Unit);
    appendString(info_.bytes, unit_.producer);
    info_.appendInteger(unit_.language, 2);
    appendString(info_.bytes, unit_.name);
    appendString(info_.bytes, unit_.folder);
    // The line table comes after layout, at what is now the end of its section.
    appendFixup(info_, {addDebugLabel(object_, debugSection(object_, ".debug_line"))}, 4);
    info_.appendZeros(addressBytes_);
    writeRanges(unit_.ranges);
  }

  void writeDeclaration(const SourceFunction& function, bool isInlined) {
    number(Declaration);
    appendString(info_.bytes, function.name);
    appendString(info_.bytes, function.linkageName.empty() ? function.name : function.linkageName);
    number(function.file);
    number(function.line);
    number(function.isExternal ? 1 : 0);
    number(isInlined ? DW_INL_inlined : DW_INL_not_inlined);
  }

  void writeScope(const CodeScope& scope) {
    number(scope.depth == 0 ? Definition : InlinedCall);
    info_.appendInteger(declarations_[scope.function], 4);
    if (scope.depth == 0) {
      const CodeRange& code = scope.ranges.front();
      appendFixup(info_, {code.start}, addressBytes_);
      appendFixup(info_, {code.end, code.start}, 4);
      return;
    }
    writeRanges(scope.ranges);
    number(scope.call.file);
    number(scope.call.line);
    number(scope.call.column);
  }

  Object& object_;
  const CompileUnit& unit_;
  unsigned addressBytes_;
  Section& info_;
  SectionId ranges_;
  /// The offset in the unit of each function's entry.
  std::vector<std::uint64_t> declarations_;
};

} // namespace

SymbolId addDebugLabel(Object& object, SectionId section) {
  const SymbolId label = object.addTemporary(".Ldebug" + std::to_string(object.symbols.size()));
  object.define(label, section);
  return label;
}

void addDebugInfo(Object& object, const CompileUnit& unit) {
  InfoWriter(object, unit).write();
}

} // namespace nj
