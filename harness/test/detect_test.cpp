#include "harness/detect/difference.h"
#include "harness/detect/gauge.h"
#include "harness/formats/comparison_table.h"

#include <gmock/gmock.h>

#include <functional>
#include <random>

namespace nightjar {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

Result resultWith(const std::string& name, double value, const std::string& hash,
                  const std::string& method = "m") {
  return {.compilerHash = hash, .executableHash = hash, .metrics = {{name, {method, {value}}}}};
}

Changes between(const Result& before, const Result& after, bool emulated = false) {
  return worsenings(before, after, {.target = {.emulated = emulated}}, {});
}

TEST(Worsenings, CountsFromHalfAPercent) {
  const Result before = resultWith("run.instructions", 1000, "a");
  EXPECT_THAT(between(before, resultWith("run.instructions", 1004, "b")), IsEmpty());
  EXPECT_THAT(between(before, resultWith("run.instructions", 900, "b")), IsEmpty());
  EXPECT_THAT(between(before, resultWith("run.instructions", 1005, "b")),
              ElementsAre(Field(&Change::noisy, false)));
}

TEST(Worsenings, NeverAcrossMethodsOrDifferentWork) {
  const Result before = resultWith("run.instructions", 1000, "a");
  EXPECT_THAT(between(before, resultWith("run.instructions", 2000, "b", "other")), IsEmpty());
  Result wrong = resultWith("run.instructions", 2000, "b");
  wrong.status = Status::WrongOutput;
  EXPECT_THAT(between(before, wrong), ElementsAre(Field(&Change::metric, "status")));
}

TEST(Worsenings, TimeNeedsARealClockAndOtherBytes) {
  const Result before = resultWith("run.time", 1, "a");
  EXPECT_THAT(between(before, resultWith("run.time", 2, "b")),
              ElementsAre(Field(&Change::noisy, true)));
  EXPECT_THAT(between(before, resultWith("run.time", 2, "b"), true), IsEmpty());
  EXPECT_THAT(between(before, resultWith("run.time", 2, "a")), IsEmpty());
}

TEST(Worsenings, MendingACompileErrorIsNoNewFailure) {
  EXPECT_THAT(between({.status = Status::CompileError}, {.status = Status::Crash}), IsEmpty());
  EXPECT_THAT(between({.status = Status::Crash}, {.status = Status::CompileError}), Not(IsEmpty()));
}

class FunctionGauge : public Gauge {
public:
  explicit FunctionGauge(std::function<double(bool)> sample) : sample_(std::move(sample)) {}

protected:
  std::optional<Reading> take(const std::string& revision, Effort) override {
    return Reading{sample_(revision == "later")};
  }

private:
  std::function<double(bool)> sample_;
};

/// In how many of 1,000 trials the later revision is called worse.
int alarms(const Scale& scale, double expected, const std::function<double(bool)>& sample) {
  int count = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    FunctionGauge gauge(sample);
    const Contrast contrast =
        interleave(gauge, "earlier", "later", scale, questionAbout(scale, expected), {100, 1e9});
    count += contrast.finding == Finding::Worse ? 1 : 0;
  }
  return count;
}

TEST(Interleave, TellsAStepFromNoiseSpikesAndDrift) {
  std::mt19937 random(1);
  int tick = 0;
  const auto machine = [&] {
    const double drift = 1.5 + std::sin(++tick / 40.0) / 2;
    const double spike = random() % 20 == 0 ? 3 : 1;
    return drift * spike * std::lognormal_distribution(0.0, 0.08)(random);
  };
  const Scale time{Scale::Kind::Ratio, 0.05};
  EXPECT_LE(alarms(time, std::log(1.2), [&](bool) { return machine(); }), 3);
  EXPECT_GE(alarms(time, std::log(1.2), [&](bool later) { return machine() * (later ? 1.2 : 1); }),
            985);
}

TEST(Interleave, TellsFailureRatesApart) {
  std::mt19937 random(2);
  const auto fails = [&](double rate) {
    return std::bernoulli_distribution(rate)(random) ? 1.0 : 0.0;
  };
  EXPECT_LE(alarms({}, 0.4, [&](bool) { return fails(0.3); }), 5);
  EXPECT_GE(alarms({}, 0.4, [&](bool later) { return fails(later ? 0.42 : 0.02); }), 985);
}

TEST(ComparisonTable, PutsFailuresThenLargestChangesFirst) {
  Comparison comparison{.earlier = Revision{"19"}, .later = Revision{"22"}};
  for (const auto& [test, after] : {std::pair("a", 101), std::pair("b", 50), std::pair("c", 200)}) {
    comparison.before[test] = resultWith("size.text", 100, "x");
    comparison.after[test] = resultWith("size.text", after, "y");
  }
  comparison.after["c"].metrics["size.text"].values = {150};
  comparison.before["d"] = {};
  comparison.after["d"] = {.status = Status::Crash};
  const std::string text = renderComparison(comparison, false);
  EXPECT_THAT(text,
              ContainsRegex("d +pass -> crash.*\n +b .*-50.00%\n +c .*\\+50.00%\n +a .*\\+1.00%\n"
                            " +geomean +-8.84%"));
  EXPECT_THAT(text, Not(HasSubstr("\033")));
  EXPECT_THAT(renderComparison(comparison, true), HasSubstr("\033[31m"));
}

} // namespace
} // namespace nightjar
