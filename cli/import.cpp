#include "harness/formats/import.h"

#include "cli/commands.h"
#include "harness/store/database.h"
#include "harness/store/orders.h"

namespace nightjar::cli {
namespace {

Strings sources;
ImportOptions chosen;
std::string merge;
std::string selectMachine;
std::string decimal;
Strings machineInfo;
Strings runInfo;

int importFiles(const Options& options) {
  if (!merge.empty())
    chosen.merge = mergeRuleNamed(merge);
  if (!selectMachine.empty())
    chosen.machine = machineRuleNamed(selectMachine);
  if (!decimal.empty())
    chosen.read.decimalMark = decimal == "comma" ? ',' : '.';
  chosen.read.machineKeys = keysOfWords(machineInfo, "--machine-info");
  chosen.read.runKeys = keysOfWords(runInfo, "--run-info");
  append(chosen.repositories, localRepositoriesIn(options.config));
  Connection database = openDatabase();
  const ImportSummary summary = importResults(database, sources, chosen);
  print(options.json ? importJson(summary) : renderImport(summary));
  return exitDone;
}

void declare(const Command& root) {
  const Command command =
      root.add("import", "Store results from files or from an LNT instance", importFiles,
               "nightjar import report.json\n"
               "nightjar import bench.json --machine builder --revision 4711\n"
               "nightjar import https://lnt.example.org");
  command
      .option("files", sources, "FILE",
              "LNT reports, text or schemas, JSON of lit or Google Benchmark, CSV, exports; a "
              "folder of them, - for standard input, or the address of an LNT instance")
      .required();
  ReadOptions& read = chosen.read;
  command.option("--machine", read.machine, "NAME",
                 "The machine that the results are from; of an instance, the one to copy");
  command.option("--revision,--order", read.revision, "REV", "The revision that they are from");
  command.option("--suite", read.suite, "NAME",
                 "The suite to store them in; of an instance, the one to copy");
  command.option("--machine-info", machineInfo, "KEY=VALUE", "A fact about the machine");
  command.option("--run-info", runInfo, "KEY=VALUE", "A fact about the run");
  command.option("--merge", merge, "RULE",
                 "If the machine has that revision already: reject, replace or append");
  command.option("--select-machine", selectMachine, "RULE",
                 "If a fact about the machine has changed: match (refuse), update or split");
  command.option("--repo", chosen.repositories, "REPO",
                 "A git repository by whose history commit hashes are to be sorted");
  command.option("--higher-is-better", read.higherIsBetter, "METRIC",
                 "A metric in which more is better");
  command.option("--decimal", decimal, "MARK", "point or comma, where a table leaves it open")
      .oneOf({"point", "comma"});
  command.option("--encoding", read.encoding, "NAME",
                 "Of files without a byte-order mark (default: UTF-8)");
}

const Declaration declaration(100, declare);

} // namespace
} // namespace nightjar::cli
