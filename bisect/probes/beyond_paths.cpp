#include "bisect/probes/beyond_paths.h"

#include "bisect/revert/tree_merge.h"
#include "bisect/search/contrast.h"

#include <fmt/core.h>

namespace nightjar {

std::string trueParent(Compiler& compiler, const Suspect& suspect) {
  if (suspect.verdict != Verdict::Culprit || compiler.config().paths.empty())
    return suspect.good;
  const Strings parents = compiler.repository().parents(suspect.bad);
  return parents.empty() || contains(parents, suspect.good) ? suspect.good : parents.front();
}

bool risesFrom(const std::string& parent, const Suspect& suspect, Prober& prober,
               SoughtFailure& sought, const Scale& scale) {
  const Strings sides = {parent, suspect.bad, suspect.good};
  LineOracle oracle(prober, sought, sides);
  Notebook notebook(oracle, scale);
  if (!notebook.warmUp(0, Gauge::Effort::Confirm) && !notebook.warmUp(0, Gauge::Effort::Sample))
    return false;
  notebook.warmUp(2, Gauge::Effort::Recall);
  const Question question = questionAbout(scale, scale.distance(suspect.before, suspect.after));
  return notebook.areIdentical(0, 2) ||
         contrastPair(notebook, 0, 1, question, notebook.size()).finding != Finding::NotWorse;
}

void widenBeyondPaths(Suspect& suspect, Compiler& compiler, const std::string& from,
                      const std::string& to) {
  constexpr std::size_t mostNamed = 8;
  const Repository& repository = compiler.repository();
  Strings files = changedFiles(repository, from, to, {});
  if (const std::size_t count = files.size(); count > mostNamed) {
    files.resize(mostNamed);
    files.back() = fmt::format("and {} more", count - mostNamed + 1);
  }
  suspect.verdict = Verdict::Range;
  suspect.confidence = 0;
  suspect.candidates = repository.between(suspect.good, suspect.bad, {});
  suspect.note = fmt::format("{} and {} read differently, but differ only outside the paths that "
                             "were given, in {}; add those that matter, and bisect again",
                             shortId(from), shortId(to), join(files, ", "));
}

std::optional<Suspect> stepAfterPaths(Prober& prober, const Scale& scale) {
  Compiler& compiler = prober.compiler();
  const std::string& bad = prober.record().bad;
  if (compiler.config().paths.empty())
    return std::nullopt;
  const Strings line = compiler.line(prober.record().good, bad);
  if (line.empty() || line.back() == bad)
    return std::nullopt;
  const std::string& last = line.back();
  std::optional<Reading> before;
  std::optional<Reading> after;
  try {
    before = prober.read(last);
    after = prober.read(bad);
  } catch (const OutOfBudget&) {
    return std::nullopt;
  }
  if (!before || !after || !scale.isWorse(before->value, after->value))
    return std::nullopt;
  Suspect suspect{.good = last,
                  .bad = bad,
                  .before = before->value,
                  .after = after->value,
                  .lineGood = last,
                  .lineBad = bad};
  widenBeyondPaths(suspect, compiler, last, bad);
  return suspect;
}

} // namespace nightjar
