#include "harness/formats/fields.h"

#include <fmt/core.h>

#include <ctime>

namespace nightjar {

std::string describeRevision(const Revision& revision) {
  std::string text = fmt::format("{}  {}", shortId(revision.id), revision.subject);
  std::tm day{};
  const std::time_t date = revision.date;
  if (!revision.author.empty() && gmtime_r(&date, &day) != nullptr)
    text += fmt::format("  ({}, {}-{:02}-{:02})", revision.author, day.tm_year + 1900,
                        day.tm_mon + 1, day.tm_mday);
  return text;
}

std::string listCandidates(const Strings& candidates) {
  constexpr std::size_t mostShown = 8;
  if (candidates.size() > mostShown)
    return fmt::format("one of {} revisions, from {} to {}", candidates.size(),
                       shortId(candidates.front()), shortId(candidates.back()));
  Strings names;
  for (const std::string& candidate : candidates)
    names.push_back(shortId(candidate));
  return "among " + join(names, ", ");
}

std::string field(std::string_view label, std::string_view text, Tone tone, bool colour) {
  return fmt::format("  {:<9}{}\n", label, paint(trim(indent(text, "           ")), tone, colour));
}

} // namespace nightjar
