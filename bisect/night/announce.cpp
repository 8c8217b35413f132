#include "bisect/night/announce.h"

#include "bisect/night/night.h"
#include "bisect/revert/revert.h"
#include "harness/formats/junit_report.h"
#include "harness/formats/markdown_report.h"
#include "harness/notify/events.h"
#include "harness/store/database.h"
#include "harness/support/error.h"
#include "harness/support/log.h"

#include <fmt/chrono.h>

namespace nightjar {
namespace {

/// With "" for imported machines, if the config speaks for them.
Strings subjectsOf(const Config& config) {
  Strings names;
  for (const CompilerConfig& compiler : config.compilers)
    names.push_back(compiler.name);
  if (config.notify.imported)
    names.emplace_back();
  return names;
}

void collectNews(Connection& database, Outbox& outbox, const Config& config) {
  Strings subjects = subjectsOf(config);
  std::erase_if(subjects, [&](const std::string& compiler) {
    return !compiler.empty() && !tryLockCompiler(database, compiler);
  });
  RegressionStore regressions(database);
  RunStore runs(database, thisMachine());
  std::map<std::int64_t, Announcement> told = outbox.standing();
  for (const Regression& regression : regressions.list(true))
    told.try_emplace(regression.id);
  for (const auto& [id, before] : told) {
    const Regression regression = regressions.require(id);
    const Announcement now = announcementOf(regression, before);
    if (regression.improvement || !contains(subjects, regression.compiler) ||
        regression.state == RegressionState::Provisional || now == before)
      continue;
    std::vector<Message> messages;
    if (const std::string event = eventOf(regression, before); !event.empty())
      messages = messagesAbout(reportOn(regression, runs, stateFolder()), event, config.notify);
    outbox.record(id, now, messages);
  }
}

Delivery sendNews(Connection& database, const Config& config, const std::vector<Message>& more) {
  Outbox outbox(database);
  collectNews(database, outbox, config);
  for (const Message& message : more)
    outbox.add(message);
  return deliver(outbox, subjectsOf(config), config.notify, stateFolder());
}

void keepReports(const Report& report, const Path& folder) {
  const std::string name = fmt::format("{:%Y%m%d-%H%M%S}", fmt::gmtime(std::time(nullptr)));
  for (const auto& [ending, text] :
       {std::pair(".md", nightMarkdown(report)), std::pair(".xml", junitReport(report))})
    for (const std::string& stem : {name, std::string("latest")})
      writeFile(folder / (stem + ending), text);
}

} // namespace

void announceNight(Runner& runner, const Report& report) {
  const Config& config = runner.config();
  try {
    keepReports(report, runner.stateFolder() / "reports");
  } catch (const std::runtime_error& error) {
    log::warning("the night's reports are not kept: {}", error.what());
  }
  markAnnounced(runner, report);
  if (!config.notify.isOn())
    return;
  try {
    std::vector<Message> errors;
    if (!report.errors.empty())
      errors = messagesAboutErrors(report.errors, config.compilers.front().name, config.notify);
    sendNews(runner.database(), config, errors);
  } catch (const std::runtime_error& error) {
    log::warning("notifications wait for the next night: {}", error.what());
  }
}

Delivery notify(const Config& config, bool test) {
  if (!config.notify.isOn())
    throw InputError(R"({} names nobody to notify; add [notify] with "webhook" or "mail")",
                     config.file.string());
  Connection database = openDatabase();
  return sendNews(database, config,
                  test ? testMessages(subjectsOf(config).front(), config.notify)
                       : std::vector<Message>{});
}

} // namespace nightjar
