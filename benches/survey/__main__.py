"""Times each feature through each interface, beside the work that it rests on.

It needs Linux and GNU time. docs/speed.md explains the columns.
"""

import argparse
import importlib.util
import os
import re
import shutil
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from inputs import Inputs, Size
from interfaces import Interfaces, Job
from rows import Row, groups

MOST_OUTSIDE = 0.2
# Ten times, and room for noise.
MOST_GROWTH = 13
LAYOUT = "{:<13}{:<21}{:>7}{:>8}{:>10}  {:<16}{:>10}{:>8}{:>7}{:>12}  {}"
HEADINGS = "feature,interface,items,one ms,µs each,rests on,µs each,outside,growth,MiB,misses"


@dataclass(frozen=True)
class Cost:
    one: float
    each: float
    growth: float
    peaks: tuple[float, float]


@cache
def measure(job: Job, files: tuple[Path, ...], items: int, rounds: int) -> Cost:
    """From one item, the usual number and ten times that. The first stands for start-up."""
    samples = [[job(path) for path in files] for _ in range(rounds)]
    one, usual, large = (
        min(runs, key=lambda it: it.seconds) for runs in zip(*samples, strict=True)
    )
    each = (large.seconds - one.seconds) / (10 * items - 1)
    # The one item is in all three, so it is added back at the usual rate.
    growth = 10 * items * each / (usual.seconds - one.seconds + each)
    return Cost(one.seconds, each, growth, (usual.mebibytes, large.mebibytes))


def describe(row: Row, files: tuple[Path, ...], items: int, rounds: int) -> str:
    cost = measure(row.job, files, items, rounds)
    name, jobs = row.basis
    basis = sum(measure(job, files, items, rounds).each for job in jobs)
    outside = 1 - basis / cost.each if jobs else 0
    misses = {
        "share": outside > MOST_OUTSIDE,
        "time": cost.growth > MOST_GROWTH,
        "memory": cost.peaks[1] > MOST_GROWTH * cost.peaks[0],
    }
    return LAYOUT.format(
        row.feature,
        row.way,
        items,
        f"{1e3 * cost.one:.1f}",
        f"{1e6 * cost.each:.1f}",
        *((name, f"{1e6 * basis:.1f}", f"{outside:.0%}") if jobs else ("-", "-", "-")),
        f"{cost.growth:.1f}",
        "{:.0f} to {:.0f}".format(*cost.peaks),
        " ".join(what for what, is_missed in misses.items() if is_missed),
    ).rstrip()


def why_skipped(way: str, library: Path) -> str | None:
    if way.startswith("DLL") and not library.is_file():
        return f"there is no {library}"
    modules = ["whilter", *["numpy"] * way.endswith("label")] if way.startswith("Python") else []
    missing = [module for module in modules if not importlib.util.find_spec(module)]
    return f"{missing[0]} is not installed" if missing else None


def main() -> None:
    parser = argparse.ArgumentParser(prog="survey", description=__doc__)
    parser.add_argument("games", type=Path, help="a PDN file or a folder, with some whole games")
    parser.add_argument("--program", default="target/release/whilter")
    parser.add_argument("--library", type=Path, help="the DLL (default: beside the program)")
    parser.add_argument("--tables", type=Path, help="six-piece tables (default: the built-in ones)")
    parser.add_argument("--only", type=re.compile, default="", help="such as 'depth 1 |Python'")
    parser.add_argument("--rounds", type=int, default=1, choices=range(1, 10), metavar="N")
    args = parser.parse_args()
    program = os.path.abspath(shutil.which(args.program) or parser.error(f"no {args.program}"))
    if not shutil.which("time"):
        parser.error("it needs GNU time")
    library = (args.library or Path(program).with_name("libwhilter_checkerboard.so")).resolve()

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        # The user's own tables and settings would change the work.
        os.environ["WHILTER_TABLEBASES"] = str((args.tables or folder).resolve())
        os.environ["WHILTER_CHECKERBOARD_OPTIONS"] = "<none>"
        inputs = Inputs(program, args.games, folder, ending_pieces=6 if args.tables else 5)
        interfaces = Interfaces(program, library, folder)
        print(LAYOUT.format(*HEADINGS.split(",")))
        for group in groups(interfaces, inputs.file("positions.txt", Size(50))):
            for row in (it for it in group.rows if args.only.search(f"{it.feature} {it.way}")):
                if why := why_skipped(row.way, library):
                    print(f"{row.feature:<13}{row.way:<21}skipped: {why}")
                    continue
                sizes = Size(1), Size(group.items), Size(group.items, 10)
                files = tuple(inputs.file(group.kind, size) for size in sizes)
                print(describe(row, files, group.items, args.rounds), flush=True)
    if args.only.search("search JavaScript"):
        print(f"{'search':<13}{'JavaScript':<21}skipped: `node benches/web.mjs` times it")


if __name__ == "__main__":
    main()
