#include "harness/detect/alert_book.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace nightjar {
namespace {

/// The runs after `good`, up to and with `bad`.
struct Range {
  std::ptrdiff_t good = 0;
  std::ptrdiff_t bad = 0;

  bool overlaps(const Range& other, std::ptrdiff_t slack = 0) const {
    return good < other.bad + slack && other.good < bad + slack;
  }
  auto operator<=>(const Range&) const = default;
};

Range rangeOf(const OrderPlaces& places, const AlertRecord& alert) {
  return {places.at(alert.good), places.at(alert.bad)};
}

/// The alerts and sightings of one series.
class SeriesBook {
public:
  SeriesBook(const Window& window, const OrderPlaces& places, std::vector<AlertRecord>& alerts)
      : window_(window), places_(places), alerts_(alerts) {}

  void addAlert(std::size_t index) { own_.push_back(index); }
  void addSighting(const Sighting& sighting) { sightings_.push_back(&sighting); }
  void revise();

private:
  enum class Likeness { Same, Near, OtherKind };

  std::ptrdiff_t placeOf(std::size_t run) const { return places_.at(window_.runs[run].orderId); }
  bool matches(const AlertRecord& alert, const Sighting& sighting, Likeness likeness) const;
  bool isJudgedHere(const AlertRecord& alert) const;
  void update(AlertRecord& alert, const Sighting& sighting) const;
  void lookForCure(AlertRecord& alert) const;

  const Window& window_;
  const OrderPlaces& places_;
  std::vector<AlertRecord>& alerts_;
  std::vector<std::size_t> own_;
  std::vector<const Sighting*> sightings_;
};

/// Whether the window shows enough of the series for it to mean something if the alert's change is
/// not found there.
bool SeriesBook::isJudgedHere(const AlertRecord& alert) const {
  const Range range = rangeOf(places_, alert);
  if (alert.state == AlertState::Provisional)
    return window_.reachesEnd || window_.judges(range.bad);
  if (!window_.judges(range.bad) || (alert.kind == AlertKind::Drift && !window_.judges(range.good)))
    return false;
  if (!window_.reachesStart && range.good < 0)
    return false;
  const std::size_t size = window_.runs.size();
  const auto bad = static_cast<std::size_t>(std::max<std::ptrdiff_t>(range.bad, 0));
  const auto hasEnough = [&](std::size_t from, std::size_t to) {
    return !alert.noisy ||
           window_.countValues(alert.test, alert.metric, from, to) >= Window::margin / 2;
  };
  return (window_.reachesStart || hasEnough(0, bad)) &&
         (window_.reachesEnd || hasEnough(bad, size));
}

bool SeriesBook::matches(const AlertRecord& alert, const Sighting& sighting,
                         Likeness likeness) const {
  constexpr std::ptrdiff_t slack = 3;
  if (alert.worse != sighting.worse)
    return false;
  const Range range = rangeOf(places_, alert);
  const Range seen = {placeOf(sighting.places.front().good), placeOf(sighting.places.back().bad)};
  switch (likeness) {
  case Likeness::Same:
    return alert.kind == sighting.kind && range.bad == placeOf(sighting.place.bad);
  case Likeness::Near:
    return alert.kind == sighting.kind && range.overlaps(seen, alert.noisy ? slack : 1) &&
           (alert.state != AlertState::Withdrawn || range.overlaps(seen));
  case Likeness::OtherKind:
    return alert.state != AlertState::Withdrawn && range.overlaps(seen, slack);
  }
  return false;
}

void SeriesBook::update(AlertRecord& alert, const Sighting& sighting) const {
  const auto orderOf = [&](std::size_t run) { return window_.runs[run].orderId; };
  // A drift can outgrow the window, which then knows only how it goes on.
  const bool keepsStart =
      alert.id != 0 && alert.kind == AlertKind::Drift && !window_.judges(places_.at(alert.good));
  if (keepsStart &&
      (sighting.kind != AlertKind::Drift || placeOf(sighting.place.bad) <= places_.at(alert.bad)))
    return;
  // Levels are known a little better after every run, which is not worth a write.
  if (std::abs(sighting.before - alert.before) + std::abs(sighting.after - alert.after) >
      (sighting.noisy ? std::abs(alert.after - alert.before) / 20 : 0)) {
    alert.before = keepsStart ? alert.before : sighting.before;
    alert.after = sighting.after;
  }
  alert.kind = sighting.kind;
  alert.noisy = sighting.noisy;
  alert.bad = orderOf(sighting.place.bad);
  // A step that a later one has undone was confirmed when it mattered.
  if (alert.state != AlertState::Fixed || sighting.state == AlertState::Machine) {
    alert.state = sighting.state;
    alert.cured = 0;
  }
  if (!keepsStart) {
    alert.good = orderOf(sighting.place.good);
    alert.surelyGood = orderOf(sighting.places.front().good);
    alert.candidates.clear();
  }
  for (std::size_t run = sighting.places.front().good; run <= sighting.places.back().bad; ++run)
    if (placeOf(run) > places_.at(alert.surelyGood) &&
        std::ranges::count(alert.candidates, orderOf(run)) == 0)
      alert.candidates.push_back(orderOf(run));
}

void SeriesBook::lookForCure(AlertRecord& alert) const {
  constexpr double mostLeft = 0.25;
  if (alert.state == AlertState::Fixed && window_.judges(places_.at(alert.cured))) {
    alert.state = AlertState::Confirmed;
    alert.cured = 0;
  }
  if (alert.state != AlertState::Confirmed || !alert.worse)
    return;
  for (const Sighting* sighting : sightings_) {
    const std::ptrdiff_t place = placeOf(sighting->place.bad);
    if (!sighting->worse && sighting->state == AlertState::Confirmed && window_.judges(place) &&
        place > places_.at(alert.bad) &&
        (sighting->after - alert.before) / (alert.after - alert.before) <= mostLeft) {
      alert.state = AlertState::Fixed;
      alert.cured = window_.runs[sighting->place.bad].orderId;
      return;
    }
  }
}

void SeriesBook::revise() {
  std::vector<const Sighting*> fresh = sightings_;
  std::erase_if(fresh, [](const Sighting* sighting) { return !sighting->news; });
  std::vector<std::size_t> unmatched = own_;
  for (const Likeness likeness : {Likeness::Same, Likeness::Near, Likeness::OtherKind}) {
    std::erase_if(fresh, [&](const Sighting* sighting) {
      const auto match = std::ranges::find_if(unmatched, [&](std::size_t index) {
        return matches(alerts_[index], *sighting, likeness);
      });
      if (match == unmatched.end())
        return false;
      AlertRecord& alert = alerts_[*match];
      if (alert.kind == AlertKind::Drift || isJudgedHere(alert) ||
          (likeness == Likeness::Same && window_.judges(places_.at(alert.bad)) &&
           sighting->state != AlertState::Provisional))
        update(alert, *sighting);
      unmatched.erase(match);
      return true;
    });
  }
  for (const std::size_t index : unmatched) {
    if (AlertRecord& alert = alerts_[index]; isJudgedHere(alert)) {
      alert.state = AlertState::Withdrawn;
      alert.cured = 0;
    }
  }
  for (const Sighting* sighting : fresh) {
    if (!window_.judges(placeOf(sighting->place.bad)) ||
        (sighting->state == AlertState::Provisional && !window_.reachesEnd))
      continue;
    own_.push_back(alerts_.size());
    update(alerts_.emplace_back(AlertRecord{
               .test = sighting->test, .metric = sighting->metric, .worse = sighting->worse}),
           *sighting);
  }
  for (const std::size_t index : own_)
    lookForCure(alerts_[index]);
}

/// Alerts share a regression only if this is equal.
auto classOf(const AlertRecord& alert) {
  return std::tuple(alert.worse, alert.kind == AlertKind::Drift,
                    alert.state == AlertState::Machine);
}

} // namespace

