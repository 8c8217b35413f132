#!/usr/bin/env bash
# The Slurm executor, on a real cluster of four nodes that all are this machine.
# shellcheck source=cli/test/lib.sh
source "$(dirname "$0")/lib.sh"

PATH=$PATH:/usr/sbin
cluster=$sandbox/cluster
export SLURM_CONF=$cluster/slurm.conf

# Slurm's daemons listen where this machine's name leads.
if getent ahostsv4 "$(hostname)" | grep -qv '^127\.'; then
  echo "skipped: $(hostname) is not a loopback address"
  exit
fi

idle_nodes() { [[ $(sinfo -h -N -t idle -o %N 2>/dev/null | sort -u | wc -l) == "$1" ]]; }
queue_is_empty() { [[ -z $(squeue -h) ]]; }

stop_cluster() {
  (scancel --me && wait_for queue_is_empty) || true
  kill "${daemons[@]}" || true
  wait
  cleanup
}

start_cluster() {
  local node
  mkdir -p "$cluster/state"
  cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=$(free_port)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
KillWait=2
StateSaveLocation=$cluster/state
SlurmdSpoolDir=$cluster/spool-%n
SlurmctldPidFile=$cluster/slurmctld.pid
SlurmdPidFile=$cluster/slurmd-%n.pid
JobCompType=jobcomp/filetxt
JobCompLoc=$cluster/jobs
$(for node in 1:new 2:new 3:new 4:old; do
    echo "NodeName=n${node%:*} NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=$(free_port) CPUs=2 Features=${node#*:}"
  done)
PartitionName=all Nodes=n[1-4] Default=YES
PartitionName=bench Nodes=n[3-4]
END
  slurmctld -D >"$cluster/slurmctld.log" 2>&1 &
  daemons=($!)
  for node in n1 n2 n3 n4; do
    slurmd -D -N "$node" >"$cluster/$node.log" 2>&1 &
    daemons+=($!)
  done
  trap stop_cluster EXIT
  wait_for idle_nodes 4
}

# slurm_config LINE...: the usual config, with these lines in [slurm].
slurm_config() {
  new_config
  sed -i '1i executor = "slurm"' nightjar.toml
  printf '%s\n' '[slurm]' "$@" >>nightjar.toml
}

test_bisection_builds_on_several_nodes_at_once() {
  new_repo
  new_suite one
  cat >>repo/build.sh <<END
echo "\$SLURMD_NODENAME \$SLURM_JOB_PARTITION \$PREFIX" >>'$PWD/places'
END
  commit "Say where"
  local start culprit
  start=$(tip)
  harmless 8
  add_flag SLOW_ONE
  culprit=$(tip)
  harmless 7
  slurm_config 'partition = "bench"' 'constraint = "old"' 'cpus = 1' \
    '[slurm.build]' 'partition = "all"' 'constraint = "new"' 'cpus = 0'
  nj 0 doctor
  expect_in out "1 node for measuring, 3 for building"
  nj 1 nightly --json --since "$start" --no-explain
  expect_json '[.regressions[] | .culprit, .revert.verified]' "[\"$culprit\",true]"
  expect_in err "building 3 revisions at once"
  expect_equal "$(cut -d ' ' -f 1,2 places | sort -u | xargs)" "n1 all n2 all n3 all"
  expect_equal "$(cut -d ' ' -f 3 places | sort -u | awk '{ print length }' | uniq -c | awk '{ print $1 }')" 3
  expect_equal "$(sql "SELECT DISTINCT name, description LIKE '2 x %, features old' FROM machine")" "slurm:bench|t"
  expect_equal "$(grep -o 'Partition=bench.* NodeList=n.' "$cluster/jobs" | grep -o 'n.$' | sort -u)" n4
  queue_is_empty || fail "jobs are left: $(squeue)"
}

# Whichever finds the file `trap` says so in `trapped`, and waits to be disturbed.
spring_trap() { echo "if rm '$PWD/trap' 2>/dev/null; then echo \$\$ >'$PWD/trapped'; sleep 1$$; fi"; }

# disturb COMMAND...: once the trap has sprung, with the job's id or node in place of JOB or NODE.
disturb() {
  local job node
  wait_for test -s trapped
  rm trapped
  read -r job node < <(squeue -h -t running -o '%i %N')
  set -- "${@/JOB/$job}"
  "${@/NODE/$node}"
}

