#include "dashboards/views/graph.h"

#include "dashboards/views/axis.h"
#include "dashboards/views/geomeans.h"
#include "dashboards/views/strips.h"
#include "dashboards/views/thinning.h"
#include "harness/detect/change_points.h"
#include "harness/store/regression_index.h"
#include "harness/store/run_details.h"

#include <algorithm>

namespace nightjar::views {
namespace {

/// The time that finding change points takes grows with the square of this.
constexpr std::size_t mostSearched = 800;
constexpr std::size_t aroundFocus = 30;

Axis axisOf(History& history, bool withKeys) {
  std::map<Id, std::string> keys;
  if (withKeys)
    keys = orderKeys(history.database(), history.reference());
  const std::string family = (history.isNightly() ? "n" : "i") + history.info().group;
  Axis axis;
  for (const RunInfo& run : history.allRuns())
    if (axis.empty() || axis.back().order != run.order)
      axis.push_back({run.order, family, withKeys ? keys[run.orderId] : "", run.start});
  return axis;
}

/// Sorts them, and makes one of those at the same place.
void mergeRepeats(std::vector<GraphPoint>& points) {
  std::ranges::sort(points, {},
                    [](const GraphPoint& point) { return std::pair(point.x, point.run); });
  std::vector<GraphPoint> merged;
  merged.reserve(points.size());
  for (GraphPoint point : points) {
    if (!merged.empty() && merged.back().x == point.x) {
      const GraphPoint& earlier = merged.back();
      point.low =
          std::fmin(std::fmin(point.low, point.value), std::fmin(earlier.low, earlier.value));
      point.high =
          std::fmax(std::fmax(point.high, point.value), std::fmax(earlier.high, earlier.value));
      point.failed = point.failed || earlier.failed;
      merged.pop_back();
    }
    merged.push_back(point);
  }
  points = std::move(merged);
}

class Plotter {
public:
  explicit Plotter(const GraphRequest& request);
  Graph plot();

private:
  struct Track {
    /// The stretch of its runs that has all that are in view.
    std::span<const RunInfo> runs;
    std::optional<SeriesReader> reader;
    std::optional<std::vector<RunDigest>> digests;
  };

  void chooseView();
  bool isInView(std::size_t x) const { return x >= first_ && x < end_; }
  std::size_t placeOf(const RunInfo& run) const { return places_.at(run.order); }
  void plotGeomean(Line line);
  void plotTest(const Line& blank);
  void mark(Line& line, std::span<const double> sound, std::span<const std::size_t> indexes);
  void finish(Line line);

