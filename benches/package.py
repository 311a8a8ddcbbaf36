#!/usr/bin/env python3
"""Times the Python package, or a peer: package.py whilter|pydraughts|py-draughts GAMES.pdn

The two peers both call their module `draughts`, so each needs an environment of its own.
"""

import importlib
import json
import re
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

NODES = 10_000_000
START = "B:W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,11,12"


def rate(work: Callable[[], int], seconds: float = 2) -> float:
    """How many things `work` does in a second of processor time."""
    start = time.process_time()
    count = 0
    while time.process_time() - start < seconds:
        count += work()
    return count / (time.process_time() - start)


def walk(board: Any, depth: int) -> int:
    """Pushes and pops every move to a depth, and counts them."""
    count = 0
    moves = board.legal_moves
    for move in list(moves() if callable(moves) else moves):
        board.push(move)
        count += 1 + (walk(board, depth - 1) if depth > 1 else 0)
        board.pop()
    return count


def search_speeds(whilter: Any) -> None:
    def search(_: int = 0) -> float:
        with whilter.Engine() as engine:
            start = time.perf_counter()
            nodes: int = engine.analyse("Cross", nodes=NODES).nodes
            return nodes / (time.perf_counter() - start)

    def command() -> float:
        script = f"position startpos moves 11-15 23-18\ngo nodes {NODES}\n"
        program = Path(sys.executable).with_name("whilter")
        output = subprocess.run(program, input=script, text=True, capture_output=True, check=True)
        return float(output.stdout.rsplit(" nps ", 1)[1].split()[0])

    for _ in range(3):
        alone = search()
        with ThreadPoolExecutor(2) as threads:
            together = sum(threads.map(search, range(2)))
        print(json.dumps({"of_program": alone / command(), "two_threads": together / alone}))


def main() -> None:
    name, path = sys.argv[1:]
    texts = ["[Event" + text for text in Path(path).read_text("cp1252").split("[Event")[1:21]]
    module: Any = importlib.import_module("whilter" if name == "whilter" else "draughts")

    def read() -> int:
        if name == "whilter":
            return sum(bool(game.tags and game.moves) for game in module.read_games(path))
        for text in texts:
            if name == "py-draughts":
                # Its board starts with White to move.
                module.AmericanBoard.from_pdn(f'[FEN "{START}"]\n{text}')
                continue
            board = module.Board("english")
            game = importlib.import_module("draughts.PDN").PDNReader(pdn_text=text).games[0]
            for move in game.moves:
                board.push(module.Move(board, steps_move=list(map(int, re.split("[-x]", move)))))
        return len(texts)

    boards = {
        "whilter": lambda: module.Board(),
        "pydraughts": lambda: module.Board("english"),
        "py-draughts": lambda: module.AmericanBoard(),
    }
    board = boards[name]()
    print(json.dumps({"moves": rate(lambda: walk(board, 4)), "games": rate(read)}))
    if name == "whilter":
        search_speeds(module)


if __name__ == "__main__":
    main()
