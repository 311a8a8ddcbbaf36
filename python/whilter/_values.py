"""Moves and scores. They extend built-in types, so that pandas can sort, group and save them."""

from __future__ import annotations

import functools
from typing import Any, Literal, NoReturn

from whilter._native import Board, _describe_score, _read_move

Value = Literal["win", "draw", "loss"]


class Move(str):
    """A legal move of some position. It is a string: its notation, such as `11-15` or `2x11x18`."""

    __module__ = "whilter"
    __slots__ = ("_captured", "_route")
    _route: list[int]
    _captured: list[int]

    def __new__(cls, text: str, board: Board | str | int) -> Move:
        return _read_move(text, board)

    @classmethod
    def _of(cls, text: str, route: list[int], captured: list[int]) -> Move:
        move = str.__new__(cls, text)
        move._route, move._captured = route, captured
        return move

    @property
    def route(self) -> list[int]:
        """The square that the piece leaves, and then each one that it lands on."""
        return list(self._route)

    @property
    def captured(self) -> list[int]:
        """The squares of the pieces that it takes, in ascending order."""
        return list(self._captured)

    @property
    def is_capture(self) -> bool:
        """Whether it takes a piece."""
        return bool(self._captured)

    def __repr__(self) -> str:
        return f"<Move {self}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Move._of, (str(self), self._route, self._captured)


class Score(dict[str, int]):
    """How good a position is for the side to move. Scores compare, and print as `cp 35`.

    It is also the dict that JSON has, `{"cp": 35}` or `{"mate": 3}`, which cannot be changed.
    """

    __module__ = "whilter"
    __slots__ = ("_bits", "_facts")

    def __init__(self, _bits: int, _is_drawn: bool, /) -> None:
        self._bits, self._facts = _bits, _describe_score(_bits, _is_drawn)
        forms = {"cp": self.cp, "mate": self.mate}
        super().__init__((form, number) for form, number in forms.items() if number is not None)

    @staticmethod
    @functools.cache
    def _from_bits(bits: int, is_drawn: bool = False) -> Score:
        return Score(bits, is_drawn)

    @property
    def cp(self) -> int | None:
        """Hundredths of a man, or None if `mate` applies. Beyond 3000, a proven win or loss."""
        return self._facts[0]

    @property
    def mate(self) -> int | None:
        """The side's own moves to a forced win, negative for a loss; or None."""
        return self._facts[1]

    @property
    def proven(self) -> Value | None:
        """The true value, or None if the score is an estimate."""
        return self._facts[2]

    @property
    def wdl(self) -> tuple[int, int, int]:
        """The chances of a win, a draw and a loss between equals, in thousandths."""
        return self._facts[3]

    @property
    def expectation(self) -> float:
        """The share of the point that the side can expect, from 0 to 1."""
        return self._facts[4]

    def __neg__(self) -> Score:
        return Score._from_bits(-self._bits, self.proven == "draw")

    def __eq__(self, other: object) -> bool:
        return self._bits == other._bits if isinstance(other, Score) else NotImplemented

    def __lt__(self, other: Score) -> bool:
        return self._bits < other._bits if isinstance(other, Score) else NotImplemented

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __le__(self, other: Score) -> bool:
        return self._bits <= other._bits if isinstance(other, Score) else NotImplemented

    def __hash__(self) -> int:  # type: ignore[override]
        return self._bits

    def __str__(self) -> str:
        return f"cp {self.cp}" if self.mate is None else f"mate {self.mate}"

    def __repr__(self) -> str:
        return f"<Score {self}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Score._from_bits, (self._bits, self.proven == "draw")

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        """Equal scores are one object, so a change to one would change all."""
        raise TypeError("a Score cannot be changed")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse
