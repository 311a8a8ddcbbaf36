#!/usr/bin/env python3
"""Times the Python package, or a peer: package.py whilter|pydraughts|py-draughts GAMES.pdn

The two peers both call their module `draughts`, so each needs an environment of its own.

`package.py batches [POSITIONS]` compares Whilter's ways to search many positions at depth 1, and
labels ever more of them, up to ten million unless a number is given. It needs numpy and 2 GB.
"""

import importlib
import json
import random
import re
import resource
import subprocess
import sys
import time
import timeit
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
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


def wall_time(work: Callable[[], object], rounds: int = 3) -> float:
    """The least time on the wall."""
    return min(timeit.repeat(work, number=1, repeat=rounds))


def middle_games(whilter: Any, count: int) -> list[Any]:
    """Positions from random games, with too many pieces for any tables."""
    chance = random.Random(1)
    boards: list[Any] = []
    while len(boards) < count:
        board = whilter.Board()
        while board.outcome() is None and len(board.pieces()) > 10:
            boards.append(whilter.Board(board.fen()))
            board.push(chance.choice(board.legal_moves))
    return boards[:count]


def batch_speeds(most: int = 10_000_000) -> None:
    whilter: Any = importlib.import_module("whilter")
    boards = middle_games(whilter, min(most, 100_000))
    arrays, engine = whilter.to_arrays(boards), whilter.Engine()
    many = wall_time(lambda: deque(engine.analyse_many(boards, depth=1), 0))
    single = wall_time(lambda: deque((engine.analyse(board, depth=1) for board in boards), 0))
    labelled = wall_time(lambda: engine.label(arrays, depth=1))
    ratios = {"analyse_of_many": single / many, "label_of_many": labelled / many}
    print(json.dumps({"many_microseconds": 1e6 * many / len(boards), **ratios}))

    count = len(boards)
    while count <= most:
        given = arrays[None].repeat(count // len(boards), 0).reshape(-1, 4, 32)
        taken = wall_time(partial(engine.label, given, depth=1), rounds=1)
        # Linux counts it in KiB. It includes the array that is given, of 128 bytes a position.
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(json.dumps({"positions": count, "microseconds": 1e6 * taken / count, "MiB": peak}))
        count *= 10


def main() -> None:
    if sys.argv[1] == "batches":
        return batch_speeds(*map(int, sys.argv[2:]))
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
