#!/usr/bin/env bash
# Plays a match as SHARDS shares under GNU parallel, and merges them into FOLDER.
#
#   match-parallel.sh SHARDS FOLDER --engine ... --engine ... [other flags of whilter match]
#
# Run it again to go on after a stop. To use machines that share this folder, give parallel its
# own flags: PARALLEL="--sshloginfile hosts --workdir ."
set -euo pipefail

usage="usage: match-parallel.sh SHARDS FOLDER MATCH-FLAGS..."
shards=${1:?$usage}
folder=${2:?$usage}
shift 2
whilter=${WHILTER:-whilter}
mkdir -p "$folder"

# --quote keeps the shell that parallel starts from interpreting names and paths.
seq "$shards" | parallel -I @SHARD@ --quote --halt soon,fail=1 \
    "$whilter" match "$@" --shard "@SHARD@/$shards" --pdn "$folder/shard-@SHARD@.pdn" --resume \
    >/dev/null

"$whilter" match merge "$folder"/shard-*.pdn \
    --pdn "$folder/games.pdn" --html "$folder/report.html" --overwrite
