#include "harness/formats/import.h"

#include "harness/formats/lnt_instance.h"
#include "harness/formats/run_importer.h"
#include "harness/formats/submission_builder.h"
#include "harness/input/text_file.h"
#include "harness/store/orders.h"
#include "harness/support/log.h"

#include <algorithm>
#include <list>
#include <set>

namespace nightjar {
namespace {

/// A folder stands for its files, by name, without the hidden ones.
std::vector<Path> filesOf(const std::string& source) {
  if (!isFolder(source))
    return {source};
  std::vector<Path> files = listFolder(source);
  std::erase_if(files, [](const Path& file) {
    return isFolder(file) || file.filename().string().starts_with('.');
  });
  if (files.empty())
    throw InputError("{}: the folder holds no files", source);
  return files;
}

bool isRepeat(const Path& file, std::set<Path>& seen) {
  std::error_code unnamed;
  const Path real = fs::canonical(file, unnamed);
  return file != "-" && !unnamed && !seen.insert(real).second;
}

std::string describe(const ImportSummary::Run& run) {
  return fmt::format("{} at {} (suite {}): {}, {}{}", run.machine, run.revision, run.suite,
                     plural(run.tests, "test"), plural(run.values, "value"),
                     run.replaced ? ", in place of what was there" : "");
}

/// A line for each machine.
Strings describeByMachine(const std::vector<ImportSummary::Run>& runs) {
  std::map<std::pair<std::string, std::string>, std::pair<std::size_t, std::size_t>> totals;
  for (const ImportSummary::Run& run : runs) {
    auto& [count, values] = totals[{run.suite, run.machine}];
    ++count;
    values += run.values;
  }
  Strings lines;
  for (const auto& [machine, total] : totals)
    lines.push_back(fmt::format("{} (suite {}): {}, {}", machine.second, machine.first,
                                plural(total.first, "run"), plural(total.second, "value")));
  return lines;
}

} // namespace

ImportSummary importResults(Connection& database, const Strings& sources, ImportOptions options) {
  options.read.findSchema = SuiteStore(database).schemaFinder();
  // Downloads come first: nobody else can store runs while the transaction lasts.
  std::list<LntInstanceCopy> copies;
  for (const std::string& source : sources)
    if (isWebAddress(source))
      copies.emplace_back(source, database, options);

  ImportSummary summary;
  Transaction transaction(database);
  lockImported(database);
  RunImporter importer(database, options, summary);
  for (const std::string& repository : options.repositories)
    importer.addRepository(repository);
  auto copy = copies.begin();
  std::set<Path> seen;
  for (const std::string& source : sources) {
    if (isWebAddress(source)) {
      summary.files.push_back({copy->address(), "LNT instance"});
      summary.alreadyThere += copy->alreadyThere();
      copy++->read([&](ResultsFile file) { importer.add(std::move(file)); });
      continue;
    }
    for (const Path& path : filesOf(source)) {
      const std::string origin = path == "-" ? "standard input" : path.string();
      // Parts of one run add up, so a file that is named twice would have its samples doubled.
      if (options.merge != MergeRule::Append && isRepeat(path, seen))
        continue;
      log::progress("importing " + origin);
      ResultsFile file = readResults(readInputFile(path), origin, options.read);
      summary.files.push_back({path == "-" ? "-" : absolutePath(path).string(), file.format});
      importer.add(std::move(file));
    }
  }
  importer.finish();
  transaction.commit();
  for (LntInstanceCopy& done : copies)
    done.forgetDownloads();
  return summary;
}

Keys keysOfWords(const Strings& words, std::string_view option) {
  Keys keys;
  for (const std::string& word : words) {
    const std::size_t sign = word.find('=');
    if (sign == std::string::npos)
      throw InputError("{} takes KEY=VALUE, unlike {}", option, cite(word));
    keys[checkedName(word.substr(0, sign), "the key", {option})] =
        jsonString(toUtf8(word.substr(sign + 1)));
  }
  return keys;
}

std::string renderImport(const ImportSummary& summary) {
  constexpr std::size_t mostListed = 10;
  Strings lines;
  for (const std::string& suite : summary.suites)
    lines.push_back(fmt::format("Stored the schema of the suite {}.", suite));
  if (!summary.runs.empty()) {
    lines.push_back(fmt::format("Imported {}:", plural(summary.runs.size(), "run")));
    Strings details;
    if (summary.runs.size() > mostListed)
      details = describeByMachine(summary.runs);
    else
      std::ranges::transform(summary.runs, std::back_inserter(details), describe);
    lines.push_back(indent(join(details, "\n"), "  "));
  }
  if (summary.alreadyThere > 0)
    lines.push_back(fmt::format("{} {} there already.", plural(summary.alreadyThere, "run"),
                                summary.alreadyThere == 1 ? "was" : "were"));
  return printable(lines.empty() ? "There was nothing to import." : join(lines, "\n")) + '\n';
}

std::string importJson(const ImportSummary& summary) {
  Strings files;
  for (const ImportSummary::File& file : summary.files)
    files.push_back(fmt::format(R"({{"file":{},"format":{}}})", jsonString(toUtf8(file.origin)),
                                jsonString(file.format)));
  Strings suites;
  std::ranges::transform(summary.suites, std::back_inserter(suites), jsonString);
  Strings runs;
  for (const ImportSummary::Run& run : summary.runs)
    runs.push_back(fmt::format(
        R"({{"id":{},"suite":{},"machine":{},"revision":{},"tests":{},"values":{},"replaced":{}}})",
        run.id, jsonString(run.suite), jsonString(run.machine), jsonString(run.revision), run.tests,
        run.values, run.replaced));
  return fmt::format(R"({{"files":[{}],"suites":[{}],"runs":[{}],"already_there":{}}})"
                     "\n",
                     join(files, ","), join(suites, ","), join(runs, ","), summary.alreadyThere);
}

} // namespace nightjar
