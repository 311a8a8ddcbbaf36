"""English checkers: the rules, PDN, and a tournament-strength engine.

>>> board = Board("B:WK29:BK22,K30")
>>> with Engine() as engine:
...     print(engine.analyse(board, depth=8).best)
30-25
"""

from whilter._native import (
    Board,
    Book,
    Collection,
    Engine,
    EngineError,
    Game,
    InputWarning,
    MoveError,
    PositionError,
    Search,
    Tablebase,
    TableWarning,
    ballots,
    prove,
    read_games,
    read_positions,
    write_games,
)
from whilter._native import __version__ as __version__
from whilter._results import (
    Analysis,
    BookMove,
    Comment,
    Entry,
    Glyph,
    Judgement,
    Line,
    Mark,
    PlayedMove,
    Probe,
    Proof,
    Review,
    Setup,
    Variation,
)
from whilter._values import Move, Score

__all__ = [
    "Analysis",
    "Board",
    "Book",
    "BookMove",
    "Collection",
    "Comment",
    "Engine",
    "EngineError",
    "Entry",
    "Game",
    "Glyph",
    "InputWarning",
    "Judgement",
    "Line",
    "Mark",
    "Move",
    "MoveError",
    "PlayedMove",
    "PositionError",
    "Probe",
    "Proof",
    "Review",
    "Score",
    "Search",
    "Setup",
    "TableWarning",
    "Tablebase",
    "Variation",
    "ballots",
    "prove",
    "read_games",
    "read_positions",
    "write_games",
]
