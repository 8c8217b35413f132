// Which pass takes longer: the compiler's own report, from both revisions in turns.
#include "bisect/explain/inquiry.h"
#include "bisect/explain/obstacle.h"
#include "bisect/explain/pass_log.h"

#include <algorithm>

namespace nightjar::explain {
namespace {

/// By chance, all of 7 samples exceed all of 7 others once in 3,432 times.
constexpr std::size_t repeats = 7;
constexpr std::size_t mostListed = 8;

Strings reportFlags(Workshop& workshop, std::size_t source) {
  for (const Strings& flags :
       {Strings{"-ftime-report", "-mllvm", "-time-passes"}, Strings{"-ftime-report"}})
    if (!readPassTimes(workshop.compile(Side::Bad, source, flags).messages).empty())
      return flags;
  throw Obstacle("the compiler gives no times for -ftime-report");
}

} // namespace

std::string timePasses(Inquiry& inquiry) {
  Workshop& workshop = inquiry.lab.workshop();
  const std::size_t source = inquiry.firstSuspect();
  const Strings flags = reportFlags(workshop, source);
  std::map<std::string, Sides<std::array<double, repeats>>> samples;
  for (std::size_t repeat = 0; repeat < repeats; ++repeat)
    for (const Side side : bothSides)
      for (const auto& [pass, seconds] :
           readPassTimes(workshop.compile(side, source, flags).messages))
        samples[pass][side][repeat] = seconds;

  std::vector<PassTime>& times = inquiry.explanation.passTimes;
  Sides<double> totals;
  for (const auto& [pass, each] : samples) {
    times.push_back({pass,
                     {median({each.good.begin(), each.good.end()}),
                      median({each.bad.begin(), each.bad.end()})}});
    totals.good += *times.back().seconds.before;
    totals.bad += *times.back().seconds.after;
  }
  std::ranges::sort(
      times, {}, [](const PassTime& time) { return std::pair(-time.seconds.growth(), time.name); });
  std::erase_if(times, [](const PassTime& time) { return time.seconds.growth() <= 0; });
  if (times.empty())
    return "no pass took longer on " + inquiry.source(source);
  times.resize(std::min(times.size(), mostListed));

  // It must stand clear of the noise, and be large enough to be what was measured.
  const Change& change = inquiry.lab.change();
  const PassTime& top = times.at(0);
  const double expected = change.before > 0 ? totals.good * (change.after / change.before - 1) : 0;
  const std::string method =
      fmt::format("the median of {} compiles of {}", repeats, inquiry.source(source));
  if (std::ranges::min(samples.at(top.name).bad) <= std::ranges::max(samples.at(top.name).good) ||
      top.seconds.growth() < std::max(totals.bad - totals.good, expected / 2) / 2)
    return "no pass stands out from the noise; " + method;
  inquiry.explanation.pass.name = top.name;
  return fmt::format("{} took longer each time; {}", top.name, method);
}

} // namespace nightjar::explain
