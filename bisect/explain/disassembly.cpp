#include "bisect/explain/disassembly.h"

#include "bisect/explain/inquiry.h"
#include "bisect/explain/line_diff.h"
#include "bisect/explain/obstacle.h"
#include "harness/measure/elf_file.h"
#include "harness/support/tools.h"

#include <algorithm>

namespace nightjar::explain {
namespace {

/// A tool heads a function with only one of its names.
void addAliases(const std::vector<ElfFile::Function>& functions,
                std::map<std::string, Listing>& listings) {
  std::map<std::string, Listing> aliases;
  for (const ElfFile::Function& function : functions) {
    if (listings.contains(function.name))
      continue;
    Strings same;
    for (const ElfFile::Function& other : functions)
      if (other.address == function.address && other.size == function.size &&
          listings.contains(other.name))
        same.push_back(other.name);
    if (same.size() == 1)
      aliases[function.name] = listings.at(same[0]);
  }
  listings.merge(aliases);
}

std::string asText(const Strings& lines) {
  return lines.empty() ? "" : join(lines, "\n") + "\n";
}

} // namespace

std::map<std::string, Listing> Disassembler::read(const Path& object) const {
  const ElfFile file(object);
  if (!file.isElf())
    throw Obstacle("the objects are not ELF files; with link-time optimisation they hold no code");
  const std::vector<ElfFile::Function> functions = file.functions();
  std::map<std::string, std::uint64_t> sizes;
  for (const ElfFile::Function& function : functions)
    sizes[function.name] = function.size;
  const Strings tools = {triple_.empty() ? "objdump" : triple_ + "-objdump", "llvm-objdump-19",
                         "llvm-objdump"};
  for (const std::string& tool : tools) {
    if (!findTool(tool))
      continue;
    Command command{.words = {tool, "-d", "-r", "-z", "--no-show-raw-insn", object},
                    .limits = {.seconds = 600}};
    command.environment["LC_ALL"] = "C";
    const Outcome outcome = run(command);
    std::map<std::string, Listing> listings = readListings(outcome.output, sizes);
    if (!outcome.succeeded() || (listings.empty() && !functions.empty()))
      continue;
    addAliases(functions, listings);
    return listings;
  }
  throw Obstacle("none of {} can read the objects; install the Debian package llvm-19",
                 join(tools, ", "));
}

Listing Disassembler::listing(const Path& object, const std::string& function) {
  if (!listings_.contains(object))
    listings_.emplace(object, read(object));
  const std::map<std::string, Listing>& all = listings_.at(object);
  return all.contains(function) ? all.at(function) : Listing{};
}

std::string addDisassembly(Inquiry& inquiry) {
  constexpr std::size_t mostShown = 3;
  const Lab& lab = inquiry.lab;
  if (lab.symptom() == Symptom::CompileFailure)
    throw Obstacle("the bad compiler makes no code");
  if (lab.differing().empty())
    throw Obstacle("both compilers make the same objects");
  if (lab.symptom() == Symptom::CompileCost)
    throw Obstacle("the change is in the cost of compiling, not in the code");
  const Strings& sources = lab.workshop().program().sources;
  const bool isolated = !lab.hasExactCost() && !inquiry.explanation.blamedFunctions().empty();
  Strings shown;
  for (ExplainedFunction& function : inquiry.explanation.functions) {
    if (function.source.empty() || (!function.blamed && (isolated || shown.size() >= mostShown)))
      continue;
    const std::size_t source = std::ranges::find(sources, function.source) - sources.begin();
    Sides<Listing> listings;
    for (const Side side : bothSides)
      listings[side] =
          inquiry.disassembler.listing(lab.compiled(side)[source].object, function.name);
    const Sides<Strings> lines = nameLabels(listings);
    function.codeBefore = asText(lines.good);
    function.codeAfter = asText(lines.bad);
    function.diff = unifiedDiff(lines.good, lines.bad);
    if (!function.diff.empty())
      shown.push_back(demangle(function.name));
  }
  if (!shown.empty())
    return join(shown, ", ");
  if (inquiry.explanation.functions.empty())
    throw Obstacle("there is no function to show");
  return "the instructions of these functions are the same with both compilers";
}

} // namespace nightjar::explain
