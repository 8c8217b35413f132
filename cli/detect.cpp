#include "cli/commands.h"
#include "harness/formats/series_files.h"

namespace nightjar::cli {
namespace {

Strings files;
std::string decimal;

int detect(const Options& options) {
  const char mark = decimal == "comma" ? ',' : '.';
  const std::vector<SeriesFile> found = detectInFiles(files, decimal.empty() ? '\0' : mark);
  print(options.json ? changePointsJson(found) : renderChangePoints(found, colour()));
  return exitDone;
}

void declare(const Command& root) {
  const Command command =
      root.add("detect", "Find the change points of series in CSV files", detect,
               "nightjar detect times.csv\nnightjar detect --json series/*.csv");
  command.option("FILE", files, "FILE", "A table of revision,value").required();
  command.option("--decimal", decimal, "MARK", "point or comma, where a table leaves it open")
      .oneOf({"point", "comma"});
}

const Declaration declaration(90, declare);

} // namespace
} // namespace nightjar::cli
