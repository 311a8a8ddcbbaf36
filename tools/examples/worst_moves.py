#!/usr/bin/env python3
"""Lists the mistakes and blunders in PDN files: worst_moves.py FILE..."""

import json
import subprocess
import sys


def main() -> int:
    command = ["whilter", "annotate", "--json", "--nodes", "50000", *sys.argv[1:]]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as whilter:
        for game in map(json.loads, whilter.stdout or []):
            if "error" in game:
                print(game, file=sys.stderr)
                continue
            for move in game["moves"]:
                if move["verdict"] in ("mistake", "blunder"):
                    print(
                        f"game {game['game']}: {move['move']} is a {move['verdict']},"
                        f" better {move['best']} in {move['fen']}"
                    )
    return whilter.returncode


if __name__ == "__main__":
    sys.exit(main())
