"""One ending, through every interface: all agree with one another, and with a solver of the rules.

`AGREEMENT_SEED` and `AGREEMENT_CASES` choose other endings, or more.
"""

import contextlib
import functools
import itertools
import json
import os
import random
import subprocess
import urllib.request
from collections import Counter

import pytest
import whilter
from conftest import PROGRAM
from whilter import Board

SEED = int(os.environ.get("AGREEMENT_SEED", "1"))
CASES = int(os.environ.get("AGREEMENT_CASES", "42"))
QUIET_PLIES = 80
DEPTH = 3
ALL_LINES = 32
OPPOSITE = {"win": "loss", "draw": "draw", "loss": "win"}


class Ending:
    """A start and its moves, which are all quiet."""

    def __init__(self, start, moves):
        self.start, self.moves = start, list(moves)
        self.text = f"{start} moves {' '.join(moves)}"
        self.board = Board(start)
        self.seen = Counter([self.board.fen()])
        for move in moves:
            self.board.push(move)
            self.seen[self.board.fen()] += 1


REPEATED = Ending("B:WK3:B12,K22", ["22-26", "3-7", "26-22", "7-3", "22-26", "3-7"])


@functools.cache
def tables():
    return whilter.Tablebase()


@functools.cache
def probe(fen):
    return tables().probe(fen)


@functools.cache
def successors(fen):
    """Each move with the position after it, and whether it is quiet."""
    board = Board(fen)
    pieces, found = board.pieces(), {}
    for move in board.legal_moves:
        board.push(move)
        found[move] = board.fen(), pieces[move.route[0]].isupper() and not move.is_capture
        board.pop()
    return found


class Solver:
    """The draw rules, exactly. The tables decide once a capture or a man's move wipes the history.

    The quickest win never repeats a position, so only those seen twice already can draw.
    """

    def __init__(self, ending):
        self.ending = ending
        self.enough = {}
        self.too_few = {}

    def value(self, move):
        fen, is_quiet = successors(self.ending.board.fen())[move]
        is_decided = self.plies_needed(fen, is_quiet, QUIET_PLIES - len(self.ending.moves) - 1)
        return "draw" if is_decided is None else OPPOSITE[probe(fen).value]

    def plies_needed(self, fen, is_quiet, left):
        """Quiet plies that are enough for the tables' winner, or None if `left` are too few."""
        value = probe(fen).value
        if value == "draw":
            return None
        if not is_quiet or not successors(fen):
            return int(is_quiet)
        if left == 0 or self.ending.seen[fen] >= 2 or left <= self.too_few.get(fen, 0):
            return None
        if self.enough.get(fen, left + 1) > left:
            needed = (self.attack if value == "win" else self.defend)(fen, left - 1)
            if needed is None:
                self.too_few[fen] = left
                return None
            self.enough[fen] = max(needed, 1)
        return self.enough[fen] + 1

    def attack(self, fen, left):
        wins = [it for it in successors(fen).values() if probe(it[0]).value == "loss"]
        wins.sort(key=lambda it: (it[1], probe(it[0]).plies or 0))
        tries = (self.plies_needed(*it, left) for it in wins)
        return next((needed for needed in tries if needed is not None), None)

    def defend(self, fen, left):
        most = 0
        for reply in sorted(successors(fen).values(), key=lambda it: -self.ending.seen[it[0]]):
            needed = self.plies_needed(*reply, left)
            if needed is None:
                return None
            most = max(most, needed)
        return most


def random_start(chance, count):
    """A decided ending in which each side has a king."""
    while True:
        sides = [[], []]
        for index, square in enumerate(chance.sample(range(1, 33), count)):
            is_king = index < 2 or square not in range(5, 29) or chance.random() < 0.4
            sides[index % 2].append("K" * is_king + str(square))
        chance.shuffle(sides)
        fen = Board(f"{chance.choice('BW')}:W{','.join(sides[0])}:B{','.join(sides[1])}").fen()
        if probe(fen).value != "draw":
            return fen


def wander(chance, start, plies, returning):
    """Quiet moves that end no game, and go back to an earlier position at a share of the turns."""
    fen, moves, seen = start, [], Counter([start])
    while len(moves) < plies:
        steps = [
            (move, after)
            for move, (after, is_quiet) in successors(fen).items()
            if is_quiet and seen[after] < 2 and any(it for _, it in successors(after).values())
        ]
        if not steps:
            return None
        back = [step for step in steps if seen[step[1]] or undoes(step[0], moves)]
        move, fen = chance.choice(back if back and chance.random() < returning else steps)
        moves.append(move)
        seen[fen] += 1
    return Ending(start, moves)


