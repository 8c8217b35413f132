#include "harness/slurm/queue.h"

#include "harness/support/error.h"
#include "harness/support/interrupt.h"
#include "harness/support/process.h"
#include "harness/support/stopwatch.h"

#include <algorithm>

#include <unistd.h>

namespace nightjar::slurm {
namespace {

Command client(Strings words) {
  Command command{.words = std::move(words), .limits = {.seconds = 120}};
  // These would change what is listed or cancelled, or hand on the job that we ourselves run in.
  std::erase_if(command.environment, [](const auto& variable) {
    const std::string& name = variable.first;
    return name.starts_with("SQUEUE_") || name.starts_with("SINFO_") ||
           name.starts_with("SCANCEL_") || name.starts_with("SLURM_JOB") ||
           name.starts_with("SLURM_MEM_");
  });
  return command;
}

bool meets(const Strings& features, const std::string& constraint) {
  if (constraint.empty() || constraint.find_first_of("[(*") != std::string::npos)
    return true;
  return std::ranges::any_of(split(constraint, '|'), [&](const std::string& all) {
    return std::ranges::all_of(split(replaceAll(all, ",", "&"), '&'),
                               [&](const std::string& name) { return contains(features, name); });
  });
}

} // namespace

std::vector<Node> listNodes(const SlurmNeeds& needs) {
  const Strings partitions = split(needs.partition, ',');
  std::vector<Node> nodes;
  for (const std::string& line :
       split(runChecked(client({"sinfo", "--noheader", "--Node", "--format=%N %P %C %f"}),
                        "ask Slurm for its nodes"),
             '\n')) {
    const Strings fields = splitWords(line);
    if (fields.size() != 4 || std::ranges::count(nodes, fields[0], &Node::name) != 0)
      continue;
    // A star marks the default partition.
    if (partitions.empty() ? !fields[1].ends_with('*')
                           : !contains(partitions, replaceAll(fields[1], "*", "")))
      continue;
    Strings features = fields[3] == "(null)" ? Strings{} : split(fields[3], ',');
    std::ranges::sort(features);
    Strings counts = split(fields[2], '/'); // allocated, idle, other, total
    counts.resize(4);
    if (meets(features, needs.constraint))
      nodes.push_back({fields[0], join(features, ","),
                       static_cast<int>(parseNumber(counts[3]).value_or(0)),
                       static_cast<int>(parseNumber(counts[1]).value_or(0)), counts[2] == "0"});
  }
  return nodes;
}

unsigned countVacancies(const SlurmNeeds& needs) {
  unsigned vacancies = 0;
  for (const Node& node : listNodes(needs))
    vacancies += node.idleProcessors / std::max(needs.cpus != 0 ? needs.cpus : node.processors, 1);
  return vacancies;
}

std::string submit(const Request& request, const std::string& name, const Path& folder,
                   const Strings& words) {
  const SlurmNeeds& needs = request.needs;
  Command command = client(
      {"sbatch", "--parsable", "--nodes=1", "--ntasks=1", "--export=ALL", "--job-name=" + name,
       "--comment=" + request.comment, "--chdir=" + folder.string(), "--output=log",
       request.wholeNode || needs.cpus == 0 ? "--exclusive"
                                            : fmt::format("--cpus-per-task={}", needs.cpus)});
  for (const auto& [option, value] :
       {std::pair("--partition=", needs.partition), std::pair("--constraint=", needs.constraint),
        std::pair("--exclude=", join(request.excludedNodes, ","))})
    if (!value.empty())
      command.words.push_back(option + value);
  append(command.words, needs.options);
  command.input = fmt::format("#!/bin/sh\nexec {}\n", shellJoin(words));
  const Outcome outcome = run(command);
  const std::string said = lastLines(outcome.errors, 3);
  if (outcome.succeeded())
    return trim(outcome.output.substr(0, outcome.output.find(';')));
  if (contains(said, "Unable to contact") || contains(said, "timed out"))
    throw LostMachine("Slurm does not answer: {}", said);
  throw Fault("Slurm refuses our job; check [slurm] in the config: {}", said);
}

std::optional<std::string> stateOf(const std::string& id) {
  const Outcome outcome = run(client({"squeue", "--noheader", "--format=%T", "--jobs=" + id}));
  if (outcome.succeeded() || contains(outcome.errors, "Invalid job id"))
    return trim(outcome.output);
  return std::nullopt;
}

bool cancel(const std::string& name, const std::string& id) {
  constexpr double patienceSeconds = 90;
  const Command list = client({"squeue", "--noheader", "--format=%i", "--name=" + name,
                               fmt::format("--user={}", geteuid())});
  bool told = false;
  for (const Stopwatch waited; waited.seconds() < patienceSeconds;
       sleepFor(std::clamp(waited.seconds() / 5, 0.05, 2.0))) {
    Strings ids = splitWords(runChecked(list, "ask Slurm for our jobs"));
    if (!id.empty())
      std::erase_if(ids, [&](const std::string& other) { return other != id; });
    if (ids.empty())
      return true;
    ids.insert(ids.begin(), "scancel");
    told = told || run(client(ids)).succeeded();
  }
  return false;
}

} // namespace nightjar::slurm
