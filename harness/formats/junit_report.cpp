#include "harness/formats/junit_report.h"

#include "harness/formats/amounts.h"
#include "harness/formats/text_report.h"

#include <fmt/core.h>

#include <algorithm>

namespace nightjar {
namespace {

std::string escape(std::string_view text) {
  std::string escaped = printable(text);
  // The last two are valid UTF-8, but not valid XML.
  for (const auto& [from, to] :
       {std::pair("&", "&amp;"), std::pair("<", "&lt;"), std::pair(">", "&gt;"),
        std::pair("\"", "&quot;"), std::pair("\xEF\xBF\xBE", "?"), std::pair("\xEF\xBF\xBF", "?")})
    escaped = replaceAll(std::move(escaped), from, to);
  return escaped;
}

struct Case {
  std::string name;
  /// "failure", "error" or "skipped"; empty if it passed.
  std::string outcome;
  std::string text;
  double seconds = 0;
};

std::string suite(const std::string& name, const std::vector<Case>& cases) {
  const auto count = [&](const char* outcome) {
    return std::ranges::count(cases, outcome, &Case::outcome);
  };
  std::string xml = fmt::format(
      "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n",
      escape(name), cases.size(), count("failure"), count("error"), count("skipped"));
  for (const Case& each : cases) {
    xml += fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.3f}")", escape(name),
                       escape(each.name), each.seconds);
    xml += each.outcome.empty()
               ? "/>\n"
               : fmt::format(">\n      <{0} message=\"{1}\">{2}</{0}>\n    </testcase>\n",
                             each.outcome, escape(firstLine(each.text)), escape(each.text));
  }
  return xml + "  </testsuite>\n";
}

Case caseOf(const Comparison& comparison, const Result& result) {
  Strings problems;
  if (result.status != Status::Pass)
    problems.push_back(fmt::format("{}: {}", nameOf(result.status), result.detail));
  for (const Change& change : comparison.changes)
    if (change.test == result.test && !change.isFailure())
      problems.push_back(formatChange(change));
  const Samples* time = result.find(metric::runTime);
  return {result.test, problems.empty() ? "" : "failure", join(problems, "\n"),
          time == nullptr ? 0 : time->median()};
}

} // namespace

std::string junitReport(const Report& report) {
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"nightjar\">\n";
  for (const std::vector<Comparison>* comparisons : {&report.comparisons, &report.unchanged})
    for (const Comparison& comparison : *comparisons) {
      std::vector<Case> cases;
      for (const auto& [test, result] : comparison.after)
        cases.push_back(caseOf(comparison, result));
      xml += suite(comparison.job, cases);
    }
  // Some servers fail a report that has no test at all.
  std::vector<Case> own = {
      {"every job was done", report.errors.empty() ? "" : "error", join(report.errors, "\n")}};
  for (const RegressionReport& entry : report.regressions)
    own.push_back({fmt::format("regression {}", entry.regression.id),
                   entry.isNew                                       ? "failure"
                   : entry.regression.state == RegressionState::Open ? "skipped"
                                                                     : "",
                   renderRegression(entry, false)});
  for (const auto& [test, cause] : report.skipped)
    own.push_back({test, "skipped", cause});
  return xml + suite("nightjar", own) + "</testsuites>\n";
}

} // namespace nightjar
