#include "harness/formats/series_files.h"

#include "harness/detect/series_judge.h"
#include "harness/formats/amounts.h"
#include "harness/formats/json_document.h"
#include "harness/formats/table.h"
#include "harness/formats/timestamp.h"
#include "harness/input/series_csv.h"
#include "harness/input/text_file.h"
#include "harness/support/error.h"

#include <algorithm>
#include <charconv>
#include <unordered_map>

namespace nightjar {
namespace {

std::optional<std::int64_t> wholeNumber(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                  : std::nullopt;
}

/// Sorts revisions such as 12, r12 or 2026-01-31, if all are of one such form.
void sortIfNumbered(Strings& revisions) {
  if (revisions.empty())
    return;
  const std::string prefix = revisions[0].substr(0, revisions[0].find_first_of("0123456789"));
  const bool dated = !wholeNumber(revisions[0]) && parseTimestamp(revisions[0]);
  std::vector<std::pair<std::int64_t, std::string>> keyed;
  for (const std::string& revision : revisions) {
    if (!revision.starts_with(prefix) || prefix == "-")
      return;
    const std::optional<std::int64_t> key =
        dated ? parseTimestamp(revision) : wholeNumber(revision.substr(prefix.size()));
    if (!key)
      return;
    keyed.emplace_back(*key, revision);
  }
  std::ranges::sort(keyed);
  std::ranges::transform(keyed, revisions.begin(), [](const auto& entry) { return entry.second; });
}

SeriesFile detectInFile(const std::string& file, char decimalMark) {
  SeriesFile series{.name = Path(file).stem().string()};
  std::unordered_map<std::string, std::vector<double>> samples;
  for (const SeriesRow& row : readSeriesCsv(readInputFile(file), file, decimalMark)) {
    if (!row.value)
      continue;
    std::vector<double>& known = samples[row.revision];
    if (known.empty())
      series.revisions.push_back(row.revision);
    known.push_back(*row.value);
  }
  sortIfNumbered(series.revisions);
  std::vector<double> values;
  values.reserve(series.revisions.size());
  for (const std::string& revision : series.revisions)
    values.push_back(summarise(samples.at(revision)).value);
  series.changes = findChangePoints(values);
  return series;
}

} // namespace

std::vector<SeriesFile> detectInFiles(const Strings& files, char decimalMark) {
  std::vector<SeriesFile> found;
  std::map<std::string, std::string> fileByName;
  for (const std::string& file : files) {
    const auto [known, isNew] = fileByName.emplace(Path(file).stem().string(), file);
    if (isNew)
      found.push_back(detectInFile(file, decimalMark));
    else if (known->second != file)
      throw InputError("{} and {} would both be reported as \"{}\"; rename one, or give them to "
                       "separate commands",
                       known->second, file, known->first);
  }
  return found;
}

std::string renderChangePoints(const std::vector<SeriesFile>& files, bool colour) {
  std::string text;
  for (const SeriesFile& file : files) {
    text += fmt::format("{}: {} in {}\n", paint(file.name, Tone::Strong, colour),
                        file.changes.empty() ? "no change" : plural(file.changes.size(), "change"),
                        plural(file.revisions.size(), "revision"));
    Table table(2);
    for (const ChangePoint& change : file.changes)
      table.add({{change.isDrift() ? fmt::format("drift from {} to {}", file.revisions[change.from],
                                                 file.revisions[change.to])
                                   : "step at " + file.revisions[change.index]},
                 {fmt::format("{:.6g} -> {:.6g}", change.before, change.after)},
                 {change.before > 0 ? formatRatio(change.after / change.before) : ""}});
    text += table.render("  ", colour);
  }
  return text;
}

std::string changePointsJson(const std::vector<SeriesFile>& files) {
  Json json = Json::object();
  for (const SeriesFile& file : files) {
    const bool numbered = std::ranges::all_of(file.revisions, [](const std::string& revision) {
      const std::optional<std::int64_t> number = wholeNumber(revision);
      return number && std::to_string(*number) == revision;
    });
    Json& list = json[file.name] = Json::array();
    for (const ChangePoint& change : file.changes) {
      const std::string& revision = file.revisions[change.index];
      list.push_back(numbered ? Json(wholeNumber(revision).value()) : Json(revision));
    }
  }
  return dump(json);
}

} // namespace nightjar