test_lost_jobs_are_tried_again_and_blame_nobody() {
  new_repo
  new_suite one
  spring_trap >>repo/build.sh
  commit "Set a trap for the build"
  slurm_config 'constraint = "new"'
  nj 0 nightly
  harmless 1
  touch trap
  nightjar nightly --json >out 2>err &
  local night=$!
  wait_for test -s trapped
  touch trap
  disturb scancel JOB
  wait_for test -s trapped
  touch trap
  disturb scontrol requeue JOB
  disturb scontrol update NodeName=NODE State=DOWN Reason=test
  wait "$night" || fail "the night ended with $?"
  scontrol update NodeName="$(sinfo -h -t down -o %N -p all)" State=IDLE
  expect_json '[.regressions, .errors, [.comparisons[].results[].status]]' '[[],[],["pass","pass"]]'
  expect_equal "$(grep -c 'trying again' err)" 3

  # Slurm signals the compiler too, which must not look like its crash.
  { echo '#!/bin/sh' && spring_trap && echo 'exec tcc "$@"'; } >wrapper
  commit "Set a trap for the compiler" src/cc "$(cat wrapper)"
  touch trap
  nightjar nightly --json >out 2>err &
  night=$!
  disturb scancel JOB
  wait "$night" || fail "the night ended with $?"
  expect_equal "$(sql "SELECT DISTINCT status FROM result")" pass
  wait_for no_process_named "^sleep 1$$"
}

test_sick_node_condemns_no_commit() {
  new_repo
  new_suite one
  # shellcheck disable=SC2016
  echo 'test "$SLURMD_NODENAME" != n1' >>repo/build.sh
  commit "Fail on one node"
  slurm_config 'constraint = "new"'
  nj 0 run --json
  expect_in err "failed on n1, which only another node can confirm"
  expect_json '.results[0].status' pass
}

test_jobs_of_a_killed_night_are_cancelled() {
  new_repo
  new_suite one
  spring_trap >>repo/build.sh
  commit "Set a trap"
  slurm_config 'constraint = "new"'
  touch trap
  nightjar nightly >out 2>err &
  wait_for test -s trapped
  kill -KILL $!
  wait $! 2>/dev/null || true
  nj 0 nightly
  no_process_named "^sleep 1$$" || fail "the old build still runs"
  queue_is_empty || fail "jobs are left: $(squeue)"
}

test_times_come_from_one_kind_of_node_that_is_held_alone() {
  new_suite one
  cat >wrapper <<END
#!/bin/sh
[ "\$1" = --version ] ||
  grep -zE '^SLURM(D_NODENAME|_CPUS_ON_NODE)=' "/proc/\$(pgrep -f '[s]lurm-worker $PWD')/environ" >>'$PWD/places'
exec tcc "\$@"
END
  chmod +x wrapper
  cat >nightjar.toml <<END
executor = "slurm"
slurm = { partition = "bench", cpus = 1 }
compiler.it.revisions = [{ name = "1", cc = "./wrapper" }]
job = [{ compiler = "it", suites = ["./suite"] }]
measure = { repeats = 1, count_compiler = false }
END
  scontrol update NodeName=n3 State=DRAIN Reason=test
  nj 0 run
  scontrol update NodeName=n3 State=RESUME
  wait_for idle_nodes 4
  nj 0 run
  expect_in err "n3 is 2 x"
  expect_equal "$(LC_ALL=C sort -zu places | xargs -0)" "SLURMD_NODENAME=n4 SLURM_CPUS_ON_NODE=2"
  expect_equal "$(sql "SELECT count(*) FROM machine")" 1
  scontrol update NodeName=n4 State=DRAIN Reason=test
  nj 0 run
  scontrol update NodeName=n4 State=RESUME
  expect_equal "$(sql "SELECT count(DISTINCT machine_id) FROM series WHERE metric = 'run.time'")" 2
}

test_mistakes_name_their_cause() {
  new_repo
  new_suite one
  slurm_config 'partition = "nowhere"'
  nj 3 nightly
  expect_in err "Slurm refuses our job"
  slurm_config 'options = ["--output=x"]'
  nj 2 nightly
  expect_in err "decides --output itself"
  slurm_config 'options = ["--hold"]' 'max_wait = 1'
  nj 3 nightly
  expect_in err "did not start within 1 s"
  queue_is_empty || fail "jobs are left: $(squeue)"
}

start_cluster
run_tests "$@"
