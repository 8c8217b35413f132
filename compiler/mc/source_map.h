// Follows a target's emitter through the functions that have debug information, and records which
// line and which inlined call each instruction belongs to.
//
// A linked module may have many compile units. They become one, named after the first; each line
// still names its own file.
#pragma once

#include "compiler/mc/debug_info.h"

#include <llvm/ADT/DenseMap.h>

namespace llvm {
class DILocation;
class DISubprogram;
} // namespace llvm

namespace nj {

class SourceMap {
public:
  explicit SourceMap(Object& object) : object_(object) {}

  /// Round Emitter::emitFunction().
  void beginFunction(const llvm::DISubprogram& source, const Function& code, SectionId section);
  void endFunction();
  /// Adds .debug_info, if any function had debug information.
  void finish();

private:
  struct Call {
    CodeScope scope;
    std::vector<std::uint32_t> children;
  };

  std::uint32_t fileNumber(std::string_view folder, std::string_view name);
  std::uint32_t functionNumber(const llvm::DISubprogram& source);
  /// At the present end of the section. Gives an index into `labels_`.
  SymbolId addLabel();
  void addRow(LineRow row);
  void moveTo(const SourceLocation& location);
  void enterCallsOf(const llvm::DILocation& location);
  void leaveCalls(std::size_t kept, SymbolId label);

  Object& object_;
  CompileUnit unit_;
  std::map<std::pair<std::string_view, std::string_view>, std::uint32_t> files_;
  llvm::DenseMap<const llvm::DISubprogram*, std::uint32_t> functions_;
  LineRow lastRow_;
  /// They join the object only at the end. Some passes order by symbol numbers, so taking numbers
  /// earlier would make the code differ from that without debug information.
  std::vector<Symbol> labels_;

  /// Of the present function, which is call 0.
  SectionId section_ = noSection;
  bool isInPrologue_ = false;
  std::vector<Call> calls_;
  llvm::DenseMap<std::pair<const llvm::DILocation*, const llvm::DISubprogram*>, std::uint32_t>
      callsBySite_;
  /// Those that the last instruction lay in, from the outermost.
  std::vector<std::uint32_t> openCalls_;
};

} // namespace nj
