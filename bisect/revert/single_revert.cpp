#include "bisect/revert/single_revert.h"

#include "bisect/revert/advice.h"
#include "bisect/revert/cure.h"
#include "bisect/revert/patch.h"
#include "harness/formats/amounts.h"
#include "harness/support/error.h"
#include "harness/support/log.h"
#include "harness/support/places.h"

namespace nightjar {
namespace {

std::string newestAfter(Compiler& compiler, const std::string& bad) {
  try {
    return compiler.repository().isAncestor(bad, compiler.tip()) ? compiler.tip() : bad;
  } catch (const InputError&) {
    return bad; // A bare repository's HEAD need not name a commit.
  }
}

RevertEffect tryRevert(Compiler& compiler, Gauge& gauge, const BlamedStep& step, const Pair& pair,
                       Patience patience) {
  const Build build = compiler.build(pair.reverted, Freshness::Clean);
  if (!build.succeeded() && compiler.build(pair.base).succeeded())
    return {RevertEffect::Kind::Breaks,
            "",
            buildTest,
            metric::status,
            0,
            1,
            "with the revert, the compiler does not build: " + build.failure};
  // What the search has read of the tip may be from an incremental build.
  for (const std::string& revision : {pair.base, pair.reverted}) {
    gauge.forget(revision);
    gauge.read(revision, Gauge::Effort::Confirm);
  }
  const Change change{
      .metric = step.metric, .before = step.before, .after = step.after, .noisy = step.noisy};
  return judgeCure(gauge, change, step.scale, pair, patience, step.sign);
}

std::string describe(const BlamedStep& step) {
  if (step.metric != metric::status)
    return step.metric + " " +
           formatStep(step.metric, step.sign * step.before, step.sign * step.after, true);
  return step.noisy ? fmt::format("the test fails in {:.0f}% of runs (before: {:.0f}%)",
                                  step.after * 100, step.before * 100)
                    : "the test goes from good to bad";
}

} // namespace

SingleRevert revertStep(Compiler& compiler, Gauge& gauge, const BlamedStep& step,
                        Patience patience) {
  const std::string tip = newestAfter(compiler, step.bad);
  log::note("testing the revert of {} at {}", shortId(step.culprit), shortId(tip));
  const RevertPlan plan = planBuildingRevert(compiler, tip, step.culprit);
  Revert revert = revertOf(plan, tip);
  if (plan.commit.empty())
    return {revert};
  revert.effects = {tryRevert(compiler, gauge, step, {tip, plan.commit}, patience)};
  advise(revert, {});
  if (revert.recommended)
    revert.reason = "it cures what was bisected; nothing else was run with it";
  handOver(compiler, plan, {step.culprit, {describe(step)}},
           revertBranchPrefix + shortId(step.culprit), revert);
  return {revert,
          writePatchFile(revert, stateFolder(),
                         fmt::format("revert-{}-at-{}", shortId(step.culprit), shortId(tip)))};
}

} // namespace nightjar
