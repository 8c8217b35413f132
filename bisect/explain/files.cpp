// Which object file: links mixes of good and bad objects, or compares what each file costs to
// compile.
#include "bisect/explain/inquiry.h"
#include "bisect/explain/obstacle.h"
#include "harness/measure/elf_file.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace nightjar::explain {
namespace {

/// A file is blamed for a cost if it accounts for this much of the growth.
constexpr double blamedShare = 0.2;
constexpr std::size_t mostListed = 8;

using Amounts = std::vector<std::pair<std::size_t, BeforeAfter>>;

std::string blame(Inquiry& inquiry, const Parts& sources) {
  inquiry.suspects = sources;
  Strings names;
  for (const std::size_t source : sources) {
    names.push_back(inquiry.source(source));
    inquiry.explanation.files.push_back({names.back(), true});
  }
  return join(names, ", ");
}

std::string isolateFiles(Inquiry& inquiry) {
  Lab& lab = inquiry.lab;
  const Parts differing = lab.differing();
  const auto sourcesOf = [&](Parts parts) {
    for (std::size_t& part : parts)
      part = differing[part];
    return parts;
  };
  const std::optional<Isolation> found = isolate(
      differing.size(), [&](const Parts& bad) { return lab.shows(lab.objects(sourcesOf(bad))); },
      lab.rechecks());
  if (!found)
    throw Obstacle(
        "{} of {} differ, and no mix with a few of them bad shows the change for certain",
        differing.size(), plural(lab.compiled(Side::Bad).size(), "object"));
  const std::string names = blame(inquiry, sourcesOf(found->parts));
  if (lab.compiled(Side::Bad).size() == 1)
    return names + ", the only source";
  return describeIsolation(names, *found, differing.size());
}

std::string rankFiles(Inquiry& inquiry, Amounts amounts, double growth) {
  std::ranges::sort(amounts, {}, [](const auto& entry) {
    return std::pair(-entry.second.growth(), entry.first);
  });
  amounts.resize(std::min(amounts.size(), mostListed));
  Strings notes;
  for (const auto& [source, amount] : amounts) {
    const double share = amount.growth() / growth;
    inquiry.explanation.files.push_back({inquiry.source(source), share >= blamedShare, amount});
    if (share < blamedShare)
      continue;
    inquiry.suspects.push_back(source);
    notes.push_back(fmt::format("{} accounts for {}", inquiry.source(source), percent(share)));
  }
  if (amounts.empty() || amounts.front().second.growth() <= 0)
    throw Obstacle("no file accounts for any of the growth by itself");
  inquiry.share = amounts.front().second.growth() / growth;
  if (!notes.empty())
    return join(notes, ", and ") + " of the growth";
  inquiry.suspects = {amounts.front().first};
  return fmt::format("the growth is spread over many files; {} has the most, with {}",
                     inquiry.source(amounts.front().first), percent(inquiry.share));
}

/// What a file's own functions executed more, which tells which mixes are worth a run.
double ownGrowth(const Lab& lab, std::size_t source) {
  double growth = 0;
  for (const Side side : bothSides) {
    const std::map<std::string, std::uint64_t>& counts = lab.end(side).count->functions;
    for (const ElfFile::Function& function : ElfFile(lab.compiled(side)[source].object).functions())
      if (counts.contains(function.name))
        growth += (side == Side::Good ? -1 : 1) * static_cast<double>(counts.at(function.name));
  }
  return growth;
}

std::string countFiles(Inquiry& inquiry) {
  constexpr std::size_t mostMixes = 6;
  Lab& lab = inquiry.lab;
  std::set<std::pair<double, std::size_t>> byPromise;
  for (const std::size_t source : lab.differing())
    byPromise.emplace(-ownGrowth(lab, source), source);
  Amounts amounts;
  double explained = 0;
  for (const auto& [promise, source] : byPromise) {
    if (amounts.size() == mostMixes || explained > lab.growth() * (1 - blamedShare))
      break;
    if (const std::optional<double> cost = lab.cost(lab.objects({source}))) {
      amounts.emplace_back(source, BeforeAfter{lab.amounts().good, cost});
      explained += amounts.back().second.growth();
    }
  }
  // A file can also cost by what it makes others execute, or only together with another.
  if (explained < lab.growth() * blamedShare)
    return isolateFiles(inquiry);
  return rankFiles(inquiry, amounts, lab.growth());
}

std::string sizeFiles(Inquiry& inquiry) {
  Lab& lab = inquiry.lab;
  Amounts amounts;
  for (const std::size_t source : lab.differing())
    amounts.emplace_back(source, BeforeAfter{lab.cost({lab.compiled(Side::Good)[source].object}),
                                             lab.cost({lab.compiled(Side::Bad)[source].object})});
  return rankFiles(inquiry, amounts, lab.growth());
}

std::string failingFiles(Inquiry& inquiry) {
  const std::vector<Compilation>& compiled = inquiry.lab.compiled(Side::Bad);
  Parts failing;
  for (std::size_t i = 0; i < compiled.size(); ++i)
    if (!compiled[i].succeeded())
      failing.push_back(i);
  const Driver::Step& first = compiled[failing.front()].step;
  return fmt::format("{}: {}, {}", blame(inquiry, failing), nameOf(first.status), first.detail);
}

/// The least of a few compiles, in turns. The samples of the two sides must not overlap much.
BeforeAfter timeCompile(Lab& lab, std::size_t source) {
  const bool ofMemory = lab.change().metric == metric::compileMemory;
  Sides<std::vector<double>> samples;
  for (int repeat = 0; repeat < 3; ++repeat) {
    for (const Side side : bothSides) {
      const Driver::Step step = lab.workshop().compile(side, source).step;
      samples[side].push_back(ofMemory ? step.peakBytes : step.seconds);
    }
  }
  const Sides<double> least = {std::ranges::min(samples.good), std::ranges::min(samples.bad)};
  const bool withinNoise = least.bad > least.good && least.bad <= median(samples.good);
  return {least.good, withinNoise ? least.good : least.bad};
}

} // namespace

