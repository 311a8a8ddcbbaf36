#!/usr/bin/env bash
# Builds endgame tables in a folder that all the tasks of a Slurm array share.
#
#   whilter tb build --pieces 7 --dir FOLDER --dry-run      # says how much memory to ask for
#   sbatch --array=1-4 tables.sbatch FOLDER --pieces 7
#
# A task that is requeued, or the whole array submitted again, goes on where it stopped. To send
# task 3 of 8 alone: SHARDS=8 sbatch --array=3 ...
#
#SBATCH --job-name=whilter-tables
#SBATCH --array=1-8
#SBATCH --cpus-per-task=8
#SBATCH --mem-per-cpu=2G
#SBATCH --time=04:00:00
#SBATCH --requeue
set -euo pipefail

folder=${1:?usage: sbatch tables.sbatch FOLDER FLAGS...}
shift
# A task that is sent again alone cannot see how many shares there were.
if [ "${SLURM_ARRAY_TASK_COUNT:-$SLURM_ARRAY_TASK_MAX}" != "$SLURM_ARRAY_TASK_MAX" ]; then
    : "${SHARDS:?the array is not 1-N, so set SHARDS to the number of shares}"
fi
shard=$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_MAX}
mkdir -p "$folder"

exec "${WHILTER:-whilter}" tb build "$@" --dir "$folder" --shard "$shard" \
    --threads "${SLURM_CPUS_PER_TASK:-1}"
