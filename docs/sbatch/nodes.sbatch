#!/bin/bash
# MPI ranks on several CPU nodes:
#   sbatch nodes.sbatch meters/ --out results -H 48
# Submit the same line again after a stop.
#SBATCH --job-name=emmsp
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=8
#SBATCH --cpus-per-task=4
#SBATCH --time=01:00:00
#SBATCH --signal=USR1@60
#SBATCH --requeue

# Slurm 22.05's srun does not inherit --cpus-per-task. The other two flags let ranks finish at
# different times, and end them all if one fails.
exec srun --mpi=pmix --cpus-per-task="$SLURM_CPUS_PER_TASK" --wait=0 --kill-on-bad-exit \
  emmsp batch "$@" --resume
