#!/usr/bin/env bash
# Plays a match on a node of its own, so that no other job upsets the clocks.
#   sbatch slurm/match.sbatch --engine ./new --engine ./old --clock 1+0.01 --sprt 0 5 --out test
# The same command goes on.
#SBATCH --job-name bonduc-match
#SBATCH --nodes 1
#SBATCH --exclusive
#SBATCH --requeue
set -euo pipefail

exec bonduc match --concurrency "$SLURM_CPUS_ON_NODE" "$@"
