#include "harness/formats/export.h"

#include "cli/commands.h"
#include "harness/store/database.h"
#include "harness/support/error.h"

namespace nightjar::cli {
namespace {

ExportChoice choice;
std::string formatName;
std::string output;

int exportRuns(const Options& options) {
  const bool toFile = !output.empty() && output != "-";
  if (formatName.empty())
    formatName = (toFile ? Path(output).extension() == ".json" : options.json) ? "json" : "csv";
  const ExportFormat format = exportFormatNamed(formatName);
  if (options.json && !toFile && format == ExportFormat::Csv)
    throw InputError("--json promises JSON on standard output; give --output for the CSV");
  Connection database = openDatabase();
  if (toFile) {
    const ExportSummary summary = exportResults(database, choice, format, output);
    print(options.json ? exportJson(summary, output) : renderExport(summary, format, output));
  } else {
    exportResults(database, choice, format, options.json, print);
  }
  return exitDone;
}

void declare(const Command& root) {
  const Command command =
      root.add("export", "Write stored runs as CSV, JSON or LNT reports", exportRuns,
               "nightjar export --machine builder > builder.csv\n"
               "nightjar export --format json --output all.json\n"
               "nightjar export --format lnt --output reports/");
  command.option("--format", formatName, "FORMAT",
                 "csv (the default), json, lnt (version 2, a line for each run), or schema");
  command.option("-o,--output", output, "PATH",
                 "A file, or a folder to hold a file for each run (default: standard output)");
  command.option("--suite", choice.suites, "NAME",
                 "Only this suite; the nightly's own runs are the suite `nightjar`");
  command.option("--machine,--job", choice.machines, "NAME", "Only this machine or job");
  command.option("--revision", choice.revisions, "REV", "Only this revision");
}

const Declaration declaration(110, declare);

} // namespace
} // namespace nightjar::cli
