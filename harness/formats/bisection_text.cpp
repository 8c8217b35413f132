#include "harness/formats/amounts.h"
#include "harness/formats/bisection_report.h"
#include "harness/formats/explanation_text.h"
#include "harness/formats/fields.h"
#include "harness/formats/revert_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace nightjar {
namespace {

std::string factsOf(const Suspect& suspect, const std::string& metric) {
  Strings facts;
  const bool measured = !metric.empty() && suspect.before != suspect.after;
  if (measured && metric != metric::status)
    facts.push_back(metric + " " + formatStep(metric, suspect.before, suspect.after));
  else if (measured && suspect.noisy)
    facts.push_back(fmt::format("fails in {:.0f}% of runs, before in {:.0f}%", suspect.after * 100,
                                suspect.before * 100));
  if (suspect.verdict == Verdict::Culprit) // Rounded down, so that 99.99% is not shown as certain.
    facts.push_back(fmt::format("confidence {:.1f}%", std::floor(suspect.confidence * 1000) / 10));
  if (!suspect.note.empty())
    facts.push_back(suspect.note);
  return join(facts, "; ");
}

std::string subjectOf(const BisectionRecord& bisection) {
  constexpr std::size_t longestCommand = 50;
  std::string test = bisection.test;
  if (bisection.job.empty() && (test.size() > longestCommand || contains(test, "\n")))
    test = firstLine(test).substr(0, longestCommand) + "...";
  return trim(fmt::format("{} {} {}", bisection.job, test, bisection.metric));
}

/// What all the probes of one revision said.
std::string summaryOf(const std::vector<ProbeRecord>& probes, const std::string& metric) {
  std::vector<double> values;
  std::string kind;
  for (const ProbeRecord& probe : probes) {
    if (probe.value)
      values.push_back(*probe.value);
    kind = probe.kind.empty() ? kind : probe.kind;
  }
  if (values.empty())
    return probes.back().outcome();
  if (metric != metric::status)
    return formatAmount(metric, median(values));
  const auto failures = std::ranges::count(values, 1.0);
  if (failures == 0)
    return "pass";
  return failures == std::ssize(values) ? kind
                                        : fmt::format("{} in {}", kind, plural(failures, "run"));
}

} // namespace

std::string renderSuspects(const BisectionReport& report, bool colour) {
  std::string text =
      paint(fmt::format("Verdict: {}", nameOf(report.verdict())), Tone::Strong, colour) + "\n";
  if (!report.note.empty())
    text += field("note", report.note, Tone::Plain, colour);
  for (const Suspect& suspect : report.suspects) {
    text += suspect.verdict == Verdict::Culprit
                ? field("culprit", describeRevision(report.revisions.at(suspect.bad)), Tone::Bad,
                        colour)
                : field("culprit", "cannot tell; " + listCandidates(suspect.candidates),
                        Tone::Plain, colour);
    if (const std::string facts = factsOf(suspect, report.metric); !facts.empty())
      text += field("", facts, Tone::Plain, colour);
    if (suspect.revert)
      text += renderRevert(*suspect.revert, suspect.patch, colour);
  }
  return text;
}

std::string renderVerdict(const BisectionReport& report, bool colour) {
  std::string text = renderSuspects(report, colour);
  std::string cost =
      plural(report.builds, "build") + ", " + plural(report.measurements, "measurement");
  if (!report.bisections.empty())
    cost += report.bisections.size() == 1
                ? fmt::format("; `nightjar probes {}` shows them", report.bisections[0])
                : "; `nightjar probes` lists them";
  text += field("cost", cost, Tone::Plain, colour);
  return report.explanations.empty()
             ? text
             : text + "\n" + renderExplanations(report.explanations, colour);
}

std::string renderBisections(const std::vector<BisectionRecord>& bisections, bool colour) {
  if (bisections.empty())
    return "No bisections.\n";
  Table table(5);
  table.add({{"id", Tone::Strong},
             {"regression", Tone::Strong},
             {"of", Tone::Strong},
             {"range", Tone::Strong},
             {"state", Tone::Strong},
             {"probes", Tone::Strong}});
  for (const BisectionRecord& bisection : bisections)
    table.add({{std::to_string(bisection.id)},
               {bisection.regression == 0 ? "" : std::to_string(bisection.regression)},
               {subjectOf(bisection)},
               {shortId(bisection.good) + ".." + shortId(bisection.bad)},
               {bisection.finished ? "finished" : "unfinished"},
               {std::to_string(bisection.probes)}});
  return table.render("", colour);
}

std::string renderProbes(const BisectionRecord& bisection, const std::vector<ProbeRecord>& probes,
                         bool logs, bool colour) {
  std::string text = paint(fmt::format("Bisection {} of {}", bisection.id, subjectOf(bisection)),
                           Tone::Strong, colour) +
                     "\n";
  Strings order;
  std::map<std::string, std::vector<ProbeRecord>> byRevision;
  for (const ProbeRecord& probe : probes) {
    if (logs)
      text += paint(fmt::format("\n{}  {}  ({:.2f} s{})\n{}\n", shortId(probe.revision),
                                summaryOf({probe}, bisection.metric), probe.seconds,
                                probe.trusted ? "" : "; set aside", indent(probe.log, "  ")),
                    Tone::Plain, colour);
    if (!probe.trusted)
      continue;
    if (!byRevision.contains(probe.revision))
      order.push_back(probe.revision);
    byRevision[probe.revision].push_back(probe);
  }
  if (logs)
    return text;
  Table table(2);
  table.add({{"revision", Tone::Strong}, {"reading", Tone::Strong}, {"probes", Tone::Strong}});
  for (const std::string& revision : order)
    table.add({{shortId(revision)},
               {summaryOf(byRevision[revision], bisection.metric)},
               {std::to_string(byRevision[revision].size())}});
  return text + table.render("  ", colour);
}

} // namespace nightjar
