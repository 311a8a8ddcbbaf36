import _thread
import itertools
import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading

import pandas
import pytest
import whilter
from whilter import Board, Engine, EngineError

WIN_IN_ONE = "B:WK29:BK22,K30"
FOREVER = 10**15


def test_an_analysis_has_the_best_move_its_score_and_its_lines(engine):
    result = engine.analyse(Board(WIN_IN_ONE), depth=8, multipv=2)
    assert (str(result.best), result.mate, result.proven) == ("30-25", 1, "win")
    assert result.lines[0].score == result.score > result.lines[1].score
    assert pickle.loads(pickle.dumps(result)) == result
    assert len(engine.analyse(Board(), depth=4).lines) == 1
    assert str(engine.analyse(Board(), depth=4, searchmoves=["9-13"]).best) == "9-13"
    assert engine.analyse(Board(), movetime=1).source == "search"
    assert engine.analyse("B:W32:B28", depth=1).best is None


def test_a_game_is_played_under_a_clock(engine):
    board = Board()
    while board.outcome() is None:
        board.push(engine.play(board, time=20, increment=1))
    assert whilter.Game(board).result == board.outcome()
    assert engine.play(Board(), time=-5) in Board().legal_moves


def test_a_search_streams_while_python_runs_and_ends_with_its_block(engine):
    with engine.analysis(Board()) as search:
        assert next(found for found in search if found.depth >= 5).best is not None
        with pytest.raises(EngineError, match="searching"):
            engine.analyse(Board(), depth=1)
    assert [found.depth for found in engine.analysis(Board(), depth=3)][-1] == 3
    next(engine.analysis(Board()))
    assert engine.analyse(Board(), depth=2).depth == 2


@pytest.mark.parametrize(
    "work",
    [
        lambda engine: engine.analyse(Board(), nodes=FOREVER),
        lambda engine: list(engine.analyse_many([Board()] * 3, nodes=FOREVER)),
        lambda engine: engine.label(whilter.to_arrays([Board()] * 9999), nodes=FOREVER),
        lambda engine: engine.review("11-15 23-19", nodes=FOREVER),
        lambda engine: list(engine.puzzles(["11-15 23-19"], nodes=FOREVER)),
        lambda engine: whilter.prove(Board(), nodes=FOREVER, Hash=8),
    ],
)
def test_work_releases_the_gil_and_gives_way_to_ctrl_c(engine, work):
    # A shell's background job starts with the signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, _thread.interrupt_main).start()
        work(engine)
    signal.signal(signal.SIGINT, before)
    assert engine.analyse(Board(), depth=2).depth == 2


def test_many_positions_come_in_order_and_make_a_table(engine):
    boards = whilter.ballots("two-move")
    one, two = (pandas.DataFrame(engine.analyse_many(boards, nodes=500, jobs=n)) for n in (1, 2))
    assert list(one.fen) == [board.fen() for board in boards]
    assert one[["best", "cp", "nodes"]].equals(two[["best", "cp", "nodes"]])
    assert next(engine.analyse_many(itertools.repeat(WIN_IN_ONE), depth=2)).mate == 1


def test_a_bad_position_among_many_raises_in_its_turn(engine):
    answers = engine.analyse_many([WIN_IN_ONE, "B:W33:B1", WIN_IN_ONE], depth=2)
    assert next(answers).mate == 1
    with pytest.raises(whilter.PositionError, match="at index 1: .*square 33") as raised:
        next(answers)
    assert raised.value.index == 1
    assert [answer.mate for answer in answers] == [1]


def test_bad_positions_among_many_can_be_skipped(engine):
    boards = ["B:W33:B1", WIN_IN_ONE, float("nan"), None, WIN_IN_ONE]
    with pytest.warns(whilter.InputWarning) as warnings:
        table = pandas.DataFrame(engine.analyse_many(boards, depth=2, skip_errors=True))
    assert list(table.mate) == [1, 1]
    assert [str(it.message)[:10] for it in warnings] == ["at index 0", "at index 2", "at index 3"]


def test_tables_are_grouped_sorted_averaged_and_saved(engine, tmp_path):
    boards = [Board(), WIN_IN_ONE, "B:W32:B28", "B:WK32:BK1", "B:W5,K16:B9,K18,K28"]
    analyses = pandas.DataFrame(engine.analyse_many(boards, depth=4, multipv=2))
    assert list(analyses.expectation[1:]) == [1, 0, 0.5, 1]
    assert list(analyses.sort_values("score").index[[0, -2, -1]]) == [2, 4, 1]
    moves = pandas.DataFrame(
        engine.review("B:WK32:BK1 moves 1-5 32-28 5-1 28-32 1-5", depth=2).moves
    )
    assert moves.groupby("move").size()["1-5"] == 2
    lines = pandas.DataFrame(engine.analyse(Board(), depth=2, multipv=3).lines)
    for table in (moves, lines, pandas.DataFrame(whilter.Book().moves(Board())), analyses):
        table.to_parquet(tmp_path / "table.parquet")
        saved = pandas.read_parquet(tmp_path / "table.parquet")
        assert saved.shape == table.shape
    assert (saved.best[1], saved.score[1]["mate"]) == ("30-25", 1)
    assert (saved.lines[1][0]["proven"], list(saved.lines[1][0]["pv"])) == ("win", ["30-25"])