void reviseAlerts(const Window& window, const OrderPlaces& places,
                  const std::vector<Sighting>& sightings, std::vector<AlertRecord>& alerts) {
  std::map<std::pair<Id, std::uint32_t>, SeriesBook> books;
  const auto bookOf = [&](Id test, std::uint32_t metric) -> SeriesBook& {
    return books.try_emplace({test, metric}, window, places, alerts).first->second;
  };
  for (std::size_t i = 0; i < alerts.size(); ++i)
    bookOf(alerts[i].test, alerts[i].metric).addAlert(i);
  for (const Sighting& sighting : sightings)
    bookOf(sighting.test, sighting.metric).addSighting(sighting);
  for (auto& [series, book] : books)
    book.revise();
}

void groupAlerts(const OrderPlaces& places, const std::vector<AlertRecord>& stored,
                 std::vector<AlertRecord>& alerts,
                 const std::function<Id(const AlertRecord& alert, Id own)>& regressionFor) {
  using Class = decltype(classOf(AlertRecord{}));
  struct Group {
    std::set<Range> standing;
    std::set<Range> withdrawn;
  };
  std::map<Class, std::map<Id, Group>> groups;
  std::set<Id> occupied;
  const auto enter = [&](const AlertRecord& alert) {
    Group& group = groups[classOf(alert)][alert.regression];
    (alert.state == AlertState::Withdrawn ? group.withdrawn : group.standing)
        .insert(rangeOf(places, alert));
    if (alert.state != AlertState::Withdrawn)
      occupied.insert(alert.regression);
  };

  std::vector<AlertRecord*> loose;
  for (std::size_t i = 0; i < alerts.size(); ++i) {
    AlertRecord& alert = alerts[i];
    const bool moved = i >= stored.size() || classOf(alert) != classOf(stored[i]) ||
                       alert.good != stored[i].good || alert.bad != stored[i].bad ||
                       stored[i].state == AlertState::Withdrawn;
    if (moved && !alert.pinned && alert.state != AlertState::Withdrawn)
      loose.push_back(&alert);
    else
      enter(alert);
  }
  // The narrow ones first, or a series with a long gap would tie two of them together.
  std::ranges::sort(loose, {}, [&](const AlertRecord* alert) {
    const Range range = rangeOf(places, *alert);
    return std::tuple(range.bad - range.good, alert->id == 0, alert);
  });
  for (AlertRecord* alert : loose) {
    const Range range = rangeOf(places, *alert);
    const auto overlaps = [&](const Range& other) { return range.overlaps(other); };
    std::pair<int, Id> best;
    for (const auto& [id, group] : groups[classOf(*alert)]) {
      const bool fits = std::ranges::all_of(group.standing, overlaps);
      const int rank = group.standing.contains(range)                                      ? 3
                       : fits && !group.standing.empty()                                   ? 2
                       : fits && group.withdrawn.contains(range) && !occupied.contains(id) ? 1
                                                                                           : 0;
      if (rank > best.first)
        best = {rank, id};
    }
    const Id own = occupied.contains(alert->regression) ? 0 : alert->regression;
    alert->regression =
        best.first > 1 ? best.second : regressionFor(*alert, own != 0 ? own : best.second);
    enter(*alert);
  }
}

} // namespace nightjar
