#!/usr/bin/env bash
# Builds endgame tables in a folder that all the tasks of a Slurm array share.
#
#   whilter tb build --pieces 7 --dir FOLDER --dry-run      # says how much memory to ask for
#   sbatch --array=1-4 tables.sbatch FOLDER --pieces 7
#
# A task that is requeued, or the whole array submitted again, goes on where it stopped. To send
# task 3 again alone: sbatch --array=3 ...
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
mkdir -p "$folder"
# A task that is sent again alone cannot see how many shares there were, so the folder remembers.
# One folder sees many builds, so each list of flags has its own.
memo=$folder/.shards-$(echo "$*" | cksum | cut -d " " -f 1)
shards=${SHARDS:-$(cat "$memo" 2>/dev/null || true)}
if [ "${SLURM_ARRAY_TASK_COUNT:-$SLURM_ARRAY_TASK_MAX}" = "$SLURM_ARRAY_TASK_MAX" ]; then
    shards=${shards:-$SLURM_ARRAY_TASK_MAX}
fi
shard=$SLURM_ARRAY_TASK_ID/${shards:?the array is not 1-N, so set SHARDS to the number of shares}
if [ "$SLURM_ARRAY_TASK_MAX" -gt "$shards" ]; then
    echo "$folder is split into $shards shares; to split it otherwise, set SHARDS" >&2
    exit 2
fi
[ "$(cat "$memo" 2>/dev/null)" = "$shards" ] || echo "$shards" >"$memo"

exec "${WHILTER:-whilter}" tb build "$@" --dir "$folder" --shard "$shard" \
    --threads "${SLURM_CPUS_PER_TASK:-1}"