def test_each_line_says_whether_it_is_proven(engine):
    lines = engine.analyse("B:WK3:B12,K22 moves 22-26 3-7 26-22 7-3 22-26 3-7", multipv=9).lines
    assert {line.proven for line in lines} == {"win", "draw"}
    move, score, pv = next(line for line in lines if line.move == "26-22")
    assert (score.wdl, score.cp, (-score).proven, pv[0]) == ((0, 1000, 0), 0, "draw", move)
    assert pickle.loads(pickle.dumps(score)).proven == "draw"
    assert score <= lines[0].score >= score > -lines[0].score != score
    assert engine.analyse(Board(), depth=2).lines[0].proven is None
    with pytest.raises(TypeError, match="cannot be changed"):
        score["cp"] = 1


def test_an_engine_is_free_as_soon_as_its_search_is_stopped(engine):
    for _ in range(50):
        search = engine.analysis(Board())
        search.stop()
        assert engine.analyse(Board(), depth=2).depth == 2
        assert list(search)[-1].best is not None


@pytest.mark.parametrize("limit", [{"nodes": 2000}, {"depth": 2}, {"movetime": 1}, {"time": 50}])
def test_play_uses_the_book_under_every_limit(engine, limit):
    def first_moves():
        for seed in range(1, 20):
            engine.configure(Seed=seed, BookVariety=2)
            yield engine.play(Board(), **limit)

    assert len(set(first_moves())) > 2
    if "nodes" in limit:
        engine.configure(OwnBook=False)
        assert len(set(first_moves())) == 1


def test_a_brief_search_fits_a_small_stack_and_agrees_with_a_batch(engine):
    def work():
        for board in boards:
            engine.new_game()
            found.append(engine.analyse(board, **limit)._replace(seconds=0))

    boards = [*whilter.ballots("two-move"), "B:WK3,20,21,22,25:B2,10,13,14,K31"]
    for limit in ({"depth": 6}, {"nodes": 2000}):
        found = []
        usual = threading.stack_size(256 << 10)
        thread = threading.Thread(target=work)
        thread.start()
        threading.stack_size(usual)
        thread.join()
        assert found == [it._replace(seconds=0) for it in engine.analyse_many(boards, **limit)]


FORKS = """
import multiprocessing, os, sys, whilter

def depth(board):
    return engine.analyse(board, depth=8).depth

engine, busy = whilter.Engine(Threads=2, Hash=8), whilter.Engine(Threads=2, Hash=8)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map(depth, ["Cross", "Bristol"]), depth("Cross"), flush=True)
search, batch = busy.analysis("Cross"), engine.analyse_many(["Cross"] * 99, depth=9)
if os.fork() == 0:
    for act in (lambda: next(search), lambda: next(batch), lambda: busy.play("Cross")):
        try:
            act()
        except whilter.EngineError:
            print("raised")
    search.stop()
    sys.exit()
print(os.wait()[1])
"""


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork")
def test_a_forked_worker_uses_an_idle_engine_is_refused_a_busy_one_and_ends_quietly():
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", FORKS]
    run = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (run.stdout, run.stderr) == ("[8, 8] 8\n" + "raised\n" * 3 + "0\n", "")


def test_a_review_marks_the_blunder(engine):
    review = engine.review(whilter.Game('[FEN "W:WK19,K23:B12,K28"] 1... 19-24'), depth=8)
    (move,) = review.moves
    assert (move.ply, move.side, move.verdict, str(move.best)) == (1, "white", "blunder", "23-27")
    assert "19-24??" in str(review.game)


def test_wrong_options_and_a_closed_engine_are_errors(engine, tmp_path):
    with pytest.raises(ValueError, match="unknown option 'Hush'"):
        Engine(Hush=1)
    with pytest.raises(ValueError, match="MultiPV"):
        engine.analyse(Board(), multipv=0)
    with pytest.raises(ValueError, match="milliseconds"):
        engine.analyse(Board(), movetime=float("nan"))
    with pytest.raises(EngineError, match="missing.book"):
        engine.configure(BookFile=tmp_path / "missing.book")
    engine.configure(OwnBook=False, Threads=2)
    engine.close()
    with pytest.raises(EngineError, match="closed"):
        engine.play(Board())


def test_tables_book_ballots_and_proofs():
    assert whilter.Tablebase().probe("First Position")[1:3] == ("win", 61)
    assert whilter.Tablebase().probe(Board()) is None
    assert {found.move for found in whilter.Book().moves(Board())} == set(Board().legal_moves)
    assert len(whilter.ballots()) == 156
    assert whilter.prove(WIN_IN_ONE, Hash=8).value == "win"
    assert whilter.prove(Board(), nodes=1000, Hash=8).value == "unknown"


def test_each_level_has_a_rating_and_can_be_played(engine):
    levels = list(whilter.levels().values())
    assert levels[0].elo == 0 < whilter.levels()[0].elo < levels[-1].elo
    for level in levels:
        engine.configure(Skill=level.skill)
        assert engine.play(Board(), nodes=100) in Board().legal_moves
    for skill in (levels[0].skill - 1, levels[-1].skill + 1):
        with pytest.raises(ValueError, match="Skill"):
            engine.configure(Skill=skill)
