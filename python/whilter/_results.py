"""What the native module returns. A list of any one of the tuples makes a pandas table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from whilter._native import Board, Game
from whilter._values import Move, Score, Value

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

Side = Literal["black", "white"]
Result = Literal["black", "white", "draw", "unknown"]


class Line(NamedTuple):
    """A move with its score, and the expected play that begins with it."""

    move: Move
    score: Score
    pv: list[Move]

    @property
    def proven(self) -> Value | None:
        """The move's true value, or None if its score is an estimate."""
        return self.score.proven


class _AnalysisRow(NamedTuple):
    fen: str
    best: Move | None
    score: Score
    cp: int | None
    mate: int | None
    expectation: float
    proven: Value | None
    depth: int
    nodes: int
    seconds: float
    source: str
    lines: list[dict[str, Any]]


class Analysis(_AnalysisRow):
    """What a search has found. Scores and values are for the side to move.

    `best` is None if there is no move. `cp`, `mate`, `expectation` and `proven` are those of
    `score`. Of these, `expectation` is always a number, so it is the one to sort or average.
    """

    __slots__ = ()

    @property
    def lines(self) -> list[Line]:  # type: ignore[override]
        """The best lines, best first. In a table each is a dict, as in JSON."""
        return [Line(cell["move"], cell["score"], cell["pv"]) for cell in super().lines]


class Labels(NamedTuple):
    """What searches have found for an array of positions, as arrays with one number for each.

    `best` is a `move_index`, or -1 if there is no move. `cp` is 3000 for a proven win and -3000 for
    a proven loss. Where `proven` is true, `expectation` is the true value: 0, 0.5 or 1.
    """

    best: NDArray[numpy.int16]
    expectation: NDArray[numpy.float32]
    cp: NDArray[numpy.int16]
    proven: NDArray[numpy.bool_]


class Judgement(NamedTuple):
    """A move that was played from `fen`, beside the best one and its line `pv`.

    `ply` counts from 1, and scores are for the `side` that moved. `loss` is the share of the point
    that the move gave away: 0.5 turns a draw into a loss.
    """

    ply: int
    side: Side
    fen: str
    move: Move
    score: Score
    expectation: float
    best: Move
    best_score: Score
    loss: float
    verdict: Literal["forced", "best", "good", "inaccuracy", "mistake", "blunder"]
    pv: list[Move]


class Review(NamedTuple):
    """A copy of a game with the engine's notes in it, and what they come to.

    Accuracy is in per cent, and plies count from 1. What does not apply is None. `suspect_plies`
    has the moves that may have lost, likeliest first.
    """

    game: Game
    black_accuracy: float | None
    white_accuracy: float | None
    left_book_ply: int | None
    losing_ply: int | None
    losing_certainty: Literal["proven", "clear", "unsettled"] | None
    suspect_plies: list[int]
    moves: list[Judgement]


class Puzzle(NamedTuple):
    """A position in which each of the solver's moves is the only one that reaches the `goal`.

    `solution` has the moves of both sides, and `difficulty` is from 1 to 5. It arose after `ply`
    plies of the `game` with that number, where `played` was the move. `Game(pdn)` is the problem.
    """

    fen: str
    goal: Literal["win", "draw"]
    solution: list[Move]
    proven: bool
    difficulty: int
    game: int
    ply: int
    played: Move
    pdn: str


class Probe(NamedTuple):
    """A position's value in the tables. `plies` is the length of a win or a loss, if known."""

    fen: str
    value: Value
    plies: int | None
    best: Move | None


class Proof(NamedTuple):
    """The bounds on a position's value. `best` is a move that is sure of `at_least`."""

    fen: str
    value: Value | Literal["unknown"]
    at_least: Value
    at_most: Value
    best: Move | None
    nodes: int


class BookMove(NamedTuple):
    """A move's score in the book. It is `trusted` if a full search stands behind it."""

    move: Move
    score: Score
    cp: int | None
    trusted: bool


class PlayedMove(NamedTuple):
    """The games in which a move was played: all, won by Black, drawn, and won by White."""

    move: Move
    games: int
    black: int
    draw: int
    white: int


class Rating(NamedTuple):
    """A player's rating, with its 95% margin. Both are None if `unrated` says why.

    `score` is its share of the points. `advantage` is what moving first is worth to any player.
    """

    name: str
    elo: float | None
    margin: float | None
    games: int
    score: float
    points: float
    unrated: Literal["won_all", "above", "below", "lost_all", "unlinked"] | None
    advantage: float | None
    advantage_margin: float | None


class Level(NamedTuple):
    """A value of `Skill`, with its lead over a random mover and the 95% margin of that.

    The scale is among programs: no level has been rated against people.
    """

    skill: int
    elo: int
    margin: int


class Entry(NamedTuple):
    """A position from a file, with the words or cells beside it."""

    board: Board
    note: str


@dataclass(frozen=True)
class Comment:
    """Text between moves."""

    text: str


@dataclass(frozen=True)
class Mark:
    """A sign such as `!` or `?!`, straight after its move."""

    text: str


@dataclass(frozen=True)
class Glyph:
    """A numbered annotation, such as `$7` for an only move."""

    number: int


@dataclass(frozen=True)
class Setup:
    """The board is set up afresh."""

    fen: str


@dataclass(frozen=True)
class Variation:
    """Other play from `fen`, which by default is the position before the last move."""

    line: Sequence[Item | str]
    fen: str | None = None


Item = Move | Comment | Mark | Glyph | Setup | Variation
