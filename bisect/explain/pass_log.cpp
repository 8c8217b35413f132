#include "bisect/explain/pass_log.h"

#include <algorithm>
#include <cctype>

namespace nightjar::explain {
namespace {

constexpr std::size_t none = std::string::npos;
constexpr std::string_view runningPass = "BISECT: running pass (";

/// What follows the first `start`, up to any of the characters in `ends`.
std::string after(std::string_view text, std::string_view start, std::string_view ends = "") {
  const std::size_t at = text.find(start);
  if (at == none)
    return "";
  text.remove_prefix(at + start.size());
  return std::string(text.substr(0, text.find_first_of(ends)));
}

std::string functionOf(const std::string& unit, const std::string& previous) {
  if (unit.starts_with("[module]") || unit.starts_with("module ("))
    return "";
  if (contains(unit, "function ("))
    return after(unit, "function (", ")");
  if (contains(unit, " in function "))
    return after(unit, " in function ");
  if (unit.starts_with('(') || unit.starts_with("SCC ("))
    return after(unit, "(", ",)");
  // Older releases do not say to which function a loop belongs.
  return contains(unit, " ") || unit == "loop" ? previous : unit;
}

bool headsDump(std::string_view line) {
  return line.starts_with("*** ") || line.starts_with("; *** ") || line.starts_with("# *** ");
}

/// The numbers that stand before a share, as in "0.0027 ( 22.8%)", and the text after the last.
std::pair<std::vector<double>, std::string> readTimeColumns(std::string_view row) {
  std::vector<double> columns;
  for (std::size_t close = row.find("%)"); close != none; close = row.find("%)")) {
    const std::optional<double> number = parseNumber(trim(row.substr(0, row.find('('))));
    if (!number)
      break;
    columns.push_back(*number);
    row.remove_prefix(close + 2);
  }
  return {columns, trim(row)};
}

/// Rows that are the sum of others.
bool isTotal(const std::string& name) {
  return name == "Total" || name == "total" || name.starts_with("phase ") ||
         name.starts_with("callgraph ") || name.starts_with('|') || contains(name, "Wrapper") ||
         contains(name, "Adaptor") || contains(name, "PassManager") ||
         name == "DevirtSCCRepeatedPass";
}

} // namespace

std::string PassRun::key() const {
  std::string name;
  for (const unsigned char letter : pass)
    if (std::isalnum(letter) != 0)
      name += static_cast<char>(std::tolower(letter));
  return replaceAll(name, "pass", "") + " " + function;
}

std::vector<PassRun> readPassRuns(std::string_view messages) {
  std::vector<PassRun> runs;
  for (const std::string& line : split(messages, '\n')) {
    const std::string rest = line.starts_with(runningPass) ? after(line, ") ") : "";
    if (const std::size_t on = rest.rfind(" on "); on != none)
      runs.push_back({rest.substr(0, on),
                      functionOf(rest.substr(on + 4), runs.empty() ? "" : runs.back().function)});
  }
  return runs;
}

std::map<std::size_t, std::string> readDumps(std::string_view messages) {
  std::map<std::size_t, std::string> dumps;
  std::size_t passes = 0;
  std::string* dump = nullptr;
  for (const std::string& line : split(messages, '\n')) {
    if (line.starts_with("BISECT: ")) {
      passes += line.starts_with(runningPass) ? 1 : 0;
      dump = nullptr;
    } else if (headsDump(line)) {
      dump = passes == 0 || dumps.contains(passes) ? nullptr : &dumps[passes];
    } else if (dump != nullptr && !line.empty()) {
      *dump += line + "\n";
    }
  }
  return dumps;
}

std::map<std::string, double> readPassTimes(std::string_view messages) {
  std::map<std::string, double> seconds;
  const auto add = [&](const std::string& name, double time) {
    if (!name.empty() && !isTotal(name))
      seconds[name.substr(0, name.find(" #"))] += time;
  };
  const Strings lines = split(messages, '\n');
  bool ofPasses = false;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string& line = lines[i];
    const Strings words = splitWords(line);
    const std::size_t colon = line.find(':');
    if (line.starts_with("===-") && i + 2 < lines.size() && lines[i + 2].starts_with("===-")) {
      ofPasses = contains(lines[i + 1], "execution timing report");
    } else if (words.size() == 4 && words[1] == "ms" && parseNumber(words[0])) {
      add(words[3], *parseNumber(words[0]) / 1000);
    } else if (const auto [columns, name] = readTimeColumns(line); !columns.empty()) {
      // LLVM: user, system and both, where they are not zero, and then the wall clock.
      if (ofPasses || name == "Front end")
        add(name, columns[columns.size() - std::min<std::size_t>(columns.size(), 2)]);
    } else if (colon != none && line.starts_with(' ')) {
      // GCC: user, system and wall clock, or since release 15 the last alone.
      if (const std::vector<double> times = readTimeColumns(line.substr(colon + 1)).first;
          !times.empty())
        add(trim(line.substr(0, colon)), times[0] + (times.size() >= 3 ? times[1] : 0));
    }
  }
  return seconds;
}

PassRun readCrashPlace(std::string_view messages) {
  PassRun place;
  std::string gccFunction;
  for (std::string line : split(messages, '\n')) {
    for (const char* quote : {"\"", "‘", "’"})
      line = replaceAll(line, quote, "'");
    // LLVM lists what it was doing from the outside in, so the last line is the most exact.
    if (contains(line, "Running pass '")) {
      const std::string function = after(line, " on function '", "'");
      place.pass = after(line, "Running pass '", "'");
      if (!function.empty())
        place.function = function.substr(function.starts_with('@') ? 1 : 0);
      if (contains(place.pass, "Pass Manager") || contains(place.pass, "("))
        place.pass.clear();
    } else if (line.starts_with("during ") && contains(line, " pass: ")) {
      place.pass = after(line, " pass: ");
    } else if (contains(line, ": In function '")) {
      gccFunction = after(line, ": In function '", "'");
    } else if (contains(line, ": At top level")) {
      gccFunction.clear();
    } else if (place.function.empty()) {
      place.function = after(line, "parsing function body '", "'") +
                       after(line, "Generating code for declaration '", "'") +
                       (contains(line, "error: ") ? after(line, ": in function ", ":") : "");
      if (place.function.empty() && contains(line, "error: "))
        place.function = gccFunction;
    }
  }
  return place;
}

Strings readFailureMarks(std::string_view messages) {
  Strings marks;
  for (const char* start : {"Assertion ", "UNREACHABLE executed", "internal compiler error: ",
                            "LLVM ERROR: ", "error in backend: ", "internal error: ", "error: "}) {
    if (!contains(messages, start))
      continue;
    // Clang's driver adds advice, and its back end the address of a node.
    const std::string rest = after(messages, start, "\n");
    marks.push_back(start + rest.substr(0, std::min(rest.find(" (use -v"), rest.find("0x"))));
    break;
  }
  if (const std::string pass = readCrashPlace(messages).pass; !pass.empty())
    marks.push_back(pass.substr(0, pass.find('<')));
  return marks;
}

} // namespace nightjar::explain
