// Which functions: by what they execute and how large they are where that tells, and otherwise by
// splicing the good and the bad object.
#include "bisect/explain/inquiry.h"
#include "bisect/explain/obstacle.h"
#include "bisect/explain/splice.h"
#include "harness/measure/elf_file.h"

#include <algorithm>
#include <cmath>
#include <deque>

namespace nightjar::explain {
namespace {

using Functions = std::vector<ExplainedFunction>;

constexpr std::size_t mostListed = 10;
constexpr double blamedShare = 0.2;

std::optional<double>& sideOf(BeforeAfter& amount, Side side) {
  return side == Side::Good ? amount.before : amount.after;
}

/// Every function of the program. Counts go by name alone, so they are given to the first suspect
/// that has a function of that name.
Functions survey(const Inquiry& inquiry) {
  const Lab& lab = inquiry.lab;
  Parts sources = inquiry.suspects;
  for (std::size_t i = 0; i < lab.compiled(Side::Bad).size(); ++i)
    if (std::ranges::count(inquiry.suspects, i) == 0)
      sources.push_back(i);
  Functions functions;
  std::map<std::string, std::size_t> byName;
  for (const std::size_t source : sources) {
    std::map<std::string, BeforeAfter> sizes;
    for (const Side side : bothSides)
      for (const ElfFile::Function& each : ElfFile(lab.compiled(side)[source].object).functions())
        sideOf(sizes[each.name], side) = static_cast<double>(each.size);
    for (const auto& [name, bytes] : sizes) {
      byName.emplace(name, functions.size());
      functions.push_back({.name = name, .source = inquiry.source(source), .bytes = bytes});
    }
  }
  if (!lab.end(Side::Good).count || !lab.end(Side::Bad).count)
    return functions;
  for (const Side side : bothSides) {
    for (const auto& [name, count] : lab.end(side).count->functions) {
      if (byName.emplace(name, functions.size()).second)
        functions.push_back({.name = name});
      BeforeAfter& instructions = functions[byName.at(name)].instructions;
      instructions = {instructions.before.value_or(0), instructions.after.value_or(0)};
      sideOf(instructions, side) = static_cast<double>(count);
    }
  }
  return functions;
}

class Search {
public:
  explicit Search(Inquiry& inquiry) : inquiry_(inquiry), lab_(inquiry.lab), all_(survey(inquiry)) {}

  std::string run();
  /// The blamed ones, then those that changed most in either direction.
  Functions listed() const;

private:
  double growthOf(const ExplainedFunction& function) const;
  bool hasOtherCode(const ExplainedFunction& function) const;
  std::string byGrowth();
  std::string bySplicing();
  std::optional<std::string> splice(const std::vector<Sides<Compilation>>& objects);
  std::string blame(std::size_t source, const Splice::Unit& unit);

