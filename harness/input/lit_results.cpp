#include "harness/input/lit_results.h"

#include "harness/input/text_file.h"

#include <set>

namespace nightjar {
namespace {

using Outcome = LitResult::Outcome;

Outcome outcomeOf(Value code) {
  static const std::map<std::string, Outcome, std::less<>> outcomes = {
      {"PASS", Outcome::Passed},        {"FLAKYPASS", Outcome::Passed},
      {"FIXED", Outcome::Passed},       {"XFAIL", Outcome::ExpectedFailure},
      {"UNSUPPORTED", Outcome::NotRun}, {"NOCHANGE", Outcome::NotRun},
      {"SKIPPED", Outcome::NotRun},     {"EXCLUDED", Outcome::NotRun},
      {"NOEXE", Outcome::NotBuilt},     {"FAIL", Outcome::Failed},
      {"XPASS", Outcome::Failed},       {"UNRESOLVED", Outcome::Failed},
      {"TIMEOUT", Outcome::TimedOut}};
  const auto found = outcomes.find(code.text("a test's code"));
  if (found != outcomes.end())
    return found->second;
  Strings known;
  for (const auto& [name, outcome] : outcomes)
    known.push_back(name);
  code.place().refuse("lit has no result code {}; known codes: {}", code.describe(),
                      join(known, ", "));
}

std::string withoutSuite(std::string_view name) {
  constexpr std::string_view separator = " :: ";
  const std::size_t at = name.find(separator);
  return std::string(at == std::string_view::npos ? name : name.substr(at + separator.size()));
}

std::string withoutSuffix(std::string_view name) {
  constexpr std::string_view suffix = ".test";
  return std::string(name.ends_with(suffix) ? name.substr(0, name.size() - suffix.size()) : name);
}

LitResult readTest(Value test) {
  const Value code = test.get("code", "a test");
  LitResult result{.name = withoutSuite(test.get("name", "a test").text("a test's name")),
                   .code = std::string(code.text("a test's code")),
                   .outcome = outcomeOf(code),
                   .line = test.place().line};
  if (const auto elapsed = test.find("elapsed"))
    result.elapsed = elapsed->number("elapsed");
  if (const auto output = test.find("output"))
    result.output = toUtf8(output->spelling());
  const std::optional<Value> metrics = test.find("metrics");
  if (!metrics)
    return result;
  for (const auto [key, value] : metrics->members("metrics")) {
    const std::string name(key);
    if (result.numbers.contains(name) || result.texts.contains(name))
      value.place().refuse("{} is given twice", cite(name));
    if (value.is(Value::Kind::Number) && name != "hash")
      result.numbers[name] = value.number(name);
    else if (!value.is(Value::Kind::Null))
      result.texts[name] = value.spelling().empty() && !value.is(Value::Kind::Text)
                               ? value.describe()
                               : value.spelling();
  }
  return result;
}

} // namespace

bool isLitResults(Value root) {
  const std::optional<Value> tests = root.find("tests");
  if (!tests || !tests->is(Value::Kind::List) || root.find("run") || root.find("machine"))
    return false;
  const auto items = tests->items("tests");
  return root.find("__version__") || (!items.empty() && (*items.begin()).find("code"));
}

std::vector<LitResult> readLitResults(Value root) {
  std::vector<LitResult> results;
  std::set<std::string, std::less<>> names;
  for (const Value test : root.get("tests", "lit's report").items("tests")) {
    results.push_back(readTest(test));
    names.insert(results.back().name);
  }
  // A micro-benchmark is "<parent>:<name>", and both parts may hold colons of their own.
  for (LitResult& result : results) {
    const std::string_view name = result.name;
    for (std::size_t at = name.find(':'); at < 4 * limit::name && result.parent.empty();
         at = name.find(':', at + 1))
      if (names.contains(name.substr(0, at)))
        result.parent = withoutSuffix(name.substr(0, at));
    result.name = withoutSuffix(name);
  }
  return results;
}

std::vector<LitResult> readLitResults(std::string_view bytes, const std::string& origin) {
  return readLitResults(parseJson(decodeText(bytes, origin), origin).root());
}

} // namespace nightjar
