#include "bisect/probes/one_shot_session.h"

#include "bisect/probes/bisection.h"
#include "bisect/revert/single_revert.h"
#include "harness/formats/amounts.h"
#include "harness/formats/bisection_report.h"
#include "harness/support/error.h"
#include "harness/support/log.h"

#include <algorithm>

namespace nightjar {
namespace {

std::string whyNoChange(Prober& prober, const Findings& findings, const Scale& scale, double sign) {
  const BisectionRecord& record = prober.record();
  const Contrast& ends = findings.ends;
  const bool parted = !prober.compiler().repository().isAncestor(record.good, record.bad);
  const std::string good = parted ? fmt::format("{}, where the histories of --good and --bad part,",
                                                shortId(findings.start))
                                  : "--good";
  if (ends.finding == Finding::Worse || findings.repeated)
    return "the ends differed at first, but not when they were measured again";
  if (ends.finding == Finding::Unclear)
    throw InputError(
        "--good ({}) fails too, in another way, and no commit that passes was found after it: {}",
        shortId(record.good), prober.latest().at(record.good).log);
  const bool belowThreshold = ends.pairs == 0 && ends.after > ends.before;
  std::string note;
  if (record.metric != metric::status)
    note = fmt::format("--bad is not worse than {} {}{}", parted ? good : good + ":",
                       formatStep(record.metric, sign * ends.before, sign * ends.after),
                       belowThreshold ? " is below the threshold" : "");
  else if (ends.pairs > 0)
    note = fmt::format("{} fails in {:.0f}% of runs and --bad in {:.0f}%", good, ends.before * 100,
                       ends.after * 100);
  else
    note = fmt::format("{} {} and --bad {}", good, ends.before > 0 ? "fails" : "passes",
                       ends.after > 0 ? "fails" : "passes");
  if (ends.pairs > 0)
    note += fmt::format(" ({} of samples)", plural(ends.pairs, "pair"));
  if (parted && ends.pairs == 0 &&
      scale.isWorse(prober.read(record.good)->value, prober.read(record.bad)->value))
    throw InputError(
        "{}; the difference comes from --good's own branch, so name an ancestor of --bad", note);
  if (parted)
    return note;
  if (record.metric != metric::status)
    return note;
  if (ends.before == 1 && ends.after == 1) {
    const std::string& log = prober.latest().at(record.good).log;
    return note + "; mend the test, or try an older --good" +
           (log.empty() ? "" : "\nat --good, " + log);
  }
  if (ends.pairs == 0)
    return note + (ends.before > ends.after ? "; to find a fix, negate the test"
                                            : "; if it fails only sometimes, use --script with "
                                              "--flaky");
  return note;
}

} // namespace

CompilerConfig compilerOf(const OneShot& request) {
  CompilerConfig config{
      .repo = request.repo, .build = request.build, .cc = request.cc, .paths = request.paths};
  if (!isUrl(config.repo)) {
    config.repo = absolutePath(config.repo);
    if (!fs::exists(config.repo))
      throw InputError("--repo: {} does not exist", request.repo);
  }
  for (const Path path : config.paths)
    if (path.empty() || path.is_absolute() || *path.lexically_normal().begin() == "..")
      throw InputError("--path is relative to the top of the repository; \"{}\" is not",
                       path.string());
  if (request.cc.starts_with('/'))
    log::warning("--cc names the same file for every revision; unless that calls what is in "
                 "$PREFIX, have --build install there, and write --cc bin/cc");
  config.name = "bisect:" + Path(config.repo).filename().string();
  return config;
}

BisectionRecord recordOf(Compiler& compiler, const OneShot& request) {
  const Repository& repository = compiler.repository();
  const char* deepen =
      repository.isShallow() ? ", which is shallow; try `git fetch --unshallow`" : "";
  const auto resolve = [&](const char* option, const std::string& name) {
    if (const std::optional<std::string> commit = compiler.resolve(name))
      return *commit;
    throw InputError("{}: \"{}\" names no commit in {}{}", option, name, request.repo, deepen);
  };
  const BisectionRecord record{.compiler = compiler.name(),
                               .good = resolve("--good", request.good),
                               .bad = resolve("--bad", request.bad)};
  if (record.good == record.bad)
    throw InputError("--good and --bad are the same commit, {}", shortId(record.good));
  if (repository.isAncestor(record.bad, record.good))
    throw InputError("--bad ({}) is an ancestor of --good ({}); swap them", request.bad,
                     request.good);
  const std::size_t length = compiler.line(record.good, record.bad).size();
  if (length == 0)
    throw InputError("{} and {} have no history in common in {}{}", request.good, request.bad,
                     request.repo, deepen);
  if (length == 1)
    throw InputError("no commit after --good touches {}; correct --path",
                     join(request.paths, " or "));
  log::note("bisecting {}", plural(length - 1, "commit"));
  return record;
}

BisectionReport conclude(Prober& prober, Gauge& gauge, const Quest& quest, const OneShot& request,
                         double sign) {
  constexpr Patience patience{300, 3600};
  Compiler& compiler = prober.compiler();
  const BisectionRecord& record = prober.record();
  const Findings findings = bisect(prober, quest);
  const std::string metric = sign < 0 ? "value" : record.metric;
  BisectionReport report{.suspects = findings.suspects, .metric = metric};
  if (std::ranges::none_of(report.suspects, &Suspect::unfinished))
    prober.finish();
  if (report.suspects.empty())
    report.note = whyNoChange(prober, findings, quest.scale, sign);
  if (record.id != 0)
    report.bisections = {record.id};
  Strings culprits;
  for (Suspect& suspect : report.suspects) {
    if (suspect.verdict == Verdict::Culprit)
      culprits.push_back(suspect.bad);
    if (request.revert && suspect.verdict == Verdict::Culprit) {
      SingleRevert made = revertStep(compiler, gauge,
                                     {suspect.bad, record.bad, metric, quest.scale, suspect.before,
                                      suspect.after, suspect.noisy, sign},
                                     patience);
      suspect.revert = std::move(made.revert);
      suspect.patch = made.patch;
    }
    suspect.before *= sign;
    suspect.after *= sign;
    report.revisions[suspect.bad] = compiler.describe(suspect.bad);
  }
  report.builds = compiler.builds();
  prober.keepVerdict(culprits, renderSuspects(report, false));
  return report;
}

} // namespace nightjar
