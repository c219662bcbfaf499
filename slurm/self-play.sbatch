#!/usr/bin/env bash
# Plays training games. Each task of the array has its own seed, and all share one folder.
#   sbatch --array 1-100 slurm/self-play.sbatch GAMES OUT [flags of train play]
# The same command resumes it. With large tables, ask for enough memory to hold them.
#SBATCH --job-name bonduc-self-play
#SBATCH --array 1
#SBATCH --cpus-per-task 8
#SBATCH --mem-per-cpu 1G
#SBATCH --requeue
set -euo pipefail

games=${1:?give the games for each task} out=${2:?give the folder to write to}
exec srun --cpus-per-task "$SLURM_CPUS_PER_TASK" \
    bonduc train play --games "$games" --out "$out" --seed "$SLURM_ARRAY_TASK_ID" "${@:3}"