  Inquiry& inquiry_;
  Lab& lab_;
  Functions all_;
  std::string lastObstacle_;
};

double Search::growthOf(const ExplainedFunction& function) const {
  return (lab_.symptom() == Symptom::RunCount ? function.instructions : function.bytes).growth();
}

bool Search::hasOtherCode(const ExplainedFunction& function) const {
  if (function.source.empty() || function.bytes.before != function.bytes.after)
    return !function.source.empty();
  const Strings& sources = lab_.workshop().program().sources;
  const std::size_t source = std::ranges::find(sources, function.source) - sources.begin();
  try {
    return inquiry_.disassembler.listing(lab_.compiled(Side::Good)[source].object, function.name) !=
           inquiry_.disassembler.listing(lab_.compiled(Side::Bad)[source].object, function.name);
  } catch (const Obstacle&) {
    return false;
  }
}

std::string Search::byGrowth() {
  std::ranges::sort(all_, {}, [&](const ExplainedFunction& function) {
    return std::tuple(-growthOf(function), function.name, function.source);
  });
  if (all_.empty() || all_.front().name == "(elsewhere)") {
    if (inquiry_.suspects.empty() || lab_.symptom() == Symptom::Size)
      throw Obstacle("the growth is outside every function that has a symbol");
    return bySplicing() + "\nthe extra instructions are in code without symbols, such as a shared "
                          "library";
  }
  const auto shareOf = [&](const ExplainedFunction& each) {
    return growthOf(each) / lab_.growth();
  };
  const std::string top = demangle(all_.front().name);
  if (shareOf(all_.front()) < blamedShare)
    return fmt::format("the growth is spread over many functions; {} has the most, with {}", top,
                       percent(shareOf(all_.front())));
  if (!hasOtherCode(all_.front()) && !inquiry_.suspects.empty() &&
      ElfFile(lab_.compiled(Side::Bad)[inquiry_.suspects[0]].object).isElf()) {
    const std::string effect =
        fmt::format("{} has {} of the growth, though its own code is the same", top,
                    percent(shareOf(all_.front())));
    try {
      const std::string cause = bySplicing();
      // If only data is to blame, the function that works on it is the place to look.
      if (std::ranges::none_of(all_, [](const ExplainedFunction& function) {
            return function.blamed && (function.bytes.before || function.bytes.after);
          }))
        all_.front().blamed = true;
      return cause + "\n" + effect;
    } catch (const Obstacle& obstacle) {
      throw Obstacle("{}, and the cause was not found: {}", effect, obstacle.what());
    }
  }
  Strings notes;
  double explained = 0;
  for (ExplainedFunction& function : all_) {
    if (shareOf(function) < blamedShare || explained > 1 - blamedShare)
      break;
    if (!notes.empty() && !hasOtherCode(function))
      continue;
    function.blamed = true;
    explained += shareOf(function);
    notes.push_back(fmt::format("{} has {}", demangle(function.name), percent(shareOf(function))));
  }
  return join(notes, ", and ") + " of the growth" +
         (explained > 1.05 ? " (others shrank, as when inlining changes)" : "");
}

std::string Search::blame(std::size_t source, const Splice::Unit& unit) {
  Strings names;
  for (const std::string& variable : unit.variables) {
    names.push_back("the initial value of " + demangle(variable));
    all_.push_back({demangle(variable) + " (data)", inquiry_.source(source), true});
  }
  for (const std::string& name : unit.functions) {
    names.push_back(demangle(name));
    for (ExplainedFunction& function : all_)
      if (function.name == name && function.source == inquiry_.source(source))
        function.blamed = true;
  }
  return join(names, ", ");
}

/// `objects` has one pair for each suspect. Nothing if mixes of them tell nothing.
std::optional<std::string> Search::splice(const std::vector<Sides<Compilation>>& objects) {
  std::deque<Splice> splices;
  std::vector<std::pair<std::size_t, std::size_t>> units;
  for (const Sides<Compilation>& pair : objects) {
    splices.emplace_back(Sides<std::string>{readFile(pair.good.object), readFile(pair.bad.object)});
    for (std::size_t unit = 0; unit < splices.back().units().size(); ++unit)
      units.emplace_back(splices.size() - 1, unit);
  }
  std::vector<Sides<Path>> paths;
  while (paths.size() < objects.size())
    paths.push_back({lab_.workshop().newPath(".o"), lab_.workshop().newPath(".o")});
  const auto mix = [&](const Parts& bad) {
    std::vector<Parts> badUnits(objects.size());
    for (const std::size_t part : bad)
      badUnits[units[part].first].push_back(units[part].second);
    Strings linked = lab_.objects({});
    for (std::size_t i = 0; i < objects.size(); ++i) {
      const Sides<std::string> mixed = splices[i].mix(badUnits[i]);
      for (const Side side : bothSides)
        writeFile(paths[i][side], mixed[side]);
      const auto place = std::ranges::find(
          linked, lab_.compiled(Side::Good)[inquiry_.suspects[i]].object.string());
      *place = paths[i].good;
      linked.insert(place + 1, paths[i].bad);
    }
    return linked;
  };
  const double share = objects.size() == 1 ? inquiry_.share : 1;
  const std::optional<Isolation> found = isolate(
      units.size(), [&](const Parts& bad) { return lab_.shows(mix(bad), share); }, lab_.rechecks());
  // Unless a cure confirms it, a failure may be the mix's own: most of those are crashes.
  if (!found || (!found->cures && lab_.symptom() == Symptom::RunFailure &&
                 (lab_.end(Side::Bad).outputHash.empty() ||
                  lab_.observe(mix(found->parts)).status != lab_.end(Side::Bad).status))) {
    const Execution control = lab_.observe(mix({}));
    lastObstacle_ = stageOf(control.status) == Stage::Compiling
                        ? "the spliced objects do not link: " + control.detail
                        : fmt::format("no mix with a few of the {} that differ shows the change "
                                      "for certain",
                                      plural(units.size(), "function"));
    return std::nullopt;
  }
  Strings names;
  for (const std::size_t part : found->parts) {
    const auto [file, unit] = units[part];
    names.push_back(blame(inquiry_.suspects[file], splices[file].units()[unit]));
  }
  return describeIsolation(join(names, ", "), *found, units.size());
}

std::string Search::bySplicing() {
  inquiry_.firstSuspect();
  std::vector<Sides<Compilation>> plain;
  std::vector<Sides<Compilation>> divided;
  bool dividingHelps = false;
  bool dividingWorks = true;
  for (const std::size_t source : inquiry_.suspects) {
    plain.push_back({lab_.compiled(Side::Good)[source], lab_.compiled(Side::Bad)[source]});
    divided.emplace_back();
    for (const Side side : bothSides) {
      divided.back()[side] =
          lab_.workshop().compile(side, source, {"-ffunction-sections", "-fdata-sections"});
      dividingWorks = dividingWorks && divided.back()[side].succeeded();
      dividingHelps = dividingHelps || divided.back()[side].hash != plain.back()[side].hash;
    }
  }
  // Sections of their own give the finest pieces, but may also make the change go away.
  if (dividingWorks && dividingHelps)
    if (const std::optional<std::string> note = splice(divided))
      return *note;
  if (const std::optional<std::string> note = splice(plain))
    return *note;
  throw Obstacle("{}", lastObstacle_);
}

std::string Search::run() {
  if (lab_.hasExactCost())
    return byGrowth();
  if (lab_.symptom() == Symptom::LinkFailure)
    throw Obstacle("the program does not link, so its functions cannot be mixed");
  return bySplicing();
}

Functions Search::listed() const {
  const auto isSuspect = [&](const std::size_t source, const ExplainedFunction& function) {
    return inquiry_.source(source) == function.source;
  };
  Functions functions = all_;
  std::erase_if(functions, [&](const ExplainedFunction& function) {
    constexpr double negligible = 0.005;
    if (lab_.hasExactCost())
      return !function.blamed && std::abs(growthOf(function)) < lab_.growth() * negligible;
    return !function.blamed && (growthOf(function) == 0 ||
                                std::ranges::none_of(inquiry_.suspects, [&](std::size_t source) {
                                  return isSuspect(source, function);
                                }));
  });
  const auto sortBy = [&](auto weight) {
    std::ranges::sort(functions, {}, [&](const ExplainedFunction& function) {
      return std::tuple(!function.blamed, -weight(growthOf(function)), function.name);
    });
  };
  sortBy([](double growth) { return std::abs(growth); });
  const std::size_t blamed = std::ranges::count(functions, true, &ExplainedFunction::blamed);
  functions.resize(std::min(functions.size(), std::max(blamed, mostListed)));
  sortBy([](double growth) { return growth; });
  return functions;
}

} // namespace

std::string findFunctions(Inquiry& inquiry) {
  if (inquiry.lab.liesInLinking() && inquiry.lab.symptom() != Symptom::RunCount)
    throw Obstacle("the change is not in the program's own code");
  Search search(inquiry);
  inquiry.explanation.functions = search.listed();
  std::string note = search.run();
  inquiry.explanation.functions = search.listed();
  return note;
}

} // namespace nightjar::explain
