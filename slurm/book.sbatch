#!/usr/bin/env bash
# Grows a book for each first move, as many at once as there are tasks, and merges them into DIR/all.book.
#   sbatch slurm/book.sbatch POSITIONS DIR [flags of book grow]
# The same command resumes it. A thread needs at most 256 MB, and the rest of the memory is for the book.
# To ask for more, use --mem-per-cpu: with --mem, the first task would take it all.
#SBATCH --job-name bonduc-book
#SBATCH --ntasks 6
#SBATCH --cpus-per-task 8
#SBATCH --mem-per-cpu 1G
#SBATCH --requeue
set -euo pipefail

positions=${1:?give the positions for each first move} dir=${2:?give the folder to write to}
mkdir -p "$dir"
steps=()
for move in {A..F}; do
    srun --nodes 1 --ntasks 1 --cpus-per-task "$SLURM_CPUS_PER_TASK" --exact \
        bonduc book grow --book "$dir/$move.book" --from "$move" --positions "$positions" "${@:3}" &
    steps+=($!)
done
for step in "${steps[@]}"; do wait "$step"; done
bonduc book merge "$dir"/{A..F}.book --out "$dir/all.book"
