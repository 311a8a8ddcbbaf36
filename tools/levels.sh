#!/usr/bin/env bash
# Plays each skill level against the levels one and three below it, and rates them all.
#
#   tools/levels.sh FOLDER [flags of whilter match]
#
# Run it again to go on after a stop. TIMES=10 plays ten times as many games.
set -euo pipefail

folder=${1:?usage: levels.sh FOLDER [MATCH-FLAGS...]}
shift
whilter=${WHILTER:-whilter}
lowest=-4
mkdir -p "$folder"

for ((level = lowest + 1; level <= 20; level++)); do
    # The higher levels take longer, so they play fewer games.
    pairs=$((level <= 6 ? 80 : level <= 10 ? 50 : level <= 14 ? 28 : level <= 17 ? 16 : 12))
    for below in $((level - 1)) $((level - 3)); do
        ((below >= lowest)) || continue
        "$whilter" match "$@" --nodes 100000 --hash 4 --pairs $(((below < 0 ? 32 : pairs) * ${TIMES:-1})) \
            --seed $((100 + 3 * level + below)) --pdn "$folder/level${level}_$below.pdn" --resume \
            --engine "cmd=$whilter name=Level $level option.Skill=$level" \
            --engine "cmd=$whilter name=Level $below option.Skill=$below" >/dev/null
    done
done

"$whilter" match rate "$folder"/level*.pdn --anchor "Level $lowest=0"
