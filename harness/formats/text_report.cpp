#include "harness/formats/text_report.h"

#include "harness/formats/amounts.h"
#include "harness/formats/comparison_table.h"
#include "harness/formats/explanation_text.h"
#include "harness/formats/fields.h"
#include "harness/formats/history_text.h"
#include "harness/formats/revert_report.h"
#include "harness/formats/table.h"

#include <fmt/core.h>

#include <algorithm>

namespace nightjar {
namespace {

std::string renderChanges(const Changes& changes, bool colour) {
  Table table(4);
  for (const Change& change : bySeverity(changes))
    table.add({{change.job},
               {change.test},
               {formatChange(change), Tone::Bad},
               {change.isFailure() ? firstLine(change.detail).substr(0, 100) : "", Tone::Faint}});
  return "  changes  " + table.render("           ", colour).substr(changes.empty() ? 0 : 11);
}

std::string titleOf(const RegressionReport& report) {
  const Regression& regression = report.regression;
  std::string title =
      fmt::format("{} {}", regression.improvement ? "Improvement" : "Regression", regression.id);
  if (!regression.compiler.empty())
    title += " in " + regression.compiler;
  else if (!regression.alerts.empty())
    title += " " + describeMachines(regression.alerts);
  Strings marks = {std::string(report.isNew ? "new" : nameOf(regression.state))};
  if (regression.improvement && regression.state == RegressionState::Open)
    marks = {"confirmed"};
  if (regression.drift)
    marks.emplace_back("drift");
  if (regression.isStanding() && isAcknowledged(regression.triage))
    marks.emplace_back("acknowledged");
  return fmt::format("{} ({})", title, join(marks, ", "));
}

std::string renderCause(const RegressionReport& report, bool colour) {
  const Regression& regression = report.regression;
  if (report.culprit)
    return field("culprit", describeRevision(*report.culprit), Tone::Plain, colour);
  if (regression.compiler.empty())
    return regression.candidates.empty()
               ? ""
               : field("range", describeRange(regression), Tone::Plain, colour);
  if (regression.verdict == Verdict::Pending && regression.isStanding())
    return field("culprit", fmt::format("not sought yet; run `nightjar bisect {}`", regression.id),
                 Tone::Plain, colour);
  if (regression.candidates.empty())
    return "";
  if (regression.drift)
    return field("range",
                 fmt::format("{}, from {} to {}", plural(regression.candidates.size(), "revision"),
                             shortId(regression.candidates.front()),
                             shortId(regression.candidates.back())),
                 Tone::Plain, colour);
  return field("culprit", "cannot tell; " + listCandidates(regression.candidates), Tone::Plain,
               colour);
}

} // namespace

std::string renderRegression(const RegressionReport& report, bool colour, bool inFull) {
  const Regression& regression = report.regression;
  std::string text = paint(titleOf(report), Tone::Strong, colour) + "\n";
  text += renderCause(report, colour);
  if (!regression.note.empty())
    text += field("note", regression.note, Tone::Plain, colour);
  if (!regression.changes.empty())
    text += renderChanges(regression.changes, colour);
  if (!regression.alerts.empty())
    text += renderAlerts(regression, inFull, colour);
  text += renderExplanationSummary(regression.explanations, colour);
  if (regression.revert && regression.state == RegressionState::Open)
    text += renderRevert(*regression.revert, report.patch, colour);
  if (const Strings bugs = linkedBugs(regression.triage); !bugs.empty())
    text += field("bugs", join(bugs, "\n"), Tone::Plain, colour);
  if (!regression.triage.empty())
    text += field("triage", describeTriage(regression.triage), Tone::Plain, colour);
  return text;
}

std::string renderRegressions(const std::vector<RegressionReport>& reports, bool colour) {
  Strings texts;
  for (const RegressionReport& report : reports)
    texts.push_back(renderRegression(report, colour));
  return join(texts, "\n");
}

std::string renderListing(std::vector<RegressionReport> reports, ListingOptions listing,
                          bool colour) {
  const std::size_t others = std::erase_if(reports, [&](const RegressionReport& report) {
    return report.regression.improvement != listing.improvements;
  });
  std::string text = renderRegressions(reports, colour);
  if (listing.improvements)
    return reports.empty() ? "No improvements.\n" : text;
  if (reports.empty())
    text = listing.closedToo ? "No regressions.\n" : "No open regressions.\n";
  if (others != 0)
    text += fmt::format("\n{}; see `nightjar regressions --improvements`.\n",
                        plural(others, "improvement"));
  return text;
}

std::string renderMeasurements(const Report& report, bool colour) {
  Strings parts;
  for (const Comparison& comparison : report.comparisons)
    parts.push_back(renderComparison(comparison, colour));
  Strings lines = report.idle;
  for (const auto& [test, cause] : report.skipped)
    lines.push_back(fmt::format("Left out: {}: {}", test, firstLine(cause)));
  for (const std::string& error : report.errors)
    lines.push_back("Not done: " + firstLine(error));
  if (!lines.empty())
    parts.push_back(printable(join(lines, "\n")) + "\n");
  return join(parts, "\n");
}

std::string renderNight(const Report& report, bool colour) {
  std::string text = renderMeasurements(report, colour);
  std::size_t fresh = 0;
  Strings standing;
  Strings closed;
  for (const RegressionReport& entry : report.regressions) {
    const std::string id = std::to_string(entry.regression.id);
    if (entry.isNew) {
      ++fresh;
      text += "\n" + renderRegression(entry, colour);
    } else if (entry.regression.state == RegressionState::Open) {
      standing.push_back(id);
    } else {
      closed.push_back(id);
    }
  }
  std::string summary = fresh == 0 ? "No new regressions." : plural(fresh, "new regression") + ".";
  if (!closed.empty())
    summary += fmt::format(" Fixed: {}.", join(closed, ", "));
  if (!standing.empty())
    summary += fmt::format(" Still open: {} (see `nightjar regressions`).", join(standing, ", "));
  if (!report.errors.empty())
    summary += fmt::format(" The night is incomplete: {}.", plural(report.errors.size(), "error"));
  const bool green = fresh == 0 && report.errors.empty();
  return text + "\n" + paint(summary, green ? Tone::Good : Tone::Bad, colour) + "\n";
}

} // namespace nightjar
