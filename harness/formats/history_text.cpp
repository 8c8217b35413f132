#include "harness/formats/history_text.h"

#include "harness/formats/amounts.h"
#include "harness/formats/table.h"
#include "harness/toolchain/revision.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace nightjar {
namespace {

double severityOf(const Alert& alert) {
  return alert.kind == AlertKind::Failure || alert.before == 0
             ? HUGE_VAL
             : std::abs(alert.after / alert.before - 1);
}

std::string describeAlert(const Alert& alert) {
  if (alert.kind == AlertKind::Failure)
    return alert.metric + " pass -> fail";
  const auto amount = [&](double value) {
    const bool whole = std::abs(value) >= 1e4 && std::abs(value) < 1e15;
    return trim(fmt::format(
        "{} {}", whole ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value), alert.unit));
  };
  const std::string text =
      fmt::format("{} {} -> {}", alert.metric, amount(alert.before), amount(alert.after));
  return alert.before > 0 ? fmt::format("{} ({})", text, formatRatio(alert.after / alert.before))
                          : text;
}

std::string describeDecision(const TriageEntry& entry) {
  switch (entry.action) {
  case TriageAction::Acknowledge:
    return "acknowledged";
  case TriageAction::Accept:
    return "accepted";
  case TriageAction::Ignore:
    return "ignored";
  case TriageAction::Reopen:
    return "reopened";
  case TriageAction::Merge:
    return "merged into regression " + entry.subject;
  case TriageAction::Absorb:
    return "took in regression " + entry.subject;
  case TriageAction::Link:
    return "linked " + entry.subject;
  case TriageAction::Unlink:
    return "unlinked " + entry.subject;
  }
  return "";
}

} // namespace

std::string describeMachines(const std::vector<Alert>& alerts) {
  constexpr std::size_t mostNamed = 3;
  Strings names;
  for (const Alert& alert : alerts)
    if (!contains(names, alert.machine))
      names.push_back(alert.machine);
  return "on " + (names.size() > mostNamed ? plural(names.size(), "machine") : join(names, ", "));
}

std::string describeWorstAlert(const std::vector<Alert>& alerts) {
  const Alert& worst = *std::ranges::max_element(alerts, {}, severityOf);
  return fmt::format("{} {} on {}", worst.test, describeAlert(worst), worst.machine);
}

std::string describeRange(const Regression& regression) {
  const Strings& candidates = regression.candidates;
  std::string text;
  for (const Alert& alert : regression.alerts) {
    if (alert.candidates.empty() || alert.candidates.front() != candidates.front())
      continue;
    text = fmt::format("after {}, ", shortId(alert.surelyGood));
    break;
  }
  text += "up to " + shortId(candidates.back());
  if (regression.drift)
    return text + fmt::format("; a drift over {}, with no single step",
                              plural(candidates.size(), "order"));
  if (regression.state == RegressionState::Provisional)
    text += "; later runs will confirm or withdraw it";
  return text;
}

std::string renderAlerts(const Regression& regression, bool inFull, bool colour) {
  constexpr std::size_t mostShown = 12;
  std::vector<const Alert*> alerts;
  alerts.reserve(regression.alerts.size());
  for (const Alert& alert : regression.alerts)
    alerts.push_back(&alert);
  std::ranges::sort(alerts, {},
                    [](const Alert* alert) { return std::pair(-severityOf(*alert), alert); });
  const std::size_t hidden = inFull || alerts.size() <= mostShown ? 0 : alerts.size() - mostShown;
  alerts.resize(alerts.size() - hidden);

  Table table(4);
  for (const Alert* alert : alerts) {
    Strings remarks;
    if (alert->state == AlertState::Provisional && regression.state != RegressionState::Provisional)
      remarks.emplace_back("provisional");
    if (alert->kind == AlertKind::Drift && !regression.drift)
      remarks.emplace_back("drift");
    if (alert->candidates != regression.candidates)
      remarks.push_back(fmt::format("{}..{}", shortId(alert->good), shortId(alert->bad)));
    table.add({{alert->machine},
               {alert->test},
               {describeAlert(*alert), regression.improvement ? Tone::Good : Tone::Bad},
               {join(remarks, ", "), Tone::Faint}});
  }
  const std::string margin(11, ' ');
  std::string text = fmt::format("  {:<9}", regression.changes.empty() ? "changes" : "seen on") +
                     table.render(margin, colour).substr(margin.size());
  if (hidden != 0)
    text += fmt::format("{}and {} more; `nightjar regressions {}` lists all\n", margin, hidden,
                        regression.id);
  return text;
}

std::string describeTriage(const TriageRecord& record) {
  Strings lines;
  for (const TriageEntry& entry : record)
    lines.push_back(fmt::format("{}  {}  {}{}", entry.when, entry.who, describeDecision(entry),
                                entry.note.empty() ? "" : ": " + entry.note));
  return join(lines, "\n");
}

} // namespace nightjar
