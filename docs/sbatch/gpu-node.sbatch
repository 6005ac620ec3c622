#!/bin/bash
# One node, with an MPI rank for each of its GPUs. It needs the cuda or hip build:
#   sbatch gpu-node.sbatch meters/ --out results -H 48
# Submit the same line again after a stop.
#SBATCH --job-name=emmsp
#SBATCH --nodes=1
#SBATCH --gpus-per-node=4
#SBATCH --ntasks-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --time=01:00:00
#SBATCH --signal=USR1@60
#SBATCH --requeue

# Each rank takes the GPU of its local rank, or the only one that Slurm shows it.
exec srun --mpi=pmix --cpus-per-task="$SLURM_CPUS_PER_TASK" --wait=0 --kill-on-bad-exit \
  emmsp batch "$@" --resume
