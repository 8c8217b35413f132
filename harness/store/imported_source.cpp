// The Source of an imported machine.
#include "harness/store/imported_rows.h"
#include "harness/store/imported_store.h"
#include "harness/support/error.h"

#include <algorithm>
#include <deque>
#include <limits>

namespace nightjar {
namespace {

/// Up to this many tests, finding the chunk of each is cheaper than reading the range they span.
constexpr std::size_t fewTests = 8;
/// Bounds what one reply of the database holds.
constexpr std::size_t runsAtOnce = 16;

/// Sorts the cells of chunks, which must come run by run, into series.
class Collector {
public:
  /// Without `tests`, which are sorted, it takes every test.
  Collector(SeriesSet& set, const std::vector<Id>& tests)
      : set_(set), tests_(tests), hashes_(set.hashes), columns_(set.metrics.size()) {}

  void add(std::uint32_t run, const ChunkView& chunk) {
    const ChunkReader reader(chunk);
    Column& column = columns_.at(chunk.metric);
    auto wanted = std::ranges::lower_bound(tests_, chunk.firstTest);
    auto next = std::ranges::lower_bound(column, chunk.firstTest, {}, &Entry::test);
    for (std::size_t cell = 0; cell < reader.cellCount(); ++cell) {
      const Id test = reader.test(cell);
      if (!tests_.empty()) {
        while (wanted != tests_.end() && *wanted < test)
          ++wanted;
        if (wanted == tests_.end())
          return;
        if (*wanted != test)
          continue;
      }
      while (next != column.end() && next->test < test)
        ++next;
      if (next == column.end() || next->test != test)
        next = column.insert(next, {test, chunk.metric, &found_.emplace_back()});
      addPoint(*next->series, run, reader, cell);
    }
  }

  /// Leaves the series in the set, without names.
  void finish() {
    Column all;
    for (const Column& column : columns_)
      all.insert(all.end(), column.begin(), column.end());
    std::ranges::sort(all, {},
                      [](const Entry& entry) { return std::pair(entry.test, entry.metric); });
    set_.series.reserve(set_.series.size() + all.size());
    for (const Entry& entry : all) {
      entry.series->testId = entry.test;
      entry.series->metric = entry.metric;
      set_.series.push_back(std::move(*entry.series));
    }
  }

private:
  struct Entry {
    Id test;
    std::uint32_t metric;
    Series* series;
  };
  /// The series of one metric, by test.
  using Column = std::vector<Entry>;

  void addPoint(Series& series, std::uint32_t run, const ChunkReader& reader, std::size_t cell) {
    samples_.clear();
    reader.read(cell, samples_, hashes_);
    std::erase_if(samples_, isGap);
    if (series.points.empty()) {
      const std::size_t expected = std::min(set_.runs.size() - run, runsAtOnce);
      series.points.reserve(expected);
      series.values.reserve(expected * samples_.size());
    }
    series.points.push_back({run, static_cast<std::uint32_t>(series.values.size()),
                             static_cast<std::uint32_t>(samples_.size())});
    series.values.insert(series.values.end(), samples_.begin(), samples_.end());
  }

  SeriesSet& set_;
  const std::vector<Id>& tests_;
  HashNumbers hashes_;
  std::vector<Column> columns_;
  std::deque<Series> found_;
  std::vector<double> samples_;
};

class ImportedSource : public Source {
public:
  ImportedSource(Connection& database, const ImportedMachine& machine)
      : database_(database), suite_(machine.suiteId),
        info_{{Origin::Imported, machine.id}, machine.name, machine.suite, machine.keys},
        metrics_(readMetrics(database, suite_)) {}

  const SourceInfo& info() const override { return info_; }
  const std::vector<MetricSchema>& metrics() const override { return metrics_; }

  std::vector<RunInfo> runs(std::optional<std::size_t> last) override {
    static const std::string statement =
        fmt::format("SELECT {} FROM imported_run WHERE machine_id = $1 ORDER BY sort_key DESC, id "
                    "DESC LIMIT $2",
                    runColumns);
    std::vector<RunInfo> found = select(statement, {info_.reference.id, limit(last)});
    std::ranges::reverse(found);
    return found;
  }

  std::vector<RunInfo> runsAround(Id run, std::size_t before, std::size_t after) override {
    static const std::string statement = fmt::format(R"(
        WITH middle AS (SELECT sort_key, id FROM imported_run
                        WHERE id = $2::bigint AND machine_id = $1)
        SELECT {} FROM (
          (SELECT * FROM imported_run
           WHERE machine_id = $1 AND (sort_key, id) <= (SELECT * FROM middle)
           ORDER BY sort_key DESC, id DESC LIMIT $3::bigint + 1)
          UNION ALL
          (SELECT * FROM imported_run
           WHERE machine_id = $1 AND (sort_key, id) > (SELECT * FROM middle)
           ORDER BY sort_key, id LIMIT $4)) around
        ORDER BY sort_key, id)",
                                                     runColumns);
    return select(statement, {info_.reference.id, run, limit(before), limit(after)});
  }

