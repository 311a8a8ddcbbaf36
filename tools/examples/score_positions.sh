#!/bin/sh
# Scores each different position of some games once, as CSV: score_positions.sh FILE...
set -eu
whilter pdn --fens "$@" | sort -u | whilter analyse - --depth 10 --csv
