#!/bin/bash
# An array of CPU tasks, which needs no MPI and fills gaps in the queue:
#   sbatch array.sbatch meters/ --out results -H 48
# Submit the same line again after a stop.
#SBATCH --job-name=emmsp
#SBATCH --array=0-15
#SBATCH --cpus-per-task=4
#SBATCH --time=01:00:00
#SBATCH --requeue

# With exec, Slurm's SIGTERM reaches emmsp and emmsp's exit status reaches Slurm.
exec emmsp batch "$@" --resume
