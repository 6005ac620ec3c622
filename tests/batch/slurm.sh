#!/usr/bin/env bash
# Runs the CPU examples of docs/sbatch under a real Slurm, which it starts on this host and stops
# again. It is not one of the regular tests. It needs a build with MPI, and Debian's slurmctld,
# slurmd, slurm-client, munge and iproute2.
#
#   tests/batch/slurm.sh [FOLDER_WITH_EMMSP]
set -euo pipefail
checkout=$(realpath "$(dirname "$0")/../..")
PATH=$(realpath "${1:-$checkout/build/openmp/bin}"):$PATH:/usr/sbin
for program in emmsp munged slurmctld slurmd sbatch ip; do
  command -v "$program" >/dev/null || { echo "$program is missing." >&2; exit 1; }
done

# In namespaces of their own the daemons have only loopback, and cannot outlive this script.
if [[ -z ${EMMSP_IN_NAMESPACES:-} ]]; then
  as_user=()
  [[ $EUID -eq 0 ]] || as_user=(--map-current-user --keep-caps)
  EMMSP_IN_NAMESPACES=1 exec unshare "${as_user[@]}" --net --uts --pid --kill-child --mount-proc "$0" "$@"
fi
ip link set lo up
ip address add 127.0.0.2/8 dev lo # With 127.0.0.1 alone, getaddrinfo tells Slurm of no IPv4.
hostname localhost

work=$(mktemp -d)
chmod 755 "$work" # munged wants its socket to be reachable.
cd "$work"
unset "${!SLURM_@}" "${!SBATCH_@}" OMP_NUM_THREADS
export SLURM_CONF=$work/slurm.conf TMPDIR=$work OMPI_MCA_btl=self,vader

clean_up() {
  local status=$?
  [[ $status -eq 0 ]] || tail -n 15 ./*.log ./*.out >&2 || true
  rm -rf "$work"
}

# await COMMAND... gives it a minute to succeed.
await() {
  for _ in {1..600}; do
    if "$@" &>/dev/null; then return; fi
    sleep 0.1
  done
  echo "Gave up waiting for: $*" >&2
  return 1
}

node_is_idle() { [[ $(sinfo --noheader --format=%T) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }

start_slurm() {
  mkdir state spool
  cat >slurm.conf <<END
ClusterName=emmsp
SlurmctldHost=localhost
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
TmpFS=$work
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=localhost CPUs=2
PartitionName=main Nodes=localhost Default=YES
END
  mungekey --create --keyfile=munge.key
  munged --foreground --key-file="$work/munge.key" --socket="$work/munge.socket" \
    --pid-file="$work/munged.pid" --seed-file="$work/munged.seed" &>munged.log &
  await test -S munge.socket
  slurmctld -D &>slurmctld.log &
  slurmd -D &>slurmd.log &
  await node_is_idle
}

# check FOLDER WORKERS: that many one-thread processes wrote what `emmsp forecast` prints.
check() {
  cmp expected.csv "$1/forecasts.csv"
  [[ $(grep -c '"threads": 1,' "$1/manifest.json") -eq $2 ]]
  echo "ok: $1"
}

trap clean_up EXIT
trap 'exit 1' INT TERM
awk -v count=10000 -f "$checkout/tests/batch/series.awk" >in.csv
emmsp forecast in.csv >expected.csv
start_slurm
array=(--cpus-per-task=1 "$checkout/docs/sbatch/array.sbatch" in.csv)
ranks=(--nodes=1 --ntasks-per-node=2 --cpus-per-task=1 "$checkout/docs/sbatch/nodes.sbatch" in.csv)

sbatch --wait --array=3-11:4 "${array[@]}" --out array
check array 3

sbatch --wait "${ranks[@]}" --out pmix
check pmix 2

job=$(sbatch --parsable "${ranks[@]}" --out resumed)
await grep -rq '^series' resumed/journal
scancel --signal=USR1 "$job"
await queue_is_empty
grep 'stopped by SIGUSR1' "slurm-$job.out"
[[ ! -e resumed/forecasts.csv ]]
sbatch --wait --array=1,5,9 "${array[@]}" --out resumed
check resumed "$(find resumed/journal -type f | wc -l)"

# One rank dies before it joins the other, which must not wait for it.
mkdir dying
cat >dying/emmsp <<END
#!/bin/sh
[ "\$SLURM_PROCID" = 0 ] || kill -KILL \$\$
exec "$(command -v emmsp)" "\$@"
END
chmod +x dying/emmsp
PATH=$work/dying:$PATH sbatch "${ranks[@]}" --out died
await queue_is_empty
[[ ! -e died ]]
echo "ok: died"

if sbatch --wait --ntasks=2 --output=none.out --wrap='srun --mpi=none emmsp batch in.csv --out none'; then
  exit 1
fi
grep -m 1 'started several copies' none.out
[[ ! -e none ]]

# A command typed into an interactive job runs alone, and so does a job submitted there. An srun
# typed there starts ranks.
for mpi in none pmix pmi2; do
  script -qec "srun --ntasks=2 --mpi=$mpi --pty bash --norc" /dev/null >"typed-$mpi.out" <<END
emmsp batch in.csv --out typed-$mpi --threads 1
srun --overlap --mpi=pmix emmsp batch in.csv --out launched-$mpi --threads 1 </dev/null
sbatch --ntasks=2 --wrap='emmsp batch in.csv --out submitted-$mpi --threads 1'
exit
END
  await queue_is_empty
  check "submitted-$mpi" 1
  check "typed-$mpi" 1
  check "launched-$mpi" 2
done
echo "All passed."
