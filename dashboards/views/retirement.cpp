#include "dashboards/views/retirement.h"

#include "dashboards/views/status.h"
#include "harness/input/place.h"
#include "harness/store/retirement_store.h"
#include "harness/support/error.h"

#include <algorithm>
#include <set>

namespace nightjar::views {
namespace {

std::string idOfName(const std::vector<SourceInfo>& sources, const std::string& name) {
  Strings ids;
  Strings namesakes;
  Strings known;
  for (const SourceInfo& source : sources) {
    known.push_back(source.name);
    if (source.name != name)
      continue;
    ids.push_back(source.reference.text());
    const auto target = source.keys.find("target");
    namesakes.push_back(fmt::format("{} ({}{})", ids.back(), source.group,
                                    target == source.keys.end() ? "" : ", " + target->second));
  }
  if (ids.size() == 1)
    return ids[0];
  if (!ids.empty())
    throw InputError("several are named {}; give one of the ids {}", cite(name),
                     printable(join(namesakes, ", ")));
  if (std::ranges::none_of(
          sources, [&](const SourceInfo& source) { return source.reference.text() == name; }))
    throw InputError("there is no job or machine {}{}", cite(name),
                     printable(suggestion(name, known, "names")));
  return name;
}

bool isIdle(History& history, double days) {
  const SourceStatus status = statusOf(history);
  return !status.running && static_cast<double>(timeNow() - status.lastSignOfLife) > days * oneDay;
}

} // namespace

void setRetired(History& history, bool retired) {
  const SourceStatus status = statusOf(history);
  if (retired && status.running)
    throw InputError("a night is at work on {}, so it cannot be retired",
                     cite(history.info().name));
  // A machine's clock may be ahead of ours.
  writeRetirement(history.database(), history.reference(),
                  retired ? std::max(timeNow(), status.lastSignOfLife) : 0);
}

std::vector<SourceInfo> setRetired(Connection& database, const RetirementChoice& choice,
                                   bool retired) {
  if (choice.names.empty() && choice.idleDays == 0)
    throw InputError("name a job or machine, or give --idle DAYS; `nightjar report` lists them");
  Transaction transaction(database);
  const std::vector<SourceInfo> sources = listSources(database);
  std::set<std::string> named;
  for (const std::string& name : choice.names)
    named.insert(idOfName(sources, name));
  HistoryCache cache;
  std::vector<SourceInfo> chosen;
  for (const SourceInfo& info : sources) {
    std::unique_ptr<Source> source = openSource(database, info.reference);
    if (!source)
      continue;
    History history(database, cache, std::move(source));
    if (named.contains(info.reference.text()) ||
        (choice.idleDays > 0 && isIdle(history, choice.idleDays))) {
      setRetired(history, retired);
      chosen.push_back(info);
    }
  }
  transaction.commit();
  return chosen;
}

} // namespace nightjar::views
