#include "harness/formats/markdown_report.h"

#include "harness/formats/amounts.h"
#include "harness/formats/comparison_table.h"
#include "harness/formats/text_report.h"

#include <fmt/core.h>

#include <algorithm>

namespace nightjar {
namespace {

std::string fenceFor(std::string_view text, std::size_t least) {
  std::string fence(least, '`');
  while (contains(text, fence))
    fence += '`';
  return fence;
}

std::string code(std::string_view text) {
  const std::string plain = printable(join(splitWords(text), " "));
  const std::string fence = fenceFor(plain, 1);
  return plain.empty() ? ""
                       : fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", plain);
}

std::string block(const std::string& text) {
  return fmt::format("{0}text\n{1}{0}\n\n", fenceFor(text, 3), text);
}

std::string folded(std::string_view summary, const std::string& text) {
  return fmt::format("<details><summary>{}</summary>\n\n{}</details>\n\n", summary, block(text));
}

std::string row(Strings cells) {
  for (std::string& cell : cells)
    cell = replaceAll(cell, "|", "\\|");
  return "| " + join(cells, " | ") + " |\n";
}

std::string changeTable(const Changes& changes) {
  constexpr std::size_t mostShown = 30;
  std::string text = "| Job | Test | Metric | Change |\n|---|---|---|---|\n";
  Changes worst = bySeverity(changes);
  worst.resize(std::min(worst.size(), mostShown));
  for (const Change& change : worst)
    text += row({code(change.job), code(change.test), code(change.metric),
                 change.isFailure() ? fmt::format("**{}** {}", formatChange(change),
                                                  code(firstLine(change.detail).substr(0, 100)))
                                    : formatStep(change.metric, change.before, change.after)});
  if (changes.size() > mostShown)
    text += fmt::format("\nAnd {} more.\n", changes.size() - mostShown);
  return text + "\n";
}

std::string summaryTable(const std::vector<Comparison>& comparisons) {
  const Strings metrics = {metric::runInstructions, metric::textSize, metric::compileInstructions};
  std::string text =
      "| Job | Revisions | Passing | Instructions | Size | Compiler's instructions |\n"
      "|---|---|--:|--:|--:|--:|\n";
  for (const Comparison& comparison : comparisons) {
    const auto passing = std::ranges::count_if(
        comparison.after, [](const auto& each) { return each.second.status == Status::Pass; });
    Strings cells = {code(comparison.job),
                     (comparison.earlier ? code(shortId(comparison.earlier->id)) + " to " : "") +
                         code(shortId(comparison.later.id)),
                     fmt::format("{} of {}", passing, comparison.after.size())};
    for (const std::string& name : metrics) {
      const std::optional<double> ratio = geomeanRatio(comparison, name);
      cells.push_back(ratio ? formatRatio(*ratio) : "-");
    }
    text += row(cells);
  }
  return text + "\n";
}

std::string measurements(const Report& report) {
  std::string text;
  if (!report.comparisons.empty()) {
    Strings tables;
    for (const Comparison& comparison : report.comparisons)
      tables.push_back(renderComparison(comparison, false));
    text = summaryTable(report.comparisons) + folded("Every test", join(tables, "\n"));
  }
  for (const std::string& line : report.idle)
    text += fmt::format("- {}\n", code(line));
  for (const auto& [test, cause] : report.skipped)
    text += fmt::format("- Left out: {}, {}\n", code(test), code(firstLine(cause)));
  for (const std::string& error : report.errors)
    text += fmt::format("- **Not done:** {}\n", code(firstLine(error)));
  return text;
}

std::string section(const RegressionReport& report) {
  const Regression& regression = report.regression;
  std::string text =
      fmt::format("### Regression {} in {}\n\n", regression.id, code(regression.compiler));
  if (report.culprit)
    text += fmt::format("Culprit: {} {}", code(shortId(report.culprit->id)),
                        code(report.culprit->subject));
  else
    text += fmt::format("No single culprit is known among {}",
                        plural(regression.candidates.size(), "revision"));
  const bool verified = regression.revert && regression.revert->verified;
  text += verified ? ". **A tested revert waits.**\n\n" : ".\n\n";
  return text + changeTable(regression.changes) +
         folded("Details", renderRegression(report, false));
}

std::string heading(const Report& report, const std::string& verdict) {
  return fmt::format("## Nightjar: {}{}\n\n", verdict,
                     report.errors.empty() ? "" : ", but not all could be done");
}

} // namespace

std::string nightMarkdown(const Report& report) {
  std::string sections;
  std::string older;
  std::size_t fresh = 0;
  for (const RegressionReport& entry : report.regressions) {
    if (entry.isNew) {
      ++fresh;
      sections += section(entry);
      continue;
    }
    const Regression& regression = entry.regression;
    older +=
        fmt::format("- Regression {} in {} is {}{}\n", regression.id, code(regression.compiler),
                    regression.state == RegressionState::Open ? "still open" : "fixed",
                    entry.culprit ? ": " + code(entry.culprit->subject) : "");
  }
  return heading(report, fresh == 0 ? "no new regressions" : plural(fresh, "new regression")) +
         sections + (older.empty() ? "" : "### Earlier regressions\n\n" + older + "\n") +
         "### Measurements\n\n" + measurements(report);
}

std::string comparisonMarkdown(const Report& report) {
  Changes changes;
  for (const Comparison& comparison : report.comparisons)
    changes.insert(changes.end(), comparison.changes.begin(), comparison.changes.end());
  if (changes.empty())
    return heading(report, "nothing got worse") + measurements(report);
  return heading(report, plural(changes.size(), "change") + " for the worse") +
         changeTable(changes) + measurements(report);
}

} // namespace nightjar
