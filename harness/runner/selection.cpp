#include "harness/runner/selection.h"

#include "harness/support/error.h"

#include <algorithm>

namespace nightjar {
namespace {

[[noreturn]] void refuse(const std::string& test, const Strings& known) {
  throw InputError("there is no test \"{}\"{}", test, suggestion(test, known, "tests"));
}

/// Adds the suite's tests to `known`, and returns those that are asked for.
Strings selectFrom(const SuiteReference& suite, const Strings& asked, Strings& known) {
  const Outline outline = checkSuite(suite);
  Strings selected;
  for (const Strings* tests : {&outline.programs, &outline.groups})
    for (const std::string& test : *tests) {
      known.push_back(test);
      if (contains(asked, test) || contains(asked, suite.name))
        selected.push_back(test);
    }
  known.push_back(suite.name);
  for (const std::string& group : outline.groups)
    for (const std::string& test : asked)
      if (isBelow(test, group))
        selected.push_back(test);
  return selected;
}

} // namespace

Selection checkSelection(const Config& config, const Selection& asked) {
  Strings jobNames;
  Strings testNames;
  Selection selection;
  for (const Job& job : config.jobs) {
    jobNames.push_back(job.name);
    if (!asked.jobs.empty() && !contains(asked.jobs, job.name))
      continue;
    const std::size_t before = selection.tests.size();
    for (const SuiteReference& suite : job.suites)
      append(selection.tests, selectFrom(suite, asked.tests, testNames));
    if (asked.tests.empty() || selection.tests.size() > before)
      selection.jobs.push_back(job.name);
  }
  for (const std::string& job : asked.jobs)
    if (!contains(jobNames, job))
      throw InputError("there is no job \"{}\"{}", job, suggestion(job, jobNames, "jobs"));
  for (const std::string& test : asked.tests)
    if (!contains(testNames, test) && !contains(selection.tests, test))
      refuse(test, testNames);
  return selection;
}

void checkMember(const std::string& name, const Programs& members,
                 const std::map<std::string, std::string>& skipped) {
  Strings known;
  for (const Program* member : members)
    known.push_back(member->test);
  for (const auto& [test, cause] : skipped)
    known.push_back(test);
  if (!members.empty() &&
      std::ranges::none_of(known, [&](const std::string& test) { return selects({name}, test); }))
    refuse(name, known);
}

} // namespace nightjar
