#include "harness/runner/cluster.h"

#include "harness/runner/letter.h"
#include "harness/support/hash.h"
#include "harness/support/retry.h"

#include <algorithm>

namespace nightjar {
namespace {

/// Bad news is believed only from a job that is undisturbed; good news needs less.
void vouchFor(slurm::Allocation& job, const Letter& reply, bool allWell) {
  if (allWell && !reply.problem)
    job.requireRunning();
  else
    job.requireAnswering();
  if (reply.problem && reply.problem->isInputError)
    throw InputError("{}", reply.problem->text);
  if (reply.problem)
    throw Fault("on {}: {}", job.greeting().node, reply.problem->text);
}

/// Whether a node that takes jobs is left without those.
bool leavesAny(const std::vector<slurm::Node>& nodes, const Strings& excluded) {
  return std::ranges::any_of(
      nodes, [&](const slurm::Node& node) { return node.isUp && !contains(excluded, node.name); });
}

} // namespace

Cluster::Cluster(SlurmSettings settings, const Path& stateFolder)
    : settings_(std::move(settings)),
      jobName_("nightjar-" + hashOf(stateFolder.string()).substr(0, 8)),
      jobs_(stateFolder / "slurm/jobs"),
      kindFile_(stateFolder / "slurm" /
                ("kind-" + hashOf(settings_.measuring.partition, settings_.measuring.constraint))) {
  if (isFile(kindFile_)) {
    const std::string saved = readFile(kindFile_);
    kind_ = firstLine(saved);
    otherNodes_ = splitWords(saved.substr(kind_.size()));
  }
  // One of them could still be writing where we are about to build.
  if (!listFolder(jobs_).empty() && !slurm::cancel(jobName_))
    throw Fault("the Slurm jobs of an earlier command do not end; see `squeue --name={}`",
                jobName_);
  removeTree(jobs_);
}

void Cluster::release() {
  const std::lock_guard lock(mutex_);
  measuring_.reset();
}

unsigned Cluster::vacancies() {
  release();
  return slurm::countVacancies(settings_.building);
}

Outcome Cluster::runRecipe(const Command& command, const std::string& title) {
  release();
  std::unique_lock lock(mutex_);
  Strings& failedOn = failedOn_[title];
  lock.unlock();
  const auto hasOthers = [&] { return leavesAny(slurm::listNodes(settings_.building), failedOn); };
  slurm::Allocation job(
      {settings_.building, title, false, !failedOn.empty() && hasOthers() ? failedOn : Strings{}},
      jobName_, jobs_, settings_.waitSeconds);
  const std::string& node = job.greeting().node;
  log::progress(fmt::format("{} on {}", title, node));
  const Witness witness{command.folder.parent_path() / "turn", job.id()};
  writeFile(witness.file, witness.text);
  const Letter reply = unpackLetter(job.ask(packLetter({.recipe = command, .witness = witness})));
  Outcome outcome{reply.report.value_or(guard::Report{})};
  vouchFor(job, reply, outcome.succeeded());
  if (outcome.succeeded())
    return outcome;
  // One sick node must not condemn a commit, and on a busy cluster it is the one that is free.
  failedOn.push_back(node);
  if (failedOn.size() == 1 && hasOthers())
    throw LostMachine("{} failed on {}, which only another node can confirm", title, node);
  return outcome;
}

std::string Cluster::kindOf(const slurm::Greeting& greeting,
                            const std::vector<slurm::Node>& nodes) const {
  const auto node = std::ranges::find(nodes, greeting.node, &slurm::Node::name);
  if (node == nodes.end())
    throw LostMachine("sinfo does not list {} among the nodes that we asked for", greeting.node);
  return fmt::format("{} x {}{}", node->processors, greeting.processor,
                     node->features.empty() ? "" : ", features " + node->features);
}

void Cluster::saveKind() const {
  writeFile(kindFile_, kind_ + "\n" + join(otherNodes_, "\n"));
}

slurm::Allocation& Cluster::measuringNode(bool alone) {
  constexpr double longestRestSeconds = 45; // The worker's own patience is a minute.
  if (measuring_ && (measuresAlone_ || !alone) && resting_.seconds() < longestRestSeconds)
    return *measuring_;
  const SlurmNeeds& needs = settings_.measuring;
  const std::vector<slurm::Node> nodes = slurm::listNodes(needs);
  for (;;) {
    measuring_.reset();
    std::erase_if(otherNodes_, [&](const std::string& name) {
      return std::ranges::count(nodes, name, &slurm::Node::name) == 0;
    });
    // Within a command the kind is fixed, and its nodes are waited for if they are only down.
    if (leavesAny(nodes, {}) && !leavesAny(nodes, otherNodes_) &&
        (!machine_ || otherNodes_.size() == nodes.size())) {
      if (machine_)
        throw Fault("no node is {} any more; the next command will go by those that are there",
                    kind_);
      log::note("no node is {} any more, so earlier results are measured again", kind_);
      kind_.clear();
      otherNodes_.clear();
    }
    measuring_.emplace(slurm::Request{needs, alone ? "time" : "count", alone, otherNodes_},
                       jobName_, jobs_, settings_.waitSeconds);
    const std::string kind = kindOf(measuring_->greeting(), nodes);
    if (kind_.empty())
      kind_ = kind;
    if (kind != kind_) {
      log::note("{} is {}, unlike the nodes that have measured so far, and is left out",
                measuring_->greeting().node, kind);
      otherNodes_.push_back(measuring_->greeting().node);
    }
    saveKind();
    if (kind == kind_)
      break;
  }
  measuresAlone_ = alone || needs.cpus == 0;
  resting_ = {};
  return *measuring_;
}

const Machine& Cluster::machine() {
  if (!machine_) {
    retryingLosses([&] {
      release();
      measuringNode(false);
    });
    const std::string& partition = settings_.measuring.partition;
    machine_ = {partition.empty() ? "slurm" : "slurm:" + partition, kind_};
  }
  return *machine_;
}

Measured Cluster::measure(const Assignment& assignment, const MeasureSettings& settings,
                          const CountFinder& findCount) {
  Witness witness;
  if (const Path stamp = assignment.build.checkout.parent_path() / "stamp"; stamp.is_absolute())
    witness = {stamp, readFile(stamp)};
  const std::string request =
      packLetter({.assignment = assignment, .witness = witness, .settings = settings});
  return retryingLosses([&] {
    try {
      slurm::Allocation& job =
          measuringNode(assignment.plan.wants(aspect::runTime | aspect::compileTime));
      log::progress(fmt::format("{}: measuring on {}", assignment.title, job.greeting().node));
      Letter reply = unpackLetter(job.ask(request));
      while (reply.countKey)
        reply = unpackLetter(job.ask(packLetter({.count = findCount(*reply.countKey)})));
      vouchFor(job, reply,
               reply.measured && std::ranges::all_of(reply.measured->results, [](const auto& each) {
                 return each.second.status == Status::Pass;
               }));
      resting_ = {};
      return std::move(reply.measured).value();
    } catch (...) {
      release();
      throw;
    }
  });
}

} // namespace nightjar