def undoes(move, moves):
    return len(moves) > 1 and move.route == moves[-2].route[::-1]


def random_ending(chance, number):
    """Five pieces have no distances to steer the solver, so they come only near the last ply."""
    is_late = number % 2 == 0
    count = 3 + number // 2 % (3 if is_late else 2)
    most_left = 3 if count == 5 else 8
    while True:
        plies = QUIET_PLIES - chance.randint(1, most_left) if is_late else chance.randint(6, 14)
        ending = wander(chance, random_start(chance, count), plies, 0.2 if is_late else 0.9)
        if ending and probe(ending.board.fen()).value != "draw":
            return ending


def late_win():
    """A position in which three moves win by the tables, after 78 quiet plies that lead to it."""
    chance, end = random.Random(0), "B:WK16:BK18,28"
    while True:
        # Kings' moves can be played backwards, so this is a walk away from it, turned round.
        walk = wander(chance, Board("W" + end[1:]).fen(), 78, 0)
        if walk:
            moves = ["{1}-{0}".format(*move.route) for move in reversed(walk.moves)]
            with contextlib.suppress(whilter.MoveError):
                ending = Ending("B" + walk.board.fen()[1:], moves)
                if max(ending.seen.values()) < 3:
                    return ending


@pytest.fixture(scope="module", autouse=True)
def no_tables_of_the_user(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WHILTER_TABLEBASES", str(tmp_path_factory.mktemp("tables")))
        yield


@pytest.fixture(scope="module")
def endings():
    chance = random.Random(SEED)
    return [REPEATED, late_win(), *(random_ending(chance, number) for number in range(CASES))]


@pytest.fixture(scope="module")
def ask_board():
    """Gives the answers to a question of the page's, as they come."""

    def ask(name, ending, **question):
        body = json.dumps({"start": ending.start, "moves": ending.moves, **question}).encode()
        with direct.open(f"{address}/api/{name}", body, timeout=60) as response:
            yield from (json.loads(line)["answer"] for line in response if line.strip())

    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    command = [PROGRAM, "serve", "--port=0", "--no-open", "--hash=1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        address = server.stdout.readline().strip().rstrip("/")
        yield ask
        server.kill()


def run(arguments, lines):
    script = "".join(f"{line}\n" for line in lines)
    done = subprocess.run(
        [PROGRAM, *arguments], input=script, text=True, capture_output=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def json_of(arguments, endings):
    output = run([*arguments, "-", "--json"], (ending.text for ending in endings))
    return [json.loads(line) for line in output.splitlines()]


def from_python(questions, lines):
    with whilter.Engine(Hash=1) as engine:
        for ending, only in questions:
            engine.new_game()
            found = engine.analyse(ending.board, depth=DEPTH, multipv=lines, searchmoves=only)
            yield [
                {"move": it.move, "score": dict(it.score), "proven": it.proven, "pv": it.pv}
                | {"wdl": list(it.score.wdl)}
                for it in found.lines
            ]


def from_analyse(questions, lines):
    arguments = ["analyse", f"--depth={DEPTH}", f"--multipv={lines}", "--hash=1"]
    keys = ("move", "score", "proven", "pv", "wdl")
    for only, alike in itertools.groupby(questions, key=lambda question: question[1]):
        among = [f"--searchmoves={' '.join(only)}"] if only else []
        for answer in json_of(arguments + among, [ending for ending, _ in alike]):
            yield [{key: line[key] for key in keys} for line in answer["lines"]]


def from_protocol(questions, lines):
    options = {"MultiPV": lines, "UCI_ShowWDL": "true", "Hash": 1}
    script = [f"setoption name {name} value {value}" for name, value in options.items()]
    for ending, only in questions:
        among = f" searchmoves {' '.join(only)}" if only else ""
        script += ["ucinewgame", f"position fen {ending.text}", f"go depth {DEPTH}{among}"]
    latest = {}
    for words in map(str.split, run([], script).splitlines()):
        if words[0] == "bestmove":
            assert words[1] == latest["1"]["move"]
            yield list(latest.values())
            latest = {}
            continue
        assert "pv" in words, words
        rank, score, wdl, pv = (
            words[words.index(key) + 1 :] for key in ("multipv", "score", "wdl", "pv")
        )
        line = {"move": pv[0], "score": {score[0]: int(score[1])}, "pv": pv}
        latest[rank[0]] = line | {"wdl": list(map(int, wdl[:3]))}


def shown(evaluation, ending):
    """What the page says is proven for the side to move, and in how many moves."""
    if not evaluation["proven"]:
        return None, None
    if evaluation["leader"] is None:
        return "draw", None
    _, _, moves = evaluation["words"].partition(" wins in ")
    is_win = evaluation["leader"].lower() == ending.board.turn
    return "win" if is_win else "loss", int(moves) if moves else None


def claim(line):
    mate = line["score"].get("mate")
    return line["proven"], mate and abs(mate)


@functools.cache
def truth(ending):
    solver = Solver(ending)
    return {move: solver.value(move) for move in ending.board.legal_moves}


def test_the_solver_knows_the_draw_rules(endings):
    assert probe(successors(REPEATED.board.fen())["26-22"][0]).value == "loss"
    assert truth(REPEATED)["26-22"] == "draw"
    late = endings[1]
    assert (late.board, len(late.moves)) == (Board("B:WK16:BK18,28"), 78)
    assert [move for move, value in truth(late).items() if value == "win"] == ["28-32"]
    # The sample must hold moves whose value each rule changes.
    changed = Counter(
        len(ending.moves) > QUIET_PLIES // 2
        for ending in endings[2:]
        for move, (fen, _) in successors(ending.board.fen()).items()
        if truth(ending)[move] != OPPOSITE[probe(fen).value]
    )
    assert min(changed[False], changed[True]) >= CASES // 10


@pytest.mark.parametrize(("lines", "is_narrowed"), [(ALL_LINES, 0), (1, 0), (2, 0), (2, 1)])
def test_every_line_is_the_same_everywhere_and_true(endings, ask_board, lines, is_narrowed):
    chance = random.Random(SEED)
    questions = [(ending, []) for ending in endings]
    if is_narrowed:
        questions = [(REPEATED, ["26-22"]), (endings[1], ["18-15", "18-22", "18-23"])]
        for ending in endings[2 : 2 + CASES // 3]:
            moves = ending.board.legal_moves
            questions.append((ending, chance.sample(moves, chance.randint(1, min(3, len(moves))))))
    sources = (source(questions, lines) for source in (from_python, from_analyse, from_protocol))
    for (ending, only), python, analyse, protocol in zip(questions, *sources, strict=True):
        case = f"{ending.text}, {lines} lines among {only or 'all'}"
        assert python == analyse, case
        assert protocol == [{key: it[key] for key in protocol[0]} for it in python], case

        values = {move: value for move, value in truth(ending).items() if move in (only or [move])}
        best_first = sorted(values.values(), key=list(OPPOSITE).index)
        assert [line["proven"] for line in python] == best_first[:lines], case
        assert all(line["proven"] == values[line["move"]] for line in python), case

        # Where the tables have no distance the page searches on, and may order equals otherwise.
        with contextlib.closing(ask_board("analyse", ending, lines=lines, only=only)) as reports:
            report = next(reports)
        page = {it["pv"][0]["move"]: shown(it["evaluation"], ending) for it in report["lines"]}
        assert [value for value, _ in page.values()] == best_first[:lines], case
        assert all(value == values[move] for move, (value, _) in page.items()), case
        if report["tables"]:
            assert list(page.items()) == [(it["move"], claim(it)) for it in python], case


def test_the_tables_beside_the_board_obey_the_draw_rules(endings, ask_board):
    listed = 0
    for ending in endings:
        (facts,) = ask_board("position", ending)
        page = {it["move"]: shown(it["evaluation"], ending)[0] for it in facts["tables"]}
        # The page gives up on an ending that it cannot settle at once.
        assert page in ({}, truth(ending)), ending.text
        listed += bool(page)
    assert listed > CASES // 2


def test_proofs_and_probes_ignore_the_history_and_agree(endings):
    proofs = json_of(["prove", "--threads=1", "--hash=1"], endings)
    for ending, proof, probed in zip(
        endings, proofs, json_of(["tb", "probe"], endings), strict=True
    ):
        alone = probe(ending.board.fen())
        own = whilter.prove(ending.board, Threads=1, Hash=1)
        assert tables().probe(ending.board) == alone, ending.text
        assert (probed["value"], probed["plies"]) == (alone.value, alone.plies), ending.text
        assert proof["value"] == own.value == alone.value, ending.text
        # No move is better than another in a loss of unknown length.
        if alone.value != "loss" or alone.plies:
            assert probed["best"] == proof["best"] == own.best == alone.best, ending.text
