#include "compiler/mc/source_map.h"

#include "compiler/mc/line_table.h"

#include <llvm/IR/DebugInfoMetadata.h>

#include <algorithm>

namespace nj {

std::uint32_t SourceMap::fileNumber(std::string_view folder, std::string_view name) {
  const auto [entry, isNew] = files_.try_emplace({folder, name}, files_.size() + 1);
  if (isNew)
    object_.debug.files[entry->second] = {std::string(folder), std::string(name)};
  return entry->second;
}

std::uint32_t SourceMap::functionNumber(const llvm::DISubprogram& source) {
  const auto [entry, isNew] = functions_.try_emplace(&source, unit_.functions.size());
  if (isNew)
    unit_.functions.push_back({source.getName(), source.getLinkageName(),
                               fileNumber(source.getDirectory(), source.getFilename()),
                               source.getLine(), !source.isLocalToUnit()});
  return entry->second;
}

SymbolId SourceMap::addLabel() {
  const Symbol& label =
      labels_.emplace_back(Symbol{.name = ".Lscope" + std::to_string(labels_.size()),
                                  .section = section_,
                                  .value = object_.sections[section_].size(),
                                  .binding = STB_LOCAL,
                                  .isTemporary = true});
  if (object_.keepsListing)
    object_.list(section_, label.value, label.name + ":");
  return labels_.size() - 1;
}

void SourceMap::addRow(LineRow row) {
  Section& section = object_.sections[section_];
  row.offset = section.size();
  section.lines.push_back(row);
  if (object_.keepsListing)
    object_.list(section_, row.offset, directiveFor(row, lastRow_));
  lastRow_ = row;
}

void SourceMap::beginFunction(const llvm::DISubprogram& source, const Function& code,
                              SectionId section) {
  if (const llvm::DICompileUnit* unit = source.getUnit(); unit != nullptr && unit_.scopes.empty())
    unit_ = {unit->getFilename().str(), unit->getDirectory().str(),
             "Nightjar behind " + unit->getProducer().str(),
             static_cast<std::uint16_t>(unit->getSourceLanguage())};
  section_ = section;
  isInPrologue_ = true;
  const std::uint32_t function = functionNumber(source);
  calls_ = {{{.function = function, .ranges = {{addLabel()}}}}};
  callsBySite_.clear();
  openCalls_ = {0};
  addRow({.file = unit_.functions[function].file,
          .line = source.getScopeLine() != 0 ? source.getScopeLine() : source.getLine()});
  object_.onLocation = [this, &code](SectionId, std::uint32_t location) {
    // Location 1 is the function's own line, which has its row.
    if (location > 1 || !isInPrologue_)
      moveTo(code.locations[location]);
  };
}

void SourceMap::moveTo(const SourceLocation& location) {
  // What the optimiser has merged from several lines stays with the line before it.
  if (location.line == 0)
    return;
  if (location.node != nullptr)
    enterCallsOf(*location.node);
  LineRow row{.file = fileNumber(location.directory, location.file),
              .line = location.line,
              .column = location.column};
  const bool isSameLine = row.file == lastRow_.file && row.line == lastRow_.line;
  if (isInPrologue_)
    row.flags |= LineRow::PrologueEnd;
  else if (isSameLine)
    row.flags = 0;
  if (isInPrologue_ || !isSameLine || row.column != lastRow_.column)
    addRow(row);
  isInPrologue_ = false;
}

void SourceMap::enterCallsOf(const llvm::DILocation& location) {
  llvm::SmallVector<const llvm::DILocation*, 8> inlined;
  for (const llvm::DILocation* at = &location; at->getInlinedAt() != nullptr;
       at = at->getInlinedAt())
    inlined.push_back(at);
  llvm::SmallVector<std::uint32_t, 8> path = {0};
  for (const llvm::DILocation* inside : llvm::reverse(inlined)) {
    const llvm::DILocation& site = *inside->getInlinedAt();
    const llvm::DISubprogram& callee = *inside->getScope()->getSubprogram();
    const auto [entry, isNew] = callsBySite_.try_emplace({&site, &callee}, calls_.size());
    if (isNew) {
      calls_[path.back()].children.push_back(entry->second);
      calls_.push_back({{.function = functionNumber(callee),
                         .depth = static_cast<std::uint32_t>(path.size()),
                         .call = {.file = fileNumber(site.getDirectory(), site.getFilename()),
                                  .line = site.getLine(),
                                  .column = site.getColumn()}}});
    }
    path.push_back(entry->second);
  }
  const std::size_t kept = std::ranges::mismatch(path, openCalls_).in1 - path.begin();
  if (kept == path.size() && kept == openCalls_.size())
    return;
  const SymbolId label = addLabel();
  leaveCalls(kept, label);
  for (const std::uint32_t call : llvm::drop_begin(path, kept)) {
    calls_[call].scope.ranges.push_back({label});
    openCalls_.push_back(call);
  }
}

void SourceMap::leaveCalls(std::size_t kept, SymbolId label) {
  for (; openCalls_.size() > kept; openCalls_.pop_back())
    calls_[openCalls_.back()].scope.ranges.back().end = label;
}

void SourceMap::endFunction() {
  object_.onLocation = nullptr;
  leaveCalls(0, addLabel());
  const CodeRange code = calls_[0].scope.ranges[0];
  if (!unit_.ranges.empty() && labels_[unit_.ranges.back().end].section == section_)
    unit_.ranges.back().end = code.end;
  else
    unit_.ranges.push_back(code);
  for (std::vector<std::uint32_t> waiting = {0}; !waiting.empty();) {
    Call& call = calls_[waiting.back()];
    waiting.pop_back();
    waiting.insert(waiting.end(), call.children.rbegin(), call.children.rend());
    unit_.scopes.push_back(std::move(call.scope));
  }
}

void SourceMap::finish() {
  if (unit_.scopes.empty())
    return;
  const SymbolId first = object_.symbols.size();
  for (Symbol& label : labels_)
    object_.addSymbol(std::move(label));
  const auto renumber = [first](std::vector<CodeRange>& ranges) {
    for (CodeRange& range : ranges)
      range = {first + range.start, first + range.end};
  };
  renumber(unit_.ranges);
  for (CodeScope& scope : unit_.scopes)
    renumber(scope.ranges);
  addDebugInfo(object_, unit_);
}

} // namespace nj
