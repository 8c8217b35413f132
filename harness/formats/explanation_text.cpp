#include "harness/formats/explanation_text.h"

#include "harness/formats/amounts.h"
#include "harness/formats/table.h"
#include "harness/toolchain/revision.h"

#include <fmt/core.h>

#include <algorithm>

namespace nightjar {
namespace {

constexpr std::string_view margin = "               ";

std::string someOf(const Strings& names) {
  constexpr std::size_t mostShown = 4;
  if (names.size() <= mostShown)
    return join(names, ", ");
  return fmt::format("{} and {} more", join({names.begin(), names.begin() + mostShown}, ", "),
                     names.size() - mostShown);
}

std::string summarise(const Explanation& explanation) {
  Strings parts;
  const auto add = [&](std::string_view noun, const Strings& names) {
    if (!names.empty())
      parts.push_back(fmt::format("{}{} {}", noun, names.size() == 1 ? "" : "s", someOf(names)));
  };
  add("file", explanation.blamedFiles());
  add("function", explanation.blamedFunctions());
  if (!explanation.pass.name.empty())
    add("pass", {explanation.pass.name});
  if (!parts.empty())
    return join(parts, "; ");
  return explanation.steps.empty() ? "cannot tell" : firstLine(explanation.steps.front().note);
}

std::string describe(const std::string& unit, const BeforeAfter& amount) {
  if (!amount.before && !amount.after)
    return "";
  if (amount.before == amount.after)
    return formatAmount(unit, *amount.before);
  if (amount.before.value_or(0) > 0 && amount.after)
    return formatStep(unit, *amount.before, *amount.after);
  const auto side = [&](const std::optional<double>& value) {
    return value ? formatAmount(unit, *value) : "none";
  };
  return side(amount.before) + " -> " + side(amount.after);
}

Tone toneOf(bool blamed) {
  return blamed ? Tone::Bad : Tone::Plain;
}

std::string renderFiles(const Explanation& explanation, bool colour) {
  Table table(2);
  for (const ExplainedFile& file : explanation.files)
    if (file.amount.after)
      table.add({{file.source, toneOf(file.blamed)}, {describe(explanation.unit, file.amount)}});
  return table.render(margin, colour);
}

std::string renderFunctions(const Explanation& explanation, bool colour) {
  constexpr std::size_t longestName = 70;
  std::vector<Strings> rows = {{"function", "file", "size", "instructions executed"}};
  for (const ExplainedFunction& function : explanation.functions)
    rows.push_back({function.name.size() > longestName
                        ? function.name.substr(0, longestName - 3) + "..."
                        : function.name,
                    function.source, describe(metric::textSize, function.bytes),
                    describe(metric::runInstructions, function.instructions)});
  const auto isUsed = [&](std::size_t column) {
    return std::any_of(rows.begin() + 1, rows.end(),
                       [&](const Strings& row) { return !row[column].empty(); });
  };
  if (!isUsed(2) && !isUsed(3))
    return "";
  Table table(rows[0].size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Tone tone = i == 0 ? Tone::Faint : toneOf(explanation.functions[i - 1].blamed);
    std::vector<Table::Cell> cells;
    for (std::size_t column = 0; column < rows[i].size(); ++column)
      if (isUsed(column))
        cells.push_back({rows[i][column], tone});
    table.add(std::move(cells));
  }
  return table.render(margin, colour);
}

std::string renderPassTimes(const Explanation& explanation, bool colour) {
  Table table(2);
  for (const PassTime& time : explanation.passTimes)
    table.add({{time.name, toneOf(time.name == explanation.pass.name)},
               {describe(metric::compileTime, time.seconds)}});
  return table.render(margin, colour);
}

std::string renderDiff(const ExplainedFunction& function, bool colour) {
  constexpr std::size_t mostLines = 60;
  std::string text = "\n  " + paint(function.name + ", before and after", Tone::Strong, colour);
  const Strings lines = split(function.diff, '\n');
  for (std::size_t i = 0; i < std::min(lines.size(), mostLines); ++i) {
    const Tone tone = lines[i].starts_with('+')   ? Tone::Bad
                      : lines[i].starts_with('-') ? Tone::Good
                      : lines[i].starts_with('@') ? Tone::Faint
                                                  : Tone::Plain;
    text += "\n    " + paint(lines[i], tone, colour);
  }
  if (lines.size() > mostLines)
    text +=
        fmt::format("\n    (of {} lines; the reproducer and --json have them all)", lines.size());
  return text + "\n";
}

std::string renderExplanation(const Explanation& explanation, bool colour) {
  std::string text =
      paint(fmt::format("{} of {} in {}, from {} to {}", explanation.metric, explanation.test,
                        explanation.job, shortId(explanation.good), shortId(explanation.bad)),
            Tone::Strong, colour) +
      "\n";
  for (const ExplanationStep& step : explanation.steps) {
    const std::string note = trim(indent(step.done ? step.note : "not done: " + step.note, margin));
    text += fmt::format("  {:<13}{}\n", step.name,
                        paint(note, step.done ? Tone::Plain : Tone::Faint, colour));
    if (step.name == "file")
      text += renderFiles(explanation, colour);
    else if (step.name == "function")
      text += renderFunctions(explanation, colour);
    else if (step.name == "pass")
      text += renderPassTimes(explanation, colour);
  }
  for (const ExplainedFunction& function : explanation.functions)
    if (!function.diff.empty())
      text += renderDiff(function, colour);
  constexpr std::size_t longestShown = 2000;
  if (!explanation.reduced.empty() && explanation.reduced.size() <= longestShown)
    text += "\n  " + paint("The reduced source", Tone::Strong, colour) + "\n" +
            printable(indent(trim(explanation.reduced), "    ")) + "\n";
  return text;
}

} // namespace

std::string renderExplanationSummary(const Explanations& explanations, bool colour) {
  Strings lines;
  for (const Explanation& explanation : explanations)
    lines.push_back(paint(
        fmt::format("{}  {}  {}", explanation.test, explanation.metric, summarise(explanation)),
        explanation.namesAnything() ? Tone::Plain : Tone::Faint, colour));
  return lines.empty() ? "" : "  where    " + join(lines, "\n           ") + "\n";
}

std::string renderExplanations(const Explanations& explanations, bool colour) {
  Strings parts;
  for (const Explanation& explanation : explanations)
    parts.push_back(renderExplanation(explanation, colour));
  return join(parts, "\n");
}

} // namespace nightjar
