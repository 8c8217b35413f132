#include "harness/formats/export.h"

#include "harness/formats/csv_export.h"
#include "harness/formats/json_export.h"
#include "harness/formats/lnt_report.h"
#include "harness/formats/lnt_schema.h"
#include "harness/store/imported_store.h"
#include "harness/store/order_key.h"
#include "harness/store/submission_of_run.h"
#include "harness/support/interrupt.h"
#include "harness/support/log.h"

#include <algorithm>
#include <fstream>
#include <set>

#include <unistd.h>

namespace nightjar {
namespace {

using Write = std::function<void(const std::string&)>;
/// Gives nothing if the run has been deleted meanwhile.
using LoadRun = std::function<std::optional<Submission>()>;

/// One of the lists of a choice, which remembers what it was asked about.
class Filter {
public:
  Filter(const Strings& wanted, const char* what) : wanted_(wanted), what_(what) {}

  /// A wanted name may also be `shortName`, or an abbreviation of a commit.
  bool admits(const std::string& name, const std::string& shortName = "") {
    if (wanted_.empty())
      return true;
    seen_.insert(name);
    const auto found = std::ranges::find_if(wanted_, [&](const std::string& word) {
      return word == name || (!shortName.empty() && word == shortName) ||
             (mayBeHash(word) && isSurelyHash(name) && name.starts_with(word));
    });
    if (found != wanted_.end())
      used_.insert(*found);
    return found != wanted_.end();
  }

  void requireAllUsed() const {
    constexpr std::size_t mostListed = 50;
    for (const std::string& word : wanted_)
      if (!used_.contains(word))
        throw InputError("there is no {} {} to export{}", what_, cite(word),
                         seen_.size() > mostListed
                             ? ""
                             : suggestion(word, {seen_.begin(), seen_.end()}, what_ + 's'));
  }

private:
  const Strings& wanted_;
  std::string what_;
  std::set<std::string> seen_;
  std::set<std::string> used_;
};

class Chooser {
public:
  Chooser(Connection& database, const ExportChoice& choice)
      : database_(database), suites_(choice.suites, "suite"), machines_(choice.machines, "machine"),
        revisions_(choice.revisions, "revision") {
    for (const StoredSuite& suite : SuiteStore(database).all())
      if (suites_.admits(suite.schema.name))
        addImported(suite.schema);
    addNightly();
    for (const Filter* filter : {&suites_, &machines_, &revisions_})
      filter->requireAllUsed();
  }

  std::vector<SuiteSchema> schemas;
  std::vector<LoadRun> runs;

private:
  void addImported(const SuiteSchema& schema) {
    schemas.push_back(schema);
    std::map<std::string, std::vector<Id>> byName;
    for (const ImportedMachine& machine : ImportedStore(database_).machines(schema.name))
      if (machines_.admits(machine.name))
        byName[machine.name].push_back(machine.id);
    for (const auto& [name, namesakes] : byName)
      for (std::size_t i = 0; i < namesakes.size(); ++i)
        addMachine(namesakes[i], namesakes.size() == 1 ? 0 : i + 1);
  }

  void addMachine(Id machine, std::size_t namesake) {
    for (const ImportedRun& run : ImportedStore(database_).runs(machine)) {
      if (!revisions_.admits(run.order))
        continue;
      runs.emplace_back([&database = database_, id = run.id, namesake] {
        std::optional<LoadedRun> loaded = ImportedStore(database).loadRun(id);
        if (loaded && namesake != 0)
          loaded->submission.machineKeys[namesakeKey] = std::to_string(namesake);
        return loaded ? std::optional(std::move(loaded->submission)) : std::nullopt;
      });
    }
  }

  void addNightly() {
    const std::vector<NightlyRun> own = listNightlyRuns(database_);
    if (own.empty() || !suites_.admits(nightlySuite))
      return;
    const auto schema = std::make_shared<SuiteSchema>(nightlySchema(database_));
    std::erase_if(schemas, [](const SuiteSchema& other) { return other.name == nightlySuite; });
    schemas.push_back(*schema);
    for (const NightlyRun& run : own)
      if (machines_.admits(run.machine(), run.job) && revisions_.admits(run.revision))
        runs.emplace_back([&database = database_, run, schema] {
          return submissionOfRun(database, run, *schema);
        });
  }

