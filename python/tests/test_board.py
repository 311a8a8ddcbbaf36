import copy
import json
import pickle
import random

import draughts
import pytest
from whilter import Board, Move, MoveError, PositionError


def test_a_move_is_played_as_text_or_as_a_move_and_taken_back():
    board = Board()
    board.push("11-15")
    board.push(Move("22-18", board))
    (capture,) = board.legal_moves
    assert (str(capture), capture.route, capture.captured) == ("15x22", [15, 22], [18])
    assert board.push(capture) == capture == board.pop()
    assert [str(move) for move in board.move_stack] == ["11-15", "22-18"]
    assert (board.turn, board.opening, board.outcome()) == ("black", "Single Corner", None)


def test_a_move_is_its_text():
    moves = Board().legal_moves
    assert "11-15" in moves and "11-14" not in moves
    assert sorted(moves) == sorted(map(str, moves))
    assert {"11-15": 1}[Move("11 - 15", Board())] == 1
    assert json.dumps(moves[:1]) == '["9-13"]'
    routes = Board("B:W6,7,14,15:B2").legal_moves
    assert routes == ["2x9x18", "2x11x18"]
    for same in (copy.deepcopy(routes[1]), pickle.loads(pickle.dumps(routes[1]))):
        assert (same.route, same.captured, same.is_capture) == ([2, 11, 18], [7, 15], True)


def test_a_board_is_made_from_a_position_in_any_form():
    assert Board("White Doctor") == Board(68) == Board("1. 10-14 22-18 2. 12-16")
    assert Board("First Position").pieces() == {12: "b", 19: "W", 23: "W", 28: "B"}


@pytest.mark.parametrize(
    ("act", "error", "cause"),
    [
        (lambda: Board("B:W5:B5"), PositionError, "square 5 is used twice"),
        (lambda: Board(1.5), TypeError, "not float"),
        (lambda: Board("11-15 22-18").push("9-13"), MoveError, "15x22 is compulsory"),
        (lambda: Board("B:W6,7,14,15:B2").push("2x18"), ValueError, "ambiguous"),
        (lambda: Board("11-15").push(Board().legal_moves[0]), MoveError, "is illegal"),
        (lambda: Board().push(None), TypeError, "a Move or its text"),
        (lambda: Board().pop(), IndexError, "no move"),
    ],
)
def test_an_error_names_its_cause(act, error, cause):
    with pytest.raises(error, match=cause):
        act()


def test_copies_and_pickles_keep_the_moves_that_draw():
    board = Board("B:WK32:BK1 moves " + "1-5 32-28 5-1 28-32 " * 2)
    for same in (board.copy(), copy.deepcopy(board), pickle.loads(pickle.dumps(board))):
        assert (same.outcome(), same.draw_rule()) == ("draw", "repetition")
        assert len({board, same}) == 1
        same.pop()
        assert same.outcome() is None and same != board
    assert pickle.loads(pickle.dumps(board.legal_moves)) == board.legal_moves
    assert Board("B:W32:B28").outcome() == "white"


def test_a_board_draws_itself():
    assert "<svg" in Board()._repr_svg_()
    assert "&lt;b&gt;" in Board().svg(caption="<b>")
    assert str(Board()).endswith("Black to move")


def test_random_games_agree_with_pydraughts_on_every_legal_move():
    chance = random.Random(21)
    for _ in range(6):
        ours, theirs = Board(), draughts.Board("english")
        while ours.outcome() is None:
            by_route = {tuple(move.steps_move): move for move in theirs.legal_moves()}
            assert {tuple(move.route) for move in ours.legal_moves} == set(by_route), ours
            theirs.push(by_route[tuple(ours.push(chance.choice(ours.legal_moves)).route)])
        assert ours == Board(theirs.fen)
