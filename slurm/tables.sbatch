#!/usr/bin/env bash
# Builds tables on several nodes, with a bonduc that has the feature `mpi`.
#   sbatch --nodes 16 slurm/tables.sbatch SEEDS DIR [flags of tb build]
# Every node must see DIR. The same command resumes it, with any number of nodes.
#SBATCH --job-name bonduc-tables
#SBATCH --ntasks-per-node 1
#SBATCH --exclusive
#SBATCH --mem 0
#SBATCH --requeue
set -euo pipefail

seeds=${1:?give the seeds} dir=${2:?give the folder of tables}
# Open MPI would tie each rank, with all its threads, to one core.
exec mpirun --bind-to none bonduc tb build --seeds "$seeds" --dir "$dir" "${@:3}"
