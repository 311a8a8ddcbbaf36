#!/usr/bin/env python3
"""Times `pdn`, `analyse` and `annotate` on a collection of games. It needs Linux."""

import argparse
import importlib
import json
import re
import shutil
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

MEGABYTE = 1_000_000


@dataclass
class Bench:
    program: str
    collection: Path
    scratch: Path

    def output(self, *args: str | Path) -> str:
        return subprocess.run([self.program, *args], capture_output=True, encoding="utf-8").stdout

    def seconds(self, *args: str | Path) -> float:
        start = time.perf_counter()
        subprocess.run([self.program, *args], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        return time.perf_counter() - start

    def games(self) -> list[str]:
        return [game + "*\n\n" for game in self.output("pdn", self.collection).split("*\n\n")[:-1]]

    def positions(self, count: int) -> Path:
        fens = self.output("pdn", "--fens", self.collection).splitlines()
        path = self.scratch / "positions.txt"
        path.write_text("\n".join(fens[index * 37 % len(fens)] for index in range(count)))
        return path

    def read(self) -> None:
        text, games = self.collection.read_bytes(), len(self.games())
        for size in (10, 100):
            copies = size * MEGABYTE // len(text) + 1
            path = self.scratch / "large.pdn"
            path.write_bytes((text + b"\n") * copies)
            seconds = min(self.seconds("pdn", "--check", path) for _ in range(3))
            print(
                f"read {size} MB: {seconds:.2f} s, {games * copies / seconds:,.0f} games a second,"
                f" {self.peak_kibibytes(path):,} KiB at most"
            )

    def peak_kibibytes(self, path: Path) -> int:
        """Feeds the file through a pipe, so that the process is still there to be asked."""
        command = [self.program, "pdn", "--check", "-"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            assert process.stdin
            with path.open("rb") as file:
                shutil.copyfileobj(file, process.stdin)
            status = Path(f"/proc/{process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0])

    def pydraughts(self) -> None:
        draughts, pdn = importlib.import_module("draughts"), importlib.import_module("draughts.PDN")
        games = self.games()[:20]
        start = time.perf_counter()
        for text in games:
            board = draughts.Board("english")
            for move in pdn.PDNReader(pdn_text=text).games[0].moves:
                board.push(draughts.Move(board, steps_move=list(map(int, re.split("[-x]", move)))))
        print(f"pydraughts: {len(games) / (time.perf_counter() - start):.1f} games a second")

    def jobs(self) -> None:
        """Two programs that take half of the work each show how much the machine itself allows."""
        half = ("analyse", "--json", "--nodes=100000", self.positions(300))
        whole = (*half, half[-1])
        with ThreadPoolExecutor() as pool:
            for _ in range(3):
                one, two = self.seconds(*whole, "-j1"), self.seconds(*whole, "-j2")
                both = max(pool.map(lambda jobs: self.seconds(*half, jobs), ["-j1", "-j1"]))
                print(f"two jobs: {one / two:.2f} times one; two programs: {one / both:.2f}")

    def overhead(self) -> None:
        count = 50_000
        seconds = self.seconds("analyse", "--json", "--depth=1", "-j1", self.positions(count))
        print(f"depth 1: {1000 * seconds / count:.3f} ms a position")

    def requests(self) -> None:
        """Each request has an id and its own limit. They may take 1.2 times as long as lines."""
        plain, asked = self.positions(50_000), self.scratch / "requests.json"
        fens = enumerate(plain.read_text().splitlines())
        asked.write_text("\n".join(json.dumps({"id": n, "fen": f, "depth": 1}) for n, f in fens))
        command = ("analyse", "--json", "--depth=1")
        runs = [(self.seconds(*command, plain), self.seconds(*command, asked)) for _ in range(5)]
        lines, requests = (min(seconds) for seconds in zip(*runs, strict=True))
        print(f"requests in JSON: {requests / lines:.2f} times the {lines:.2f} s of plain lines")

    def annotate(self) -> None:
        games = sorted(self.games(), key=len)
        path = self.scratch / "game.pdn"
        for name, game in (("median", games[len(games) // 2]), ("longest", games[-1])):
            path.write_text(game, encoding="utf-8")
            print(f"annotate the {name} game: {self.seconds('annotate', path):.2f} s")


def main() -> None:
    parts = ["read", "pydraughts", "jobs", "overhead", "requests", "annotate"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collection", type=Path, help="a PDN file of whole games")
    parser.add_argument("--program", default="whilter")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.program, args.collection, Path(scratch))
        if not bench.games():
            parser.error(f"{args.collection} has no game that loads")
        for part in args.only:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
