#include "bisect/night/night_journal.h"

#include "harness/store/commit_store.h"
#include "harness/store/night_store.h"

namespace nightjar {

NightJournal::NightJournal(Runner& runner, std::string compiler)
    : runner_(runner), compiler_(std::move(compiler)) {
  for (const Job* job : runner.jobs(compiler_)) {
    const Id jobId = runner.runs().jobId(*job);
    Transaction transaction(runner.database());
    nights_[job->name] = NightStore(runner.database()).begin(jobId);
    presences_.emplace_back(runner.database(), Presence::Night, nights_[job->name]);
    transaction.commit();
  }
}

void NightJournal::recordTip() {
  Compiler& compiler = runner_.compiler(compiler_);
  for (const auto& [job, night] : nights_)
    NightStore(runner_.database()).setRevision(night, compiler.tip());
  CommitStore(runner_.database()).recordTip(compiler);
}

void NightJournal::finish(const Report& report) {
  for (const auto& entry : nights_) {
    const std::string& job = entry.first;
    Strings errors = report.errors;
    std::erase_if(errors, [&](const std::string& error) {
      return !error.starts_with(job + ": ") && !error.starts_with(compiler_ + ": ");
    });
    std::string text = transcript_.text();
    for (const std::string& line : report.idle)
      if (line.starts_with(job + ": "))
        text += line + "\n";
    for (const Comparison& comparison : report.comparisons)
      if (comparison.job == job)
        for (const std::string& note : comparison.notes)
          text += note + "\n";
    NightStore(runner_.database()).finish(entry.second, join(errors, "\n"), text);
  }
}

} // namespace nightjar