  SeriesSet read(std::vector<RunInfo> runs, const SeriesFilter& filter) override {
    SeriesSet set{.runs = std::move(runs), .metrics = metrics_};
    const std::vector<Id> tests = chooseTests(filter);
    std::vector<Id> metrics;
    for (std::size_t i = 0; i < metrics_.size(); ++i)
      if (filter.metrics.empty() || contains(filter.metrics, metrics_[i].name))
        metrics.push_back(static_cast<Id>(i));
    if (metrics.empty() || (tests.empty() && !(filter.tests.empty() && filter.testIds.empty())))
      return set;

    if (!tests.empty() && tests.size() <= fewTests) {
      for (const Id test : tests)
        readTest(set, test, metrics);
    } else {
      readRange(set, tests, metrics);
    }
    if (filter.tests.size() == 1 && filter.testIds.empty()) {
      for (Series& series : set.series)
        series.test = filter.tests[0];
    } else {
      nameSeries(set.series);
    }
    return set;
  }

private:
  static Id limit(std::optional<std::size_t> count) {
    constexpr std::size_t all = std::numeric_limits<std::int32_t>::max();
    return static_cast<Id>(std::min(count.value_or(all), all));
  }

  static std::vector<Id> idsOf(std::span<const RunInfo> runs) {
    std::vector<Id> ids(runs.size());
    std::ranges::transform(runs, ids.begin(), &RunInfo::id);
    return ids;
  }

  std::vector<RunInfo> select(const std::string& statement,
                              const std::vector<Parameter>& parameters) {
    const Rows rows = database_.queryBinary(statement.c_str(), parameters);
    std::vector<RunInfo> found(rows.size());
    std::ranges::transform(rows, found.begin(), runInfoOf);
    return found;
  }

  std::vector<Id> chooseTests(const SeriesFilter& filter) {
    std::vector<Id> tests = filter.testIds;
    if (!filter.tests.empty())
      std::ranges::copy(SuiteStore(database_).findTests(suite_, filter.tests),
                        std::back_inserter(tests));
    std::erase_if(tests, [](Id id) { return id <= 0 || id > limit(std::nullopt); });
    std::ranges::sort(tests);
    tests.erase(std::unique(tests.begin(), tests.end()), tests.end());
    return tests;
  }

  /// Each row is a chunk and then the number, from 1, of its run after the first `skipped`.
  static void collect(Collector& collector, const Rows& rows, std::size_t skipped) {
    // Sorting here spares the database a copy of every chunk.
    std::vector<std::pair<std::size_t, std::size_t>> order;
    order.reserve(rows.size());
    for (const Row& row : rows)
      order.emplace_back(skipped + row.rawInteger(chunkColumnCount) - 1, order.size());
    std::ranges::sort(order);
    for (const auto& [run, row] : order)
      collector.add(run, chunkOf(rows[row]));
  }

  // In both statements, the LIMIT or OFFSET keeps the planner from trading the probes of the index
  // for a scan of the table, as it would while its statistics lag behind.

  void readTest(SeriesSet& set, Id test, const std::vector<Id>& metrics) {
    static const std::string statement = fmt::format(R"(
        SELECT chunk.*, number
        FROM unnest($1::integer[]) WITH ORDINALITY AS run (id, number),
             unnest($2::smallint[]) AS wanted,
             LATERAL (SELECT {} FROM imported_chunk
                      WHERE run_id = run.id AND metric = wanted AND last_test >= $3
                      ORDER BY last_test LIMIT 1) chunk)",
                                                     chunkColumns);
    const std::vector<Id> tests = {test};
    Collector collector(set, tests);
    collect(collector, database_.queryBinary(statement.c_str(), {idsOf(set.runs), metrics, test}),
            0);
    collector.finish();
  }

  void readRange(SeriesSet& set, const std::vector<Id>& tests, const std::vector<Id>& metrics) {
    static const std::string statement = fmt::format(R"(
        SELECT chunk.*, number
        FROM unnest($1::integer[]) WITH ORDINALITY AS run (id, number),
             LATERAL (SELECT {} FROM imported_chunk
                      WHERE run_id = run.id AND metric = ANY ($2::smallint[])
                            AND last_test >= $3 AND first_test <= $4
                      OFFSET 0) chunk)",
                                                     chunkColumns);
    const Id first = tests.empty() ? 0 : tests.front();
    const Id last = tests.empty() ? limit(std::nullopt) : tests.back();
    Collector collector(set, tests);
    for (std::size_t done = 0; done < set.runs.size(); done += runsAtOnce) {
      const std::vector<Id> ids =
          idsOf(std::span(set.runs).subspan(done, std::min(runsAtOnce, set.runs.size() - done)));
      collect(collector, database_.queryBinary(statement.c_str(), {ids, metrics, first, last}),
              done);
    }
    collector.finish();
  }

  void nameSeries(std::vector<Series>& all) {
    std::vector<Id> ids;
    for (const Series& series : all)
      if (ids.empty() || ids.back() != series.testId)
        ids.push_back(series.testId);
    const Strings names = SuiteStore(database_).testNames(suite_, ids);
    std::size_t index = 0;
    for (Series& series : all) {
      index += ids[index] != series.testId ? 1 : 0;
      series.test = names.at(index);
    }
  }

  Connection& database_;
  Id suite_;
  SourceInfo info_;
  std::vector<MetricSchema> metrics_;
};

} // namespace

std::unique_ptr<Source> openImportedSource(Connection& database, Id machine) {
  const std::optional<ImportedMachine> found = ImportedStore(database).findMachine(machine);
  return found ? std::make_unique<ImportedSource>(database, *found) : nullptr;
}

} // namespace nightjar
