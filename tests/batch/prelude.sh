# shellcheck shell=bash
# Sourced before each script of the batch tests.

# The tests may themselves run in a scheduler's job, as root, or on fewer cores than they have ranks.
unset "${!SLURM_@}" "${!PMI@}" "${!PBS_@}" "${!LSB_@}" "${!SGE_@}"
export OMP_NUM_THREADS=1 LC_ALL=C
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
export OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_odls_base_sigkill_timeout=0
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
# Open MPI's session folders collide when tests run side by side, and it leaks a little memory.
export TMPDIR=$PWD/.. ASAN_OPTIONS=detect_leaks=0

series() { awk -v count="$1" -f "$EMMSP_CHECKOUT/tests/batch/series.awk"; }

# ranks N COMMAND... lists its processes in the file `pids`. A hang ends with the status 124.
ranks() {
  # shellcheck disable=SC2016
  timeout 120 "$MPIEXEC" -n "$1" sh -c 'echo $$ >>pids; exec "$@"' sh "${@:2}"
}

journal_bytes() { cat out/journal/* 2>/dev/null | wc -c; }

# await_bytes N waits until out/journal holds N bytes, or the last background job has ended.
await_bytes() {
  until [[ $(journal_bytes) -ge $1 ]] || ! kill -0 $! 2>/dev/null; do
    sleep 0.01
  done
}
