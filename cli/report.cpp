#include "cli/commands.h"
#include "dashboards/server/html_report.h"
#include "harness/formats/json_report.h"
#include "harness/store/database.h"
#include "harness/support/error.h"

namespace nightjar::cli {
namespace {

bool html = false;
std::string file;
std::string output;

int report(const Options& options) {
  using server::ReportFormat;
  const std::string& named = output.empty() ? file : output;
  const bool toFile = !named.empty() ? named != "-" : html;
  const Path path = absolutePath(named.empty() ? "nightjar-report.html" : named);
  if (toFile && isFolder(path))
    throw InputError("{} is a folder; name a file", path.string());
  Connection database = openDatabase();
  const ReportFormat format = html           ? ReportFormat::Html
                              : options.json ? ReportFormat::Json
                                             : ReportFormat::Text;
  const std::string text = server::makeReport(database, format, !toFile && colour());
  if (toFile)
    writeFile(path, text);
  print(!toFile        ? text
        : options.json ? objectJson({{"file", path.string()}})
                       : "Wrote " + path.string() + "\n");
  return exitDone;
}

void declare(const Command& root) {
  const Command command = root.add(
      "report", "The state of every job and the open regressions, as text or one HTML file", report,
      "nightjar report\nnightjar report --html artifacts/night.html");
  command.flag("--html", html, "A page that needs no server");
  const Option argument = command.option(
      "FILE", file, "FILE", "Where to write it; - is stdout (for HTML: nightjar-report.html)");
  command.option("-o,--output", output, "FILE", "The same as FILE").excludes(argument);
}

const Declaration declaration(175, declare);

} // namespace
} // namespace nightjar::cli
