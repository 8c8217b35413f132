#include "harness/formats/lnt_instance.h"

#include "harness/formats/json_text.h"
#include "harness/formats/lnt_report.h"
#include "harness/formats/lnt_schema.h"
#include "harness/input/text_file.h"
#include "harness/support/hash.h"
#include "harness/support/log.h"
#include "harness/support/places.h"

#include <algorithm>
#include <set>

namespace nightjar {
namespace {

Document parseReply(const std::string& reply, const std::string& address) {
  if (trim(reply.substr(0, 100)).starts_with('<'))
    throw InputError("{} answers with a web page, not with JSON; is it an LNT instance?", address);
  return parseJson(decodeText(reply, address), address);
}

/// It goes into a path, so it must be digits.
std::string idOf(Value object, std::string_view what) {
  const Value id = object.get("id", what);
  if (id.text("an id").empty() ||
      id.spelling().find_first_not_of("0123456789") != std::string::npos)
    id.place().refuse("an id must be a whole number, not {}", id.describe());
  return std::string(id.spelling());
}

/// What tells a run from the others of its machine, short of its samples.
using RunMark = std::tuple<std::string, std::optional<Timestamp>, std::optional<Timestamp>>;

RunMark markOf(Value run, const SuiteSchema& schema) {
  Submission head;
  readOrder(run, schema, head);
  setTimes(head, findTime(run, "start_time"), findTime(run, "end_time"));
  return {head.order, head.start, head.end};
}

/// The names that follow "v4/" in the links of a page, for one database.
Strings linkedSuites(std::string_view page, const std::string& database) {
  constexpr std::string_view marker = "v4/";
  constexpr std::string_view letters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
  Strings suites;
  for (std::size_t at = page.find(marker); at != std::string::npos && suites.size() < 1000;
       at = page.find(marker, at + 1)) {
    const std::string_view link = page.substr(0, at);
    const std::size_t from = link.size() < 2 ? 0 : link.find_last_of("/\"'", link.size() - 2) + 1;
    const std::string_view rest = page.substr(at + marker.size());
    const std::string name(rest.substr(0, std::min(rest.find_first_not_of(letters), limit::name)));
    const bool ours = !link.substr(from).starts_with("db_") || link.ends_with(database + '/');
    if (ours && !name.empty() && name[0] != '.' && !contains(suites, name))
      suites.push_back(name);
  }
  return suites;
}

} // namespace

bool isWebAddress(std::string_view source) {
  return source.starts_with("http://") || source.starts_with("https://");
}

LntInstanceCopy::LntInstanceCopy(const std::string& url, Connection& database,
                                 const ImportOptions& options)
    : client_(url), database_(database), options_(options),
      folder_(stateFolder() / "copies" / hashOf(address(), client_.database())) {
  const ReadOptions& chosen = options.read;
  if (!chosen.revision.empty() || !chosen.machineKeys.empty() || !chosen.runKeys.empty())
    throw InputError("--revision, --machine-info and --run-info apply to files, not to {}",
                     address());
  const Strings suites = findSuites();
  for (const std::string& suite : suites)
    downloadSuite(suite);
  if (suites_.empty())
    throw InputError("{} has no suite {} in its database {}; give the address of a suite, such "
                     "as {}",
                     address(), join(suites, " or "), cite(client_.database()),
                     client_.address("/db_default/v4/NAME"));
  if (machines_ == 0 && !chosen.machine.empty())
    throw InputError("{} has no machine {}", address(), cite(chosen.machine));
}

Strings LntInstanceCopy::findSuites() {
  const std::string& chosen = options_.read.suite.empty() ? client_.suite() : options_.read.suite;
  if (!chosen.empty())
    return {checkedSuiteName(chosen, {address()})};

  // LNT's API has no list of suites, but its front page links to each. Nightjar has a list.
  Strings suites;
  const std::string database = "db_" + client_.database();
  const std::string listPath = fmt::format("/api/{}/v4/", database);
  if (const std::optional<std::string> list = client_.get(listPath);
      list && list->starts_with('{')) {
    const Document document = parseReply(*list, client_.address(listPath));
    if (const std::optional<Value> names = document.root().find("suites"))
      for (const Value name : names->items("suites"))
        suites.push_back(checkedSuiteName(name.text("a suite"), name.place()));
  }
  if (suites.empty()) {
    const std::string front = client_.database() == "default" ? "/" : '/' + database + '/';
    suites = linkedSuites(client_.get(front).value_or(""), database);
  }
  for (const SuiteSchema& stock : stockSchemas())
    if (!contains(suites, stock.name))
      suites.push_back(stock.name);
  return suites;
}

void LntInstanceCopy::downloadSuite(const std::string& suite) {
  const std::string base = fmt::format("/api/db_{}/v4/{}/", client_.database(), suite);
  const std::optional<std::string> list = client_.get(base + "machines");
  if (!list)
    return;
  const Document machines = parseReply(*list, client_.address(base + "machines"));

  // What we know of a metric stands: LNT says of nts's times that bigger is better. Older
  // instances have no such route.
  const std::string schemaAddress = client_.address(base + "schema");
  if (const std::optional<std::string> reply = client_.get(base + "schema")) {
    SuiteSchema described = readLntSchema(parseReply(*reply, schemaAddress).root());
    described.name = suite;
    suites_.push_back(extendedSchema(described, options_.read.findSchema, {schemaAddress}));
  } else {
    suites_.push_back(knownSchema(suite, options_.read.findSchema, {schemaAddress}));
  }

  std::map<std::string_view, std::map<double, Value>> byName;
  for (const Value machine : machines.root().get("machines", "the reply").items("machines"))
    byName[machine.get("name", "a machine").text("a machine's name")].emplace(
        machine.get("id", "a machine").number("an id"), machine);
  for (const auto& [name, namesakes] : byName) {
    int number = 0;
    if (options_.read.machine.empty() || options_.read.machine == name)
      for (const auto& [id, machine] : namesakes)
        downloadMachine(base, machine, namesakes.size() == 1 ? 0 : ++number);
  }
}

void LntInstanceCopy::downloadMachine(const std::string& base, Value machine, int namesake) {
  ++machines_;
  const SuiteSchema& schema = suites_.back();
  const std::string name(machine.get("name", "a machine").spelling());
  const std::string path = base + "machines/" + idOf(machine, "a machine");
  const std::optional<std::string> reply = client_.get(path);
  if (!reply) {
    log::warning("{} is listed, but gone; going on without it", client_.address(path));
    return;
  }
  const Document document = parseReply(*reply, client_.address(path));

  std::multiset<RunMark> stored;
  ImportedStore store(database_);
  for (const ImportedMachine& known : store.machines(schema.name, name))
    for (const ImportedRun& run : store.runs(known.id))
      stored.emplace(run.order, run.start, run.end);
  // By id, which is the order in which they came to LNT.
  std::map<double, Value> runs;
  std::multiset<RunMark> listed;
  for (const Value run : document.root().get("runs", "the reply").items("runs")) {
    runs.emplace(run.get("id", "a run").number("an id"), run);
    listed.insert(markOf(run, schema));
  }

  std::size_t done = 0;
  for (const auto& [id, run] : runs) {
    log::progress(fmt::format("downloading {} of {}: run {} of {}", printable(name), schema.name,
                              ++done, runs.size()));
    const RunMark mark = markOf(run, schema);
    if (!options_.merge && namesake == 0 && stored.count(mark) >= listed.count(mark)) {
      ++alreadyThere_;
      continue;
    }
    const std::string runPath = base + "runs/" + idOf(run, "a run");
    const Path file = folder_ / hashOf(runPath, compactJson(machine), compactJson(run));
    if (!isFile(file)) {
      const std::optional<std::string> contents = client_.get(runPath);
      if (!contents) {
        log::warning("{} is listed, but gone; going on without it", client_.address(runPath));
        continue;
      }
      // Only what can be read is kept, or a broken reply would outlast its repair.
      readLntReport(parseReply(*contents, client_.address(runPath)).root(), schema);
      writeFile(file, *contents);
    }
    downloads_.push_back({suites_.size() - 1, client_.address(runPath), file, namesake});
  }
}

void LntInstanceCopy::read(const std::function<void(ResultsFile)>& take) const {
  ResultsFile file;
  file.kind = ResultsFile::Kind::Copy;
  ResultsFile schemas = file;
  schemas.schemas = suites_;
  take(std::move(schemas));
  for (const Download& download : downloads_) {
    Submission run = readLntReport(parseReply(readFile(download.file), download.address).root(),
                                   suites_[download.suite]);
    if (download.namesake != 0)
      run.machineKeys[namesakeKey] = std::to_string(download.namesake);
    ResultsFile one = file;
    one.add(std::move(run));
    take(std::move(one));
  }
}

} // namespace nightjar
