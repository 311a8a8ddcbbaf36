import _thread
import itertools
import pickle
import signal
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
        lambda engine: engine.review("11-15 23-19", nodes=FOREVER),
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
    with pytest.raises(whilter.PositionError, match="square 33"):
        next(answers)
    assert [answer.mate for answer in answers] == [1]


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
