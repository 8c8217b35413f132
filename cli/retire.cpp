#include "cli/commands.h"
#include "dashboards/server/json_writer.h"
#include "dashboards/views/retirement.h"
#include "harness/store/database.h"

#include <fmt/core.h>

namespace nightjar::cli {
namespace {

views::RetirementChoice choice;
bool undo = false;

int retire(const Options& options) {
  Connection database = openDatabase();
  const std::vector<SourceInfo> sources = views::setRetired(database, choice, !undo);
  std::string text = sources.empty() ? "None has been idle for so long.\n" : "";
  server::JsonWriter json;
  json.object([&] {
    json.key("sources").objects(sources, [&](const SourceInfo& source) {
      json.member("id", source.reference.text()).member("name", source.name);
      json.member("retired", !undo);
      text += fmt::format("{} ({}) is {}.\n", printable(source.name), source.reference.text(),
                          undo ? "watched again" : "retired until its next night");
    });
  });
  print(options.json ? json.take() : text);
  return exitDone;
}

void declare(const Command& root) {
  const Command command =
      root.add("retire", "Expect no more nights of a job or machine; its history stays", retire,
               "nightjar retire old-board\nnightjar retire --idle 30");
  command.option("NAME", choice.names, "TEXT", "Jobs or machines, by name or by id");
  command.option("--idle", choice.idleDays, "DAYS", "All that have had no night for so long")
      .positive();
  command.flag("--undo", undo, "Expect nights of them again");
}

const Declaration declaration(177, declare);

} // namespace
} // namespace nightjar::cli
