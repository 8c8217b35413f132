#include "cli/commands.h"
#include "harness/formats/bisection_report.h"
#include "harness/store/database.h"
#include "harness/support/error.h"

namespace nightjar::cli {
namespace {

std::int64_t id = 0;
std::int64_t regression = 0;
bool logs = false;

int probes(const Options& options) {
  Connection database = openDatabase();
  ProbeStore store(database);
  if (id == 0) {
    const std::vector<BisectionRecord> all = store.list(regression);
    print(options.json ? bisectionsJson(all) : renderBisections(all, colour()));
    return exitDone;
  }
  const std::optional<BisectionRecord> bisection = store.find(id);
  if (!bisection)
    throw InputError("there is no bisection {}; `nightjar probes` lists them", id);
  print(options.json ? probesJson(*bisection, store.probes(id))
                     : renderProbes(*bisection, store.probes(id), logs, colour()));
  return exitDone;
}

void declare(const Command& root) {
  const Command command =
      root.add("probes", "List the bisections, or show what one has measured", probes,
               "nightjar probes --regression 3\nnightjar probes 12 --logs");
  const Option one = command.option("ID", id, "INT", "A bisection").positive();
  command.option("--regression", regression, "ID", "List only those of this regression")
      .excludes(one);
  command.flag("--logs", logs, "Every probe in turn, with its output").needs(one);
}

const Declaration declaration(55, declare);

} // namespace
} // namespace nightjar::cli
