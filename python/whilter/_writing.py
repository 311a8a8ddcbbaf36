"""Games to a file."""

import io
import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

from whilter._native import Game


def write_games(
    target: str | os.PathLike[str] | IO[Any], games: Iterable[Game], *, overwrite: bool = False
) -> int:
    """Writes games as PDN to a path or a file object, and returns their number.

    A file that exists is replaced only with `overwrite`, and only once all games are written, so
    they may come from that very file.
    """
    if not isinstance(target, str | os.PathLike):
        return _write(target, games)
    if os.path.exists(target) and not os.path.isfile(target):
        # A device or a pipe is written to, and never replaced.
        with open(target, "wb") as file:
            return _write(file, games)
    path = Path(target).resolve()
    if not path.parent.is_dir():
        raise FileNotFoundError(f"{target}: there is no such folder")
    if path.exists() and not overwrite:
        raise FileExistsError(f"{target} exists: pass overwrite=True to replace it")
    with tempfile.TemporaryDirectory(prefix=".writing-", dir=path.parent) as folder:
        partial = Path(folder, path.name)
        with partial.open("wb") as file:
            count = _write(file, games)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    return count


def _write(file: IO[Any], games: Iterable[Game]) -> int:
    is_text = isinstance(file, io.TextIOBase) or hasattr(file, "encoding")
    count = 0
    for game in games:
        if not isinstance(game, Game):
            raise TypeError(f"expected a Game, not {type(game).__name__}")
        text = f"{game}\n"
        file.write(text if is_text else text.encode())
        count += 1
    return count
