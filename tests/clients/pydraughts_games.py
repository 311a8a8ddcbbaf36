#!/usr/bin/env python3
"""Plays Whilter through pydraughts, and checks after every move that the two agree."""

import random
import shutil
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from itertools import takewhile
from subprocess import PIPE, Popen
from typing import Any

import draughts
from draughts.engine import HubEngine, Limit

PROGRAM = shutil.which("whilter") or "whilter"
# The king of the side to move must jump in a circle: for Black, and then for White.
CIRCLES = ["B:W14,15,22,23,32:B1,K10", "W:W32,K23:B1,10,11,18,19"]
LIMITS = [Limit(time=1, inc=0.01), Limit(movetime=0.005), Limit(depth=6), Limit(nodes=2000)]


def squares(fen: str) -> tuple[str, set[str]]:
    """The side to move and the pieces, in whatever order they were listed."""
    turn, *sides = fen.split(":")
    return turn, {side[0] + piece for side in sides for piece in side[1:].split(",") if piece}


def route(move: Any) -> str:
    return ("x" if move.has_captures else "-").join(map(str, move.steps_move))


@dataclass
class Rules:
    """A second Whilter, which is asked what it makes of a game."""

    process: Popen[str]

    def check(self, start: str, board: Any) -> None:
        assert self.process.stdin and self.process.stdout
        game = f"position fen {start} moves {' '.join(map(route, board.move_stack))}"
        self.process.stdin.write(f"{game}\nd\nisready\n")
        lines = takewhile(lambda line: line != "readyok\n", self.process.stdout)
        said = {key: value.strip() for key, _, value in (line.partition(":") for line in lines)}
        assert squares(said["Fen"]) == squares(board.fen), game
        assert set(said["Legal moves"].split()) == set(map(route, board.legal_moves())), game


@dataclass
class Table:
    """Whilter against an opponent that picks among pydraughts' legal moves at random."""

    engine: Any
    rules: Rules
    chance: random.Random
    seen: Counter[str] = field(default_factory=Counter)

    def play(self, start: str, colour: int) -> None:
        board = draughts.Board("english", start)
        self.engine.send("new-game")
        # Whilter's answer, if it found one while its opponent was to move.
        pondered = expected = None
        while not board.is_over():
            if board.turn == colour:
                limit = LIMITS[len(board.move_stack) // 2 % len(LIMITS)]
                answer = pondered or self.engine.play(board, limit, ponder=False)
                move, expected = answer.move, answer.ponder
                self.count(move)
            else:
                move = self.chance.choice(board.legal_moves())
                pondered = self.ponder(board, expected, move) if expected else None
            assert route(move) in map(route, board.legal_moves()), (board.fen, route(move))
            board.push(move)
            self.rules.check(start, board)
        self.seen["wins" if board.winner() == colour else "other results"] += 1

    def ponder(self, board: Any, expected: Any, played: Any) -> Any:
        """Lets Whilter think on the move that it expects, and gives its answer if that came."""
        ahead = board.copy().push(expected)
        if ahead.is_over():
            return None
        is_hit = expected.hub_move == played.hub_move
        with ThreadPoolExecutor(1) as pool:
            search = pool.submit(self.engine.play, ahead, LIMITS[0], ponder=True)
            # pydraughts has no public way to tell that the search has been asked for.
            while self.engine._last_sent != "go ponder":
                assert not wait([search], timeout=0.001).done, search.result()
            assert not wait([search], timeout=0.005).done, "it answered while pondering"
            self.engine.ponderhit() if is_hit else self.engine.stop()
        self.seen["ponder hits" if is_hit else "ponder misses"] += 1
        answer = search.result()
        return answer if is_hit else None

    def count(self, move: Any) -> None:
        self.seen["moves"] += 1
        self.seen["multiple jumps"] += len(move.steps_move) > 2
        self.seen["circular jumps"] += move.steps_move[0] == move.steps_move[-1]


def main() -> None:
    engine = HubEngine([PROGRAM, "hub"])
    with engine.p, Popen([PROGRAM], stdin=PIPE, stdout=PIPE, text=True, bufsize=1) as second:
        engine.configure({"variant": "english", "hash": "16"})
        engine.init()
        table = Table(engine, Rules(second), random.Random(1))
        for start in [draughts.Board("english").fen, *CIRCLES]:
            for colour in (draughts.BLACK, draughts.WHITE):
                table.play(start, colour)
        engine.quit()
    for needed in ("multiple jumps", "circular jumps", "ponder hits", "ponder misses", "wins"):
        if not table.seen[needed]:
            sys.exit(f"the games had no {needed}")
    print("agreed:", ", ".join(f"{count} {what}" for what, count in table.seen.items()))


if __name__ == "__main__":
    main()
