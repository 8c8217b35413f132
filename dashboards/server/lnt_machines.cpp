// LNT's REST routes of machines.
#include "dashboards/server/lnt.h"
#include "harness/detect/ingest.h"
#include "harness/formats/json_text.h"

namespace nightjar::server {
namespace {

Response listMachines(Call& call) {
  const std::vector<ImportedMachine> machines =
      ImportedStore(call.database).machines(suiteOf(call).schema.name);
  return lntReply([&](JsonWriter& json) {
    json.key("machines").list(machines, [&](const auto& machine) { writeMachine(json, machine); });
  });
}

Response getMachine(Call& call) {
  const SuiteSchema schema = suiteOf(call).schema;
  const ImportedMachine machine = machineOf(call, call.captures.at("machine"));
  const std::vector<ImportedRun> runs = ImportedStore(call.database).runs(machine.id);
  return lntReply([&](JsonWriter& json) {
    writeMachine(json.key("machine"), machine);
    json.key("runs").list(runs, [&](const ImportedRun& run) { writeRun(json, run, schema); });
  });
}

Response putMachine(Call& call) {
  const ImportedMachine machine = machineOf(call, call.captures.at("machine"));
  const Document document = parseJson(toUtf8(call.request.body), "the request");
  const Value given = document.root().get("machine", "the request");
  if (const std::optional<Value> name = given.find("name");
      name && name->text("the name") != machine.name)
    throw Refusal(400, "the machine is named {}; to rename it, POST action=rename",
                  cite(machine.name));
  ImportedStore(call.database).setMachineKeys(machine.id, keysOf(given, "machine", {"id", "name"}));
  return nullReply();
}

Response changeMachine(Call& call) {
  call.request.readForm();
  const ImportedMachine machine = machineOf(call, call.captures.at("machine"));
  const std::string action = call.request.requiredField("action");
  if (action == "rename")
    ImportedStore(call.database).renameMachine(machine.id, call.request.requiredField("name"));
  else if (action == "merge")
    mergeMachine(call.database, machine.id, machineOf(call, call.request.requiredField("into")).id);
  else
    throw Refusal(400, "the action must be rename or merge, not {}", cite(action));
  return nullReply();
}

Response removeMachine(Call& call) {
  const ImportedMachine machine = machineOf(call, call.captures.at("machine"));
  const std::size_t runs = ImportedStore(call.database).runs(machine.id).size();
  deleteMachine(call.database, machine.id);
  return {.body = fmt::format("Deleted {}\nDeleted machine {}:{}\n", plural(runs, "run"),
                              printable(machine.name), machine.id),
          .type = "text/plain; charset=utf-8"};
}

} // namespace

void addLntMachineRoutes(Routes& routes) {
  const std::string machine = restPattern("machines/:machine");
  routes.insert(routes.end(), {{"GET", restPattern("machines"), listMachines},
                               {"GET", machine, getMachine},
                               {"PUT", machine, putMachine},
                               {"POST", machine, changeMachine},
                               {"DELETE", machine, removeMachine}});
}

} // namespace nightjar::server
