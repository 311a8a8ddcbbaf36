"""The jobs that load Whilter into their own process: the Python package's and the DLL's.

`in_process.py NAME FILE ARGUMENTS` prints the processor time of one. Each function sets its job
up, which is not timed, and gives back the work.
"""

import ctypes
import importlib
import json
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

# In MiB. A larger table would be claimed page by page all through a short run.
HASH = 4
Work = Callable[[], Iterable[object]]


def package() -> Any:
    return importlib.import_module("whilter")


def fens(path: Path) -> list[str]:
    return path.read_text().splitlines()


def analyse(path: Path, depth: int) -> Work:
    engine, positions = package().Engine(Hash=HASH), fens(path)
    return lambda: ((engine.new_game(), engine.analyse(fen, depth=depth)) for fen in positions)


def analyse_many(path: Path, depth: int) -> Work:
    engine, positions = package().Engine(Hash=HASH), fens(path)
    return lambda: engine.analyse_many(positions, depth=depth, jobs=1)


def label(path: Path, depth: int) -> Work:
    engine, arrays = package().Engine(Hash=HASH), package().to_arrays(fens(path))
    return lambda: engine.label(arrays, depth=depth, jobs=1)


def of_games(path: Path, method: str, nodes: int) -> Work:
    engine, games = package().Engine(Hash=HASH), package().read_games(path)
    return lambda: getattr(engine, method)(games, nodes=nodes, jobs=1)


def prove(path: Path, nodes: int) -> Work:
    whilter, positions = package(), fens(path)
    return lambda: (whilter.prove(fen, nodes=nodes, Threads=1, Hash=HASH) for fen in positions)


def probe(path: Path, kind: str, method: str) -> Work:
    ask, positions = getattr(getattr(package(), kind)(), method), fens(path)
    return lambda: map(ask, positions)


def read_games(path: Path) -> Work:
    whilter = package()
    return lambda: ((game.tags, game.moves) for game in whilter.read_games(path))


def write_games(path: Path) -> Work:
    whilter, copy = package(), path.with_name("written.pdn")
    return lambda: [whilter.write_games(copy, whilter.read_games(path), overwrite=True)]


def explore(path: Path) -> Work:
    whilter = package()
    return lambda: whilter.Collection(whilter.read_games(path)).explore(whilter.Board())


def rate(path: Path) -> Work:
    whilter = package()
    return lambda: whilter.rate(whilter.read_games(path))


def walk(path: Path) -> Work:
    boards = list(map(package().Board, fens(path)))
    return lambda: ((it.push(move), it.pop()) for it in boards for move in it.legal_moves)


def checkerboard_array(fen: str) -> tuple[Any, int]:
    """CheckerBoard's board, and its code for the side to move."""
    colours = {"W": 1, "B": 2}
    turn, *sides = fen.split(":")
    board = (ctypes.c_int * 64)()
    for side in sides:
        for piece in side[1:].split(","):
            y, column = divmod(int(piece.lstrip("K")) - 1, 4)
            x = 6 - 2 * column + y % 2
            board[8 * x + y] = colours[side[0]] | (8 if piece.startswith("K") else 4)
    return board, colours[turn]


def getmove(path: Path, library: str, depth: int) -> Work:
    dll, text = ctypes.CDLL(library), ctypes.create_string_buffer(1024)
    for setting in ("book 0", f"hashsize {HASH}", f"depth {depth}"):
        if not dll.enginecommand(f"set {setting}".encode(), text):
            raise SystemExit(f"set {setting}: {text.value.decode()}")
    boards, hour = list(map(checkerboard_array, fens(path))), ctypes.c_double(3600)
    new_game_and_exact_time = 3

    def play(board: Any, turn: int) -> bytes:
        dll.enginecommand(b"clearhash", text)
        dll.getmove(board, turn, hour, text, None, new_game_and_exact_time, 0, None)
        if text.value.startswith(b"error"):
            raise SystemExit(text.value.decode())
        return text.value

    return lambda: (play(*given) for given in boards)


if __name__ == "__main__":
    name, file, arguments = sys.argv[1:]
    work = globals()[name](Path(file), *json.loads(arguments))
    start = time.process_time()
    deque(work(), maxlen=0)
    print(time.process_time() - start)
