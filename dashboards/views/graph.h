// Series of any sources on one axis, ready to draw.
#pragma once

#include "dashboards/views/history.h"

#include <limits>

namespace nightjar::views {

/// The name of the test that stands for all of them.
constexpr const char* geomeanTest = "(geomean)";

struct GraphRequest {
  struct Wish {
    /// Wishes for one source share its History.
    History* history = nullptr;
    std::string test;
    /// Empty for the main one.
    std::string metric;
  };

  std::vector<Wish> series;
  /// Places on the axis.
  double from = 0;
  double to = std::numeric_limits<double>::infinity();
  std::optional<std::size_t> last;
  /// If the axis has any of these orders, only the stretch around them is drawn.
  Strings focus;
  std::size_t points = 600;
};

struct GraphPoint {
  std::size_t x = 0;
  /// Of several runs at one order, the last; `low` and `high` then span them all.
  const RunInfo* run = nullptr;
  double value = NAN;
  double low = NAN;
  double high = NAN;
  bool failed = false;
};

struct GraphMark {
  std::size_t x = 0;
  std::string order;
  double change = NAN;
  /// 0 if none has it.
  Id regression = 0;
};

struct Line {
  History* history = nullptr;
  std::string test;
  Metric metric;
  std::string method;
  /// Before thinning.
  std::size_t total = 0;
  /// Two standard deviations, as a fraction of the value.
  double noise = NAN;
  std::vector<GraphPoint> points;
  std::vector<GraphMark> marks;
};

/// It points into the histories.
struct Graph {
  std::size_t length = 0;
  std::vector<Line> lines;
};

Graph makeGraph(const GraphRequest& request);

} // namespace nightjar::views