  Connection& database_;
  Filter suites_;
  Filter machines_;
  Filter revisions_;
};

void writeRuns(std::span<const LoadRun> runs, ExportFormat format, bool oneDocument,
               const Write& write, ExportSummary& summary) {
  const auto emit = [&](const std::string& text) {
    summary.bytes += text.size();
    write(text);
  };
  const bool list = format == ExportFormat::Lnt && oneDocument && runs.size() != 1;
  CsvExport csv;
  JsonExport json;
  const char* before = "";
  emit(list ? "[" : "");
  for (const LoadRun& load : runs) {
    throwIfInterrupted();
    const std::optional<Submission> run = load();
    if (!run)
      continue;
    ++summary.runs;
    summary.values += run->valueCount();
    if (format == ExportFormat::Lnt)
      emit(std::exchange(before, list ? "," : "") + writeLntReport(*run) + '\n');
    else
      emit(format == ExportFormat::Csv ? csv.add(*run) : json.add(*run));
  }
  emit(format == ExportFormat::Csv    ? csv.finish()
       : format == ExportFormat::Json ? json.finish()
       : list                         ? "]\n"
                                      : "");
}

/// A device or a pipe is written to directly; a file appears only once it is whole.
void writeTo(const Path& path, const std::function<void(const Write&)>& produce) {
  std::error_code ignored;
  const bool direct = fs::exists(path, ignored) && !fs::is_regular_file(fs::symlink_status(path));
  const Path partial = direct ? path : Path(fmt::format("{}.{}.partial", path.string(), getpid()));
  std::ofstream file(partial, std::ios::binary);
  if (!file)
    throw InputError("cannot write {}: {}", path.string(), lastError());
  try {
    const auto check = [&] {
      if (!file)
        throw Fault("cannot write {}: {}", path.string(), lastError());
    };
    produce([&](const std::string& text) {
      file << text;
      check();
    });
    file.close();
    check();
    if (!direct)
      fs::rename(partial, path);
  } catch (...) {
    if (!direct)
      fs::remove(partial, ignored);
    throw;
  }
}

bool namesFolder(const Path& path) {
  return isFolder(path) || !path.has_filename();
}

ExportSummary exportToFolder(Connection& database, const ExportChoice& choice, ExportFormat format,
                             const Path& folder) {
  const Chooser chosen(database, choice);
  if (!listFolder(folder).empty())
    throw InputError("{} is not empty; a later import would mix its files with the new ones",
                     folder.string());
  std::error_code failure;
  if (fs::create_directories(folder, failure); failure)
    throw InputError("cannot make the folder {}: {}", folder.string(), failure.message());
  ExportSummary summary;
  if (format == ExportFormat::Schema) {
    for (const SuiteSchema& schema : chosen.schemas)
      writeFile(folder / (schema.name + ".yaml"), writeLntSchema(schema) + '\n');
    return summary;
  }
  for (const LoadRun& run : chosen.runs) {
    log::progress(fmt::format("exporting run {} of {}", summary.runs + 1, chosen.runs.size()));
    std::string text;
    const std::size_t before = summary.runs;
    writeRuns({&run, 1}, format, false, [&](const std::string& more) { text += more; }, summary);
    if (summary.runs > before)
      writeFile(folder / fmt::format("run-{:07}.{}", summary.runs,
                                     format == ExportFormat::Csv ? "csv" : "json"),
                text);
  }
  return summary;
}

} // namespace

const Strings& exportFormatNames() {
  static const Strings names = {"csv", "json", "lnt", "schema"};
  return names;
}

ExportFormat exportFormatNamed(const std::string& name) {
  const auto found = std::ranges::find(exportFormatNames(), name);
  if (found == exportFormatNames().end())
    throw InputError("there is no format {}{}", cite(name),
                     suggestion(name, exportFormatNames(), "formats"));
  return static_cast<ExportFormat>(found - exportFormatNames().begin());
}

ExportSummary exportResults(Connection& database, const ExportChoice& choice, ExportFormat format,
                            bool oneDocument, const Write& write) {
  const Chooser chosen(database, choice);
  ExportSummary summary;
  if (format == ExportFormat::Schema) {
    if (chosen.schemas.size() != 1)
      throw InputError("a schema file holds one suite; choose it with --suite, or export to a "
                       "folder");
    write(writeLntSchema(chosen.schemas[0]) + '\n');
    return summary;
  }
  writeRuns(chosen.runs, format, oneDocument, write, summary);
  if (summary.bytes > limit::fileBytes || summary.runs > limit::runs ||
      summary.values > limit::values / 2)
    log::warning("this may be more than `nightjar import` takes in one file; --output FOLDER/ "
                 "writes a file for each run");
  return summary;
}

ExportSummary exportResults(Connection& database, const ExportChoice& choice, ExportFormat format,
                            const Path& path) {
  if (namesFolder(path))
    return exportToFolder(database, choice, format, path);
  ExportSummary summary;
  writeTo(path, [&](const Write& write) {
    summary = exportResults(database, choice, format, false, write);
  });
  return summary;
}

std::string renderExport(const ExportSummary& summary, ExportFormat format, const Path& path) {
  const std::string what =
      format == ExportFormat::Schema
          ? (namesFolder(path) ? "the schemas" : "the schema")
          : fmt::format("{} with {}", plural(summary.runs, "run"), plural(summary.values, "value"));
  return printable(fmt::format("Wrote {} to {}.\n", what, path.string()));
}

std::string exportJson(const ExportSummary& summary, const Path& path) {
  return fmt::format(R"({{"file":{},"runs":{},"values":{}}})"
                     "\n",
                     jsonString(toUtf8(absolutePath(path).string())), summary.runs, summary.values);
}

} // namespace nightjar
