// .debug_info: as much as a debugger needs to find the line table and to name each frame of a
// backtrace, inlined calls included. There are no types or variables.
//
// It is ordinary data with fixups, added before layout, so it prints as assembly like any other.
#pragma once

#include "compiler/mc/object.h"

namespace nj {

struct CodeRange {
  SymbolId start;
  SymbolId end = noSymbol;
};

struct SourceFunction {
  std::string_view name;
  std::string_view linkageName;
  std::uint32_t file = 0;
  std::uint32_t line = 0;
  bool isExternal = false;
};

/// The code of a function, or of one inlined call.
struct CodeScope {
  /// An index into CompileUnit::functions.
  std::uint32_t function;
  /// 0 for a function. A scope's inlined calls follow it, one deeper.
  std::uint32_t depth = 0;
  LineRow call;
  /// A function has one.
  std::vector<CodeRange> ranges;
};

struct CompileUnit {
  std::string name;
  std::string folder;
  std::string producer;
  /// One of DWARF's DW_LANG codes.
  std::uint16_t language = 0;
  std::vector<CodeRange> ranges;
  std::vector<SourceFunction> functions;
  std::vector<CodeScope> scopes;
};

/// A temporary symbol at the present end of the section.
SymbolId addDebugLabel(Object& object, SectionId section);

void addDebugInfo(Object& object, const CompileUnit& unit);

} // namespace nj
