#!/usr/bin/env bash
# Plays one share of a match in each task of a Slurm array.
#
#   job=$(sbatch --parsable --array=1-16 match.sbatch FOLDER --engine ... --engine ... --pairs 2500)
#   sbatch --dependency="afterok:$job" --wrap "whilter match merge FOLDER/shard-*.pdn --html r.html"
#
# A task that is requeued, or the whole array submitted again, goes on where it stopped. To send
# task 3 again alone: sbatch --array=3 ...
#
#SBATCH --job-name=whilter-match
#SBATCH --array=1-8
#SBATCH --cpus-per-task=8
#SBATCH --hint=nomultithread
#SBATCH --mem-per-cpu=512M
#SBATCH --time=04:00:00
#SBATCH --requeue
set -euo pipefail

folder=${1:?usage: sbatch match.sbatch FOLDER FLAGS...}
shift
mkdir -p "$folder"
# A task that is sent again alone cannot see how many shares there were, so the folder remembers.
memo=$folder/.shards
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

exec "${WHILTER:-whilter}" match "$@" --shard "$shard" --jobs "${SLURM_CPUS_PER_TASK:-1}" \
    --pdn "$folder/shard-$SLURM_ARRAY_TASK_ID.pdn" --resume