  const GraphRequest& request_;
  std::map<History*, Track> tracks_;
  std::unordered_map<std::string, std::size_t> places_;
  std::size_t first_ = 0;
  std::size_t end_ = 0;
  Graph graph_;
};

Plotter::Plotter(const GraphRequest& request) : request_(request) {
  std::vector<History*> histories;
  for (const GraphRequest::Wish& wish : request.series)
    if (tracks_.try_emplace(wish.history).second)
      histories.push_back(wish.history);
  Axis axis;
  for (History* history : histories) {
    Axis own = axisOf(*history, histories.size() > 1);
    axis = axis.empty() ? std::move(own) : mergeAxes(axis, own);
  }
  for (Stop& stop : axis)
    places_.try_emplace(std::move(stop.order), places_.size());
  graph_.length = places_.size();
  chooseView();
  for (auto& [history, track] : tracks_) {
    track.runs = history->allRuns();
    while (!track.runs.empty() && !isInView(placeOf(track.runs.front())))
      track.runs = track.runs.subspan(1);
    while (!track.runs.empty() && !isInView(placeOf(track.runs.back())))
      track.runs = track.runs.first(track.runs.size() - 1);
  }
}

void Plotter::chooseView() {
  const auto clamped = [&](double x) {
    return static_cast<std::size_t>(std::clamp(x, 0.0, static_cast<double>(graph_.length)));
  };
  first_ = clamped(std::ceil(request_.from));
  end_ = clamped(std::floor(request_.to) + 1);
  if (request_.last)
    first_ = std::max(first_, graph_.length - std::min(*request_.last, graph_.length));
  std::vector<std::size_t> focus;
  for (const std::string& order : request_.focus)
    if (const auto place = places_.find(order); place != places_.end())
      focus.push_back(place->second);
  if (!focus.empty()) {
    const auto [least, most] = std::ranges::minmax(focus);
    first_ = least - std::min(least, aroundFocus);
    end_ = most + aroundFocus + 1;
  }
}

void Plotter::plotGeomean(Line line) {
  const std::vector<RunInfo>& nights = line.history->allNights();
  std::optional<std::vector<RunDigest>>& digests = tracks_.at(line.history).digests;
  const auto isReached = [&](const RunInfo& night) {
    const auto place = places_.find(night.order);
    return place != places_.end() && place->second >= first_;
  };
  const std::size_t first = std::ranges::find_if(nights, isReached) - nights.begin();
  if (!digests)
    digests = digestsOf(*line.history, nights, first);
  const std::vector<double> values = chainGeomeans(*digests, line.metric.name);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const RunInfo& night = nights[first + i];
    const RunDigest& digest = (*digests)[i];
    const bool failed = digest.tests > 0 && digest.failures == digest.tests;
    // A night may have come since the axis was made.
    if (isReached(night) && isInView(placeOf(night)) && (failed || !std::isnan(values[i])))
      line.points.push_back(
          {.x = placeOf(night), .run = &night, .value = values[i], .failed = failed});
  }
  finish(std::move(line));
}

void Plotter::plotTest(const Line& blank) {
  Track& track = tracks_.at(blank.history);
  if (!track.reader)
    track.reader.emplace(*blank.history, track.runs);
  SeriesValues values = track.reader->read(blank.test, blank.metric);
  if (values.points.empty())
    values.points.try_emplace("", track.runs.size());
  for (const auto& [method, points] : values.points) {
    Line line = blank;
    line.method = method;
    for (std::size_t i = 0; i < points.size(); ++i)
      if (const std::size_t x = placeOf(track.runs[i]);
          isInView(x) && (values.failed[i] || !std::isnan(points[i].value)))
        line.points.push_back(
            {x, &track.runs[i], points[i].value, points[i].low, points[i].high, values.failed[i]});
    finish(std::move(line));
  }
}

/// `sound` are the values of the points with these `indexes`: those that passed.
void Plotter::mark(Line& line, std::span<const double> sound,
                   std::span<const std::size_t> indexes) {
  History& history = *line.history;
  const bool isGeomean = line.test == geomeanTest;
  if (!isGeomean && !line.points.empty())
    for (const Mark& stored : RegressionIndex(history.database())
                                  .marks(history.reference(), line.test, line.metric.name))
      if (const auto place = places_.find(stored.order); place != places_.end() &&
                                                         place->second >= line.points.front().x &&
                                                         place->second <= line.points.back().x)
        line.marks.push_back({place->second, stored.order, stored.change, stored.regression});

  // The alerts of an imported machine hold every change; a night records only those for the worse.
  if ((isGeomean || history.isNightly()) && line.metric.kind != MetricKind::Status) {
    const std::size_t skipped = sound.size() - std::min(sound.size(), mostSearched);
    for (const ChangePoint& found : findChangePoints(sound.subspan(skipped))) {
      const GraphPoint& point = line.points[indexes[skipped + found.index]];
      const std::size_t from = line.points[indexes[skipped + found.from]].x;
      const std::size_t to = line.points[indexes[skipped + found.to]].x;
      if (std::ranges::none_of(
              line.marks, [&](const GraphMark& known) { return known.x > from && known.x <= to; }))
        line.marks.push_back(
            {point.x, point.run->order, (found.after - found.before) / std::abs(found.before)});
    }
  }
  std::ranges::sort(line.marks, {}, &GraphMark::x);
}

void Plotter::finish(Line line) {
  mergeRepeats(line.points);
  line.total = line.points.size();
  std::vector<double> values;
  std::vector<double> sound;
  std::vector<std::size_t> indexes;
  for (const GraphPoint& point : line.points) {
    if (!point.failed && !std::isnan(point.value)) {
      sound.push_back(point.value);
      indexes.push_back(values.size());
    }
    values.push_back(point.value);
  }
  const Noise noise = estimateNoise(std::span(sound).last(std::min(sound.size(), noiseNights)));
  line.noise = line.metric.exact ? 0 : noise.isKnown() ? 2 * noise.deviation : NAN;
  mark(line, sound, indexes);

  std::vector<bool> kept = thin(values, request_.points);
  for (std::size_t i = 1; i < line.points.size(); ++i)
    if (line.points[i].failed != line.points[i - 1].failed ||
        std::ranges::binary_search(line.marks, line.points[i].x, {}, &GraphMark::x))
      kept[i - 1] = kept[i] = true;
  std::vector<GraphPoint> thinned;
  for (std::size_t i = 0; i < kept.size(); ++i)
    if (kept[i])
      thinned.push_back(line.points[i]);
  line.points = std::move(thinned);
  graph_.lines.push_back(std::move(line));
}

Graph Plotter::plot() {
  for (const GraphRequest::Wish& wish : request_.series) {
    History& history = *wish.history;
    Line line{.history = &history, .test = wish.test.empty() ? geomeanTest : toUtf8(wish.test)};
    if (!wish.metric.empty()) {
      line.metric = history.metric(wish.metric);
    } else {
      Metrics own = line.test == geomeanTest ? Metrics() : history.recentMetricsOf(line.test);
      if (own.empty())
        own = metricsOf(history, lastNights(history, noiseNights).digests);
      const Metric* main = mainMetric(own.empty() ? history.metrics() : own);
      if (main == nullptr && history.metrics().empty())
        continue;
      line.metric = main != nullptr ? *main : history.metrics().front();
    }
    if (line.test == geomeanTest)
      plotGeomean(std::move(line));
    else
      plotTest(line);
  }
  return std::move(graph_);
}

} // namespace

Graph makeGraph(const GraphRequest& request) {
  return Plotter(request).plot();
}

} // namespace nightjar::views
