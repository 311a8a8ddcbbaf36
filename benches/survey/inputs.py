"""The survey's input files, made from a collection of games."""

import json
import random
import subprocess
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path


@dataclass(frozen=True)
class Size:
    """So many items, so many times over. A larger input then has the same mix as the usual one."""

    items: int
    copies: int = 1


def pieces(fen: str) -> int:
    return fen.count(",") + 2


def random_ending(chance: random.Random, count: int) -> str:
    # No man may stand where it would be crowned.
    placed = [chance.choice(["", "K"]) + str(it) for it in chance.sample(range(5, 29), count)]
    return f"{chance.choice('BW')}:W{','.join(placed[:3])}:B{','.join(placed[3:])}"


class Inputs:
    def __init__(self, program: str, games: Path, folder: Path, ending_pieces: int) -> None:
        def output(*args: str | Path) -> str:
            # A collection may have faulty games, which are left out.
            return subprocess.run([program, *args], capture_output=True, encoding="utf-8").stdout

        chance = random.Random(1)
        analysed = map(json.loads, output("analyse", games, "--depth=1", "--json").splitlines())
        # A forced move is not searched in play.
        fens = sorted({it["fen"] for it in analysed if len(it.get("legal", [])) > 1})
        chance.shuffle(fens)
        records = [game + "*\n\n" for game in output("pdn", games).split("*\n\n")[:-1]]
        chance.shuffle(records)
        positions = [fen for fen in fens if pieces(fen) > 10]
        whole = [game for game in records if "[FEN " not in game]
        results = ["1-0", "0-1", "1/2-1/2"]
        self.folder = folder
        self.items = {
            "games.pdn": records,
            "whole.pdn": whole,
            "rated.pdn": [
                f'[Black "P{black}"]\n[White "P{white}"]\n[Result "{chance.choice(results)}"]\n'
                + game.rpartition('"]\n')[2]
                for game in islice(cycle(whole), 1000)
                for black, white in [chance.sample(range(20), 2)]
            ],
            "positions.txt": [fen + "\n" for fen in positions],
            "requests.json": [
                json.dumps({"id": index, "fen": fen, "depth": 1}) + "\n"
                for index, fen in enumerate(positions)
            ],
            "openings.txt": [fen + "\n" for fen in fens if pieces(fen) >= 22],
            "endings.txt": [random_ending(chance, ending_pieces) + "\n" for _ in range(2000)],
        }
        if not all(self.items.values()):
            raise SystemExit(f"{games} needs some whole games that load")

    def file(self, kind: str, size: Size) -> Path:
        path = self.folder / f"{size.items}x{size.copies}-{kind}"
        if not path.exists():
            text = "".join(islice(cycle(self.items[kind]), size.items))
            path.write_text(text * size.copies, encoding="utf-8")
        return path
