import random
import subprocess
import sys

import numpy
import pytest
from whilter import MOVE_COUNT, Board, MoveError, PositionError, legal_masks, to_arrays

NINE_JUMPS = "B:W6,7,8,14,15,16,22,23,24:BK4"


@pytest.fixture(scope="module")
def boards():
    """The positions of some random games, to their ends."""
    chance, boards = random.Random(37), [Board(NINE_JUMPS), Board(NINE_JUMPS).mirrored()]
    for _ in range(5):
        board = Board()
        while board.outcome() is None:
            board.push(chance.choice(board.legal_moves))
            boards.append(Board(board.fen()))
    return boards


def test_an_array_is_the_board_as_the_side_to_move_sees_it():
    def cells(fen):
        return [plane.nonzero()[0].tolist() for plane in Board(fen).to_array()]

    assert cells("B:W21,K30:B1,2,K9") == [[0, 1], [8], [20], [29]]
    assert cells("W:W21,K30:B1,2,K9") == [[11], [2], [30, 31], [23]]


def test_boards_come_back_from_arrays_of_any_type_and_layout(boards):
    arrays = to_arrays(boards)
    assert arrays.shape == (len(boards), 4, 32) and arrays.flags.writeable
    for board, array in zip(boards, arrays, strict=True):
        assert (board.to_array() == array).all() and (board.mirrored().to_array() == array).all()
        assert Board.from_array(array, board.turn) == board
    masks = legal_masks(arrays)
    for same in (arrays.astype(float), arrays.astype(bool), numpy.asfortranarray(arrays)):
        assert (legal_masks(same) == masks).all()
    assert (legal_masks(arrays[::-2].tolist()) == masks[::-2]).all()
    assert legal_masks(to_arrays([])).shape == (0, MOVE_COUNT)


def test_each_legal_move_has_a_number_of_its_own(boards):
    routes = {}
    for board, mask in zip(boards, legal_masks(to_arrays(boards)), strict=True):
        assert (board.legal_mask() == mask).all()
        assert sorted(map(board.move_at, mask.nonzero()[0])) == sorted(board.legal_moves)
        for move in board.legal_moves:
            seen = [square if board.turn == "black" else 33 - square for square in move.route]
            assert routes.setdefault(board.move_index(move), seen) == seen
    in_order = [routes[index] for index in sorted(routes)]
    assert in_order == sorted(in_order, key=lambda route: (len(route), route))
    # Models that users have trained depend on these.
    assert (MOVE_COUNT, Board("B:W32:B1").move_index("1-5")) == (1426, 0)
    assert Board("W:WK1:B12").move_index("1-5") == 169


def faulty(*cells, value=1):
    arrays = to_arrays([Board()] * 5000).astype(float)
    for plane, cell in cells:
        arrays[4321, plane, cell] = value
    return arrays


@pytest.mark.parametrize(
    ("act", "error", "cause"),
    [
        (lambda: Board.from_array(numpy.zeros(128)), PositionError, r"\(4, 32\), not \(128,\)"),
        (lambda: legal_masks(Board().to_array()), PositionError, r"shape \(n, 4, 32\)"),
        (lambda: legal_masks([Board()]), PositionError, r"shape \(n, 4, 32\)"),
        (lambda: legal_masks(faulty((1, 2), value=0.5)), PositionError, r"\[4321, 1, 2\] is 0.5"),
        (lambda: legal_masks(faulty((0, 0), value=numpy.nan)), PositionError, "is nan"),
        (lambda: legal_masks(faulty((1, 0))), PositionError, "index 4321: square 1 is used twice"),
        (lambda: legal_masks(faulty((0, 12))), PositionError, "index 4321: Black has 13 pieces"),
        (lambda: Board.from_array(Board().to_array(), "red"), ValueError, "black or white"),
        (lambda: to_arrays(["Cross", "B:W33:B1"]), PositionError, "index 1"),
        (lambda: to_arrays("11-15"), TypeError, "an iterable"),
        (lambda: Board().move_at(0), MoveError, "no legal move has the index 0"),
        (lambda: Board().move_at(-1), MoveError, "index -1"),
        (lambda: Board().move_index("1-5"), MoveError, "illegal"),
    ],
)
def test_an_error_names_its_cause(act, error, cause):
    with pytest.raises(error, match=cause):
        act()


def test_labels_are_the_analyses_of_the_same_positions(engine, boards):
    arrays = to_arrays(boards)
    seen = list(map(Board.from_array, arrays))
    analyses = list(engine.analyse_many(seen, depth=3))
    assert {None, "win", "loss"} <= {it.proven for it in analyses}
    for jobs in (1, 3):
        labels = engine.label(arrays, depth=3, jobs=jobs)
        for board, found, *label in zip(seen, analyses, *labels, strict=True):
            best = board.move_index(found.best) if found.best else -1
            cp = {"win": 3000, "loss": -3000}.get(found.proven, found.cp)
            assert label == [best, numpy.float32(found.expectation), cp, bool(found.proven)]
    assert -1 in labels.best and engine.label(arrays[:0], depth=1).best.shape == (0,)


def test_the_evaluation_is_the_one_that_the_search_uses(engine, boards):
    scores = engine.evaluate(to_arrays(boards))
    assert scores.tolist() == [engine.evaluate(board) for board in boards]
    # No capture can follow this move, so one ply sees only the evaluation.
    found = engine.analyse(Board(), depth=1, searchmoves=["9-13"])
    assert found.cp == -engine.evaluate("9-13") != 0
    assert engine.evaluate("B:W29:B1-12") > 300
    engine.configure(EvalFile="<simple>")
    assert (engine.evaluate(to_arrays(boards)) != scores).any()


def test_only_arrays_need_numpy():
    script = """
import sys
sys.modules["numpy"] = None
import whilter
board, engine = whilter.Board(), whilter.Engine()
print(board.move_at(board.move_index("9-13")), type(engine.evaluate(board)).__name__)
engine.analyse(board, depth=1)
board.to_array()
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stdout == "9-13 int\n"
    assert "ModuleNotFoundError: import of numpy" in run.stderr
