#!/usr/bin/env python3
"""Keeps one Whilter running, and has it play out a position a move at a time."""

import json
import subprocess
from typing import Any


def ask(whilter: subprocess.Popen[str], position: str) -> dict[str, Any]:
    """Sends a line and waits for its answer."""
    assert whilter.stdin and whilter.stdout
    print(position, file=whilter.stdin, flush=True)
    answer: dict[str, Any] = json.loads(whilter.stdout.readline())
    if "error" in answer:
        raise ValueError(answer["error"])
    return answer


def main() -> None:
    command = ["whilter", "analyse", "-", "--json", "--depth", "12"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    ) as whilter:
        game = "B:WK32:BK19,K23 moves"
        for _ in range(20):
            answer = ask(whilter, game)
            if answer["best"] is None:
                break
            print(answer["best"], answer["score"])
            game += " " + answer["best"]


if __name__ == "__main__":
    main()
