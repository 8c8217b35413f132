// Shows the search a line of revisions, and of their failures only the one that is sought.
#pragma once

#include "bisect/probes/prober.h"
#include "bisect/search/oracle.h"

namespace nightjar {

/// Which failures count: those of the kind that the bad end shows most, unless they differ from
/// it in every one of several traits.
class SoughtFailure {
public:
  explicit SoughtFailure(std::string badEnd) : badEnd_(std::move(badEnd)) {}

  void see(const std::string& revision, const Reading& reading);
  bool matches(const Reading& reading) const;
  /// This kind has proved to be another face of the same failure.
  void admit(const std::string& kind) { admitted_.insert(kind); }

private:
  std::string badEnd_;
  std::map<std::string, int> atBadEnd_;
  std::set<std::string> traits_;
  std::set<std::string> admitted_;
};

class LineOracle : public Oracle {
public:
  LineOracle(Prober& prober, SoughtFailure& sought, const Strings& line);

  std::optional<Reading> read(Position position, Gauge::Effort effort) override;
  const Positions& built() const override { return built_; }
  std::size_t vacancies() override { return prober_.vacancies(); }
  void buildTogether(const Positions& positions) override;
  double buildCost() const override { return prober_.buildCost(); }

  std::optional<Position> find(const std::string& revision) const;

private:
  Prober& prober_;
  SoughtFailure& sought_;
  const Strings& line_;
  std::map<std::string_view, Position> positions_;
  Positions built_;
};

} // namespace nightjar
