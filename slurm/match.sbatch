#!/usr/bin/env bash
# Plays a match on a node of its own, with all its memory, so that no other job upsets the clocks.
#   sbatch slurm/match.sbatch --engine ./new --engine ./old --clock 1+0.01 --sprt 0 5 --out test
# The same command resumes it.
#SBATCH --job-name bonduc-match
#SBATCH --nodes 1
#SBATCH --exclusive
#SBATCH --mem 0
#SBATCH --requeue
set -euo pipefail

exec bonduc match --concurrency "$SLURM_CPUS_ON_NODE" "$@"
