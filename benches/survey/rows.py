"""What the survey times, and what each job is compared with."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from in_process import HASH, fens
from interfaces import Board, Interfaces, Job, Sample

DEPTH = 12
NODES = 5000
ENGINE = f"--jobs=1 --hash={HASH}"


@dataclass(frozen=True)
class Row:
    feature: str
    # Its first word is the interface.
    way: str
    job: Job
    # The name of the work that it rests on, and the jobs that add up to that on the same input.
    basis: tuple[str, list[Job]] = ("", [])


@dataclass(frozen=True)
class Group:
    """Rows that share an input, and its usual number of items."""

    kind: str
    items: int
    rows: list[Row]


def analyse_on_board(board: Board, path: Path) -> None:
    """The board has no limit, so this leaves each position at the depth, as a page would."""
    for fen in fens(path):
        with board.ask("analyse", {"start": fen, "lines": 1}) as lines:
            any(json.loads(it)["answer"]["depth"] >= DEPTH for it in lines if it.strip())
        board.connection.close()


def describe_on_board(board: Board, path: Path) -> None:
    for fen in fens(path):
        board.answer("position", {"start": fen})


def explore_on_board(board: Board, path: Path) -> None:
    collection = {"id": board.answer("collect", path.read_bytes())["id"], "edits": []}
    board.answer("explore", {"collection": collection, "fen": "B:W21-32:B1-12"})


def groups(by: Interfaces, some_positions: Path) -> Iterator[Group]:
    command, python = by.command, by.in_process
    read = command("pdn --check")
    reading = ("reading", [read])

    def search(depth: int, path: Path) -> Sample:
        return Sample(by.searches(f"depth {depth}", path)[1])

    def own_clock(job: Job, path: Path) -> Sample:
        job(path)
        return Sample(sum(answer["seconds"] for answer in by.objects()))

    for depth, items in ((1, 4000), (DEPTH, 12)):
        feature, analyse = f"depth {depth}", f"analyse {ENGINE} --depth={depth}"
        searching: Job = partial(search, depth)
        alone, both = ("search", [searching]), ("reading, search", [read, searching])
        rows = [
            Row(feature, "protocol", by.protocol(feature), both),
            Row(feature, "command --json", command(f"{analyse} --json"), both),
            Row(feature, "Python analyse", python("analyse", depth), both),
            Row(feature, "Python analyse_many", python("analyse_many", depth), both),
            Row(feature, "Python label", python("label", depth), alone),
        ]
        dll = Row(feature, "DLL", python("getmove", str(by.library), depth), alone)
        if depth == DEPTH:
            rows += [dll, Row(feature, "board", by.board(analyse_on_board), alone)]
        else:
            to_file = command(f"{analyse} --csv --overwrite", f"--output={by.folder}/answers.csv")
            rows += [
                Row(feature, "command", command(analyse), both),
                Row(feature, "command --csv -o", to_file, both),
            ]
            yield Group("positions.txt", items // 10, [dll])
            requests = Row(feature, "command, requests", command(f"{analyse} --json"))
            yield Group("requests.json", items, [requests])
        yield Group("positions.txt", items, rows)

    perft = command("perft --json 6")
    rows = [Row("perft 6", "command", perft, ("counting", [partial(own_clock, perft)]))]
    yield Group("positions.txt", 500, rows)
    yield Group("positions.txt", 10_000, [Row("push and pop", "Python", python("walk"))])

    prove = command(f"prove --json --threads=1 --hash={HASH} --nodes={10 * NODES}")
    proving = ("proving", list[Job]([partial(own_clock, prove)]))
    rows = [
        Row("prove", "command", prove, proving),
        Row("prove", "Python", python("prove", 10 * NODES), proving),
    ]
    yield Group("positions.txt", 4, rows)

    annotate = command(f"annotate {ENGINE} --json --nodes={NODES}")
    puzzles = command(f"puzzles {ENGINE} --json --nodes={NODES}")

    def as_many_nodes(path: Path) -> Sample:
        annotate(path)
        reviewed = sum(game["nodes"] for game in by.objects())
        nodes, seconds = by.searches(f"nodes {NODES}", some_positions)
        return Sample(seconds * reviewed / nodes)

    reviewing = ("as many nodes", list[Job]([as_many_nodes]))
    rows = [
        Row("review", "command", annotate, reviewing),
        Row("review", "Python", python("of_games", "review_many", NODES), reviewing),
        Row("puzzles", "command", puzzles),
        Row("puzzles", "Python", python("of_games", "puzzles", NODES), ("the command", [puzzles])),
    ]
    yield Group("whole.pdn", 2, rows)

    book, tables = command("book probe --json"), command("tb probe --json")
    rows = [
        Row("book", "command", book),
        Row("book", "Python", python("probe", "Book", "moves"), ("the command", [book])),
        Row("book", "board", by.board(describe_on_board), ("the command", [book])),
    ]
    yield Group("openings.txt", 200, rows)
    rows = [
        Row("tables", "command", tables),
        Row("tables", "Python", python("probe", "Tablebase", "probe"), ("the command", [tables])),
    ]
    yield Group("endings.txt", 500, rows)

    rows = [
        Row("read games", "command", read),
        Row("read games", "Python", python("read_games"), reading),
        Row("write games", "command", command("pdn"), reading),
        Row("write games", "command --json", command("pdn --json"), reading),
        Row("write games", "command --fens", command("pdn --fens"), reading),
        Row("write games", "Python", python("write_games"), reading),
        Row("find games", "command", command("pdn --reaching=Cross"), reading),
        Row("explore", "command", command("explore --games"), reading),
        Row("explore", "Python", python("explore"), reading),
        Row("explore", "board", by.board(explore_on_board), reading),
    ]
    yield Group("games.pdn", 5000, rows)
    rows = [
        Row("rate", "command", command("match rate"), reading),
        Row("rate", "Python", python("rate"), reading),
    ]
    yield Group("rated.pdn", 3000, rows)
