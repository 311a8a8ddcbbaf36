#!/usr/bin/env python3
"""Checks an installed package: its module plays a whole game against its program."""

import importlib
import importlib.metadata
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

NODES = 2000


def main() -> None:
    whilter: Any = importlib.import_module("whilter")
    assert importlib.metadata.version("whilter") == whilter.__version__
    path = Path(sysconfig.get_path("scripts"), "whilter")
    pipe = subprocess.PIPE
    board = whilter.Board()
    with (
        whilter.Engine(Threads=2) as engine,
        subprocess.Popen([path], stdin=pipe, stdout=pipe, text=True) as program,
    ):
        assert program.stdin and program.stdout
        while board.outcome() is None:
            if board.turn == "black":
                board.push(engine.play(board, nodes=NODES))
                continue
            moves = " ".join(board.move_stack)
            program.stdin.write(f"position startpos moves {moves}\ngo nodes {NODES}\n")
            program.stdin.flush()
            answer = next(line for line in program.stdout if line.startswith("bestmove"))
            board.push(answer.split()[1])
    print(f"Whilter {whilter.__version__}: {board.outcome()} after {len(board.move_stack)} plies")


if __name__ == "__main__":
    main()