std::string findFiles(Inquiry& inquiry) {
  const Lab& lab = inquiry.lab;
  if (lab.symptom() == Symptom::CompileFailure)
    return failingFiles(inquiry);
  if (lab.liesInLinking())
    return "none: the good compiler's objects show the change when the bad one links them, so it "
           "lies in the linker, its options, or the compiler's own libraries";
  if (lab.symptom() == Symptom::Size)
    return sizeFiles(inquiry);
  return lab.symptom() == Symptom::RunCount ? countFiles(inquiry) : isolateFiles(inquiry);
}

std::string findCostlyCompiles(Inquiry& inquiry, const std::map<std::string, BeforeAfter>& counts) {
  Lab& lab = inquiry.lab;
  const Change& change = lab.change();
  const bool counted = change.metric == metric::compileInstructions;
  const std::size_t sources = lab.compiled(Side::Bad).size();
  if (sources == 1)
    inquiry.suspects = {0};
  Amounts amounts;
  double growth = 0;
  for (std::size_t i = 0; i < sources; ++i) {
    if (counted && !counts.contains(inquiry.source(i)))
      continue;
    amounts.emplace_back(i, counted ? counts.at(inquiry.source(i)) : timeCompile(lab, i));
    growth += amounts.back().second.growth();
  }
  if (growth <= (counted ? 0 : std::abs(change.after - change.before) / 3))
    throw Obstacle("file by file, the change does not stand out now");
  inquiry.suspects.clear();
  std::string note = rankFiles(inquiry, amounts, growth);
  if (amounts.size() < sources)
    note += fmt::format(" ({} of {} are counted)", amounts.size(), plural(sources, "source"));
  return note;
}

} // namespace nightjar::explain
