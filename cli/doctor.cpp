#include "cli/commands.h"
#include "harness/formats/json_report.h"
#include "harness/formats/table.h"
#include "harness/runner/checkup.h"

#include <algorithm>

namespace nightjar::cli {
namespace {

int doctor(const Options& options) {
  const bool hasConfig = options.config != Options().config || isFile(options.config);
  const std::vector<Check> checks =
      checkMachine(hasConfig ? std::optional(loadConfig(options.config)) : std::nullopt);
  Table table(3);
  for (const Check& check : checks)
    table.add({check.ok         ? Table::Cell{"ok", Tone::Good}
               : check.optional ? Table::Cell{"absent", Tone::Faint}
                                : Table::Cell{"FAILED", Tone::Bad},
               {check.name},
               {replaceAll(check.detail, "\n", " ")}});
  print(options.json ? checksJson(checks) : table.render("", colour()));
  return std::ranges::all_of(checks, [](const Check& check) { return check.ok || check.optional; })
             ? exitDone
             : exitFault;
}

void declare(const Command& root) {
  root.add("doctor", "Check this machine and the config", doctor, "nightjar doctor");
}

const Declaration declaration(200, declare);

} // namespace
} // namespace nightjar::cli
