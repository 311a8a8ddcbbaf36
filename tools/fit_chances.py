#!/usr/bin/env python3
"""Fits the two constants of `Score::chances` to the output of `whilter match --json` on stdin."""

import json
import math
import sys
from collections import Counter

# Larger scores are certain wins, and say nothing about the curve.
WIDEST = 200


def outcomes() -> Counter[tuple[int, int]]:
    """How often each searched score was followed by a win (1), a draw (0) or a loss (-1)."""
    seen: Counter[tuple[int, int]] = Counter()
    for game in map(json.loads, sys.stdin):
        if "start" not in game:
            continue
        result = {"black": 1, "white": -1}.get(game["result"], 0)
        result *= 1 if game["start"].startswith("B") else -1
        for move in game["moves"]:
            score = move.get("score", {}).get("cp")
            if score is not None and abs(score) <= WIDEST and move.get("depth", 0) > 1:
                seen[score, result] += 1
            result = -result
    return seen


def surprise(seen: Counter[tuple[int, int]], even_odds_at: int, spread: int) -> float:
    """The negative log-likelihood of the outcomes."""
    total = 0.0
    for (score, result), count in seen.items():
        win, loss = (1 / (1 + math.exp((even_odds_at - s) / spread)) for s in (score, -score))
        total -= count * math.log(max((loss, 1 - win - loss, win)[result + 1], 1e-12))
    return total


if __name__ == "__main__":
    seen = outcomes()
    grid = [(middle, spread) for middle in range(20, 150) for spread in range(4, 50)]
    even_odds_at, spread = min(grid, key=lambda constants: surprise(seen, *constants))
    print(f"EVEN_ODDS_AT = {even_odds_at}, SPREAD = {spread}, from {seen.total()} moves")
