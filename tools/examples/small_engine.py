#!/usr/bin/env python3
"""The least that `whilter match` needs of an engine. It takes what it can, or moves at random.

whilter match check tools/examples/small_engine.py
"""

import random
import sys
from collections.abc import Iterator

# The pieces by square: "b" and "w" are men, "B" and "W" kings.
Board = dict[int, str]
Move = list[int]

START = "B:W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,11,12"
PLACES = {n + 1: (n // 4, 2 * (n % 4) + 1 - n // 4 % 2) for n in range(32)}
SQUARES = {place: square for square, place in PLACES.items()}
ROWS_AHEAD = {"b": [1], "w": [-1], "B": [1, -1], "W": [1, -1]}
KING_ROWS = {"b": 7, "w": 0}


def neighbours(square: int, piece: str, distance: int) -> Iterator[int]:
    row, column = PLACES[square]
    for down in ROWS_AHEAD[piece]:
        for across in (-1, 1):
            if found := SQUARES.get((row + distance * down, column + distance * across)):
                yield found


def between(start: int, end: int) -> int | None:
    """The square that a jump passes over, or None for a step."""
    (row, column), (end_row, end_column) = PLACES[start], PLACES[end]
    is_jump = abs(row - end_row) == 2
    return SQUARES[(row + end_row) // 2, (column + end_column) // 2] if is_jump else None


def jumps(board: Board, piece: str, route: Move) -> Iterator[Move]:
    """Each way to finish `route`, on a board without the piece and those that it has taken."""
    is_finished = len(route) > 1
    for end in neighbours(route[-1], piece, 2):
        taken = between(route[-1], end)
        if taken in board and board[taken].lower() != piece.lower() and end not in board:
            is_finished = False
            yield from jumps(without(board, taken), piece, [*route, end])
    if is_finished:
        yield route


def without(board: Board, square: int) -> Board:
    return {other: piece for other, piece in board.items() if other != square}


def legal_moves(board: Board, side: str) -> list[Move]:
    own = [(square, piece) for square, piece in board.items() if piece.lower() == side]
    captures = [move for at, piece in own for move in jumps(without(board, at), piece, [at])]
    steps = [[at, end] for at, piece in own for end in neighbours(at, piece, 1) if end not in board]
    return captures or steps


def play(board: Board, move: Move) -> None:
    piece = board.pop(move[0])
    for start, end in zip(move, move[1:], strict=False):
        if taken := between(start, end):
            del board[taken]
    is_crowned = PLACES[move[-1]][0] == KING_ROWS.get(piece)
    board[move[-1]] = piece.upper() if is_crowned else piece


def read_position(words: list[str]) -> tuple[Board, str]:
    """The board and the side to move after `startpos|fen FEN [moves MOVE...]`."""
    side, *lists = (START if words[0] == "startpos" else words[1]).lower().split(":")
    board = {
        int(item.lstrip("k")): pieces[0].upper() if item.startswith("k") else pieces[0]
        for pieces in lists
        for item in pieces[1:].split(",")
    }
    for text in words[words.index("moves") + 1 :] if "moves" in words else []:
        play(board, [int(square) for square in text.replace("x", "-").split("-")])
        side = "w" if side == "b" else "b"
    return board, side


def choose(board: Board, side: str) -> str:
    move = max(legal_moves(board, side), key=lambda move: (len(move), random.random()))
    return ("x" if between(move[0], move[1]) else "-").join(map(str, move))


def main() -> None:
    position = read_position(["startpos"])
    awaits_stop = False
    for line in sys.stdin:
        match line.split():
            case ["uci"]:
                print("id name Small engine\nuciok")
            case ["isready"]:
                print("readyok")
            case ["position", *words]:
                position = read_position(words)
            case ["go", "infinite"]:
                awaits_stop = True
            case ["go", *_]:
                print("bestmove", choose(*position))
            case ["stop"] if awaits_stop:
                awaits_stop = False
                print("bestmove", choose(*position))
            case ["quit"]:
                return
        sys.stdout.flush()


if __name__ == "__main__":
    main()
